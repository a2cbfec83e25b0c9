//! Recognises the boards left by a search that does not take back its moves.

use std::collections::HashMap;

use tourboard::{MOVES, Point};

use crate::transcript::{Visit, is_knights_move};

fn numbers_by_square(visits: &[Visit]) -> HashMap<Point, i32> {
    visits
        .iter()
        .map(|visit| (visit.square, visit.number))
        .collect()
}

/// Whether the squares are in the order of a search that goes back from dead ends and leaves them
/// marked.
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

/// Whether each jump is from a move that led nowhere to the next that was tried in its place.
pub fn keeps_failed_moves(visits: &[Visit]) -> bool {
    is_search_order(visits) || (1..visits.len()).all(|at| follows_its_alternatives(visits, at))
}

/// Whether a visit is a knight's move from an earlier square, as are all the visits between them.
fn follows_its_alternatives(visits: &[Visit], at: usize) -> bool {
    (at.saturating_sub(MOVES.len())..at).any(|from| {
        let mut tried = visits[from + 1..=at].iter();
        tried.all(|visit| is_knights_move(visits[from].square, visit.square))
    })
}

/// Whether every square around this one had been visited before the move numbered `now`.
fn is_dead_end(square: Point, now: i32, numbers: &HashMap<Point, i32>) -> bool {
    around(square, numbers).all(|number| number < now)
}

fn around(square: Point, numbers: &HashMap<Point, i32>) -> impl Iterator<Item = i32> {
    MOVES
        .into_iter()
        .filter_map(move |step| numbers.get(&(square + step)).copied())
}

/// Whether numbers repeat because branches were left standing: each is a knight's move from the
/// number below it.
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
