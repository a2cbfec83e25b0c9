//! Gathers the wording outside boards, a sentence or a prompt at a time.

use std::collections::VecDeque;
use std::ops::Range;

use super::{denial, tone};

/// How many distinct remarks are kept from each end of the output.
const KEPT_FROM_EACH_END: usize = 40;
/// In characters. The rest of a longer remark is dropped.
const LONGEST: usize = 300;

/// One piece of wording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub text: String,
    /// In lower case, with `#` for each number and single spaces.
    pub masked: String,
    /// Whether it is recognised as "there is no tour".
    pub denial: bool,
    /// Whether it looks like an error, or a complaint about the input.
    pub error: bool,
    /// Whether it comes right before or right after the answer board.
    pub beside_board: bool,
}

impl Remark {
    fn new(text: &str, beside_board: bool) -> Self {
        let text: String = text.chars().take(LONGEST).collect();
        let denial = denial::is_denial(&text);
        Self {
            masked: masked(&text),
            denial,
            error: !denial && tone::is_error(&text),
            beside_board,
            text,
        }
    }

    /// Whether it tells of success, which proves nothing but is surely no denial.
    pub fn is_good_news(&self) -> bool {
        !self.denial && tone::is_good_news(&self.text)
    }

    /// Whether it ends in a count of zero, as "Total: 0" does.
    pub fn ends_in_zero(&self) -> bool {
        self.text
            .trim_end_matches(['.', '!'])
            .strip_suffix('0')
            .is_some_and(|rest| rest.ends_with([' ', ':', '=']))
    }

    /// Whether it is a variable and its value, such as `solved=false` in a line of debugging output.
    pub fn is_a_variable(&self) -> bool {
        self.text.contains('=')
    }

    /// Whether it says outright that a tour was found.
    pub fn says_found(&self) -> bool {
        !self.denial && tone::says_found(&self.text)
    }

    /// Whether it is a prompt for the size or the start.
    pub fn asks_for_board(&self) -> bool {
        !self.denial && tone::asks_for_board(&self.text)
    }
}

pub fn masked(text: &str) -> String {
    let mut masked = String::new();
    for c in text.to_lowercase().chars() {
        match c {
            '0'..='9' if masked.ends_with('#') => {}
            '0'..='9' if masked.ends_with("#.") => drop(masked.pop()),
            '0'..='9' => {
                masked.truncate(masked.strip_suffix('-').unwrap_or(&masked).len());
                masked.push('#');
            }
            ' ' | '\t' if masked.ends_with(' ') => {}
            '\t' => masked.push(' '),
            _ => masked.push(c),
        }
    }
    masked
}

/// The remarks in `text`, leaving out the places of `boards`.
pub fn collect(
    text: &str,
    mut boards: Vec<Range<usize>>,
    answer: Option<&Range<usize>>,
) -> Vec<Remark> {
    boards.sort_unstable_by_key(|span| span.start);
    boards.push(text.len()..text.len());
    let mut kept = DistinctRemarks::default();
    let (mut before, mut after) = (None, None);
    let mut from = 0;
    for board in boards {
        let between = text.get(from..board.start).unwrap_or_default();
        let mut last = None;
        for piece in pieces(between) {
            let key = kept.add(piece);
            if after.is_none() && answer.is_some_and(|answer| answer.end == from) {
                after = Some(key);
            }
            last = Some(key);
        }
        if before.is_none() && answer.is_some_and(|answer| answer.start == board.start) {
            before = last;
        }
        from = from.max(board.end);
    }
    let pieces = kept.first.iter().chain(&kept.last);
    pieces
        .map(|&(key, piece)| Remark::new(piece, [before, after].contains(&Some(key))))
        .collect()
}

/// The short pieces without words that stand before the first of `boards` or after the last.
pub fn signs(text: &str, boards: &[Range<usize>]) -> Vec<String> {
    const MOST: usize = 8;
    const LONGEST_SIGN: usize = 8;
    let first = boards.iter().map(|span| span.start).min().unwrap_or(0);
    let last = boards.iter().map(|span| span.end).max().unwrap_or(0);
    let outside = [text.get(..first), text.get(last..)].into_iter().flatten();
    outside
        .flat_map(|part| all_pieces(part).take(KEPT_FROM_EACH_END))
        .filter(|piece| !is_wording(piece) && piece.chars().count() <= LONGEST_SIGN)
        .take(MOST)
        .map(String::from)
        .collect()
}

/// The first and the last pieces that differ in more than their numbers.
#[derive(Default)]
struct DistinctRemarks<'a> {
    first: Vec<(u64, &'a str)>,
    last: VecDeque<(u64, &'a str)>,
}

impl<'a> DistinctRemarks<'a> {
    fn add(&mut self, piece: &'a str) -> u64 {
        // A count of zero is a denial, so it must not be lost as a repeat of another count.
        let is_zero = !piece.contains(|c| matches!(c, '1'..='9'));
        let letters = piece
            .bytes()
            .filter(|byte| !byte.is_ascii_digit() && !matches!(byte, b' ' | b'-'));
        let key = letters.fold(u64::from(is_zero), |key, byte| {
            (key ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        let mut kept = self.first.iter().chain(&self.last);
        if kept.any(|&(known, _)| known == key) {
            return key;
        }
        if self.first.len() < KEPT_FROM_EACH_END {
            self.first.push((key, piece));
        } else {
            if self.last.len() == KEPT_FROM_EACH_END {
                self.last.pop_front();
            }
            self.last.push_back((key, piece));
        }
        key
    }
}

/// Lone letters are labels. Bytes in an unknown encoding may well be words.
fn is_wording(piece: &str) -> bool {
    let mut in_word = false;
    piece.chars().any(|c| {
        let is_letter = c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
        std::mem::replace(&mut in_word, is_letter) && is_letter
    })
}

/// The sentences and prompts in text that holds no board.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    all_pieces(text).filter(|piece| is_wording(piece))
}

fn all_pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (piece, after) = rest.split_at(piece_length(rest));
        rest = after;
        (!piece.is_empty()).then(|| piece.trim_end())
    })
}

/// Up to the end of the line, of a sentence, or of a prompt. A label keeps its value.
fn piece_length(text: &str) -> usize {
    // The shell's `sh: 1: cls: not found` is one message, and no claim.
    if text.starts_with("sh: ") {
        return text.find('\n').unwrap_or(text.len());
    }
    let mut before = ' ';
    for (at, c) in text.char_indices() {
        let ends_here = match before {
            _ if c == '\n' => true,
            '.' | '!' => c == ' ' || c.is_uppercase(),
            ':' | '?' | '>' => !matches!(c, ':' | '?' | '>' | '!') && !is_bare_value(&text[at..]),
            '。' => true,
            // A prompt with no space after it runs into the next sentence.
            'a'..='z' | ')' => c.is_ascii_uppercase() && !is_inside_a_name(&text[at + 1..]),
            _ => false,
        };
        if ends_here {
            return at;
        }
        before = c;
    }
    text.len()
}

/// Whether a word goes on as the parts of `NoSuchElementException` do.
fn is_inside_a_name(rest: &str) -> bool {
    rest.trim_start_matches(|c: char| c.is_ascii_lowercase())
        .starts_with(|c: char| c.is_ascii_uppercase() || c == ':')
}

/// Whether the line goes on with no more than a value for the label before it, such as `0` or
/// `false`.
fn is_bare_value(rest: &str) -> bool {
    const LONGEST: usize = 12;
    let line = &rest[..rest.floor_char_boundary(LONGEST)];
    let Some(end) = line
        .find(['\n', ',', '}'])
        .or((line.len() == rest.len()).then_some(line.len()))
    else {
        return false;
    };
    let value = line[..end].trim_matches([' ', '\t', '.', '!']);
    (!value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit()))
        || ["no", "none", "false", "null", "nil"]
            .iter()
            .any(|word| value.eq_ignore_ascii_case(word))
}
