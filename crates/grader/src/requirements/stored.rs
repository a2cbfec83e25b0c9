//! Checks that a program searches for its tours, and does not print tours that are stored in it. It
//! scans the numbers in the source and in its data files for a knight's path. It also uses evidence
//! from running the program: a trace of its search, or a failure on a board that the assignment
//! does not list.

use std::collections::BTreeSet;

use tourboard::{MOVES, Point};

use super::behaviour::Behaviour;
use super::code::Code;
use super::outcome::CheckOutcome;
use crate::results::{SearchKind, SearchReport};
use crate::source::kinds::NUMBERS;
use crate::source::{MOST_BYTES, Node, Source};
use crate::text::{path, pattern};
use crate::transcript::is_knights_move;

pattern!(NUMBER = r"\d+");

/// The number of squares in the smallest tour (3x4). Other numbers do not form a knight's path this
/// long by chance.
const SHORTEST_TOUR: usize = 12;
const WIDTHS: std::ops::RangeInclusive<i32> = 3..=15;

#[derive(Clone, Copy)]
struct WrittenNumber {
    value: i32,
    line: usize,
    is_quoted: bool,
}

pub fn check(code: &Code, behaviour: &Behaviour) -> CheckOutcome {
    let data = data_files(code);
    let mut lists: Vec<(&Source, Vec<WrittenNumber>)> = Vec::new();
    for definition in code.reached().map(|item| item.definition) {
        lists.push((
            definition.source,
            definition.own_nodes().flat_map(numbers_in).collect(),
        ));
    }
    lists.extend(
        data.iter()
            .map(|file| (file, numbers_of(file.text(), 1, false))),
    );
    let tours = lists
        .iter()
        .flat_map(|(source, numbers)| tours_in(numbers).map(move |first| (*source, first)));
    let tours: Vec<(&Source, WrittenNumber)> = tours.collect();
    // A single tour in a string may be an example to show the user. It is not excused if the
    // assignment has no input, because that one tour could be the whole answer.
    let is_an_example =
        matches!(&tours[..], [(_, only)] if only.is_quoted && !behaviour.has_no_input);
    let none_found = CheckOutcome::met("no ready-made tour was found in the code");
    match (&tours[..], &behaviour.unlisted_failure) {
        (_, None) if is_an_example => {
            CheckOutcome::met("one tour is written in a string, which is allowed as an example")
        }
        ([], None) => none_found,
        ([], Some(failure)) if !behaviour.passes_every_case => none_found.needs_review(format!(
            "the program solved no board outside the assignment's test cases (for example, \
             {failure})"
        )),
        ([], Some(failure)) => CheckOutcome::undecided(
            "the program passes all of the assignment's test cases, but fails on another small \
             board",
        )
        .needs_review(failure),
        ([(source, first), others @ ..], _) => {
            let more = match others.len() {
                0 => String::new(),
                count => format!(", and {count} more elsewhere"),
            };
            CheckOutcome::unmet(format!(
                "a ready-made knight's tour is written in the code here{more}"
            ))
            .at(source, first.line)
        }
    }
}

/// Combines the result from the source with the trace of a run. A stored tour in the source fails
/// the requirement even if the program also searches.
pub fn with_trace(from_source: CheckOutcome, search: &SearchReport) -> CheckOutcome {
    match search.kind {
        _ if from_source.met == Some(false) => from_source,
        Some(SearchKind::Absent) => {
            CheckOutcome::unmet("the program prints a tour without searching for one")
        }
        Some(_) => CheckOutcome::met("the program searched for its answers when it ran"),
        None => from_source,
    }
}

/// Returns up to 20 of the submission's other files whose names appear in a string in the source.
fn data_files(code: &Code) -> Vec<Source> {
    let named = code.sources.other_files.iter().filter(|file| {
        let mut quoted = code
            .files
            .iter()
            .flat_map(|source| source.root().all())
            .filter(|node| node.is_quoted());
        file.bytes.len() <= MOST_BYTES
            && quoted.any(|node| node.text().contains(path::name(&file.path)))
    });
    named.take(20).map(Source::read).collect()
}

fn numbers_in(node: Node) -> Vec<WrittenNumber> {
    // Skip a string that is a whole statement: it is a Python docstring, and not data.
    let is_quoted = node.is_quoted()
        && !node
            .parent()
            .is_some_and(|parent| parent.is(&["expression_statement"]));
    let is_number = node.is(&NUMBERS) || node.is(&["preproc_arg"]);
    if is_quoted || is_number {
        // Remove a type suffix, so that the 8 in `1u8` is not read as a number.
        let text = if is_number {
            node.text().split(['u', 'i']).next().unwrap_or("")
        } else {
            node.text()
        };
        numbers_of(text, node.line(), is_quoted)
    } else {
        Vec::new()
    }
}

fn numbers_of(text: &str, first_line: usize, is_quoted: bool) -> Vec<WrittenNumber> {
    let lines = text.lines().zip(first_line..);
    let numbers = lines.flat_map(|(text, line)| {
        let values = NUMBER
            .find_iter(text)
            .filter_map(|digits| digits.as_str().parse::<u8>().ok());
        values.map(move |value| WrittenNumber {
            value: value.into(),
            line,
            is_quoted,
        })
    });
    numbers.collect()
}

/// Finds the tours in `numbers`, and returns one number from each, which gives the tour's line. A
/// tour may be stored as a grid of visit numbers, a list of coordinate pairs, or a list of indexes
/// into a flat array.
fn tours_in(numbers: &[WrittenNumber]) -> impl Iterator<Item = WrittenNumber> {
    let mut places: BTreeSet<usize> = grids_in(numbers).collect();
    let mut at = 0;
    while at < numbers.len() {
        let length = list_length(&numbers[at..]);
        places.extend(length.map(|length| at + length / 2));
        at += length.unwrap_or(1);
    }
    places.into_iter().map(|at| numbers[at])
}

/// Returns how many numbers at the start of `numbers` list a knight's path, as coordinate pairs or
/// as indexes into a flat array. Returns `None` if they do not list a long enough path.
fn list_length(numbers: &[WrittenNumber]) -> Option<usize> {
    let pairs = numbers
        .chunks_exact(2)
        .map(|pair| Point::new(pair[0].value, pair[1].value));
    let indexed = WIDTHS.filter_map(|width| {
        path_length(
            numbers
                .iter()
                .map(move |number| Point::new(number.value % width, number.value / width)),
        )
    });
    path_length(pairs)
        .map(|length| 2 * length)
        .or_else(|| indexed.max())
}

/// Returns the length of the knight's path at the start of `squares`, or `None` if it is shorter
/// than [`SHORTEST_TOUR`].
fn path_length(squares: impl Iterator<Item = Point>) -> Option<usize> {
    let mut path: Vec<Point> = Vec::new();
    for square in squares {
        if path.contains(&square)
            || path
                .last()
                .is_some_and(|&last| !is_knights_move(last, square))
        {
            break;
        }
        path.push(square);
    }
    (path.len() >= SHORTEST_TOUR).then_some(path.len())
}

/// Finds the grids of visit numbers, and returns an index into `numbers` for each. The search
/// starts from every 1, which a grid that counts from 0 also has. The index is that of a later
/// square on the path, so that a grid is not counted twice when an unrelated 1 nearby also leads
/// into its path.
fn grids_in(numbers: &[WrittenNumber]) -> impl Iterator<Item = usize> {
    let ones = (0..numbers.len()).filter(|&at| numbers[at].value == 1);
    ones.filter_map(|start| {
        WIDTHS
            .into_iter()
            .find_map(|width| follow(numbers, start, width))
    })
}

/// Treats `numbers` as a grid of this width, and follows 2, 3 and so on by knight's moves from the
/// 1 at index `start`. Returns the index at which it reaches `SHORTEST_TOUR - 1`, or `None` if the
/// path breaks before that.
fn follow(numbers: &[WrittenNumber], start: usize, width: i32) -> Option<usize> {
    let place = |square: Point| start.checked_add_signed((square.y * width + square.x) as isize);
    let mut ends = BTreeSet::from([Point::new(0, 0)]);
    for visit in 2..SHORTEST_TOUR as i32 {
        ends = ends
            .iter()
            .flat_map(|&end| MOVES.map(|step| end + step))
            .collect();
        // Limit `x` to the width. Otherwise a plain list 1, 2, 3, ... would look like knight's
        // moves that wrap around the edge.
        ends.retain(|&end| {
            end.x.abs() < width
                && place(end)
                    .and_then(|at| numbers.get(at))
                    .is_some_and(|number| number.value == visit)
        });
    }
    place(*ends.first()?)
}
