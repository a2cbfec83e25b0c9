//! An output's numbers, read as records that repeat at a fixed stride.

use std::ops::RangeInclusive;

use tourboard::Point;

use super::token::OutputToken;

/// How squares are named.
#[derive(Clone, Copy, PartialEq)]
pub enum SquareNotation {
    Numbers,
    /// Such as `e4`.
    Chess,
}

/// A number, or a chess file as a number.
#[derive(Clone, Copy)]
pub struct Field {
    pub value: i32,
    /// The sum of the hashes of all words before it. A difference stands for the words in between.
    words: u32,
    /// A hash of all but the spaces since the field before.
    pub separator_hash: u32,
    pub start: u32,
    pub end: u32,
}

fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0, |hash: u32, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

/// Every number or else, two fields to each, every chess name.
pub fn fields(text: &str, tokens: &[OutputToken], notation: SquareNotation) -> Vec<Field> {
    let chess_names = notation == SquareNotation::Chess;
    let mut fields: Vec<Field> = Vec::new();
    let mut words = 0u32;
    for (index, token) in tokens.iter().enumerate() {
        let file = (chess_names && token.is_word())
            .then(|| chess_file(text, token, tokens.get(index + 1)))
            .flatten();
        let wanted = !chess_names || fields.len() % 2 == 1;
        let span = token.span();
        if let Some(value) = file.or(token.number().filter(|_| wanted)) {
            let between =
                &text[fields.last().map_or(span.start, |last| last.end as usize)..span.start];
            let separator_hash = hash(between.bytes().filter(|byte| !byte.is_ascii_whitespace()));
            fields.push(Field {
                value,
                words,
                separator_hash,
                start: span.start as u32,
                end: span.end as u32,
            });
        } else if text[span.clone()].starts_with(char::is_alphabetic)
            // The ending of "1st" or "2nd" differs from record to record, so it is left out.
            && !matches!(&text[span.clone()], "st" | "nd" | "rd" | "th")
        {
            words = words.wrapping_add(hash(text[span].bytes()));
        }
    }
    fields
}

/// The file, from 1, of a name such as `e4`, `Ne4` or `(E, 4)`.
fn chess_file(text: &str, word: &OutputToken, next: Option<&OutputToken>) -> Option<i32> {
    let rank = next.filter(|next| next.number().is_some())?;
    let ([letter] | [b'N' | b'K' | b'S', letter @ b'a'..=b'z']) = text[word.span()].as_bytes()
    else {
        return None;
    };
    let is_joined = matches!(
        &text[word.span().end..rank.span().start],
        "" | " " | "," | ", " | "', " | "-"
    );
    is_joined.then(|| i32::from(letter.to_ascii_lowercase()) - i32::from(b'a') + 1)
}

/// Records at one stride. Each is known by the index of its square's first field.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub fields: &'a [Field],
    pub stride: usize,
    /// Whether they hold too little else to be misread, so that even a list with no legal step is a
    /// list.
    pub is_plain: bool,
}

impl Records<'_> {
    pub fn has_square(self, at: usize, reach: &RangeInclusive<i32>) -> bool {
        let pair = self.fields.get(at..at + 2);
        pair.is_some_and(|pair| pair.iter().all(|field| reach.contains(&field.value)))
    }

    pub fn square(self, at: usize) -> Point {
        Point::new(self.fields[at].value, self.fields[at + 1].value)
    }

    /// The words between this record's square and the next one's.
    fn link(self, at: usize) -> Option<u32> {
        let next = self.fields.get(at + self.stride)?;
        Some(next.words.wrapping_sub(self.fields.get(at + 1)?.words))
    }

    /// A hash of all that stands between this record's square and the next one's, but for numbers
    /// and padding.
    pub fn layout_after(self, at: usize, text: &str) -> u32 {
        let between =
            &text[self.fields[at + 1].end as usize..self.fields[at + self.stride].start as usize];
        hash(
            between
                .bytes()
                .filter(|byte| !matches!(byte, b'0'..=b'9' | b' ')),
        )
    }

    pub fn is_written_alike(self, at: usize, other: usize) -> bool {
        self.fields[at + 1].separator_hash == self.fields[other + 1].separator_hash
    }

    pub fn is_linked_like_a_neighbour(self, at: usize) -> bool {
        let link = self.link(at);
        link == self.link(at + self.stride)
            || at
                .checked_sub(self.stride)
                .is_some_and(|back| link == self.link(back))
    }
}
