//! Prepares the template values for the editor, in which a marker can change a copy of the
//! student's code and regrade it. The values include the copy's files, its diff and its result.
//! This file also finds the source lines that a message mentions, so that the page can link to
//! them.

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::graded_copy;
use super::session::MarkingSession;
use crate::marks::{Decision, EditedCopy, EditedFile};
use crate::results::{Doubt, sentences};
use crate::text::{SourceFile, path, pattern};

// Matches a file and line, as in `tour.cpp:25:9`, `File "tour.py", line 25` or `tour.cpp, line 25`.
pattern!(NAMED_LINE = r#"([\w+-]+\.\w+)(?::|"?,? line )([0-9]{1,6})"#);

const MOST_NAMED_LINES: usize = 4;

#[derive(PartialEq, Serialize)]
pub struct NamedLine<'a> {
    file: &'a str,
    line: usize,
}

/// Returns the first few distinct lines of the student's `files` that `message` mentions.
pub fn named_lines<'a>(message: &str, files: &'a [SourceFile]) -> Vec<NamedLine<'a>> {
    let mut lines = Vec::new();
    for found in NAMED_LINE.captures_iter(message) {
        let file = files
            .iter()
            .find(|file| path::name(&file.path) == &found[1]);
        let named = file
            .zip(found[2].parse().ok())
            .map(|(file, line)| NamedLine {
                file: &file.path,
                line,
            });
        lines.extend(named.filter(|named| !lines.contains(named)));
        if lines.len() == MOST_NAMED_LINES {
            break;
        }
    }
    lines
}

pub fn context(session: &MarkingSession, id: &str, files: &[SourceFile]) -> anyhow::Result<Value> {
    let originals = graded_copy::editable(files, &session.snapshot()?.assignment);
    let (tried, taken) = (session.graded_copies.get(id), taken_edit(session, id));
    let edited = tried
        .map(|graded_copy| &graded_copy.files[..])
        .or(taken.map(|edit| &edit.files[..]))
        .unwrap_or_default();
    let shown = originals.iter().map(|old| {
        edited
            .iter()
            .find(|new| new.path == old.path)
            .unwrap_or(old)
    });
    Ok(context! {
        files => Serde(Vec::from_iter(shown)),
        diff => Serde(diff(&originals, edited)),
        is_taken => taken.is_some(),
        trial => tried.map(|graded_copy| {
            let (examination, doubts) = (&graded_copy.graded.examination, graded_copy.doubts());
            let messages = format!("{} {}", examination.compiler_messages, sentences(&doubts));
            context! {
                id => &*graded_copy.id,
                score => graded_copy.score,
                named_lines => Serde(named_lines(&messages, files)),
                doubts => doubts.iter().map(Doubt::title).collect::<Value>(),
                compiler_messages => &*examination.compiler_messages,
                failed => Serde(Vec::from_iter(examination.failures().take(3))),
            }
        }),
    })
}

fn taken_edit<'a>(session: &'a MarkingSession, id: &str) -> Option<&'a EditedCopy> {
    let mut slots = session.ledger().standing(id).into_iter();
    slots.find_map(|slot| match &slot.latest.change.decision {
        Decision::Edit { value } => value.as_ref(),
        _ => None,
    })
}

/// Returns the lines of a diff from `originals` to `edited`, each as its CSS class and its text.
fn diff(originals: &[EditedFile], edited: &[EditedFile]) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    for new in edited {
        let old = originals.iter().find(|old| old.path == new.path);
        let changes = TextDiff::from_lines(old.map_or("", |old| &old.text), &new.text);
        for hunk in changes.grouped_ops(1) {
            let first = hunk
                .first()
                .map_or(0, |operation| operation.old_range().start);
            lines.push(("place", format!("{}, line {}", new.path, first + 1)));
            for change in hunk
                .iter()
                .flat_map(|operation| changes.iter_changes(operation))
            {
                let class = match change.tag() {
                    ChangeTag::Delete => "removed",
                    ChangeTag::Insert => "added",
                    ChangeTag::Equal => "kept",
                };
                lines.push((
                    class,
                    format!("{} {}", change.tag(), change.value().trim_end()),
                ));
            }
        }
    }
    lines
}
