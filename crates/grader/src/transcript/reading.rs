//! What the reader makes of one output.

use super::board::Board;
use super::remark::Remark;

/// What was found in one output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The best candidate for the answer: whole or partial, and of any size.
    pub board: Option<Board>,
    /// Whether it is a tour only once numbers that touch have been taken apart.
    pub numbers_touch: bool,
    /// Whether it has several rows, with no line break between them.
    pub is_one_line: bool,
    /// Whether it is a tour with one row of blanks just above or below it.
    pub has_spare_row: bool,
    /// Whether the output also holds several unfinished or broken paths, as the trace of a search does.
    pub has_trace: bool,
    /// The distinct pieces of wording outside boards, in order: all of them, or the first and last
    /// few dozen.
    pub remarks: Vec<Remark>,
    /// A few short pieces outside boards that are not words, such as `-1` or `:(`.
    pub signs: Vec<String>,
}
