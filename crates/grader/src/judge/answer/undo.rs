//! Recognises the boards left by a search that does not take back its moves.

use std::collections::HashMap;

use tourboard::{MOVES, Point};

use crate::transcript::Visit;

fn numbers_by_square(visits: &[Visit]) -> HashMap<Point, i32> {
    visits
        .iter()
        .map(|visit| (visit.square, visit.number))
        .collect()
}

/// Whether the squares are in the order of a search that goes back from dead ends and leaves them marked.
pub fn is_search_order(visits: &[Visit]) -> bool {
    let numbers = numbers_by_square(visits);
    let is_dead_end = |square: Point, now: i32| {
        MOVES.iter().all(|&step| {
            numbers
                .get(&(square + step))
                .is_none_or(|&number| number < now)
        })
    };
    let mut path: Vec<Point> = Vec::new();
    visits.iter().enumerate().all(|(index, visit)| {
        while path
            .pop_if(|last| is_dead_end(*last, visit.number))
            .is_some()
        {}
        let follows = path
            .last()
            .map_or(index == 0, |&last| MOVES.contains(&(visit.square - last)));
        path.push(visit.square);
        follows
    })
}

/// Whether numbers repeat because branches were left standing: each is a knight's move from the number below it.
pub fn has_leftover_branches(visits: &[Visit]) -> bool {
    let numbers = numbers_by_square(visits);
    let has_parent = |visit: &Visit| {
        MOVES
            .iter()
            .any(|&step| numbers.get(&(visit.square + step)) == Some(&(visit.number - 1)))
    };
    visits
        .windows(2)
        .any(|pair| pair[0].number == pair[1].number)
        && visits.iter().skip(1).all(has_parent)
}
