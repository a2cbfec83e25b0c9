//! Draws the knight's path over the board, as an SVG picture that scales to any slide.

use std::io::{self, Write};

use knights_tour::{Point, Size, Tour};

use super::{closing_square, start};

/// The side of a square, and the margin around the board, in the picture's units.
const SQUARE: i64 = 100;
const MARGIN: i64 = 60;
/// The longest side of a board that gets numbers and labels. On a larger board they would be too
/// small to read.
const LONGEST_LABELLED_SIDE: usize = 20;
/// The path changes colour along its length in this many steps, so that the eye can follow it.
const SHADES: usize = 64;
/// The largest default width and height of the picture, in pixels.
const LARGEST_DISPLAY: f64 = 900.0;

pub fn write(tour: &Tour, out: &mut impl Write) -> io::Result<()> {
    let size = tour.size();
    write_header(tour, out)?;
    write_path(tour, out)?;
    if size.rows.max(size.cols) <= LONGEST_LABELLED_SIDE {
        write_numbers(tour, out)?;
        write_axes(size, out)?;
    } else {
        write_disc(size, start(tour), &colour(0.0), out)?;
        write_disc(
            size,
            tour.squares().last().unwrap_or_default(),
            &colour(1.0),
            out,
        )?;
    }
    writeln!(out, "</svg>")
}

fn write_header(tour: &Tour, out: &mut impl Write) -> io::Result<()> {
    let size = tour.size();
    let (width, height) = (size.cols as i64 * SQUARE, size.rows as i64 * SQUARE);
    let (full_width, full_height) = (width + 2 * MARGIN, height + 2 * MARGIN);
    let scale = (LARGEST_DISPLAY / full_width.max(full_height) as f64).min(1.0);
    let [shown_width, shown_height] =
        [full_width, full_height].map(|side| (side as f64 * scale).ceil());
    let kind = if closing_square(tour).is_some() {
        "circuit"
    } else {
        "tour"
    };
    let (start, tile) = (start(tour), 2 * SQUARE);
    // The pattern starts at the bottom left, which is a dark square on a chessboard.
    write!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{shown_width}" height="{shown_height}"
 viewBox="-{MARGIN} -{MARGIN} {full_width} {full_height}" role="img"
 font-family="Helvetica, Arial, sans-serif" text-anchor="middle">
<title>A knight's {kind} of the {size} board from {start}</title>
<defs><pattern id="squares" y="{height}" width="{tile}" height="{tile}" patternUnits="userSpaceOnUse">
<rect width="{tile}" height="{tile}" fill="#faf6ee"/>
<rect x="{SQUARE}" width="{SQUARE}" height="{SQUARE}" fill="#e3d9c6"/>
<rect y="{SQUARE}" width="{SQUARE}" height="{SQUARE}" fill="#e3d9c6"/>
</pattern></defs>
<rect x="-{MARGIN}" y="-{MARGIN}" width="{full_width}" height="{full_height}" fill="#fff"/>
<rect width="{width}" height="{height}" fill="url(#squares)" stroke="#8a7f6a" stroke-width="3"/>
"##
    )
}

fn write_path(tour: &Tour, out: &mut impl Write) -> io::Result<()> {
    let size = tour.size();
    let thickness = if size.rows.max(size.cols) <= LONGEST_LABELLED_SIDE {
        6
    } else {
        14
    };
    writeln!(
        out,
        r#"<g fill="none" stroke-width="{thickness}" stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    let moves_in_a_shade = size.area().div_ceil(SHADES);
    let mut squares = tour.squares().map(|square| centre(size, square)).skip(1);
    let (mut x, mut y) = centre(size, start(tour));
    for moves_made in (0..size.area() - 1).step_by(moves_in_a_shade) {
        let stroke = colour(moves_made as f64 / size.area() as f64);
        write!(out, r#"<polyline stroke="{stroke}" points="{x},{y}"#)?;
        for next in squares.by_ref().take(moves_in_a_shade) {
            (x, y) = next;
            write!(out, " {x},{y}")?;
        }
        writeln!(out, r#""/>"#)?;
    }
    if closing_square(tour).is_some() {
        let (stroke, (start_x, start_y)) = (colour(1.0), centre(size, start(tour)));
        writeln!(
            out,
            r#"<path stroke="{stroke}" stroke-dasharray="2 14" d="M{x},{y} {start_x},{start_y}"/>"#
        )?;
    }
    writeln!(out, "</g>")
}

fn write_numbers(tour: &Tour, out: &mut impl Write) -> io::Result<()> {
    let size = tour.size();
    let font_size = if size.area() < 100 { 28 } else { 23 };
    writeln!(out, r#"<g font-size="{font_size}" font-weight="bold">"#)?;
    for (number, square) in (1..).zip(tour.squares()) {
        let (x, y) = centre(size, square);
        let shade = colour((number - 1) as f64 / size.area() as f64);
        let ink = if number == 1 || number == size.area() {
            write_disc(size, square, &shade, out)?;
            "#fff"
        } else {
            writeln!(
                out,
                r##"<circle cx="{x}" cy="{y}" r="25" fill="#fff" stroke="{shade}" stroke-width="4"/>"##
            )?;
            "#222"
        };
        writeln!(
            out,
            r#"<text x="{x}" y="{}" fill="{ink}">{number}</text>"#,
            y + font_size * 7 / 20
        )?;
    }
    writeln!(out, "</g>")
}

/// Draws a filled circle on `square`, to show one end of the path.
fn write_disc(size: Size, square: Point, fill: &str, out: &mut impl Write) -> io::Result<()> {
    let (x, y) = centre(size, square);
    writeln!(
        out,
        r##"<circle cx="{x}" cy="{y}" r="38" fill="{fill}" stroke="#fff" stroke-width="5"/>"##
    )
}

fn write_axes(size: Size, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r##"<g font-size="28" fill="#555">"##)?;
    let mut label = |(x, y), text| writeln!(out, r#"<text x="{x}" y="{y}">{text}</text>"#);
    for x in 0..size.cols as i32 {
        label(
            (
                centre(size, Point::new(x, 0)).0,
                size.rows as i64 * SQUARE + 40,
            ),
            x,
        )?;
    }
    for y in 0..size.rows as i32 {
        label((-MARGIN / 2, centre(size, Point::new(0, y)).1 + 10), y)?;
    }
    writeln!(out, "</g>")
}

/// Returns the picture's coordinates of the centre of `square`. In SVG, y grows downwards.
fn centre(size: Size, square: Point) -> (i64, i64) {
    let row_from_top = size.rows as i64 - 1 - i64::from(square.y);
    (
        i64::from(square.x) * SQUARE + SQUARE / 2,
        row_from_top * SQUARE + SQUARE / 2,
    )
}

/// Returns the path's colour at `progress`, from blue at 0 through purple to orange at 1.
/// Colour-blind readers can tell the two ends apart.
fn colour(progress: f64) -> String {
    const STOPS: [[f64; 3]; 3] = [
        [16.0, 98.0, 190.0],
        [142.0, 58.0, 150.0],
        [222.0, 92.0, 12.0],
    ];
    let (from, to, part) = match progress * 2.0 {
        part @ ..1.0 => (STOPS[0], STOPS[1], part),
        part => (STOPS[1], STOPS[2], part - 1.0),
    };
    let [red, green, blue] =
        [0, 1, 2].map(|channel| (from[channel] + (to[channel] - from[channel]) * part) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
