//! Checks whether a printed grid shows a given position of the game. Each program chooses its own
//! symbols for the knight, visited squares and unvisited squares. So these functions mostly compare
//! cells with each other, and do not look for particular symbols.

use tourboard::{Move, Point};

use super::script::SIZE;
use crate::transcript::PrintedCell;

/// The largest number of squares that a program may highlight as the knight's possible next moves.
const MOST_HINTS: usize = 8;

pub fn cell(cells: &[PrintedCell], square: Point) -> PrintedCell {
    cells[square.y as usize * SIZE.cols + square.x as usize]
}

/// Whether the grid shows the squares of `path`, and no others, as visited. The starting square may
/// look unvisited, because a board that counts from 0 can hide it, and the visit numbers are not
/// checked: other checks cover both. `blank` is the symbol for an unvisited square, if known. It is
/// needed for a nearly full board, which has too few unvisited squares to compare with.
pub fn shows(cells: &[PrintedCell], path: &[Point], blank: Option<PrintedCell>) -> bool {
    let Some(&knight) = path.last() else {
        return false;
    };
    let visited: Vec<PrintedCell> = path[1..]
        .iter()
        .map(|&square| cell(cells, square))
        .collect();
    let mut others: Vec<PrintedCell> = SIZE
        .squares()
        .filter(|s| !path.contains(s))
        .map(|s| cell(cells, s))
        .collect();
    others.extend(blank.filter(|_| others.len() <= MOST_HINTS));
    others.dedup();
    if others.iter().any(|other| other.is_knight()) {
        return false;
    }
    if let [blank] = others[..]
        && cell(cells, knight).is_knight()
        && visited
            .iter()
            .all(|&cell| cell == blank || cell.is_knight())
    {
        return true;
    }
    // If visited squares are not shown as numbers, the unvisited squares may show numbers, such as
    // their access numbers.
    let is_numbered = path
        .iter()
        .any(|&square| cell(cells, square).number().is_some());
    let has_stray_number = others
        .iter()
        .any(|other| matches!(other, PrintedCell::Number(1..=98)));
    !(others.iter().any(|other| visited.contains(other)) || (is_numbered && has_stray_number))
}

/// Returns the symbol for an unvisited square, which fills most of the board early in a game.
/// Returns `None` if no symbol fills most of this grid.
pub fn blank_of(cells: &[PrintedCell]) -> Option<PrintedCell> {
    let mut firsts = cells.iter().take(2 * MOST_HINTS).copied();
    firsts.find(|&cell| count(cells, cell) + 2 * MOST_HINTS > cells.len())
}

/// Whether the grid shows that the knight has made `step` from `start`, and no other move. Some
/// games put a letter on each square that the knight could move to, and such a letter is not a
/// visit.
pub fn shows_first_move(cells: &[PrintedCell], start: Point, step: Move) -> bool {
    let target = cell(cells, start + step);
    shows(cells, &[start, start + step], None)
        && (target.number().is_some() || target.is_knight() || target == cell(cells, start))
}

fn count(cells: &[PrintedCell], wanted: PrintedCell) -> usize {
    cells.iter().filter(|&&cell| cell == wanted).count()
}

/// Whether the starting square has a symbol that no other square has.
pub fn marks_start(cells: &[PrintedCell], start: Point) -> bool {
    count(cells, cell(cells, start)) == 1
}

/// A visited square that shows the wrong number.
pub struct WrongVisitNumber {
    /// The index of the square in the path.
    pub index: usize,
    pub number: i32,
}

/// Returns the first square of `path` that shows the wrong visit number, counting from 0 or 1 as
/// the grid does. Returns `None` if all are correct, or if the grid uses one symbol for all visited
/// squares.
pub fn first_wrong_number(cells: &[PrintedCell], path: &[Point]) -> Option<WrongVisitNumber> {
    let numbers: Vec<Option<i32>> = path
        .iter()
        .map(|&square| cell(cells, square).number())
        .collect();
    let is_ticked = numbers[..path.len() - 1]
        .windows(2)
        .all(|pair| pair[0] == pair[1]);
    if is_ticked {
        return None;
    }
    let base = if numbers[0] == Some(0) { 0 } else { 1 };
    numbers.into_iter().enumerate().find_map(|(index, number)| {
        let number = number.filter(|&number| number != base + index as i32)?;
        Some(WrongVisitNumber { index, number })
    })
}

/// Returns the squares in which two grids differ. Returns `None` if the grids are equal, or differ
/// in so many squares that they must be different kinds of grid.
pub fn changes(before: &[PrintedCell], after: &[PrintedCell]) -> Option<Vec<Point>> {
    /// The most squares that one move can change: the knight's old and new squares, and up to eight
    /// highlighted moves around each.
    const MOST: usize = 18;
    let changed: Vec<Point> = SIZE
        .squares()
        .filter(|&square| cell(before, square) != cell(after, square))
        .collect();
    (1..=MOST).contains(&changed.len()).then_some(changed)
}
