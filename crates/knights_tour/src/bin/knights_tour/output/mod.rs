//! Writes a tour as a board, a list of moves, JSON or a picture.

mod grid;
mod svg;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use knights_tour::{Point, Tour};
use tourboard::MOVES;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// Each square's visit number, with 0,0 at the bottom left
    Board,
    /// The squares in order, one X,Y to a line
    Moves,
    /// One object with rows, cols, start, circuit and moves
    Json,
    /// A picture of the knight's path
    Svg,
}

impl Format {
    /// The format that a file's name suggests.
    pub fn for_file(path: &Path) -> Self {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("svg") => Self::Svg,
            Some(extension) if extension.eq_ignore_ascii_case("json") => Self::Json,
            _ => Self::Board,
        }
    }

    pub fn write(self, tour: &Tour, out: &mut dyn Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        match self {
            Self::Board => grid::write(tour.rows(), tour.size().area() as u32, &mut out)?,
            Self::Moves => tour
                .squares()
                .try_for_each(|square| writeln!(out, "{},{}", square.x, square.y))?,
            Self::Json => write_json(tour, &mut out)?,
            Self::Svg => svg::write(tour, &mut out)?,
        }
        out.flush()
    }
}

fn write_json(tour: &Tour, out: &mut impl Write) -> io::Result<()> {
    let (rows, cols, Point { x, y }) = (tour.size().rows, tour.size().cols, start(tour));
    let circuit = closing_square(tour).is_some();
    write!(
        out,
        r#"{{"rows":{rows},"cols":{cols},"start":[{x},{y}],"circuit":{circuit},"moves":[[{x},{y}]"#
    )?;
    tour.squares()
        .skip(1)
        .try_for_each(|square| write!(out, ",[{},{}]", square.x, square.y))?;
    writeln!(out, "]}}")
}

fn start(tour: &Tour) -> Point {
    tour.squares()
        .next()
        .expect("a tour has at least one square")
}

/// The tour's last square, if the tour is a circuit.
fn closing_square(tour: &Tour) -> Option<Point> {
    let (start, last_number) = (start(tour), tour.size().area() as u32);
    MOVES
        .into_iter()
        .map(|step| start + step)
        .find(|&square| tour.visit_number(square) == Some(last_number))
}
