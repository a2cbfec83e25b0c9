//! Tests the `tour` judge on other courses' handouts. A script imitates each program. This file
//! holds the helpers that the submodules share.

mod counting;
mod validation;
mod walks;

use std::collections::BTreeMap;
use std::sync::Mutex;

use grader::assignment::{Assignment, example_names};
use grader::judges::AnyJudge;
use grader::judges::{Input, ScriptedRunner};
use grader::results::{Bug, Doubt, Graded};
use grader::sandbox::Ending;
use knights_tour::{Point, Size, warnsdorff_is_safe, warnsdorff_walk};
use tourboard::MOVES;

use crate::scripts::{graded, printing};
use crate::support::{assert_contains, edited};

const CHESSBOARD: Size = Size { rows: 8, cols: 8 };

type Layout = dyn Fn(Size, &[Point]) -> String;
type Program = dyn Fn(&[i32]) -> String;

/// Grades an imaginary program. `program` gets the numbers in its arguments and input, and returns
/// its output.
fn mark(assignment: &Assignment, program: impl Fn(&[i32]) -> String) -> Graded {
    let mut program = ScriptedRunner::new(|input: &Input, _| {
        let text = [input.args.join(" "), input.lines.join(" ")].join(" ");
        let numbers = text
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|word| word.parse().ok());
        let numbers = Vec::from_iter(numbers.chain([0; 3]));
        printing(program(&numbers), Ending::Exited(0))
    });
    graded(assignment, &assignment.all_cases(), &mut program)
}

fn example(name: &str) -> Assignment {
    Assignment::built_in(name).unwrap()
}

#[track_caller]
fn assert_right(graded: &Graded) {
    let examination = &graded.examination;
    assert_eq!(
        (graded.score, &examination.doubts[..]),
        (Some(100.0), &[][..]),
        "{:#?}",
        examination.failures().next()
    );
}

#[track_caller]
fn assert_wrong(graded: &Graded, bug: Bug, message: &str) {
    assert_eq!(graded.examination.main_bug(), Some(bug));
    let first = graded.examination.failures().next().unwrap();
    assert_contains(&first.finding.message, message);
}

/// Prints a path as a numbered board, with row 0 at the top.
fn board(size: Size, path: &[Point]) -> String {
    let mut text = String::new();
    for square in size.squares() {
        let number = path
            .iter()
            .position(|&at| at == square)
            .map_or(0, |at| at + 1);
        text += &format!(
            "{number:3}{}",
            if square.x as usize + 1 == size.cols {
                "\n"
            } else {
                ""
            }
        );
    }
    text
}

/// Returns every tour for the input `n row col`. The results are cached, because the tests ask for
/// the same few boards.
fn every_tour(numbers: &[i32]) -> (Size, Vec<Vec<Point>>) {
    static KNOWN: Mutex<BTreeMap<[i32; 3], Vec<Vec<Point>>>> = Mutex::new(BTreeMap::new());
    let key @ [side, row, col] = [numbers[0].min(5), numbers[1], numbers[2]];
    let (size, start) = (
        Size {
            rows: side as usize,
            cols: side as usize,
        },
        Point::new(col, row),
    );
    let mut known = KNOWN.lock().unwrap();
    let tours = known.entry(key).or_insert_with(|| {
        let mut tours = Vec::new();
        if size.contains(start) && knights_tour::tour_exists(size, start).is_ok() {
            extend(size, &mut vec![start], 1 << (row * side + col), &mut tours);
        }
        tours
    });
    (size, tours.clone())
}

fn extend(size: Size, path: &mut Vec<Point>, visited: u32, tours: &mut Vec<Vec<Point>>) {
    if path.len() == size.area() {
        tours.push(path.clone());
    }
    for step in MOVES {
        let next = path[path.len() - 1] + step;
        let bit = 1u32.wrapping_shl((next.y * size.cols as i32 + next.x) as u32);
        if size.contains(next) && visited & bit == 0 {
            path.push(next);
            extend(size, path, visited | bit, tours);
            path.pop();
        }
    }
}

fn by_the_rule(start: Point) -> Vec<Point> {
    warnsdorff_walk(CHESSBOARD, start, MOVES).collect()
}

fn by_first_moves(start: Point) -> Vec<Point> {
    let mut path = Vec::from_iter(CHESSBOARD.contains(start).then_some(start));
    while let Some(&last) = path.last()
        && let Some(next) = MOVES
            .map(|step| last + step)
            .into_iter()
            .find(|next| CHESSBOARD.contains(*next) && !path.contains(next))
    {
        path.push(next);
    }
    path
}

#[test]
fn a_corner_has_a_tour_if_any_square_has() {
    for (rows, cols) in (1..=15).flat_map(|rows| (1..=15).map(move |cols| (rows, cols))) {
        let size = Size { rows, cols };
        let has_one = |start| knights_tour::tour_exists(size, start).is_ok();
        assert_eq!(
            size.squares().any(has_one),
            has_one(Point::new(0, 0)),
            "{size}"
        );
    }
}
