//! Writes the web page for `grader check --replay`, and for the `w` key in watch mode. The page
//! replays the student's own search move by move. `report::replay_html` makes the page, and this
//! module saves it without overwriting any other kind of file.

use std::fs;
use std::path::Path;

use anyhow::{bail, ensure};

use super::target::CheckTarget;
use crate::commands::output::write_file;
use crate::report::{Feedback, replay_html};

/// Text that every replay page contains, by which an existing file is recognised as a replay.
const SIGNATURE: &str = r#"<script id="search" type="application/json">"#;

/// Fails if `file` has contents and is not a replay page. A typing mistake such as `--replay
/// main.cpp` must not destroy the student's work.
pub fn ensure_replaceable(file: &Path) -> anyhow::Result<()> {
    let is_ours =
        |bytes: Vec<u8>| bytes.is_empty() || String::from_utf8_lossy(&bytes).contains(SIGNATURE);
    ensure!(
        fs::read(file).map_or(true, is_ours),
        "{} already exists, and is not a replay page. Choose a new file name, such as search.html",
        file.display()
    );
    Ok(())
}

pub fn write(file: &Path, target: &CheckTarget, feedback: &Feedback) -> anyhow::Result<()> {
    let Some(search) = &feedback.search else {
        bail!(
            "there is no search to replay. A replay needs an assignment that asks for a \
             backtracking search, and a program that compiles"
        );
    };
    let Some(page) = replay_html(search, &target.submission()?.files()?) else {
        let reason = search
            .not_followed
            .as_deref()
            .unwrap_or("none of its moves were recorded");
        bail!("the search cannot be replayed: {reason}");
    };
    ensure_replaceable(file)?;
    write_file(file, page.as_bytes())
}
