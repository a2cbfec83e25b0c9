//! Lists every grid and every sentence in an output, in the order printed. The game judge uses this
//! list to follow an interactive game move by move. Unlike [`super::read`], this module does not
//! choose one board as the answer.

use std::collections::HashSet;

use tourboard::Size;

use super::blocks;
use super::grid::Grid;
use super::token::{self, CellFormat, OutputToken, PrintedCell};
use super::{remark, screen};

/// One grid or sentence that a program printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ShownItem {
    /// The cells of a grid, row by row from the top left. It may be a board or a table of access
    /// numbers.
    Grid(Vec<PrintedCell>),
    /// The words of a sentence or a prompt in lower case, without numbers or punctuation.
    Words(String),
}

/// Returns the grids of this size in `output`, and the sentences around them, in the order printed.
/// A grid that can be parsed in several ways appears once for each way.
pub fn follow(output: &[u8], size: Size) -> Vec<ShownItem> {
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
        shown.push(ShownItem::Grid(grid.cells));
        from = grid.span.end;
    }
    shown.extend(wording(&text[from..]));
    shown
}

/// Returns copies of `tokens` in which wide lines are cut down to one board, because a game may
/// print a second grid or a menu beside its board. The copies keep the left part, the left part
/// with a row label, and the right part.
///
/// A line with only a cell or two extra is not cut, so a board that is too wide is still seen as
/// wrong.
fn side_parts(tokens: &[OutputToken], width: usize) -> Vec<Vec<OutputToken>> {
    let is_beside =
        |rest: &[OutputToken]| rest.len() >= width || rest.iter().any(OutputToken::is_word);
    let cuts = [(width, true), (width + 1, true), (width, false)];
    let parts = cuts.into_iter().map(|(kept, is_left)| {
        let lines = token::lines(tokens).flat_map(|line| {
            let is_row = |cells: &[OutputToken]| !cells.iter().any(OutputToken::is_word);
            // Find where the cells begin, because the first row may share its line with a prompt.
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

fn wording(text: &str) -> impl Iterator<Item = ShownItem> {
    remark::pieces(text).map(|piece| {
        let words: Vec<&str> = piece
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect();
        ShownItem::Words(words.join(" ").to_lowercase())
    })
}
