//! Views the numbers of an output as repeated records, for the search in `list`. A *field* is one
//! number. A *record* is one entry of a list, such as `Move 3: (1, 2)`, and the *stride* is the
//! number of fields in each record. The text between fields is stored as hashes, so that the
//! formats of two records can be compared quickly.

use std::ops::RangeInclusive;

use tourboard::Point;

use super::token::OutputToken;

/// How a printed list names its squares.
#[derive(Clone, Copy, PartialEq)]
pub enum SquareNotation {
    Numbers,
    /// A letter and a number, such as `e4`.
    Chess,
}

/// One number in the output, or the column letter of a chess name converted to a number.
#[derive(Clone, Copy)]
pub struct Field {
    pub value: i32,
    /// The sum of the hashes of all words before this field. Subtracting the sums of two fields
    /// gives a hash of the words between them.
    words: u32,
    /// A hash of the text between the previous field and this one, ignoring whitespace.
    pub separator_hash: u32,
    pub start: u32,
    pub end: u32,
}

fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0, |hash: u32, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

/// Returns a field for every number in `tokens`. In chess notation, it instead returns two fields
/// (column and row) for every name such as `e4`.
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
            // Skip the endings of "1st" and "2nd", because they differ between records of one list.
            && !matches!(&text[span.clone()], "st" | "nd" | "rd" | "th")
        {
            words = words.wrapping_add(hash(text[span].bytes()));
        }
    }
    fields
}

/// Returns the column of a chess name such as `e4`, `Ne4` or `(E, 4)`, where `a` is 1. Returns
/// `None` if `word` and `next` do not form such a name.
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

/// The fields of an output, viewed as records of `stride` fields each. The methods identify a
/// record by `at`, the index of the field that has its square's first coordinate.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub fields: &'a [Field],
    pub stride: usize,
    /// Whether each record has at most one number besides its square. Such records are hard to
    /// misread, so they count as a list even if no step is a knight's move.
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

    /// Returns a hash of the words between this record's square and the next record's square, or
    /// `None` if there is no next record.
    fn link(self, at: usize) -> Option<u32> {
        let next = self.fields.get(at + self.stride)?;
        Some(next.words.wrapping_sub(self.fields.get(at + 1)?.words))
    }

    /// Returns a hash of the text between this record's square and the next record's square,
    /// ignoring digits and spaces.
    pub fn layout_after(self, at: usize, text: &str) -> u32 {
        let between =
            &text[self.fields[at + 1].end as usize..self.fields[at + self.stride].start as usize];
        hash(
            between
                .bytes()
                .filter(|byte| !matches!(byte, b'0'..=b'9' | b' ')),
        )
    }

    /// Returns whether two squares have the same separator between their coordinates, such as a
    /// comma.
    pub fn is_written_alike(self, at: usize, other: usize) -> bool {
        self.fields[at + 1].separator_hash == self.fields[other + 1].separator_hash
    }

    /// Returns whether the words after this record are the same as those after the previous or next
    /// record.
    pub fn is_linked_like_a_neighbour(self, at: usize) -> bool {
        let link = self.link(at);
        link == self.link(at + self.stride)
            || at
                .checked_sub(self.stride)
                .is_some_and(|back| link == self.link(back))
    }
}
