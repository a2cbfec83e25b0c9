//! The difference between expected and printed text, with what is invisible made visible.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

/// A diff is for reading, so it shows this many lines, each this long, at most.
const MOST_LINES: usize = 30;
const LONGEST_LINE: usize = 120;
/// Lines kept on either side of a change.
const CONTEXT: usize = 2;

pub fn diff(expected: &str, printed: &str) -> String {
    let changes = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(expected, printed);
    let mut lines = vec!["- expected, + printed".to_owned()];
    for operation in changes.grouped_ops(CONTEXT).iter().flatten() {
        lines.extend(
            changes
                .iter_changes(operation)
                .take(MOST_LINES)
                .map(|change| {
                    let line = change.value().strip_suffix('\n').unwrap_or(change.value());
                    match change.tag() {
                        ChangeTag::Equal => format!("  {}", visible(line)),
                        ChangeTag::Delete => format!("- {}", visible(line)),
                        ChangeTag::Insert => format!("+ {}", visible(line)),
                    }
                }),
        );
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES);
            lines.push("  ...".into());
            break;
        }
    }
    lines.join("\n")
}

/// Tabs become →, spaces at the end ·, and other unseen characters their escapes.
fn visible(line: &str) -> String {
    let end_of_text = line.trim_end_matches(' ').len();
    let mut shown = String::new();
    for (offset, c) in line.char_indices().take(LONGEST_LINE) {
        match c {
            '\t' => shown.push('→'),
            ' ' if offset >= end_of_text => shown.push('·'),
            ' ' | '\'' | '"' | '\\' => shown.push(c),
            _ if c.is_whitespace() => shown.extend(c.escape_default()),
            _ => shown.extend(c.escape_debug()),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_differences_show() {
        let shown = diff("same\na b\n", "same\na\tb\u{a0}\u{200b}\0 \n");
        assert_eq!(
            shown,
            "- expected, + printed\n  same\n- a b\n+ a→b\\u{a0}\\u{200b}\\0·"
        );
    }
}
