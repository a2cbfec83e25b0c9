//! Cells that were printed in rows.

use std::ops::Range;

use tourboard::Size;

use super::token::{Cell, Token};

/// A rectangle of cells, without its labels.
#[derive(Clone, Debug)]
pub struct Grid {
    pub size: Size,
    /// In reading order.
    pub cells: Vec<Cell>,
    /// Where it is in the text.
    pub span: Range<usize>,
    /// Where the row after it ends, if that was begun and not finished.
    pub broken_row: Option<usize>,
}

/// The last run of cells on a line that is wide enough for the board, or else the longest.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub cells: &'a [Token],
    /// Whether there are words on the line.
    pub worded: bool,
    /// How far it is from the row before.
    pub gap: u32,
}
