//! Small helpers for laying out feedback as text. They provide the colours, the ticks and crosses,
//! bulleted lists and indentation that the text reports share.

use anstyle::{AnsiColor, Style};

use crate::text::printable;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
pub const HEADING: Style = Style::new().bold();

pub fn tick_or_cross(passed: bool) -> String {
    if passed {
        format!("{GOOD}✓{GOOD:#}")
    } else {
        format!("{BAD}✗{BAD:#}")
    }
}

pub(super) fn list(title: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut text = format!("{HEADING}{title}{HEADING:#}\n");
    for item in items {
        text += &indent(&format!("- {}", item.replace('\n', "\n  ")), 2);
    }
    text
}

/// Indents each line of `text` by `depth` spaces, and removes control characters. All multi-line
/// text passes through this function, which makes it safe to print in a terminal.
pub(super) fn indent(text: &str, depth: usize) -> String {
    printable(text)
        .lines()
        .map(|line| format!("{}\n", format!("{:depth$}{line}", "").trim_end()))
        .collect()
}

/// Returns an indented "Hint: ..." line, or an empty string if there is no hint.
pub(super) fn hint_line(hint: Option<&String>) -> String {
    hint.map_or(String::new(), |hint| indent(&format!("Hint: {hint}"), 2))
}

/// Lowers the first letter of a title, which must start with an ASCII character.
pub(super) fn uncapitalised(title: &str) -> String {
    title[..1].to_lowercase() + &title[1..]
}

pub(super) fn join(mut paragraphs: Vec<String>) -> String {
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}
