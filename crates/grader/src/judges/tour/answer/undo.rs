//! Recognises the boards of a search that does not undo its moves. Such a search backtracks from a
//! dead end but leaves the dead end's number on the board. The printed board then has either
//! illegal jumps or repeated numbers, in patterns that these functions test for.

use std::collections::HashMap;

use tourboard::{MOVES, Point};

use crate::transcript::{Visit, is_knights_move};

fn numbers_by_square(visits: &[Visit]) -> HashMap<Point, i32> {
    visits
        .iter()
        .map(|visit| (visit.square, visit.number))
        .collect()
}

/// Whether the squares are numbered in depth-first order, as by a search that backtracks from dead
/// ends but leaves them marked as visited.
pub fn is_search_order(visits: &[Visit]) -> bool {
    let numbers = numbers_by_square(visits);
    let mut path: Vec<Point> = Vec::new();
    for (index, visit) in visits.iter().enumerate() {
        while path
            .pop_if(|last| is_dead_end(*last, visit.number, &numbers))
            .is_some()
        {}
        if !path
            .last()
            .map_or(index == 0, |&last| is_knights_move(last, visit.square))
        {
            return false;
        }
        path.push(visit.square);
    }
    true
}

/// Whether every illegal jump goes from a move that failed to the move that the search tried next.
/// This pattern shows that the search did not undo its failed moves.
pub fn keeps_failed_moves(visits: &[Visit]) -> bool {
    is_search_order(visits) || (1..visits.len()).all(|at| follows_its_alternatives(visits, at))
}

/// Whether the visit at index `at`, and all the visits since some earlier square, are each one
/// knight's move from that square. They then look like alternative moves tried from there.
fn follows_its_alternatives(visits: &[Visit], at: usize) -> bool {
    (at.saturating_sub(MOVES.len())..at).any(|from| {
        let mut tried = visits[from + 1..=at].iter();
        tried.all(|visit| is_knights_move(visits[from].square, visit.square))
    })
}

/// Whether every numbered square that is a knight's move from `square` was visited before the move
/// numbered `now`.
fn is_dead_end(square: Point, now: i32, numbers: &HashMap<Point, i32>) -> bool {
    around(square, numbers).all(|number| number < now)
}

fn around(square: Point, numbers: &HashMap<Point, i32>) -> impl Iterator<Item = i32> {
    MOVES
        .into_iter()
        .filter_map(move |step| numbers.get(&(square + step)).copied())
}

/// Whether the board repeats numbers because failed branches of the search were not cleared. In
/// such a board, each number `n` is a knight's move from some square numbered `n - 1`.
pub fn has_leftover_branches(visits: &[Visit]) -> bool {
    let numbers = numbers_by_square(visits);
    let has_repeats = visits
        .windows(2)
        .any(|pair| pair[0].number == pair[1].number);
    has_repeats
        && visits[1..]
            .iter()
            .all(|visit| around(visit.square, &numbers).any(|number| number == visit.number - 1))
}
