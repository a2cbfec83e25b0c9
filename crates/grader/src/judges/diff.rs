//! Shows a student how the printed text differs from the expected text. Invisible characters, such
//! as tabs and trailing spaces, are made visible, and long diffs are shortened.

use std::time::Duration;

use similar::TextDiff;

/// The most lines in a diff, and the most characters in each line, so that it stays readable.
const MOST_LINES: usize = 30;
const LONGEST_LINE: usize = 120;
/// The number of characters shown before the first difference, when the start of a long line is
/// cut.
const LEAD: usize = 30;
/// The number of unchanged lines shown before and after each change.
const CONTEXT: usize = 2;

pub fn diff(expected: &str, printed: &str) -> String {
    let changes = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(expected, printed);
    let mut lines = vec!["- expected, + printed".to_owned()];
    for operation in changes.grouped_ops(CONTEXT).iter().flatten() {
        let (old, new) = (operation.old_range(), operation.new_range());
        for change in changes.iter_changes(operation).take(MOST_LINES) {
            // Pair a removed or added line with the line at the same position in the other text, to
            // find where a long line starts to differ.
            let (sign, other) = match (change.old_index(), change.new_index()) {
                (Some(at), None) => ('-', changes.new_slice(new.start + at - old.start)),
                (None, Some(at)) => ('+', changes.old_slice(old.start + at - new.start)),
                _ => (' ', None),
            };
            let line = change.value().strip_suffix('\n').unwrap_or(change.value());
            lines.push(format!(
                "{sign} {}",
                around_difference(line, other.unwrap_or(""))
            ));
        }
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES);
            lines.push("  ...".into());
            break;
        }
    }
    lines.join("\n")
}

/// Returns `line` for display. A long line is cut to the part where it first differs from `other`.
fn around_difference(line: &str, other: &str) -> String {
    let alike = line
        .chars()
        .zip(other.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = if alike < LONGEST_LINE - LEAD {
        0
    } else {
        alike - LEAD
    };
    let part: String = line.chars().skip(skipped).take(LONGEST_LINE).collect();
    let before = if skipped > 0 { "…" } else { "" };
    let after = if line.chars().count() > skipped + LONGEST_LINE {
        "…"
    } else {
        ""
    };
    format!("{before}{}{after}", visible(&part))
}

/// Makes invisible characters visible: a tab becomes →, a trailing space becomes ·, and any other
/// becomes an escape such as `\u{a0}`.
fn visible(line: &str) -> String {
    let end_of_text = line.trim_end_matches(' ').len();
    let mut shown = String::new();
    for (offset, c) in line.char_indices() {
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

    #[test]
    fn a_long_line_is_shown_where_it_differs() {
        let start = "x".repeat(300);
        let shown = diff(&format!("{start}cat\n"), &format!("{start}dog\n"));
        let lead = &start[..LEAD];
        assert_eq!(
            shown,
            format!("- expected, + printed\n- …{lead}cat\n+ …{lead}dog")
        );
    }
}
