//! How one answer differs from what was expected, in a student's words.

use std::collections::BTreeSet;

use tourboard::{MAX_SIDE, MOVES, Point, Size, TourBoard};

use super::expected::{Expected, Step};
use super::protocol::{ACCEPTED, NONE, REFUSED, Reply};
use crate::assignment::calls::{Call, Settings};
use crate::judge::diff::diff;
use crate::results::Finding;
use crate::results::Verdict;
use crate::text::counted;
use crate::transcript::{self, Board, exchanged};

/// Far more than any board of 15 by 15 with its borders.
const MOST_PRINTED: usize = 1 << 16;

/// `replies` holds an answered reply for each of the step's requests.
pub fn difference(settings: &Settings, step: &Step, replies: &[Reply]) -> Option<Finding> {
    let reply = replies.first()?;
    let (code, answer) = (&reply.code, reply.answer.as_deref()?);
    match &step.expected {
        Expected::Answer(expected, _) if answer == expected => None,
        Expected::Answer(expected, reason) => {
            let reason = reason
                .as_ref()
                .map_or(String::new(), |reason| format!(": {reason}"));
            Some(wrong(format!(
                "`{code}` should be {}, but is {}{reason}",
                spelt(expected),
                spelt(answer)
            )))
        }
        Expected::Moves => of_moves(code, answer),
        Expected::Board(board) if step.call == Call::Print => of_printing(settings, board, reply),
        Expected::Board(board) => of_squares(board, replies),
        Expected::RefusedOrCut => None,
        Expected::WithinLimit => {
            let is_within = pairs(answer)
                .first()
                .is_some_and(|sides| sides.x.max(sides.y) <= MAX_SIDE as i32);
            (!is_within).then(|| {
                wrong(format!(
                    "`{code}` is {answer}, but neither side may be above {MAX_SIDE}"
                ))
            })
        }
    }
}

fn wrong(message: String) -> Finding {
    Finding::new(Verdict::Invalid, message)
}

/// The harness's words for what each language returns in its own way.
fn spelt(answer: &str) -> &str {
    match answer {
        ACCEPTED => "accepted (true, or Ok)",
        REFUSED => "refused (false, or Err)",
        NONE => "nothing (-1, or None)",
        other => other,
    }
}

/// The points in text such as `(2, 1) (1, 2)`.
fn pairs(answer: &str) -> Vec<Point> {
    answer
        .split_inclusive(')')
        .filter_map(|pair| pair.parse().ok())
        .collect()
}

fn of_moves(code: &str, answer: &str) -> Option<Finding> {
    let mut listed = pairs(answer);
    listed.sort();
    let mut eight = MOVES;
    eight.sort();
    let lines = |moves: &[Point]| {
        moves
            .iter()
            .map(|step| format!("{step}\n"))
            .collect::<String>()
    };
    let message = match (
        eight.iter().find(|step| !listed.contains(step)),
        listed.len(),
    ) {
        (Some(step), _) => format!("`{code}` lacks the move {step}"),
        (None, 8) => return None,
        (None, count) => format!(
            "`{code}` holds {}, where a knight has 8",
            counted(count, "move")
        ),
    };
    Some(wrong(message).with_detail(format!(
        "The moves, sorted:\n{}",
        diff(&lines(&eight), &lines(&listed))
    )))
}

fn of_squares(board: &TourBoard, replies: &[Reply]) -> Option<Finding> {
    let size = board.size();
    let expected: Vec<String> = size
        .squares()
        .map(|square| board.visit_number(square).unwrap_or(0).to_string())
        .collect();
    let answered: Vec<String> = replies
        .iter()
        .filter_map(|reply| reply.answer.clone())
        .collect();
    let first = (0..expected.len()).find(|&index| expected[index] != answered[index])?;
    let drawn = |cells: &[String]| {
        let row = |row: &[String]| {
            row.iter()
                .map(|cell| format!("{cell:>4}"))
                .collect::<String>()
                + "\n"
        };
        cells.chunks(size.cols).rev().map(row).collect::<String>()
    };
    let message = format!(
        "`{}` should be {}, but is {}",
        replies[first].code,
        expected[first],
        spelt(&answered[first])
    );
    let picture = diff(&drawn(&expected), &drawn(&answered));
    Some(wrong(message).with_detail(format!(
        "The number on each square, with (0, 0) at the bottom left:\n{picture}"
    )))
}

fn of_printing(settings: &Settings, board: &TourBoard, reply: &Reply) -> Option<Finding> {
    let size = board.size();
    let printed = &reply.printed[reply.printed.len().saturating_sub(MOST_PRINTED)..];
    let seen = transcript::read(printed, size)
        .board
        .filter(|seen| !seen.is_list());
    let shows = |size: Size, place: &dyn Fn(Point) -> Point| {
        seen.as_ref()
            .is_some_and(|seen| is_picture_of(seen, board, size, place))
    };
    let (top, right) = (size.rows as i32 - 1, size.cols as i32 - 1);
    let is_upside_down = shows(size, &|square| Point::new(square.x, top - square.y));
    if shows(size, &|square| square) || (is_upside_down && settings.either_way_up) {
        return None;
    }
    let text = String::from_utf8_lossy(printed).replace("\r\n", "\n");
    let is_turned = |flip: bool| {
        shows(exchanged(size), &|square| {
            Point::new(square.y, if flip { right - square.x } else { square.x })
        })
    };
    let (verdict, fault) = match &seen {
        _ if is_upside_down => (
            Verdict::Invalid,
            "prints the board upside down: the row y = 0 comes last".into(),
        ),
        _ if is_turned(false) || is_turned(true) => {
            (Verdict::Invalid, "prints each column as a row".into())
        }
        Some(seen) if seen.size() != size => (
            Verdict::Invalid,
            format!("prints a {} board, where this one is {size}", seen.size()),
        ),
        Some(seen) if !seen.is_cut_off() => (
            Verdict::Invalid,
            "prints other numbers than the board holds".into(),
        ),
        Some(_) => (Verdict::Invalid, "prints only part of the board".into()),
        None if !text.contains(|c: char| c.is_ascii_digit()) => {
            (Verdict::Invalid, "prints no numbers".into())
        }
        None => (
            Verdict::Unreadable,
            format!("prints nothing that could be read as a {size} board"),
        ),
    };
    let picture = diff(
        &board.to_string(),
        &format!("{}\n", text.trim_matches('\n')),
    );
    let finding = Finding::new(verdict, format!("`{}` {fault}", reply.code));
    Some(finding.with_detail(format!(
        "Any layout will do, so long as it shows these numbers in these places:\n{picture}"
    )))
}

/// Whether what was seen is of this size, and shows each of the board's numbers where `place` puts its square.
fn is_picture_of(
    seen: &Board,
    board: &TourBoard,
    size: Size,
    place: &dyn Fn(Point) -> Point,
) -> bool {
    let numbered = board
        .size()
        .squares()
        .filter_map(|square| Some((board.visit_number(square)? as i32, place(square))));
    let expected: BTreeSet<(i32, Point)> = numbered.filter(|(number, _)| *number != 0).collect();
    let shown = seen
        .visits()
        .iter()
        .filter(|visit| visit.number != 0)
        .map(|visit| (visit.number, visit.square));
    seen.size() == size && !seen.is_cut_off() && shown.collect::<BTreeSet<_>>() == expected
}
