//! Splits a program's output into tokens: numbers, words and marks. A *mark* is a symbol that
//! stands for a square, such as `.` or `K`, and a *cell* is a number or a mark. Everything else,
//! such as borders and punctuation, is *decoration* and is dropped. The same text can be split in
//! several ways, and a [`CellFormat`] chooses one.

use std::collections::HashMap;
use std::ops::Range;

use tourboard::Size;

/// The contents of one square of a printed board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PrintedCell {
    Number(i32),
    /// A symbol such as `.` or `K`. A space stands for an empty square.
    Mark(char),
}

impl PrintedCell {
    pub fn number(self) -> Option<i32> {
        match self {
            Self::Number(number) => Some(number),
            Self::Mark(_) => None,
        }
    }

    /// Returns whether the cell is a symbol for the knight, such as `K` or `♞`.
    pub fn is_knight(self) -> bool {
        matches!(
            self,
            Self::Mark('K' | 'k' | 'N' | 'S' | '@' | '♞' | '♘' | '🐴' | '🐎')
        )
    }
}

/// A number, mark or word in a program's output.
#[derive(Clone, Copy, Debug)]
pub struct OutputToken {
    /// The number or mark, or `None` if the token is a word.
    pub cell: Option<PrintedCell>,
    /// The line number. The closing bracket of a row in a nested list, as in `[[1, 4, 7], [8, ...`,
    /// also counts as a line break.
    pub line: u32,
    start: u32,
    end: u32,
}

impl OutputToken {
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn number(&self) -> Option<i32> {
        self.cell?.number()
    }

    pub fn is_word(&self) -> bool {
        self.cell.is_none()
    }
}

/// Groups the tokens by line. Lines without tokens, such as borders, are skipped.
pub fn lines(tokens: &[OutputToken]) -> impl Iterator<Item = &[OutputToken]> {
    tokens.chunk_by(|a, b| a.line == b.line)
}

/// Returns the tokens without the lines that have only dashes. Such a line may be a ruled line and
/// not a row of blank squares.
pub fn without_dashed_lines(tokens: &[OutputToken]) -> Vec<OutputToken> {
    lines(tokens)
        .filter(|line| {
            line.iter()
                .any(|token| token.cell != Some(PrintedCell::Mark('-')))
        })
        .flatten()
        .copied()
        .collect()
}

/// Returns the tokens without the words that are repeated along a line, such as `Some` in `Some(1),
/// Some(14)`. The word `None` becomes a blank square.
pub fn without_cell_words(text: &str, tokens: &[OutputToken]) -> Vec<OutputToken> {
    let mut kept = Vec::new();
    for line in lines(tokens) {
        let mut counts = HashMap::new();
        line.iter()
            .for_each(|token| *counts.entry(&text[token.span()]).or_insert(0) += 1);
        kept.extend(line.iter().filter_map(|token| match &text[token.span()] {
            "None" => Some(OutputToken {
                cell: Some(PrintedCell::Mark('.')),
                ..*token
            }),
            word if token.is_word() && (counts[word] > 1 || word == "Some") => None,
            _ => Some(*token),
        }));
    }
    kept
}

/// The format in which a program prints the squares of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellFormat {
    /// Numbers with separators between them, such as `1 14 9`.
    Plain,
    /// Numbers, single symbols, or empty space between separators, such as `| 1 | . |   |`.
    Marks,
    /// One character for each square with no separators, such as `..K.1`.
    Packed,
    /// Numbers in fields so narrow that they touch, such as ` 114 9` for 1, 14 and 9.
    RunTogether { width: usize, right_aligned: bool },
}

impl CellFormat {
    /// Returns the `RunTogether` formats to try for a board of this size. The field width is that
    /// of the highest move number, which may be counted from 0 or from 1.
    pub fn run_together(size: Size) -> impl Iterator<Item = Self> {
        let widths = digits(size.area().saturating_sub(1)).max(2)..=digits(size.area());
        widths.flat_map(|width| {
            [true, false].map(|right_aligned| Self::RunTogether {
                width,
                right_aligned,
            })
        })
    }
}

/// Splits the byte range `part` of `text` into tokens.
pub fn split(text: &str, part: Range<usize>, format: CellFormat) -> Vec<OutputToken> {
    let mut splitter = Splitter {
        text: &text[..part.end],
        at: part.start,
        format,
        line: 0,
        opened_at: None,
        tokens: Vec::new(),
    };
    while let Some(c) = splitter.rest().chars().next() {
        splitter.step(c);
    }
    splitter.tokens
}

struct Splitter<'a> {
    text: &'a str,
    at: usize,
    format: CellFormat,
    line: u32,
    /// The length of `tokens` at the latest opening bracket, or `None` if that bracket has been
    /// closed.
    opened_at: Option<usize>,
    tokens: Vec<OutputToken>,
}

impl<'a> Splitter<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn before(&self) -> Option<char> {
        self.text[..self.at].chars().next_back()
    }

    fn take(&mut self, length: usize, cell: Option<PrintedCell>) {
        let (start, end) = (self.at as u32, (self.at + length) as u32);
        self.tokens.push(OutputToken {
            cell,
            line: self.line,
            start,
            end,
        });
        self.at += length;
    }

    fn step(&mut self, c: char) {
        if self.format == CellFormat::Packed && self.at_packed_row() {
            while let Some(c) = self.rest().chars().next().filter(|&c| !separates_cells(c)) {
                let cell = c.to_digit(10).map_or(PrintedCell::Mark(c), |digit| {
                    PrintedCell::Number(digit as i32)
                });
                self.take(c.len_utf8(), Some(cell));
            }
        } else if c.is_ascii_digit() || (c == '-' && self.at_minus_sign()) {
            self.number();
        } else if let Some((length, mark)) = self.mark(c) {
            self.take(length, Some(PrintedCell::Mark(mark)));
        } else if c.is_alphabetic() {
            let length = self.rest().find(|c: char| !c.is_alphabetic());
            self.take(length.unwrap_or(self.rest().len()), None);
        } else {
            self.at += c.len_utf8();
            self.decoration(c);
        }
    }

    /// Returns whether a row with one character for each square, such as `..K.1`, starts here. It
    /// must have at least three characters, so it is not a label. It must not have lower-case
    /// letters other than `x` and `o`, or line-drawing characters, so it is not a word or a border.
    fn at_packed_row(&self) -> bool {
        if !self.before().is_none_or(separates_cells) {
            return false;
        }
        let row = self
            .rest()
            .split(separates_cells)
            .next()
            .unwrap_or_default();
        row.chars().count() >= 3
            && row
                .chars()
                .all(|c| matches!(c, 'x' | 'o' | '0'..='9') || (can_mark(c) && !c.is_lowercase()))
    }

    /// Handles a character that is not part of a token, but may end a line or open an empty square.
    fn decoration(&mut self, c: char) {
        match c {
            '\n' => (self.line, self.opened_at) = (self.line + 1, None),
            '[' | '{' | '(' => self.opened_at = Some(self.tokens.len()),
            ']' | '}' | ')' => {
                let inside = &self.tokens[self.opened_at.take().unwrap_or(self.tokens.len())..];
                self.line +=
                    u32::from(inside.len() >= 3 && !inside.iter().any(OutputToken::is_word));
            }
            _ => {}
        }
        if self.format == CellFormat::Marks && c != ' ' {
            self.empty_square(c);
        }
    }

    /// Adds an empty square if only spaces come between `opener` and the matching separator, as in
    /// `[ ]` or `|   |`.
    fn empty_square(&mut self, opener: char) {
        let after = self.rest().trim_start_matches(' ');
        let room = self.rest().len() - after.len();
        let closed = match opener {
            '[' => after.starts_with(']'),
            '(' => after.starts_with(')'),
            ',' | ';' | '\t' => after.starts_with(opener),
            _ => room > 0 && is_bar(opener) && after.starts_with(is_bar),
        };
        if closed {
            self.take(room, Some(PrintedCell::Mark(' ')));
        }
    }

    /// Returns whether the `-` here is a minus sign. It is not one if it joins two things, as in
    /// `3-4`, or continues a ruled line. It is one directly after a negative number, as in `-1-1`.
    fn at_minus_sign(&self) -> bool {
        let before_digit = self
            .rest()
            .as_bytes()
            .get(1)
            .is_some_and(u8::is_ascii_digit);
        let joins = self
            .before()
            .is_some_and(|c| c.is_alphanumeric() || matches!(c, '-' | ')' | ']'));
        let after_negative = self
            .tokens
            .last()
            .is_some_and(|last| last.span().end == self.at && last.number().is_some_and(|n| n < 0));
        before_digit && (!joins || after_negative)
    }

    fn number(&mut self) {
        let rest = self.rest();
        let whole = 1 + digits_at(rest, 1);
        let length = whole + fraction_at(rest, whole);
        if length > whole {
            // Some programs print their board as floats, so `2.0` is a cell. A number with a real
            // fraction, such as a time, is treated as a word.
            let value = rest[..length]
                .parse::<f64>()
                .ok()
                .filter(|value| value.fract() == 0.0);
            return self.take(length, value.map(|value| PrintedCell::Number(value as i32)));
        }
        if let Some(length) = clock_at(rest, whole).filter(|_| self.before() != Some(':')) {
            return self.take(length, None);
        }
        let negative = rest.starts_with('-');
        let mut left = length;
        while left > 0 {
            let piece = match self.format {
                CellFormat::RunTogether {
                    width,
                    right_aligned: true,
                } if !negative => (left - 1) % width + 1,
                CellFormat::RunTogether { width, .. } if !negative => left.min(width),
                _ => left,
            };
            let too_long = if negative { i32::MIN } else { i32::MAX };
            let number = self.rest()[..piece].parse().unwrap_or(too_long);
            self.take(piece, Some(PrintedCell::Number(number)));
            left -= piece;
        }
    }

    /// Returns the length in bytes and the symbol of a mark that starts here, such as `.`, `__` or
    /// `None`. Returns `None` if there is no mark with a separator on each side.
    fn mark(&self, first: char) -> Option<(usize, char)> {
        const LONGEST: usize = 5;
        if self.format != CellFormat::Marks
            || separates_cells(first)
            || !self.before().is_none_or(separates_cells)
        {
            return None;
        }
        let inside = self
            .rest()
            .chars()
            .take_while(|&c| !separates_cells(c))
            .take(LONGEST);
        let text = &self.rest()[..inside.map(char::len_utf8).sum()];
        let mark = match text {
            "None" | "null" | "nil" | "nan" | "NaN" => '.',
            "Kn" | "KN" | "Kt" | "*K" | "*K*" | "<K>" => 'K',
            _ if text.chars().all(|c| c == first)
                && text.chars().count() < LONGEST
                && can_mark(first) =>
            {
                first
            }
            _ => return None,
        };
        Some((text.len(), mark))
    }
}

fn digits(number: usize) -> usize {
    number.max(1).ilog10() as usize + 1
}

fn digits_at(text: &str, start: usize) -> usize {
    text.as_bytes()
        .iter()
        .skip(start)
        .take_while(|byte| byte.is_ascii_digit())
        .count()
}

/// Returns the length of the fraction and exponent that begin at `start`, such as `.50` in `2.50`
/// or `.0e+01` in `1.0e+01`. Returns 0 if there is no fraction.
fn fraction_at(text: &str, start: usize) -> usize {
    let decimals = if text[start..].starts_with('.') {
        digits_at(text, start + 1)
    } else {
        0
    };
    if decimals == 0 {
        return 0;
    }
    let end = start + 1 + decimals;
    match text.as_bytes()[end..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end + 2 + digits_at(text, end + 2) - start,
        _ => end - start,
    }
}

/// Returns the length of a time such as `9:30:05` at the beginning of `text`, or `None` if there is
/// no time. `start` is the offset just after the hours.
fn clock_at(text: &str, start: usize) -> Option<usize> {
    let is_pair_at =
        |at: usize| text.as_bytes().get(at) == Some(&b':') && digits_at(text, at + 1) == 2;
    let end = start + 6;
    (is_pair_at(start) && is_pair_at(start + 3) && !text[end..].starts_with(':')).then_some(end)
}

/// Returns whether `c` is a vertical border. An undecodable byte counts, because it is probably a
/// border in an old encoding.
fn is_bar(c: char) -> bool {
    matches!(c, '|' | '│' | '┃' | '║' | '¦' | char::REPLACEMENT_CHARACTER)
}

fn separates_cells(c: char) -> bool {
    is_bar(c)
        || matches!(
            c,
            ' ' | '\t' | '\n' | '[' | ']' | '(' | ')' | '{' | '}' | ',' | ';' | '\'' | '"'
        )
}

/// Returns whether `c` may be a symbol that stands for a square.
fn can_mark(c: char) -> bool {
    match c {
        ':' | '=' | '<' | '>' | '─'..='╿' => false,
        _ => c.is_ascii_alphabetic() || !c.is_alphanumeric(),
    }
}
