//! A source file as text that can be searched and edited.

use super::grammar::Grammar;
use super::syntax::{Node, Syntax};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::Encoding;

use crate::text::{SourceFile, decode_and_name, pattern, with_plain_line_ends};

// In Shift JIS, Big5 and GBK, the second byte of a character can be that of a backslash. A file with
// only a few such characters looks like a one-byte encoding, and in C the backslash would then make
// the next line part of the comment.
pattern!(COMMENT_WITH_HALF_A_CHARACTER = r"(?m)(//.*[^\x00-\x7F])\\$");

/// The folder, inside a build's own, for all that the student did not write.
pub const OURS: &str = ".grader";

/// A place in the text, and what to put there.
pub type Edit = (Range<usize>, String);

#[derive(Clone, Debug)]
pub struct Source {
    pub path: String,
    text: String,
    /// Made when first needed, and shared with copies of the same text.
    parsed: Arc<OnceLock<ParsedSource>>,
    /// The encoding that it was saved in, if that has one byte to a character.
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

    /// Reads a file as any editor may have saved it.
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

    /// The text with its comments and literals blanked, so that offsets in one hold in the other.
    pub fn code(&self) -> &str {
        &self.parsed().code
    }

    pub fn syntax(&self) -> &Syntax {
        &self.parsed().syntax
    }

    /// The whole file, as a node of its syntax tree.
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

    /// Makes replacements, which are in order and do not overlap.
    pub fn edit(&mut self, edits: Vec<Edit>) {
        if edits.is_empty() {
            return;
        }
        for (range, replacement) in edits.into_iter().rev() {
            self.text.replace_range(range, &replacement);
        }
        self.parsed = Arc::default();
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
        let source = Source::new(
            "a.rs",
            "fn a<'c>() { /* é\n */ b('\"', \"\\\"{\"); // }\nd }",
        );
        assert_eq!(words(source.code()).collect::<String>(), "fnacbd");
        assert_eq!(source.code().find('d'), source.text().find('d'));
    }
}
