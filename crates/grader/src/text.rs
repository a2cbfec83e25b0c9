//! Other people's text: decoding it as it was saved, and making it safe to show.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a saved file: UTF-8 or UTF-16, with or without a byte order mark, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some((encoding, mark_length)) = Encoding::for_bom(bytes) {
        return encoding
            .decode_without_bom_handling(&bytes[mark_length..])
            .0;
    }
    if let Some(encoding) = unmarked_utf16(bytes) {
        return encoding.decode_without_bom_handling(bytes).0;
    }
    match str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

/// In UTF-16, text that is mostly ASCII has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = || bytes.chunks_exact(2).take(512);
    let mostly_zero_at = |half: usize| {
        let matching = pairs().filter(|pair| pair[half] == 0 && pair[1 - half] != 0);
        matching.count() * 4 > pairs().count() * 3
    };
    if mostly_zero_at(1) {
        Some(UTF_16LE)
    } else if mostly_zero_at(0) {
        Some(UTF_16BE)
    } else {
        None
    }
}

/// Removes what a terminal would obey: escape sequences, control characters other than line feeds
/// and tabs, and the marks that reverse the direction of text.
pub fn printable(text: &str) -> String {
    // Line by line, so that an escape sequence that never ends hides no more than its own line.
    let lines: Vec<String> = text
        .split('\n')
        .map(|line| anstream::adapter::strip_str(line).to_string())
        .collect();
    lines
        .join("\n")
        .chars()
        .filter(|&c| !is_obeyed(c))
        .collect()
}

fn is_obeyed(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// As [`printable`], on one line.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// Printable text of about `limit` bytes at most: the beginning and the end of `bytes`.
pub fn excerpt(bytes: &[u8], limit: usize) -> String {
    let show = |part: &[u8]| printable(&String::from_utf8_lossy(part));
    if bytes.len() <= limit {
        return show(bytes);
    }
    let (head, tail) = (&bytes[..limit / 2], &bytes[bytes.len() - limit / 2..]);
    let left_out = bytes.len() - head.len() - tail.len();
    format!(
        "{}\n[... {left_out} bytes left out ...]\n{}",
        show(head),
        show(tail)
    )
}

/// Keeps a spreadsheet from running a cell as a formula.
pub fn spreadsheet_cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

/// A word of a command that someone may paste into a shell.
pub fn shell_word(word: &str) -> String {
    // `shlex` would quote the comma in a case's name, which no shell needs.
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "@,-_./".contains(c))
    {
        return word.to_owned();
    }
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from)
}

/// Breaks sentences that are wider than `width` between words. Boards, quoted output and commands
/// are left whole, so that they can be compared and pasted.
pub fn wrap(text: &str, width: usize) -> String {
    let wrap_line = |line: &str| {
        let words = line.trim_start();
        if line.contains('|') || line.contains("grader check") {
            return line.to_owned();
        }
        let indent = &line[..line.len() - words.len()];
        let hanging = format!("{indent}  ");
        let options = textwrap::Options::new(width)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(
            words,
            options.initial_indent(indent).subsequent_indent(&hanging),
        )
    };
    text.split('\n')
        .map(wrap_line)
        .collect::<Vec<_>>()
        .join("\n")
}

/// "1 case" or "3 cases", for nouns whose plural adds an s.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Points to two decimal places, without trailing zeros.
pub fn points(value: f64) -> String {
    // Adding zero turns a negative zero into a plain one.
    let text = format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let little: Vec<u8> = "Größe 5"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let big: Vec<u8> = "Größe 5"
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect();
        let marked = [&[0xff, 0xfe], &little[..]].concat();
        for bytes in [
            &little,
            &big,
            &marked,
            "\u{feff}Größe 5".as_bytes(),
            b"Gr\xf6\xdfe 5",
        ] {
            assert_eq!(decode(bytes), "Größe 5");
        }
    }

    #[test]
    fn nothing_printable_steers_a_terminal() {
        let hostile = "a\x1b[2Jb\x1b]0;title\nc\r\u{9b}\u{202e}\td";
        assert_eq!(printable(hostile), "ab\nc\td");
    }

    #[test]
    fn an_excerpt_keeps_both_ends() {
        assert_eq!(
            excerpt(b"0123456789", 4),
            "01\n[... 6 bytes left out ...]\n89"
        );
    }

    #[test]
    fn only_sentences_are_wrapped() {
        let text = "  - one two three\n  2 | 10 11 12 13\n";
        assert_eq!(
            wrap(text, 12),
            "  - one two\n    three\n  2 | 10 11 12 13\n"
        );
    }

    #[test]
    fn formulas_stay_text() {
        assert_eq!(spreadsheet_cell(" =1+1"), "' =1+1");
        assert_eq!(spreadsheet_cell("a=b"), "a=b");
    }

    #[test]
    fn points_have_no_trailing_zeros() {
        assert_eq!(
            [100.0, 92.5, 1.0 / 3.0, -0.001].map(points),
            ["100", "92.5", "0.33", "0"]
        );
    }
}
