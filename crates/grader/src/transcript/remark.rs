//! Collects the *remarks* in a program's output: the sentences and prompts outside its boards. The
//! text is split into *pieces* at the end of each line, sentence and prompt, and repeats are
//! dropped. Each remark is classified, for example as an error or as a *denial* (it says that there
//! is no tour).

use std::collections::VecDeque;
use std::ops::Range;

use super::{denial, tone};

/// The number of different remarks to keep from the beginning of the output, and also from its end.
const KEPT_FROM_EACH_END: usize = 40;
/// The most characters to keep of one remark.
const LONGEST: usize = 300;

/// One sentence or prompt that a program printed outside its boards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub text: String,
    /// The text in lower case, with `#` for each number and with single spaces, for comparing
    /// remarks.
    pub masked: String,
    /// Whether the remark is recognised as saying that there is no tour.
    pub denial: bool,
    /// Whether the remark looks like an error message, or a complaint about the input.
    pub error: bool,
    /// Whether the remark comes directly before or after the board that is the answer.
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

    /// Returns whether the remark reports success or completion, as "Done!" does. That does not
    /// prove that a tour was found, but the remark cannot mean "no tour".
    pub fn is_good_news(&self) -> bool {
        !self.denial && tone::is_good_news(&self.text)
    }

    /// Returns whether the remark ends with the number 0, as "Total: 0" does.
    pub fn ends_in_zero(&self) -> bool {
        self.text
            .trim_end_matches(['.', '!'])
            .strip_suffix('0')
            .is_some_and(|rest| rest.ends_with([' ', ':', '=']))
    }

    /// Returns whether the remark looks like debugging output of a variable, such as
    /// `solved=false`.
    pub fn is_a_variable(&self) -> bool {
        self.text.contains('=')
    }

    /// Returns whether the remark clearly says that a tour was found.
    pub fn says_found(&self) -> bool {
        !self.denial && tone::says_found(&self.text)
    }

    /// Returns whether the remark is a prompt for the board size or the starting square.
    pub fn asks_for_board(&self) -> bool {
        !self.denial && tone::asks_for_board(&self.text)
    }
}

/// Returns `text` in lower case, with single spaces and with `#` for each number. For example,
/// "Done in 3.5 ms" becomes "done in # ms".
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

/// Returns the remarks in `text`, skipping the byte ranges in `boards`. `answer` is the range of
/// the board that was chosen as the answer.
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

/// Returns a few short pieces of text with no words, such as `-1`, from before the first board and
/// after the last. A program may print such a piece to mean "no tour".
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

/// Keeps the first and the last remarks of an output. Remarks that differ only in their numbers
/// count as repeats and are dropped.
#[derive(Default)]
struct DistinctRemarks<'a> {
    first: Vec<(u64, &'a str)>,
    last: VecDeque<(u64, &'a str)>,
}

impl<'a> DistinctRemarks<'a> {
    /// Keeps `piece` unless it is a repeat, and returns the hash that identifies it and its
    /// repeats.
    fn add(&mut self, piece: &'a str) -> u64 {
        // "Tours: 0" means that there is no tour, so it must not be dropped as a repeat of "Tours:
        // 5".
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

/// Returns whether `piece` has two letters in a row. A single letter is probably a label. Bytes
/// that could not be decoded count as letters, because they may be words in another encoding.
fn is_wording(piece: &str) -> bool {
    let mut in_word = false;
    piece.chars().any(|c| {
        let is_letter = c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
        std::mem::replace(&mut in_word, is_letter) && is_letter
    })
}

/// Splits `text`, which should have no board in it, into its sentences and prompts.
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

/// Returns the length in bytes of the first line, sentence or prompt in `text`. A label and a short
/// value, such as "Tours: 0", stay together.
fn piece_length(text: &str) -> usize {
    // Keep a shell error such as `sh: 1: cls: not found` in one piece. Otherwise "not found" alone
    // would be read as "no tour".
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
            // Split "Enter the sizeNo tour", where a prompt runs straight into the next sentence.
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

/// Returns whether `rest`, the text after a capital letter, continues a name such as
/// `NoSuchElementException` or `ValueError:`, and not a new sentence.
fn is_inside_a_name(rest: &str) -> bool {
    rest.trim_start_matches(|c: char| c.is_ascii_lowercase())
        .starts_with(|c: char| c.is_ascii_uppercase() || c == ':')
}

/// Returns whether `rest`, the text after a label, has only a short value such as `0` or `false`
/// before the next line break, `,` or `}`.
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
