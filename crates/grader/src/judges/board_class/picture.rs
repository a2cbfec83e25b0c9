//! Whether what a class printed shows its board.

use std::collections::BTreeSet;

use tourboard::{Point, Size, TourBoard};

use crate::judges::diff::diff;
use crate::results::{Finding, Verdict};
use crate::transcript::{self, Board, exchanged};

/// Far more than any board of 15 by 15 with its borders.
const MOST_PRINTED: usize = 1 << 16;

/// What is wrong, if anything. Its message follows the call that printed.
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

/// What is wrong with the board that was seen, if anything.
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

/// Whether what was seen is of this size, and shows each of the board's numbers where `place` puts
/// its square.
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
