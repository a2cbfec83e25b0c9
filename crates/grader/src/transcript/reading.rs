//! Defines `OutputReading`, the result of parsing one output of a program. It has the board that
//! seems to be the answer, the messages around that board, and a few facts about the board's
//! format. The judges use those facts for notes to the student.

use super::board::Board;
use super::remark::Remark;

/// The answer and the messages that were found in one output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OutputReading {
    /// The board that is most likely to be the answer, if any. It may be incomplete or have the
    /// wrong size.
    pub board: Option<Board>,
    /// Whether the board is a tour only after splitting numbers that have no space between them.
    pub numbers_touch: bool,
    /// Whether the board is a tour with several rows that are all printed on one line.
    pub is_one_line: bool,
    /// Whether the board is a tour with one extra row of blank squares just above or below it.
    pub has_spare_row: bool,
    /// Whether the output also has several unfinished or invalid paths, as a debugging log of a
    /// search does.
    pub has_trace: bool,
    /// The sentences and prompts outside boards, in order and without repeats. If there are very
    /// many, only the first and last few dozen are kept.
    pub remarks: Vec<Remark>,
    /// A few short pieces of text outside boards that are not words, such as `-1` or `:(`.
    pub signs: Vec<String>,
}
