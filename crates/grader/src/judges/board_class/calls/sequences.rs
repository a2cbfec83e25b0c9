//! Defines the test cases of the `calls` judge. Each is a sequence of calls on one topic, such as
//! undoing moves, and is either fixed or generated from a seed.
//!
//! A sequence calls as few methods as its topic allows, and expects at least one answer that an
//! empty method would not give. Every sequence except the largest tour is short.

use serde::Deserialize;
use tourboard::{MAX_SIDE, MOVES, Move, Point, Size};

use super::call::BoardCall::{
    self, Complete, Legal, Moves, New, Number, Place, Position, Print, Squares, Undo,
};
use super::walk::RandomWalk;
use crate::judges::seeded_random::SeededRandom;

/// Offsets that are not knight's moves, but that a careless legality check accepts.
const NEAR_MISSES: [(i32, i32); 9] = [
    (0, 0),
    (1, 1),
    (2, 2),
    (1, 0),
    (0, -2),
    (3, 0),
    (0, -3),
    (-2, -2),
    (3, 1),
];

/// The moves of a tour of a board with 3 rows and 4 columns, starting at (0, 0).
const TOUR: [(i32, i32); 11] = [
    (2, 1),
    (-2, 1),
    (1, -2),
    (2, 1),
    (-2, 1),
    (1, -2),
    (1, 2),
    (-2, -1),
    (2, -1),
    (-1, 2),
    (-2, -1),
];

/// The behaviour of the class that a test group checks. It is the `topic` key in `[group.calls]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SequenceTopic {
    Moves,
    Sizes,
    Limit,
    Placing,
    Legality,
    Moving,
    Undo,
    Completion,
    Printing,
}

/// Returns the prefix of the names of a topic's test cases, such as `undo` in `undo-twice`.
pub fn word(topic: SequenceTopic) -> &'static str {
    match topic {
        SequenceTopic::Moves => "moves",
        SequenceTopic::Sizes => "size",
        SequenceTopic::Limit => "limit",
        SequenceTopic::Placing => "place",
        SequenceTopic::Legality => "legal",
        SequenceTopic::Moving => "move",
        SequenceTopic::Undo => "undo",
        SequenceTopic::Completion => "complete",
        SequenceTopic::Printing => "print",
    }
}

/// Returns the topic's fixed sequences, each with the rest of its test case's name.
pub fn fixed(topic: SequenceTopic) -> Vec<(&'static str, Vec<BoardCall>)> {
    match topic {
        SequenceTopic::Moves => vec![("all-eight", vec![Moves])],
        SequenceTopic::Sizes => {
            vec![
                ("square", empty(5, 5)),
                ("wide", empty(3, 8)),
                ("smallest", empty(1, 1)),
                ("largest", empty(15, 15)),
            ]
        }
        SequenceTopic::Limit => vec![
            ("rows", too_large(16, 15)),
            ("columns", too_large(15, 16)),
            ("both", too_large(20, 20)),
        ],
        SequenceTopic::Placing => vec![
            ("start", vec![New(3, 5), Place(4, 1), Squares]),
            ("position", vec![New(3, 5), Place(4, 1), Position]),
            (
                "off-the-board",
                vec![
                    New(3, 5),
                    Place(5, 0),
                    Place(0, 3),
                    Place(-1, 1),
                    Place(1, -1),
                    Place(0, 0),
                    Squares,
                ],
            ),
            (
                "twice",
                vec![New(4, 4), Place(1, 2), Place(3, 0), Place(1, 2), Squares],
            ),
        ],
        SequenceTopic::Legality => legality(),
        SequenceTopic::Moving => moving(),
        SequenceTopic::Undo => undoing(),
        SequenceTopic::Completion => vec![
            (
                "one-square",
                vec![New(1, 1), Complete, Place(0, 0), Complete],
            ),
            ("wide-tour", completing(tour(false))),
            ("tall-tour", completing(tour(true))),
            (
                "stuck",
                vec![
                    New(1, 1),
                    Place(0, 0),
                    Complete,
                    New(3, 3),
                    Place(1, 1),
                    Complete,
                ],
            ),
        ],
        SequenceTopic::Printing => vec![
            ("wide-tour", [tour(false), vec![Print]].concat()),
            ("tall-tour", [tour(true), vec![Print]].concat()),
            (
                "path",
                vec![
                    New(5, 5),
                    Place(0, 0),
                    BoardCall::Move(2, 1),
                    BoardCall::Move(2, 1),
                    BoardCall::Move(-1, 2),
                    Print,
                ],
            ),
        ],
    }
}

fn legality() -> Vec<(&'static str, Vec<BoardCall>)> {
    vec![
        ("middle", every_move_from(5, 5, 2, 2)),
        ("left-edge", every_move_from(6, 7, 1, 3)),
        ("right-edge", every_move_from(7, 6, 4, 3)),
        ("bottom-edge", every_move_from(6, 7, 3, 1)),
        ("top-edge", every_move_from(6, 7, 3, 4)),
        (
            "largest-board",
            [
                every_move_from(15, 15, 14, 7),
                every_move_from(15, 15, 0, 7),
                every_move_from(15, 15, 13, 13),
            ]
            .concat(),
        ),
        (
            "not-a-knights-move",
            [
                every_move_from(8, 8, 3, 4),
                NEAR_MISSES.map(|(x, y)| Legal(x, y)).into(),
            ]
            .concat(),
        ),
        (
            "no-knight",
            vec![
                New(5, 5),
                Legal(2, 1),
                Legal(1, 2),
                Place(0, 0),
                Legal(2, 1),
            ],
        ),
        (
            "visited",
            vec![
                New(5, 5),
                Place(0, 0),
                BoardCall::Move(2, 1),
                Legal(-2, -1),
                BoardCall::Move(1, 2),
                Legal(-1, -2),
            ],
        ),
    ]
}

fn moving() -> Vec<(&'static str, Vec<BoardCall>)> {
    vec![
        (
            "each-way",
            MOVES.into_iter().flat_map(from_the_middle).collect(),
        ),
        (
            "position",
            after_one_move(&[Position, BoardCall::Move(-1, 2), Position]),
        ),
        ("off-the-board", refusing(BoardCall::Move(1, -2))),
        ("visited", refusing(BoardCall::Move(-2, -1))),
        ("not-a-knights-move", refusing(BoardCall::Move(1, 1))),
    ]
}

fn undoing() -> Vec<(&'static str, Vec<BoardCall>)> {
    vec![
        ("once", after_two_moves(&[Undo, Squares])),
        ("twice", after_two_moves(&[Undo, Undo, Squares])),
        (
            "position",
            after_two_moves(&[Undo, Position, Undo, Position]),
        ),
        (
            "then-move",
            after_two_moves(&[Undo, BoardCall::Move(-1, 2), Squares]),
        ),
        (
            "the-placing",
            vec![New(4, 5), Place(1, 2), Undo, Squares, Place(3, 0), Squares],
        ),
        (
            "on-an-empty-board",
            vec![
                New(4, 5),
                Undo,
                Place(1, 2),
                Undo,
                Undo,
                Place(3, 0),
                Squares,
            ],
        ),
    ]
}

/// Returns the topic's random sequence with this number, or `None` if the topic has no random
/// sequences. The same number always gives the same sequence.
pub fn random(topic: SequenceTopic, number: usize) -> Option<Vec<BoardCall>> {
    let mut rng = SeededRandom::new(&format!("calls {} {number}", word(topic)));
    let size = Size {
        rows: rng.between(4, 8),
        cols: rng.between(4, 8),
    };
    let (any_rows, any_cols) = (rng.between(1, MAX_SIDE), rng.between(1, MAX_SIDE));
    let too_many = rng.between(MAX_SIDE + 1, 25);
    let mut walk = RandomWalk::begin(size, rng);
    Some(match topic {
        SequenceTopic::Moves | SequenceTopic::Completion => return None,
        SequenceTopic::Sizes => empty(any_rows, any_cols),
        SequenceTopic::Limit if number.is_multiple_of(2) => too_large(too_many, any_cols),
        SequenceTopic::Limit => too_large(any_rows, too_many),
        SequenceTopic::Placing => walk.then(&[Squares]),
        SequenceTopic::Legality => walk.go(5).then(&every_move()),
        SequenceTopic::Moving => walk.try_any(8).then(&[Squares]),
        SequenceTopic::Undo => walk.go(4).back(2).go(2).back(1).then(&[Squares]),
        SequenceTopic::Printing => walk.go(11).then(&[Print]),
    })
}

/// Returns calls that create a board, and then read its size, every square, and a square just
/// outside each edge.
fn empty(rows: usize, cols: usize) -> Vec<BoardCall> {
    vec![
        New(rows, cols),
        BoardCall::Size,
        Squares,
        Number(cols as i32, 0),
        Number(0, rows as i32),
        Number(-1, 0),
        Number(0, -1),
    ]
}

/// Returns calls that ask for a board above the size limit. They create the largest legal board
/// first, so that a class that rejects every size does not pass.
fn too_large(rows: usize, cols: usize) -> Vec<BoardCall> {
    vec![
        New(MAX_SIDE, MAX_SIDE),
        BoardCall::Size,
        New(rows, cols),
        BoardCall::Size,
    ]
}

fn every_move() -> Vec<BoardCall> {
    MOVES.map(|step| Legal(step.x, step.y)).into()
}

fn every_move_from(rows: usize, cols: usize, x: i32, y: i32) -> Vec<BoardCall> {
    [vec![New(rows, cols), Place(x, y)], every_move()].concat()
}

fn from_the_middle(step: Move) -> [BoardCall; 4] {
    [
        New(5, 5),
        Place(2, 2),
        BoardCall::Move(step.x, step.y),
        Squares,
    ]
}

fn after_one_move(then: &[BoardCall]) -> Vec<BoardCall> {
    [&[New(4, 5), Place(0, 0), BoardCall::Move(2, 1)], then].concat()
}

fn after_two_moves(then: &[BoardCall]) -> Vec<BoardCall> {
    after_one_move(&[&[BoardCall::Move(2, 1)], then].concat())
}

/// Returns calls that check that the illegal move `refused` changes no square, and that a legal
/// move still works afterwards.
fn refusing(refused: BoardCall) -> Vec<BoardCall> {
    after_one_move(&[refused, Squares, BoardCall::Move(2, 1), Squares])
}

fn tour(is_tall: bool) -> Vec<BoardCall> {
    let moves = TOUR.map(|(x, y)| {
        if is_tall {
            BoardCall::Move(y, x)
        } else {
            BoardCall::Move(x, y)
        }
    });
    [
        &[if is_tall { New(4, 3) } else { New(3, 4) }, Place(0, 0)][..],
        &moves,
    ]
    .concat()
}

/// Returns the calls for a whole tour of the largest board. They expose a list of visited squares
/// that is too short, or a move count that is stored in a `char`.
pub fn largest_tour() -> Vec<BoardCall> {
    let size = Size {
        rows: MAX_SIDE,
        cols: MAX_SIDE,
    };
    let tour = knights_tour::solve(size, Point::new(0, 0)).expect("a corner begins a tour");
    let squares = Vec::from_iter(tour.squares());
    let moves =
        (squares.windows(2)).map(|two| BoardCall::Move(two[1].x - two[0].x, two[1].y - two[0].y));
    let mut calls = vec![New(MAX_SIDE, MAX_SIDE), Place(0, 0)];
    calls.extend(moves);
    calls.insert(calls.len() - 1, Complete);
    calls.extend([Complete, Squares]);
    calls
}

/// Returns `calls`, with a check of whether the tour is complete after each call.
fn completing(calls: Vec<BoardCall>) -> Vec<BoardCall> {
    calls
        .into_iter()
        .flat_map(|call| [call, Complete])
        .collect()
}

#[cfg(test)]
mod tests {
    use tourboard::{Point, TourBoard};

    use super::*;

    #[test]
    fn the_fixed_tour_visits_every_square() {
        let mut board = TourBoard::new(Size { rows: 3, cols: 4 }).unwrap();
        board.place(Point::new(0, 0)).unwrap();
        for (x, y) in TOUR {
            board.make_move(Move::new(x, y)).unwrap();
        }
        assert!(board.is_complete());
    }

    #[test]
    fn a_numbered_sequence_is_the_same_in_every_release() {
        assert_eq!(
            format!("{:?}", random(SequenceTopic::Undo, 1).unwrap()),
            "[New(6, 4), Place(3, 1), Move(-2, 1), Move(1, 2), Move(-2, 1), Move(1, -2), \
             Undo, Undo, Move(-2, -1), Move(2, -1), Undo, Squares]"
        );
    }
}
