//! Combines a scripted game with the output that a program printed for it. The output is parsed
//! into grids and lines of text. The other modules of the `game` judge use the result to ask which
//! positions the program showed, and where it stopped.

use tourboard::Point;

use super::position;
use super::script::{SIZE, Script, Turn};
use crate::results::Drawing;
use crate::sandbox::{Limits, Run};
use crate::transcript::{self, PrintedCell, ShownItem};

/// The number of bytes of output that are parsed. The boards of a whole tour need far fewer, so any
/// further output comes from an infinite loop.
pub const LONGEST_GAME: usize = 1 << 19;
const GRIDS_SEARCHED_FOR_BLANK: usize = 8;

/// A scripted game, with the program's run and its parsed output.
pub struct PlayedGame<'a> {
    pub turns: Vec<Turn>,
    /// What was typed for each turn.
    pub typed: Vec<String>,
    pub path: Vec<Point>,
    pub run: &'a Run,
    pub limits: &'a Limits,
    /// The grids and text that the program printed. If the system reports reads of input, the list
    /// stops where the program asked for more input than the script has.
    pub shown: Vec<ShownItem>,
    /// The symbol that the program prints on unvisited squares, if its first boards show that.
    blank: Option<PrintedCell>,
}

impl<'a> PlayedGame<'a> {
    pub fn new(script: &Script, typed: Vec<String>, run: &'a Run, limits: &'a Limits) -> Self {
        let end = run
            .asked_for_more(script.moves.len() + 1)
            .unwrap_or(run.stdout.len());
        let shown = transcript::follow(&with_enters(run, end.min(LONGEST_GAME)), SIZE);
        let blank = grids(&shown)
            .take(GRIDS_SEARCHED_FOR_BLANK)
            .find_map(|(_, cells)| position::blank_of(cells));
        Self {
            blank,
            typed,
            turns: script.turns(),
            path: script.path(),
            run,
            limits,
            shown,
        }
    }

    /// Returns each printed grid, with its index in `shown`.
    pub fn grids(&self) -> impl Iterator<Item = (usize, &[PrintedCell])> {
        grids(&self.shown)
    }

    /// Returns the grids that correctly show the position in which `visited` squares are visited,
    /// each with its index in `shown`.
    pub fn showing(&self, visited: usize) -> impl Iterator<Item = (usize, &[PrintedCell])> {
        self.grids()
            .filter(move |(_, cells)| self.shows(cells, visited))
    }

    pub fn shows(&self, cells: &[PrintedCell], visited: usize) -> bool {
        position::shows(cells, &self.path[..visited], self.blank)
    }

    /// Returns the number of visited squares in the latest position that was shown correctly, or
    /// `None` if no position was.
    pub fn furthest_shown(&self) -> Option<usize> {
        (1..=self.path.len()).rfind(|&visited| self.place_of(visited).is_some())
    }

    pub fn place_of(&self, visited: usize) -> Option<usize> {
        self.showing(visited).next().map(|(place, _)| place)
    }

    /// Returns the number of moves that the program read before it stopped. Returns `None` if it
    /// asked for more input after the last move, or if the system does not report reads.
    pub fn stopped_after(&self) -> Option<usize> {
        let asked = self.run.asked_at.as_ref()?.len();
        (asked <= self.turns.len() + 1).then_some(asked.saturating_sub(1))
    }

    /// Draws the correct board with `visited` squares visited, and highlights the `marked` squares.
    pub fn drawing(&self, visited: usize, marked: &[Point]) -> Drawing {
        let mut rows = vec![vec![None; SIZE.cols]; SIZE.rows];
        for (square, number) in self.path[..visited].iter().zip(1..) {
            rows[square.y as usize][square.x as usize] = Some(number);
        }
        let mut drawing = Drawing {
            counts_from_one: false,
            lettered: false,
            rows,
            marked: Vec::new(),
            row_zero_on_top: true,
        };
        marked.iter().for_each(|&square| drawing.mark(square));
        drawing
    }
}

/// Returns the first `length` bytes of output as a player would see them. A line break is added
/// after each prompt, where the player would press Enter.
fn with_enters(run: &Run, length: usize) -> Vec<u8> {
    let (mut seen, mut from) = (Vec::new(), 0);
    for &offset in run
        .asked_at
        .iter()
        .flatten()
        .filter(|&&offset| offset <= length)
    {
        seen.extend(run.stdout.get(from..offset).unwrap_or_default());
        if seen.last().is_some_and(|&byte| byte != b'\n') {
            seen.push(b'\n');
        }
        from = from.max(offset);
    }
    seen.extend(&run.stdout[from..length]);
    seen
}

pub fn square_name(square: Point) -> String {
    format!("row {}, column {}", square.y, square.x)
}

fn grids(shown: &[ShownItem]) -> impl Iterator<Item = (usize, &[PrintedCell])> {
    let indexed = shown.iter().enumerate();
    indexed.filter_map(|(index, shown)| match shown {
        ShownItem::Grid(cells) => Some((index, &cells[..])),
        ShownItem::Words(_) => None,
    })
}

pub fn words(shown: &[ShownItem]) -> impl DoubleEndedIterator<Item = &str> + Clone {
    shown.iter().filter_map(|shown| match shown {
        ShownItem::Words(words) => Some(&words[..]),
        ShownItem::Grid(_) => None,
    })
}
