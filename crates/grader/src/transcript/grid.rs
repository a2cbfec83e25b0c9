//! Cells that were printed in rows.

use std::ops::Range;

use tourboard::Size;

use super::token::{Cell, OutputToken};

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
pub struct GridRow<'a> {
    pub cells: &'a [OutputToken],
    /// Whether there are words on the line.
    pub has_words: bool,
    /// How far it is from the row before.
    pub gap: u32,
}
