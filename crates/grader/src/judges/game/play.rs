//! One game as a program played it.

use tourboard::Point;

use super::position;
use super::script::{SIZE, Script, Turn};
use crate::results::Drawing;
use crate::sandbox::{Limits, Run};
use crate::transcript::{self, Cell, Shown};

/// Far more than the boards of a whole tour take. What comes after is a program spinning.
pub const LONGEST_GAME: usize = 1 << 19;
const GRIDS_SEARCHED_FOR_BLANK: usize = 8;

/// A script, and what the program did with it.
pub struct PlayedGame<'a> {
    pub turns: Vec<Turn>,
    /// What was typed for each turn.
    pub typed: Vec<String>,
    pub path: Vec<Point>,
    pub run: &'a Run,
    pub limits: &'a Limits,
    /// Up to the first read beyond the script, where the system can tell.
    pub shown: Vec<Shown>,
    /// What its first board has on unvisited squares.
    blank: Option<Cell>,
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

    /// Each grid, with its place among what was shown.
    pub fn grids(&self) -> impl Iterator<Item = (usize, &[Cell])> {
        grids(&self.shown)
    }

    /// The grids that show the position with this many squares visited.
    pub fn showing(&self, visited: usize) -> impl Iterator<Item = (usize, &[Cell])> {
        self.grids()
            .filter(move |(_, cells)| self.shows(cells, visited))
    }

    pub fn shows(&self, cells: &[Cell], visited: usize) -> bool {
        position::shows(cells, &self.path[..visited], self.blank)
    }

    /// How many squares are visited in the last position that was shown rightly.
    pub fn furthest_shown(&self) -> Option<usize> {
        (1..=self.path.len()).rfind(|&visited| self.place_of(visited).is_some())
    }

    pub fn place_of(&self, visited: usize) -> Option<usize> {
        self.showing(visited).next().map(|(place, _)| place)
    }

    /// How many moves the program read before it stopped, if it is known to have stopped before the
    /// script did.
    pub fn stopped_after(&self) -> Option<usize> {
        let asked = self.run.asked_at.as_ref()?.len();
        (asked <= self.turns.len() + 1).then_some(asked.saturating_sub(1))
    }

    /// The right board with this many squares visited.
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

/// The first `length` bytes as a player would see them: each Enter that they type ends the prompt's
/// line.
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

fn grids(shown: &[Shown]) -> impl Iterator<Item = (usize, &[Cell])> {
    let indexed = shown.iter().enumerate();
    indexed.filter_map(|(index, shown)| match shown {
        Shown::Grid(cells) => Some((index, &cells[..])),
        Shown::Words(_) => None,
    })
}

pub fn words(shown: &[Shown]) -> impl DoubleEndedIterator<Item = &str> + Clone {
    shown.iter().filter_map(|shown| match shown {
        Shown::Words(words) => Some(&words[..]),
        Shown::Grid(_) => None,
    })
}
