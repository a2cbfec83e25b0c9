//! Every board and every sentence of an output, in order, for following a game.

use std::collections::HashSet;

use tourboard::Size;

use super::blocks;
use super::grid::Grid;
use super::token::{self, Cell, CellFormat, OutputToken};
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
    let text = screen::visible_text(output, size);
    let mut grids: Vec<Grid> = Vec::new();
    for format in [CellFormat::Plain, CellFormat::Marks, CellFormat::Packed]
        .into_iter()
        .chain(CellFormat::run_together(size))
    {
        let tokens = token::split(&text, 0..text.len(), format);
        for tokens in side_parts(&tokens, size.cols).iter().chain([&tokens]) {
            blocks::find_marked(tokens, size, &mut |grid| {
                grids.extend((grid.size == size).then_some(grid))
            });
        }
    }
    grids.sort_by_key(|grid| grid.span.end);
    let mut seen = HashSet::new();
    grids.retain(|grid| seen.insert((grid.span.end, grid.cells.clone())));

    let (mut shown, mut from) = (Vec::new(), 0);
    for grid in grids {
        shown.extend(wording(text.get(from..grid.span.start).unwrap_or_default()));
        shown.push(Shown::Grid(grid.cells));
        from = grid.span.end;
    }
    shown.extend(wording(&text[from..]));
    shown
}

/// A game may print a second grid, or a menu, beside its board. This returns the tokens again with
/// each such line cut down to its left part, with and without a label, and to its right part.
///
/// A line with only a cell or two to spare is left whole, so a board that is too wide is still wrong.
fn side_parts(tokens: &[OutputToken], width: usize) -> Vec<Vec<OutputToken>> {
    let is_beside =
        |rest: &[OutputToken]| rest.len() >= width || rest.iter().any(OutputToken::is_word);
    let cuts = [(width, true), (width + 1, true), (width, false)];
    let parts = cuts.into_iter().map(|(kept, is_left)| {
        let lines = token::lines(tokens).flat_map(|line| {
            let is_row = |cells: &[OutputToken]| !cells.iter().any(OutputToken::is_word);
            // The first row may follow a prompt on its line.
            let (part, rest) = match line.windows(kept).position(is_row) {
                Some(first) if is_left => line.split_at(first + kept),
                Some(first) => (&line[line.len() - kept..], &line[first..line.len() - kept]),
                None => return line,
            };
            if is_beside(rest) && (is_left || is_row(part)) {
                part
            } else {
                line
            }
        });
        Vec::from_iter(lines.copied())
    });
    parts.filter(|part| part.len() < tokens.len()).collect()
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
