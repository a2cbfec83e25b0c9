//! Writes a tour as a board, a list of moves, JSON or a picture.

mod grid;
mod svg;

use std::fs::File;
use std::io::{self, BufWriter, Write};

use knights_tour::{Point, Tour};
use tourboard::MOVES;

pub type Out = BufWriter<File>;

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
    /// A page that replays the search of backtrack or warnsdorff, on boards up to 15x15
    Html,
}

impl Format {
    /// Returns the function that writes a tour in this format. Returns `None` for HTML, which shows
    /// a search and not a finished tour.
    pub fn of_a_tour(self) -> Option<fn(&Tour, &mut Out) -> io::Result<()>> {
        match self {
            Self::Board => Some(write_board),
            Self::Moves => Some(write_moves),
            Self::Json => Some(write_json),
            Self::Svg => Some(svg::write),
            Self::Html => None,
        }
    }
}

pub fn write_board(tour: &Tour, out: &mut impl Write) -> io::Result<()> {
    grid::write(tour.rows(), tour.size().area() as u32, out)
}

fn write_moves(tour: &Tour, out: &mut impl Write) -> io::Result<()> {
    tour.squares()
        .try_for_each(|square| writeln!(out, "{},{}", square.x, square.y))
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

/// Returns the tour's last square if the tour is a circuit, and otherwise `None`.
fn closing_square(tour: &Tour) -> Option<Point> {
    let (start, last_number) = (start(tour), tour.size().area() as u32);
    MOVES
        .into_iter()
        .map(|step| start + step)
        .find(|&square| tour.visit_number(square) == Some(last_number))
}
