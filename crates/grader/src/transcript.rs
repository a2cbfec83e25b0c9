//! Parses a program's output into the board that is its answer and the messages around that board.
//! The judges call this module, which decides nothing about marks. Students print boards in many
//! formats, so the parser collects every possible answer and then chooses the best.
//!
//! 1. `abridge` drops the middle of a very long output, and `screen` applies terminal escape
//!    sequences.
//! 2. `token` splits the text into numbers, words and *marks* (symbols such as `.` or `K` on a
//!    square).
//! 3. Three searches offer *candidates* for the answer: rows of equal width (`blocks`), numbers
//!    that are not arranged in rows (`run`), and lists of squares (`list`).
//! 4. `candidate` ranks the candidates and keeps the best.
//! 5. `remark` collects the *remarks*: the sentences and prompts outside all boards.
//!
//! Each step takes time proportional to the length of the output.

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
pub use reading::OutputReading;
pub use remark::Remark;
pub use shown::{ShownItem, follow};
pub use token::PrintedCell;

use candidate::AnswerCandidates;
use token::CellFormat;

/// Finds the answer and the messages in the output of a program that was asked for a tour of a
/// board of this size.
///
/// ```
/// use tourboard::{Point, Size};
///
/// let output = b"Start? 1 4 7 10\n8 11 2 5\n3 6 9 12\nDone in 3 ms\n";
/// let reading = grader::transcript::read(output, Size { rows: 3, cols: 4 });
/// assert_eq!(reading.board.unwrap().first(), Some(Point::new(0, 2)));
/// assert_eq!(reading.remarks[1].masked, "done in # ms");
/// ```
pub fn read(output: &[u8], size: Size) -> OutputReading {
    let size = readable(size);
    let text = screen::visible_text(output, size);
    let mut candidates = AnswerCandidates::new(&text, size);
    search(&mut candidates);
    candidates.finish()
}

/// Returns every complete board or list of squares of this size in `output`, in the order printed.
pub fn read_all(output: &[u8], size: Size) -> Vec<Board> {
    let size = readable(size);
    let text = screen::visible_text(output, size);
    let mut candidates = AnswerCandidates::new(&text, size).keeping_all();
    search(&mut candidates);
    candidates.take_all()
}

/// Finds the count in the output of a program that was asked how many tours there are, or how many
/// circuits if `of_circuits` is set.
pub fn read_counts(output: &[u8], size: Size, of_circuits: bool) -> Counts {
    counts::find(&screen::visible_text(output, readable(size)), of_circuits)
}

/// Runs every search over the text, and adds what each finds to `candidates`.
fn search(candidates: &mut AnswerCandidates) {
    let (text, size) = (candidates.text, candidates.size);
    let tokens = token::split(text, 0..text.len(), CellFormat::Plain);
    blocks::find(&tokens, size, &mut |grid| candidates.offer_grid(&grid));
    run::find(&tokens, candidates);
    list::find(&tokens, candidates);
    drop(tokens);
    // Skip the rarer formats for a board with one row or column. They can read a single letter as a
    // blank square, so text such as "a 4 x 1 board" would look like that board.
    let is_one_line = size.rows.min(size.cols) == 1 && size.area() > 1;
    if !candidates.has_tour_grid() && !is_one_line {
        for part in ends_of(text, size) {
            read_rarer_formats(part, candidates);
        }
    }
}

/// Returns a size that is safe to use when scanning the output for a board: it has at least one
/// square, and its coordinates fit in an `i32`. A test case may ask for an empty size such as 0x0.
/// That becomes 8x8, so that any board printed in reply is still found.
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

/// Searches `part` of the text for boards in unusual formats, such as `*` for a blank square or
/// numbers with no space between them. These formats would misread an ordinary board (where `*` may
/// be a border), so they are tried only if no grid with a valid tour has been found.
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

/// Returns the byte ranges to search for rare formats: the whole text, or only its beginning and
/// its end if the text is far longer than a board.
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
