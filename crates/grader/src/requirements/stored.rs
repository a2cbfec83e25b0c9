//! Signs that tours are stored in a program, and not searched for.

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

/// The smallest tour has this many squares, and numbers do not make such a path by chance.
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
    // One tour in a string may be an example to show the user, unless it is all that is asked for.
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

/// The files that are not source, and that the source names.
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
    // A string that stands alone is Python's way to write a comment.
    let is_quoted = node.is_quoted()
        && !node
            .parent()
            .is_some_and(|parent| parent.is(&["expression_statement"]));
    let is_number = node.is(&NUMBERS) || node.is(&["preproc_arg"]);
    if is_quoted || is_number {
        // The digits of a type, as in `1u8`, are no number.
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

/// A number from each tour. One may be a grid of visits, pairs of coordinates, or the squares' own
/// numbers.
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

/// How many of the first numbers list a path's squares.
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

/// How far the squares make a knight's path, if that is far enough.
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

/// Each is known by where its path has got to, since a stray 1 beside it may lead into it too. A
/// grid that counts from 0 has a 1 as well.
fn grids_in(numbers: &[WrittenNumber]) -> impl Iterator<Item = usize> {
    let ones = (0..numbers.len()).filter(|&at| numbers[at].value == 1);
    ones.filter_map(|start| {
        WIDTHS
            .into_iter()
            .find_map(|width| follow(numbers, start, width))
    })
}

/// Where 2, 3 and so on lead by knight's moves from `start`, in rows of this width.
fn follow(numbers: &[WrittenNumber], start: usize, width: i32) -> Option<usize> {
    let place = |square: Point| start.checked_add_signed((square.y * width + square.x) as isize);
    let mut ends = BTreeSet::from([Point::new(0, 0)]);
    for visit in 2..SHORTEST_TOUR as i32 {
        ends = ends
            .iter()
            .flat_map(|&end| MOVES.map(|step| end + step))
            .collect();
        // Without the test of `x`, counting along a row would pass for moves round the edge.
        ends.retain(|&end| {
            end.x.abs() < width
                && place(end)
                    .and_then(|at| numbers.get(at))
                    .is_some_and(|number| number.value == visit)
        });
    }
    place(*ends.first()?)
}
