//! Draws a student's board as an SVG picture, for the feedback pages. The picture shows the visit
//! numbers and the knight's path, and highlights the squares that have a mistake. It contains only
//! numbers and coordinates, and no text from the student, so it needs no escaping.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::results::Drawing;

/// The length of a square's side, in pixels at full size.
const SIDE: usize = 48;
/// The space for the coordinate labels on the left and at the bottom, in pixels.
const MARGIN: usize = 22;
/// The most characters that fit on a square. A longer number is squeezed to fit.
const DIGITS_THAT_FIT: usize = 3;

/// A square's position as `[x, y]`: its column, and then its row.
type Square = [usize; 2];

pub fn svg(drawing: &Drawing) -> String {
    let columns = drawing.rows.iter().map(Vec::len).max().unwrap_or(0);
    BoardPicture {
        drawing,
        rows: drawing.rows.len(),
        columns,
    }
    .to_string()
}

struct BoardPicture<'a> {
    drawing: &'a Drawing,
    rows: usize,
    columns: usize,
}

impl Display for BoardPicture<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (width, height) = (MARGIN + self.columns * SIDE, self.rows * SIDE + MARGIN);
        write!(
            out,
            r#"<svg class="board" width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#
        )?;
        write!(
            out,
            r#"role="img" aria-label="Your {}x{} board."#,
            self.rows, self.columns
        )?;
        for square in self.marked() {
            let [x, y] = square.map(|index| self.drawing.label(index));
            write!(out, " Highlighted: column {x}, row {y}.")?;
        }
        write!(out, r#"">"#)?;
        self.squares(out)?;
        self.path(out)?;
        self.numbers(out)?;
        self.coordinates(out)?;
        write!(out, "</svg>")
    }
}

impl BoardPicture<'_> {
    fn corner(&self, [x, y]: Square) -> (usize, usize) {
        let down = if self.drawing.row_zero_on_top {
            y
        } else {
            self.rows - 1 - y
        };
        (MARGIN + x * SIDE, down * SIDE)
    }

    fn centre(&self, square: Square) -> (usize, usize) {
        let (left, top) = self.corner(square);
        (left + SIDE / 2, top + SIDE / 2)
    }

    fn marked(&self) -> impl Iterator<Item = Square> {
        self.drawing
            .marked
            .iter()
            .copied()
            .filter(|&[x, y]| x < self.columns && y < self.rows)
    }

    fn squares(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.columns * SIDE, self.rows * SIDE);
        write!(
            out,
            r#"<path class="light" d="M{MARGIN} 0h{width}v{height}h-{width}z"/><path class="dark" d=""#
        )?;
        for y in 0..self.rows {
            for x in (y % 2..self.columns).step_by(2) {
                let (left, top) = self.corner([x, y]);
                write!(out, "M{left} {top}h{SIDE}v{SIDE}h-{SIDE}z")?;
            }
        }
        write!(out, r#""/>"#)?;
        let inner = SIDE - 4;
        self.marked().try_for_each(|square| {
            let (left, top) = self.corner(square);
            write!(
                out,
                r#"<rect class="fault" x="{}" y="{}" width="{inner}" height="{inner}"/>"#,
                left + 2,
                top + 2
            )
        })
    }

    /// Draws the knight's path as a solid line. The first illegal move between two highlighted
    /// squares is dashed, and the moves after it are faint.
    fn path(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let steps = steps(self.drawing);

        let marked = &self.drawing.marked;
        let fault = steps.iter().position(|step| {
            is_illegal_move(step) && step.iter().all(|square| marked.contains(square))
        });
        let (legal, rest) = steps.split_at(fault.unwrap_or(steps.len()));
        let (faulty, later) = rest.split_at(rest.len().min(1));
        for (class, lines) in [("moves later", later), ("moves", legal), ("jump", faulty)] {
            if lines.is_empty() {
                continue;
            }
            write!(out, r#"<path class="{class}" d=""#)?;
            for step in lines {
                let [(x1, y1), (x2, y2)] = step.map(|square| self.centre(square));
                write!(out, "M{x1} {y1}L{x2} {y2}")?;
            }
            write!(out, r#""/>"#)?;
        }
        Ok(())
    }

    fn numbers(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // Draw a disc behind each number, so that the path does not cross the digits. In SVG, a
        // line of zero length with round ends is a disc.
        write!(out, r#"<path class="discs" d=""#)?;
        for (square, _) in numbered(self.drawing) {
            let (x, y) = self.centre(square);
            write!(out, "M{x} {y}h0")?;
        }
        write!(out, r#""/>"#)?;
        for (square, number) in numbered(self.drawing) {
            let (x, y) = self.centre(square);
            write!(out, r#"<text x="{x}" y="{y}""#)?;
            if number.to_string().len() > DIGITS_THAT_FIT {
                write!(
                    out,
                    r#" textLength="{}" lengthAdjust="spacingAndGlyphs""#,
                    SIDE - 6
                )?;
            }
            write!(out, ">{number}</text>")?;
        }
        Ok(())
    }

    fn coordinates(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, r#"<g class="axes">"#)?;
        for y in 0..self.rows {
            write!(
                out,
                r#"<text x="{}" y="{}">{}</text>"#,
                MARGIN / 2 - 1,
                self.centre([0, y]).1,
                self.drawing.label(y)
            )?;
        }
        let below = self.rows * SIDE + MARGIN / 2 + 1;
        for x in 0..self.columns {
            write!(
                out,
                r#"<text x="{}" y="{below}">{}</text>"#,
                self.centre([x, 0]).0,
                self.drawing.column_label(x)
            )?;
        }
        write!(out, "</g>")
    }
}

fn is_illegal_move([from, to]: &[Square; 2]) -> bool {
    from[0].abs_diff(to[0]) * from[1].abs_diff(to[1]) != 2
}

fn numbered(drawing: &Drawing) -> impl Iterator<Item = (Square, i64)> {
    let rows = drawing.rows.iter().enumerate();
    rows.flat_map(|(y, row)| {
        row.iter()
            .enumerate()
            .filter_map(move |(x, cell)| Some(([x, y], (*cell)?)))
    })
}

/// Returns the knight's moves, as the pairs of squares that have consecutive numbers. A number that
/// appears on more than one square is left out of the path.
fn steps(drawing: &Drawing) -> Vec<[Square; 2]> {
    let mut places: BTreeMap<i64, Option<Square>> = BTreeMap::new();
    // Skip negative numbers, and a highlighted 0, which is a square that was never visited. A 0
    // that is not highlighted is the first square of a tour that counts from 0.
    for (square, number) in numbered(drawing) {
        if number < 0 || (number == 0 && drawing.marked.contains(&square)) {
            continue;
        }
        places
            .entry(number)
            .and_modify(|place| *place = None)
            .or_insert(Some(square));
    }
    let mut steps = Vec::new();
    for ((number, from), (next, to)) in places.iter().zip(places.iter().skip(1)) {
        if let (Some(from), Some(to)) = (from, to)
            && next - number == 1
        {
            steps.push([*from, *to]);
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawing(rows: &[&[i64]], marked: &[Square]) -> Drawing {
        Drawing {
            counts_from_one: false,
            lettered: false,
            rows: rows
                .iter()
                .map(|row| row.iter().copied().map(Some).collect())
                .collect(),
            marked: marked.to_vec(),
            row_zero_on_top: false,
        }
    }

    #[test]
    fn the_path_skips_repeated_numbers_and_unvisited_squares() {
        let board = drawing(&[&[1, 3, 0], &[3, i64::MAX, 2]], &[[2, 0]]);
        assert_eq!(steps(&board), [[[0, 0], [2, 1]]]);
    }

    #[test]
    fn row_zero_is_at_the_bottom_and_the_faulty_step_stands_out() {
        let picture = svg(&drawing(
            &[&[1, 0, 3], &[0, 0, 2]],
            &[[2, 1], [2, 0], [9, 9]],
        ));
        assert!(
            picture.contains(r#"class="moves" d="M46 72L142 24""#),
            "{picture}"
        );
        assert!(
            picture.contains(r#"class="jump" d="M142 24L142 72""#),
            "{picture}"
        );
        assert_eq!(picture.matches(r#"class="fault""#).count(), 2);
    }
}
