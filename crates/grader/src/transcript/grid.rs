//! Defines the rows and grids that the grader finds in a program's output. A *cell* is a number,
//! or a symbol such as `.` that stands for a square. A [`Grid`] is only a rectangle of cells:
//! `candidate` decides later whether it is a board.

use std::ops::Range;

use tourboard::Size;

use super::token::{OutputToken, PrintedCell};

/// A rectangle of printed cells, without its row and column labels.
#[derive(Clone, Debug)]
pub struct Grid {
    pub size: Size,
    /// The cells, row by row from the top left.
    pub cells: Vec<PrintedCell>,
    /// The byte range of the grid in the output's text.
    pub span: Range<usize>,
    /// The byte offset at which an incomplete row just below the grid ends, if there is such a row.
    pub broken_row: Option<usize>,
}

/// The part of one line that may be a row of a board. It is the last sequence of cells that is wide
/// enough for the board, or else the longest sequence.
#[derive(Clone, Copy, Debug)]
pub struct GridRow<'a> {
    pub cells: &'a [OutputToken],
    /// Whether the line has anything besides these cells, such as a prompt.
    pub has_words: bool,
    /// The distance in lines from the previous row, plus a large amount if there are words between
    /// them.
    pub gap: u32,
}
