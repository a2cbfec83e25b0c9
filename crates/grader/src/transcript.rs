//! Reads what a program printed: the board that is its answer, and the wording around it.
//!
//! The bytes become the text that a person would have seen (`screen`), and that becomes numbers,
//! marks and words (`token`). Three searches offer candidates: rows of equal width (`blocks`), runs
//! of numbers with no shape (`run`) and lists of squares (`list`). The best is the answer
//! (`candidate`), and what lies outside them all is wording (`remark`). Each step takes linear
//! time, and the middle of a flood is left out (`abridge`).

mod abridge;
mod aligned;
mod blocks;
mod board;
mod candidate;
mod counts;
mod denial;
mod extract;
mod grid;
mod list;
mod reading;
mod records;
mod remark;
mod run;
mod screen;
mod shown;
mod spare_row;
mod token;
mod tone;
mod words;

use std::ops::Range;

use tourboard::Size;

pub use board::{Board, Rectangle, Visit, exchanged, is_knights_move};
pub use counts::Counts;
pub use reading::Reading;
pub use remark::Remark;
pub use shown::{Shown, follow};
pub use token::Cell;

use candidate::AnswerCandidates;
use token::CellFormat;

/// Reads the output of a program that was asked for a tour of a board of this size.
///
/// ```
/// use tourboard::{Point, Size};
///
/// let output = b"Start? 1 4 7 10\n8 11 2 5\n3 6 9 12\nDone in 3 ms\n";
/// let reading = grader::transcript::read(output, Size { rows: 3, cols: 4 });
/// assert_eq!(reading.board.unwrap().first(), Some(Point::new(0, 2)));
/// assert_eq!(reading.remarks[1].masked, "done in # ms");
/// ```
pub fn read(output: &[u8], size: Size) -> Reading {
    let size = readable(size);
    let text = screen::visible_text(output, size);
    let mut candidates = AnswerCandidates::new(&text, size);
    search(&mut candidates);
    candidates.finish()
}

/// Every full board or list of this size in an output, in order.
pub fn read_all(output: &[u8], size: Size) -> Vec<Board> {
    let size = readable(size);
    let text = screen::visible_text(output, size);
    let mut candidates = AnswerCandidates::new(&text, size).keeping_all();
    search(&mut candidates);
    candidates.take_all()
}

/// Reads the output of a program that was asked how many tours there are, or how many circuits.
pub fn read_counts(output: &[u8], size: Size, of_circuits: bool) -> Counts {
    counts::find(&screen::visible_text(output, readable(size)), of_circuits)
}

fn search(candidates: &mut AnswerCandidates) {
    let (text, size) = (candidates.text, candidates.size);
    let tokens = token::split(text, 0..text.len(), CellFormat::Plain);
    blocks::find(&tokens, size, &mut |grid| candidates.offer_grid(&grid));
    run::find(&tokens, candidates);
    list::find(&tokens, candidates);
    drop(tokens);
    // With marks for blanks, words such as "a 4 x 1 board" would pass for a single row.
    let is_one_line = size.rows.min(size.cols) == 1 && size.area() > 1;
    if !candidates.has_tour_grid() && !is_one_line {
        for part in ends_of(text, size) {
            read_rarer_formats(part, candidates);
        }
    }
}

/// A program may be asked for any size, such as 0x0, but the searches need one with squares that
/// have names. Whatever board is printed in reply to no size is found as one of another size.
fn readable(size: Size) -> Size {
    const MOST: usize = i32::MAX as usize;
    match size.area() {
        0 => Size { rows: 8, cols: 8 },
        _ => Size {
            rows: size.rows.min(MOST),
            cols: size.cols.min(MOST),
        },
    }
}

/// Tries the spellings that would misread an ordinary board, such as `*` for a square and not a
/// border.
fn read_rarer_formats(part: Range<usize>, candidates: &mut AnswerCandidates) {
    let (text, size) = (candidates.text, candidates.size);

    let marked = token::split(text, part.clone(), CellFormat::Marks);
    blocks::find_marked(&marked, size, &mut |grid| {
        candidates.offer_with_blanks(&grid)
    });
    let plain = token::split(text, part.clone(), CellFormat::Plain);
    aligned::find(text, &plain, size, &mut |grid| {
        candidates.offer_with_blanks(&grid)
    });
    candidates.offer_guess(&token::without_cell_words(text, &plain));
    let was_readable = candidates.has_tour_grid();
    for format in CellFormat::run_together(size) {
        candidates.offer_guess(&token::split(text, part.clone(), format));
    }
    candidates.numbers_touch |= !was_readable && candidates.has_tour_grid();
}

/// The whole text or, if it is far longer than a board, its beginning and its end.
fn ends_of(text: &str, size: Size) -> Vec<Range<usize>> {
    let reach = size.area().saturating_mul(16).clamp(1 << 16, 1 << 18);
    let head = 0..text.floor_char_boundary(reach);
    let tail = text.floor_char_boundary(text.len().saturating_sub(reach))..text.len();
    if head.end < tail.start {
        vec![head, tail]
    } else {
        std::iter::once(head.start..tail.end).collect()
    }
}
