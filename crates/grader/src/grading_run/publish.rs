//! The files that `grade` leaves in its output folder.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use rayon::prelude::*;

use crate::report::{Detail, Feedback, Pages, grades_csv, student_text};
use crate::results::{RESULTS_NAME, Results};
use crate::similarity;
use crate::text::{SourceFile, printable, replace_with};

use super::event::{Event, Listener};
use super::guards::ensure_grades_untouched;
use super::input_digest::digest;
use super::inputs::is_filled_in;
use super::journal::Journal;
use super::out_folder::{GRADES, GRADES_DIGEST, INDEX, OutFolder};
use super::snapshot::GradingSnapshot;
use crate::marks::template;

/// How many submissions' sources are in memory at a time.
const BATCH: usize = 32;

/// The results in `out`, written afresh if the marking page has marks that they lack.
pub fn up_to_date(out: &Path, progress: Listener) -> anyhow::Result<Results> {
    let results = Results::open(out)?;
    if results.marks_digest == Journal::open(out)?.ledger.digest() {
        return Ok(results);
    }
    let folder = OutFolder::lock(out, &results.assignment, || {
        progress(Event::Waiting { out })
    })?;
    ensure_grades_untouched(out)?;
    publish(&folder, &GradingSnapshot::open(out)?, progress)
}

/// Each file is replaced whole. `results.json` goes last, so if it is new then all the rest are.
pub fn publish(
    out: &OutFolder,
    snapshot: &GradingSnapshot,
    progress: Listener,
) -> anyhow::Result<Results> {
    let ledger = Journal::open(out.path())?.ledger;
    let results = snapshot.results(&ledger);
    for warning in snapshot.warnings(&ledger, &results) {
        progress(Event::Warning(warning));
    }
    write_template(out, snapshot, &results)?;
    write_all(out, snapshot, &results)?;
    Ok(results)
}

fn write_all(out: &OutFolder, snapshot: &GradingSnapshot, results: &Results) -> anyhow::Result<()> {
    let pages = Pages::new()?;
    // The class page links to it.
    if !out.path().join(similarity::PAGE_NAME).exists() {
        out.write(
            similarity::PAGE_NAME,
            similarity::page_before_comparing(&results.title)?.as_bytes(),
        )?;
    }
    results
        .submissions
        .par_iter()
        .enumerate()
        .try_for_each(|(place, graded)| {
            // Only the replay of a broken search shows the source.
            let search = graded.examination.search.as_ref();
            let files = match search.and_then(|search| search.faults().next()) {
                Some(_) => snapshot.files(place)?,
                None => Vec::new(),
            };
            write_feedback(out, &pages, &Feedback::new(results, graded), &files)
        })?;
    stream(out, INDEX, |file| {
        write_index(file, &pages, results, snapshot)
    })?;
    let grades = grades_csv(results)?;
    out.write(GRADES_DIGEST, digest(&grades).as_bytes())?;
    out.write(GRADES, &grades)?;
    stream(out, RESULTS_NAME, |file| {
        Ok(serde_json::to_writer(file, results)?)
    })?;

    let current: HashSet<&str> = results
        .submissions
        .iter()
        .map(|graded| graded.id.as_str())
        .collect();
    out.forget_all_but(|id| current.contains(id));
    Ok(())
}

/// Unless someone has typed in it, perhaps during this run.
fn write_template(
    out: &OutFolder,
    snapshot: &GradingSnapshot,
    results: &Results,
) -> anyhow::Result<()> {
    if !is_filled_in(&out.path().join(template::NAME)) {
        let versions = Vec::from_iter(
            snapshot
                .record
                .works
                .iter()
                .map(|work| work.version.clone()),
        );
        out.write(
            template::NAME,
            &template::write(&snapshot.assignment, &results.submissions, &versions)?,
        )?;
    }
    Ok(())
}

fn write_feedback(
    out: &OutFolder,
    pages: &Pages,
    feedback: &Feedback,
    files: &[SourceFile],
) -> anyhow::Result<()> {
    let text = printable(&student_text(feedback, Detail::AllProblems));
    out.write(&format!("feedback/{}.txt", feedback.id), text.as_bytes())?;
    out.write(
        &format!("feedback/{}.html", feedback.id),
        pages.feedback(feedback, files)?.as_bytes(),
    )?;
    Ok(())
}

fn write_index(
    file: &mut dyn Write,
    pages: &Pages,
    results: &Results,
    snapshot: &GradingSnapshot,
) -> io::Result<()> {
    file.write_all(pages.index(results).map_err(io::Error::other)?.as_bytes())?;
    let count = results.submissions.len();
    for first in (0..count).step_by(BATCH) {
        let batch = (first..count.min(first + BATCH)).into_par_iter();
        let panels = batch.map(|place| {
            pages
                .panel(results, place, &snapshot.files(place)?)
                .map_err(io::Error::other)
        });
        for text in panels.collect::<Vec<_>>() {
            file.write_all(text?.as_bytes())?;
        }
    }
    Ok(())
}

/// Replaces a file that is too large to build in memory.
fn stream(
    out: &OutFolder,
    name: &str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let path = out.path().join(name);
    replace_with(&path, write).with_context(|| format!("cannot write {}", path.display()))
}
