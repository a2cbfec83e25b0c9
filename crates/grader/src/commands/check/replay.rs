//! Writes the page for `check --replay`.

use std::fs;
use std::path::Path;

use anyhow::{bail, ensure};

use super::target::CheckTarget;
use crate::commands::output::write_file;
use crate::report::{Feedback, replay_html};

/// Every replay page has this in it.
const SIGNATURE: &str = r#"<script id="search" type="application/json">"#;

/// A slip such as `--replay main.cpp` must not destroy the student's work.
pub fn ensure_replaceable(file: &Path) -> anyhow::Result<()> {
    let is_ours =
        |bytes: Vec<u8>| bytes.is_empty() || String::from_utf8_lossy(&bytes).contains(SIGNATURE);
    ensure!(
        fs::read(file).map_or(true, is_ours),
        "{} already exists, and is not a replay. Name a new file, such as search.html",
        file.display()
    );
    Ok(())
}

pub fn write(file: &Path, target: &CheckTarget, feedback: &Feedback) -> anyhow::Result<()> {
    let Some(search) = &feedback.search else {
        bail!(
            "there is no search to replay. Only a solver that builds, and that must backtrack, is followed"
        );
    };
    let Some(page) = replay_html(search, &target.submission()?.files()?) else {
        let reason = search
            .not_followed
            .as_deref()
            .unwrap_or("no moves of it were recorded");
        bail!("the search cannot be replayed: {reason}");
    };
    ensure_replaceable(file)?;
    write_file(file, page.as_bytes())
}
