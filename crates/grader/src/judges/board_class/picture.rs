//! Checks the output of a student's method that prints the board. Both board class judges use this
//! check. The output is parsed by `transcript`, so any layout is accepted if it shows the correct
//! numbers in the correct positions.

use std::collections::BTreeSet;

use tourboard::{Point, Size, TourBoard};

use crate::judges::diff::diff;
use crate::results::{Finding, Verdict};
use crate::transcript::{self, Board, exchanged};

/// The number of bytes at the end of the output that are parsed. A 15x15 board with borders needs
/// far fewer.
const MOST_PRINTED: usize = 1 << 16;

/// Returns a finding that says how `printed` differs from `board`, or `None` if it shows that
/// board. The message has no subject ("prints no numbers"), because the caller puts the method call
/// in front of it.
pub fn difference(printed: &[u8], board: &TourBoard, either_way_up: bool) -> Option<Finding> {
    let size = board.size();
    let printed = &printed[printed.len().saturating_sub(MOST_PRINTED)..];
    let seen = transcript::read(printed, size)
        .board
        .filter(|seen| !seen.is_list());
    let text = String::from_utf8_lossy(printed).replace("\r\n", "\n");
    let mut verdict = Verdict::Invalid;
    let fault = match &seen {
        Some(seen) => misprint(seen, board, either_way_up)?,
        None if !text.contains(|c: char| c.is_ascii_digit()) => "prints no numbers".into(),
        None => {
            verdict = Verdict::Unreadable;
            format!("prints nothing that could be read as a {size} board")
        }
    };
    let picture = diff(
        &board.to_string(),
        &format!("{}\n", text.trim_matches('\n')),
    );
    let detail = format!(
        "You can use any layout, but it must show these numbers in these positions:\n{picture}"
    );
    Some(Finding::new(verdict, fault).with_detail(detail))
}

/// Describes how the parsed board `seen` differs from `board`, or returns `None` if they match.
fn misprint(seen: &Board, board: &TourBoard, either_way_up: bool) -> Option<String> {
    let size = board.size();
    let (top, right) = (size.rows as i32 - 1, size.cols as i32 - 1);
    let is_upside_down = is_picture_of(seen, board, size, |at| Point::new(at.x, top - at.y));
    if is_picture_of(seen, board, size, |at| at) || (is_upside_down && either_way_up) {
        return None;
    }
    let is_turned = is_picture_of(seen, board, exchanged(size), |at| Point::new(at.y, at.x))
        || is_picture_of(seen, board, exchanged(size), |at| {
            Point::new(at.y, right - at.x)
        });
    Some(if is_upside_down {
        "prints the board upside down: the row y = 0 should be at the bottom".into()
    } else if is_turned {
        "prints each column as a row".into()
    } else if seen.size() != size {
        format!("prints a {} board, but this board is {size}", seen.size())
    } else if seen.is_cut_off() {
        "prints only part of the board".into()
    } else {
        "prints numbers that do not match the board".into()
    })
}

/// Whether the parsed board `seen` is complete, has this `size`, and shows exactly the visit
/// numbers of `board`. `place` maps each square to the position where its number should be printed.
fn is_picture_of(
    seen: &Board,
    board: &TourBoard,
    size: Size,
    place: impl Fn(Point) -> Point,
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
