//! Adds syntax highlighting to a student's file for the marking page. It parses the file with the
//! same parser that the rest of the grader uses. The result is a list of lines, each split into
//! pieces of text with a CSS class.

use serde::Serialize;

use crate::source::{Node, Source};
use crate::text::SourceFile;

/// The most bytes of one file that the page shows.
const MOST_BYTES: usize = 200_000;

/// A piece of one line: its CSS class (empty for plain text), and its text.
#[derive(Debug, PartialEq, Serialize)]
pub struct HighlightedText(&'static str, String);

/// Returns the text that the page shows for a file: at most `MOST_BYTES`, and nothing for a binary
/// file. Each escape character becomes `␛`, because removing a whole escape sequence could hide
/// code from the marker.
pub fn shown(file: &SourceFile) -> String {
    let mut text = file.text().replace('\x1b', "␛");
    text.truncate(if text.contains('\0') {
        0
    } else {
        text.floor_char_boundary(MOST_BYTES)
    });
    text
}

pub fn lines(file: &SourceFile, is_code: bool) -> Vec<Vec<HighlightedText>> {
    let source = Source::new(file.path.clone(), shown(file));
    let (text, mut done) = (source.text(), 0);
    let mut lines = vec![Vec::new()];
    let tokens = is_code.then(|| source.root().down_to(|node| !class_of(node).is_empty()));
    let tokens = tokens.into_iter().flatten();
    for token in tokens.filter(|node| !class_of(*node).is_empty()) {
        let before = text.get(done..token.range().start).unwrap_or_default();
        add(&mut lines, "", before);
        add(&mut lines, class_of(token), token.text());
        done = token.range().end;
    }
    add(&mut lines, "", text.get(done..).unwrap_or_default());
    lines.pop_if(|last| last.is_empty());
    lines
}

fn add(lines: &mut Vec<Vec<HighlightedText>>, class: &'static str, text: &str) {
    for (count, part) in text.split('\n').enumerate() {
        if count > 0 {
            lines.push(Vec::new());
        }
        if let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) {
            line.push(HighlightedText(class, part.into()));
        }
    }
}

fn class_of(node: Node) -> &'static str {
    let (kind, text) = (node.kind(), node.text());
    match node {
        _ if node.is_comment() => "comment",
        _ if node.is_quoted() || node.is(&["system_lib_string"]) => "string",
        _ if !node.is_leaf() => "",
        _ if text.starts_with(|c: char| c.is_ascii_digit()) => "literal",
        _ if kind.ends_with("_type") || kind == "type_identifier" => "type",
        // The parser names a keyword's node after the keyword itself: `while` has the kind "while".
        _ if kind.eq_ignore_ascii_case(text) && text.ends_with(char::is_alphabetic) => "keyword",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_keeps_its_line() {
        let text = "/* one\r\ntwo */ int é = 1;\n\nif (\"<b>\" ((\n";
        let lines = lines(&SourceFile::new("a.c", text), true);
        let plain = lines
            .iter()
            .map(|line| line.iter().map(|piece| &*piece.1).collect::<String>());
        assert!(plain.eq(text.lines()));
        assert_eq!(lines[1][0], HighlightedText("comment", "two */".into()));
        assert_eq!(lines[1][2], HighlightedText("type", "int".into()));
    }
}
