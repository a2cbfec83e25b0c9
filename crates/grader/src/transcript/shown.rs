//! Every board and every sentence of an output, in order, for following a game.

use tourboard::Size;

use super::blocks;
use super::grid::Grid;
use super::token::{self, Cell, Spelling};
use super::{remark, screen};

/// One thing that a program showed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    /// The cells of a grid in reading order. It may be a board, or a table of access numbers.
    Grid(Vec<Cell>),
    /// The words of a sentence or a prompt in lower case, without numbers or punctuation.
    Words(String),
}

/// The grids of this size and the wording around them. A grid that can be read in several ways is
/// there in each.
pub fn follow(output: &[u8], size: Size) -> Vec<Shown> {
    let text = screen::seen(output, size);
    let mut grids: Vec<Grid> = Vec::new();
    for spelling in [Spelling::Plain, Spelling::Marks, Spelling::Packed]
        .into_iter()
        .chain(Spelling::run_together(size))
    {
        let tokens = token::split(&text, 0..text.len(), spelling);
        blocks::find_marked(&tokens, size, &mut |grid| {
            grids.extend((grid.size == size).then_some(grid))
        });
    }
    grids.sort_by_key(|grid| grid.span.end);
    grids.dedup_by(|a, b| a.span.end == b.span.end && a.cells == b.cells);

    let (mut shown, mut from) = (Vec::new(), 0);
    for grid in grids {
        shown.extend(wording(text.get(from..grid.span.start).unwrap_or_default()));
        shown.push(Shown::Grid(grid.cells));
        from = grid.span.end;
    }
    shown.extend(wording(&text[from..]));
    shown
}

fn wording(text: &str) -> impl Iterator<Item = Shown> {
    remark::pieces(text).map(|piece| {
        let words: Vec<&str> = piece
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect();
        Shown::Words(words.join(" ").to_lowercase())
    })
}
