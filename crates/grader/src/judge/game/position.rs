//! Says whether a grid shows a position, in whatever symbols the program chose.

use tourboard::Point;

use crate::assignment::game::SIZE;
use crate::transcript::Cell;

pub fn cell(cells: &[Cell], square: Point) -> Cell {
    cells[square.y as usize * SIZE.cols + square.x as usize]
}

/// Whether the squares of `path` stand out from all the others. The start need not, since a board
/// that counts from 0 may hide it, and the numbers are not checked: other scenarios are about those.
pub fn shows(cells: &[Cell], path: &[Point]) -> bool {
    let Some((&knight, _)) = path.split_last() else {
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
    let is_visit = |cell: &Cell| {
        cell.number()
            .is_some_and(|number| (1..=98).contains(&number))
    };
    !(others.iter().any(|other| visited.contains(other))
        || (is_numbered && others.iter().any(is_visit)))
}

/// Whether the start can be told from the squares that were never visited.
pub fn marks_start(cells: &[Cell], start: Point) -> bool {
    cells
        .iter()
        .filter(|&&other| other == cell(cells, start))
        .count()
        == 1
}

/// The first square of `path` whose number does not follow on, with that number. A board that only
/// ticks squares off has none.
pub fn first_wrong_number(cells: &[Cell], path: &[Point]) -> Option<(usize, i32)> {
    let numbers: Vec<Option<i32>> = path
        .iter()
        .map(|&square| cell(cells, square).number())
        .collect();
    let is_ticked = numbers[..path.len() - 1]
        .windows(2)
        .all(|pair| pair[0] == pair[1]);
    let base = numbers[0].filter(|&first| first == 0).unwrap_or(1);
    let is_wrong = |(index, number): (usize, &Option<i32>)| {
        number
            .filter(|&number| number != base + index as i32)
            .map(|number| (index, number))
    };
    numbers
        .iter()
        .enumerate()
        .find_map(is_wrong)
        .filter(|_| !is_ticked)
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
