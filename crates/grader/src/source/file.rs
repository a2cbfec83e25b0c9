//! A source file as text that can be searched and mended.

use std::ops::Range;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::{Captures, Regex};

use crate::text::{SourceFile, decode_and_name, with_plain_line_ends};

/// The folder, inside a build's own, for all that the student did not write.
pub const OURS: &str = ".grader";

/// A place in the text, and what to put there.
pub type Edit = (Range<usize>, String);

#[derive(Clone, Debug)]
pub struct Source {
    pub path: String,
    text: String,
    code: String,
    /// The encoding that it was saved in, if that has one byte to a character.
    single_byte: Option<&'static Encoding>,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            path: path.into(),
            code: without_prose(&text),
            text,
            single_byte: None,
        }
    }

    /// Reads a file as any editor may have saved it.
    pub fn read(file: &SourceFile) -> Self {
        let (text, encoding) = decode_and_name(&file.bytes);
        // Old DOS editors end a file with Ctrl-Z.
        Self {
            single_byte: encoding.is_single_byte().then_some(encoding),
            ..Self::new(
                &file.path,
                with_plain_line_ends(&text).trim_end_matches('\x1a'),
            )
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with its comments and literals blanked, so that offsets in one hold in the other.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Makes replacements, which are in order and do not overlap.
    pub fn edit(&mut self, edits: Vec<Edit>) {
        if edits.is_empty() {
            return;
        }
        for (range, replacement) in edits.into_iter().rev() {
            self.text.replace_range(range, &replacement);
        }
        self.code = without_prose(&self.text);
    }

    /// Adds lines at the end, where they shift no line that the student wrote.
    pub fn append(&mut self, lines: &str) {
        let end = self.text.len();
        self.edit(vec![(end..end, format!("\n\n{lines}\n"))]);
    }

    /// The file to compile: in UTF-8, unless the compiler takes literals byte by byte.
    pub fn to_file(&self, keep_bytes: bool) -> SourceFile {
        let bytes = match self.single_byte.filter(|_| keep_bytes) {
            Some(encoding) => encoding.encode(&self.text).0.into(),
            None => self.text.clone().into(),
        };
        SourceFile {
            path: self.path.clone(),
            bytes,
        }
    }

    pub fn is_students(&self) -> bool {
        !self.path.starts_with(OURS)
    }

    /// The offset just after the `}` that closes the first `{` from `start` on.
    pub fn end_of_block(&self, start: usize) -> Option<usize> {
        let mut depth = 0_usize;
        for (offset, brace) in self.code[start..].match_indices(['{', '}']) {
            depth = if brace == "{" {
                depth + 1
            } else {
                depth.checked_sub(1)?
            };
            if depth == 0 {
                return Some(start + offset + 1);
            }
        }
        None
    }

    /// The matches of `pattern` in the code that lie outside all braces.
    pub fn at_top_level<'s>(&'s self, pattern: &Regex) -> Vec<Captures<'s>> {
        let mut outside = Vec::new();
        let (mut opened, mut closed, mut counted) = (0, 0, 0);
        for found in pattern.captures_iter(&self.code) {
            let before = &self.code[counted..found.get_match().start()];
            opened += before.matches('{').count();
            closed += before.matches('}').count();
            counted += before.len();
            if opened <= closed {
                outside.push(found);
            }
        }
        outside
    }
}

/// Blanks comments, strings and characters as C, C++, Java and Rust write them.
fn without_prose(text: &str) -> String {
    static PROSE: LazyLock<Regex> = LazyLock::new(|| {
        let comments = r"//[^\n]*|/\*.*?\*/";
        let raw_strings = r##"R"\(.*?\)"|r#".*?"#"##;
        let literals = r#""(?:\\.|[^"\\])*"|'(?:\\.[0-9a-fA-F{}]*|[^'\\\n])'"#;
        Regex::new(&format!("(?s){comments}|{raw_strings}|{literals}"))
            .expect("the pattern is valid")
    });
    PROSE
        .replace_all(text, |found: &Captures| blanked(&found[0]))
        .into()
}

/// A space for each byte, with the line breaks kept.
pub fn blanked(text: &str) -> String {
    text.bytes()
        .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
        .collect()
}

/// The words of some code: its names, keywords and numbers.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_has_no_comments_or_literals_and_keeps_its_offsets() {
        let source = Source::new("a", "a /* é\n */ '\"' b \"\\\"{\" <'c> // }\nd");
        assert_eq!(words(source.code()).collect::<String>(), "abcd");
        assert_eq!(source.code().find('d'), source.text().find('d'));
    }
}
