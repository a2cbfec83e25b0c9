//! Makes the web page that replays a student's search, move by move, next to their source code. The
//! page itself comes from the `knights_tour` crate. This module supplies its data as JSON: the
//! recorded moves, the source files, and the first mistake.

use knights_tour::replay_page;
use minijinja::HtmlEscape;
use serde_json::json;
use tourboard::MOVES;

use crate::results::SearchReport;
use crate::text::{SourceFile, printable};

/// Returns the replay page, or `None` if no run of the search was recorded. `files` are the
/// student's source files.
pub fn replay_html(search: &SearchReport, files: &[SourceFile]) -> Option<String> {
    let replay = search.replay.as_ref()?;
    let broken = replay.broken.and_then(|step| search.step(step));
    let sources = replay.files.iter().map(|name| {
        let file = files.iter().find(|file| file.path == *name);
        let text = file.map(|file| printable(&file.text())).unwrap_or_default();
        json!({ "name": printable(name), "lines": Vec::from_iter(text.lines()) })
    });
    let mistake = broken.map(|step| {
        let file = replay
            .files
            .iter()
            .position(|name| Some(name) == step.file.as_ref());
        json!({ "message": step.message, "square": replay.square, "place": file.zip(step.line) })
    });
    let data = json!({
        "rows": replay.rows,
        "cols": replay.cols,
        "moves": MOVES.map(|step| [step.x, step.y]),
        "backtracks": true,
        "tried": 0,
        "student": {
            "moves": replay.moves,
            "files": Vec::from_iter(sources),
            "rowZeroOnTop": replay.row_zero_on_top,
            "rowFirst": replay.row_first,
            "countsFrom": replay.counts_from,
            "mistake": mistake,
        },
    });
    let introduction = match broken {
        Some(step) => format!(
            "The replay stops where this step of your search goes wrong: <strong>{}</strong>. \
             Hint: {}",
            step.name.title(),
            HtmlEscape(step.hint.as_deref().unwrap_or_default())
        ),
        None => "These are the moves that your own program made. Press Play, or step through them."
            .into(),
    };
    let title = format!("Your search on {}", HtmlEscape(&replay.title));
    Some(replay_page::html(&title, &introduction, &data.to_string()))
}
