//! Provides helpers that print a correct or wrong path in many ways, and that return the verdict
//! for an output.

pub mod layouts;

use grader::judges::tour::{Puzzle, TourQuestion, verify};
use grader::results::Finding;
use tourboard::{Point, Size};

/// Judges as `grader verify` does, unless `change` asks otherwise.
pub fn finding(
    output: impl AsRef<[u8]>,
    puzzle: Puzzle,
    change: impl FnOnce(&mut TourQuestion),
) -> Option<Finding> {
    let mut question = TourQuestion::new(puzzle);
    change(&mut question);
    verify(output.as_ref(), &question)
}

/// Returns the name of the finding's fault, or the name of its verdict if it has no fault.
pub fn name(finding: Option<Finding>) -> String {
    finding.map_or("unreadable".into(), |found| {
        found
            .fault
            .map_or(found.verdict.to_string(), |fault| fault.to_string())
    })
}

pub fn outcome(output: impl AsRef<[u8]>, puzzle: Puzzle) -> String {
    name(finding(output, puzzle, |_| {}))
}

/// Squares in the order of their visits.
#[derive(Clone, Debug)]
pub struct Path {
    pub size: Size,
    pub squares: Vec<Point>,
}

impl Path {
    pub fn solving(Puzzle { size, start }: Puzzle) -> Self {
        Self {
            size,
            squares: knights_tour::solve(size, start)
                .unwrap()
                .squares()
                .collect(),
        }
    }

    pub fn first(&self, count: usize) -> Self {
        Self {
            size: self.size,
            squares: self.squares[..count].to_vec(),
        }
    }

    /// Swaps two squares of the path. Squares that are two moves apart have the same colour, so
    /// swapping those is the hardest change to notice, and may even leave a valid tour.
    pub fn swapping(&self, a: usize, b: usize) -> Self {
        let mut path = self.clone();
        path.squares.swap(a, b);
        path
    }

    pub fn is_tour(&self) -> bool {
        knights_tour::Tour::from_squares(self.size, &self.squares).is_some()
    }

    /// Visit numbers from 1, with 0 for a blank, from the top row down.
    pub fn numbers(&self) -> Vec<Vec<usize>> {
        let mut rows = vec![vec![0; self.size.cols]; self.size.rows];
        for (index, square) in self.squares.iter().enumerate() {
            rows[self.size.rows - 1 - square.y as usize][square.x as usize] = index + 1;
        }
        rows
    }

    /// Prints the board one row at a time. `row` formats a line, given the row's index from the top
    /// and its joined cells.
    pub fn rows(
        &self,
        cell: impl Fn(usize) -> String,
        between: &str,
        row: impl Fn(usize, &str) -> String,
    ) -> String {
        let joined = |numbers: &[usize]| join(numbers.iter().map(|&number| cell(number)), between);
        self.numbers()
            .iter()
            .enumerate()
            .map(|(index, numbers)| row(index, &joined(numbers)))
            .collect()
    }

    pub fn cells(&self, cell: impl Fn(usize) -> String, between: &str) -> String {
        self.rows(cell, between, |_, row| format!("{row}\n"))
    }

    pub fn lines(&self, row: impl Fn(usize, &str) -> String) -> String {
        self.rows(|number| format!("{number:3}"), " ", row)
    }

    pub fn plain(&self) -> String {
        self.lines(|_, row| format!("{row}\n"))
    }

    /// Column labels that count from `base`.
    pub fn ruler(&self, base: usize) -> String {
        join((0..self.size.cols).map(|x| format!("{:3}", x + base)), " ")
    }

    /// Prints the path as a list. `square` formats one entry, given its visit number from 1, its x
    /// and its y.
    pub fn list(&self, square: impl Fn(usize, i32, i32) -> String, between: &str) -> String {
        join(
            self.squares
                .iter()
                .zip(1..)
                .map(|(at, number)| square(number, at.x, at.y)),
            between,
        ) + "\n"
    }

    pub fn moves(&self, step: impl Fn(usize, Point, Point) -> String) -> String {
        self.squares
            .windows(2)
            .zip(1..)
            .map(|(pair, number)| step(number, pair[0], pair[1]) + "\n")
            .collect()
    }
}

pub fn join(parts: impl Iterator<Item = String>, between: &str) -> String {
    parts.collect::<Vec<_>>().join(between)
}

pub fn chess(x: i32, y: i32) -> String {
    format!("{}{}", char::from(b'a' + x as u8), y + 1)
}
