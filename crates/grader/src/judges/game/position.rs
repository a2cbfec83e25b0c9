//! Says whether a grid shows a position, in whatever symbols the program chose.

use tourboard::{Move, Point};

use super::script::SIZE;
use crate::transcript::Cell;

/// So many squares may be marked as the knight's next moves.
const MOST_HINTS: usize = 8;

pub fn cell(cells: &[Cell], square: Point) -> Cell {
    cells[square.y as usize * SIZE.cols + square.x as usize]
}

/// Whether the squares of `path` stand out from all the others. The start need not, since a board
/// that counts from 0 may hide it, and the numbers are not checked: other scenarios are about
/// those. `blank` is what an unvisited square holds, if known: a full board has none to go by.
pub fn shows(cells: &[Cell], path: &[Point], blank: Option<Cell>) -> bool {
    let Some(&knight) = path.last() else {
        return false;
    };
    let visited: Vec<Cell> = path[1..]
        .iter()
        .map(|&square| cell(cells, square))
        .collect();
    let mut others: Vec<Cell> = SIZE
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
    // Where no visit is a number, the other squares may hold their access numbers.
    let is_numbered = path
        .iter()
        .any(|&square| cell(cells, square).number().is_some());
    let has_stray_number = others
        .iter()
        .any(|other| matches!(other, Cell::Number(1..=98)));
    !(others.iter().any(|other| visited.contains(other)) || (is_numbered && has_stray_number))
}

/// What fills a board on which a game has barely begun.
pub fn blank_of(cells: &[Cell]) -> Option<Cell> {
    let mut firsts = cells.iter().take(2 * MOST_HINTS).copied();
    firsts.find(|&cell| count(cells, cell) + 2 * MOST_HINTS > cells.len())
}

/// Whether the grid shows that the knight has made `step` from `start`, and no other move. Some games
/// put a letter on each square that the knight could move to, and such a letter is not a visit.
pub fn shows_first_move(cells: &[Cell], start: Point, step: Move) -> bool {
    let target = cell(cells, start + step);
    shows(cells, &[start, start + step], None)
        && (target.number().is_some() || target.is_knight() || target == cell(cells, start))
}

fn count(cells: &[Cell], wanted: Cell) -> usize {
    cells.iter().filter(|&&cell| cell == wanted).count()
}

/// Whether the start can be told from the squares that were never visited.
pub fn marks_start(cells: &[Cell], start: Point) -> bool {
    count(cells, cell(cells, start)) == 1
}

/// A visit whose number does not follow on.
pub struct WrongVisitNumber {
    /// Its place in the path.
    pub index: usize,
    pub number: i32,
}

/// A board that only ticks squares off has none.
pub fn first_wrong_number(cells: &[Cell], path: &[Point]) -> Option<WrongVisitNumber> {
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

/// The squares in which two grids differ, if they are so few that both are drawn the same way.
pub fn changes(before: &[Cell], after: &[Cell]) -> Option<Vec<Point>> {
    /// The knight's two squares, and the moves that may be marked around each.
    const MOST: usize = 18;
    let changed: Vec<Point> = SIZE
        .squares()
        .filter(|&square| cell(before, square) != cell(after, square))
        .collect();
    (1..=MOST).contains(&changed.len()).then_some(changed)
}
