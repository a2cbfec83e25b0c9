//! One source file, as text that can be searched and edited. A [`Source`] parses its text when the
//! syntax tree is first needed, and again after an edit. Edits change only this copy in memory,
//! never the student's file.

use super::grammar::Grammar;
use super::syntax::{Node, Syntax};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::Encoding;

use crate::text::{SourceFile, decode_and_name, pattern, with_plain_line_ends};

// Matches a `//` comment that ends with a non-ASCII character and a backslash. In Shift JIS, Big5
// and GBK, the second byte of a character can equal a backslash. A file with only a few such
// characters is mistaken for a one-byte encoding, and in C the backslash would then make the next
// line part of the comment.
pattern!(COMMENT_WITH_HALF_A_CHARACTER = r"(?m)(//.*[^\x00-\x7F])\\$");

/// The name of the subfolder of a build folder that has every file that the student did not write.
pub const GRADER_FOLDER: &str = ".grader";

/// A byte range in a file's text, and the text to replace it with.
pub type TextEdit = (Range<usize>, String);

#[derive(Clone, Debug)]
pub struct Source {
    pub path: String,
    text: String,
    /// The parsed form of `text`. It is created when first needed, and is shared between clones
    /// until one is edited.
    parsed: Arc<OnceLock<ParsedSource>>,
    /// The encoding that the file was saved in, or `None` unless that encoding has one byte for
    /// each character.
    single_byte: Option<&'static Encoding>,
}

#[derive(Debug)]
struct ParsedSource {
    syntax: Syntax,
    code: String,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            parsed: Arc::default(),
            single_byte: None,
        }
    }

    /// Decodes a submitted file, whatever encoding and line endings its editor used.
    pub fn read(file: &SourceFile) -> Self {
        let (text, encoding) = decode_and_name(&file.bytes);
        // Old DOS editors end a file with Ctrl-Z.
        let mut text = with_plain_line_ends(&text)
            .trim_end_matches('\x1a')
            .to_owned();
        if encoding.is_single_byte() {
            text = COMMENT_WITH_HALF_A_CHARACTER
                .replace_all(&text, "$1")
                .into();
        }
        Self {
            single_byte: encoding.is_single_byte().then_some(encoding),
            ..Self::new(&file.path, text)
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the text with its comments, strings and character literals replaced by spaces. Byte
    /// offsets are the same as in [`Self::text`].
    pub fn code(&self) -> &str {
        &self.parsed().code
    }

    pub fn syntax(&self) -> &Syntax {
        &self.parsed().syntax
    }

    /// Returns the root node of the file's syntax tree.
    pub fn root(&self) -> Node<'_> {
        self.syntax().root(&self.text)
    }

    fn parsed(&self) -> &ParsedSource {
        self.parsed.get_or_init(|| {
            let syntax = Syntax::parse(&self.text, Grammar::of(&self.path));
            let code = without_comments_and_strings(&self.text, syntax.root(&self.text));
            ParsedSource { syntax, code }
        })
    }

    /// Applies replacements to the text. They must be sorted by position and must not overlap.
    pub fn edit(&mut self, edits: Vec<TextEdit>) {
        if edits.is_empty() {
            return;
        }
        for (range, replacement) in edits.into_iter().rev() {
            self.text.replace_range(range, &replacement);
        }
        self.parsed = Arc::default();
    }

    /// Appends `lines` to the file. The student's own lines keep their numbers.
    pub fn append(&mut self, lines: &str) {
        let end = self.text.len();
        self.edit(vec![(end..end, format!("\n\n{lines}\n"))]);
    }

    /// Returns the file to write to disk for the compiler. It is in UTF-8, unless `keep_bytes` is
    /// set and the original had a one-byte encoding. C and C++ need the original bytes, because
    /// their character literals are single bytes.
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
        !self.path.starts_with(GRADER_FOLDER)
    }
}

fn without_comments_and_strings(text: &str, root: Node) -> String {
    let is_comment_or_string = |node: Node| node.is_comment() || node.is_quoted();
    let mut code = text.to_owned();
    for node in root
        .down_to(is_comment_or_string)
        .filter(|&node| is_comment_or_string(node))
    {
        code.replace_range(node.range(), &blanked(node.text()));
    }
    code
}

/// Returns `text` with every byte replaced by a space, except for line breaks.
pub fn blanked(text: &str) -> String {
    text.bytes()
        .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
        .collect()
}

/// Returns the number of the line of `text` that contains the byte at `offset`, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

/// Splits code into its names, keywords and numbers.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_has_no_comments_or_literals_and_keeps_its_offsets() {
        let source = Source::new(
            "a.rs",
            "fn a<'c>() { /* é\n */ b('\"', \"\\\"{\"); // }\nd }",
        );
        assert_eq!(words(source.code()).collect::<String>(), "fnacbd");
        assert_eq!(source.code().find('d'), source.text().find('d'));
    }
}
