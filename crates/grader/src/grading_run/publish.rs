//! Writes the files that people read in the output folder: each student's feedback, `index.html`,
//! `grades.csv`, the review template and `results.json`. This is called *publishing*. The marks are
//! calculated from the snapshot and the saved marking decisions, so publishing can be repeated
//! after marking without running any program.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use rayon::prelude::*;

use crate::report::{Detail, Feedback, Pages, grades_csv, student_text};
use crate::results::{Graded, RESULTS_NAME, Results};
use crate::similarity;
use crate::text::{SourceFile, printable, replace_with};

use super::event::{GradingEvent, GradingListener};
use super::guards::ensure_grades_untouched;
use super::input_digest::digest;
use super::inputs::is_filled_in;
use super::journal::{COUNTED_ACTIONS, Journal};
use super::out_folder::{GRADES, GRADES_DIGEST, INDEX, OutFolder};
use super::snapshot::GradingSnapshot;
use crate::marks::template;

/// The number of submissions whose source files are in memory at once while `index.html` is
/// written.
const BATCH: usize = 32;

/// Returns the results in `out`. If the saved marking decisions have changed since the results were
/// written, publishes them again first.
pub fn up_to_date(out: &Path, progress: GradingListener) -> anyhow::Result<Results> {
    let results = Results::open(out)?;
    if results.marks_digest == Journal::open(out)?.digest() {
        return Ok(results);
    }
    let folder = OutFolder::lock(out, &results.assignment, || {
        progress(GradingEvent::Waiting { out })
    })?;
    ensure_grades_untouched(out)?;
    publish(&folder, &GradingSnapshot::open(out)?, progress)
}

/// Calculates the marks, writes all the output files, and returns the results. Each file is
/// replaced atomically. `results.json` is written last, so if it is up to date then the other files
/// are too.
pub fn publish(
    out: &OutFolder,
    snapshot: &GradingSnapshot,
    progress: GradingListener,
) -> anyhow::Result<Results> {
    let journal = Journal::open(out.path())?;
    let whole_submissions = snapshot.graded(&journal.ledger);
    for warning in snapshot.warnings(&journal.ledger, &whole_submissions) {
        progress(GradingEvent::Warning(warning));
    }
    write_template(out, snapshot, &whole_submissions)?;
    drop(whole_submissions);
    let results = snapshot.results(&journal);
    if results.marks_digest.is_some() {
        out.write(COUNTED_ACTIONS, journal.text().as_bytes())?;
    }
    write_all(out, snapshot, &results)?;
    Ok(results)
}

/// Makes the similarity page again, if the submissions have changed and the instructor has compared
/// them before.
pub fn keep_similarity_current(
    out: &OutFolder,
    snapshot: &GradingSnapshot,
    progress: GradingListener,
) -> anyhow::Result<()> {
    const CLASS_DIGEST: &str = "cache/class-digest";
    let works = snapshot.record.works.iter();
    let class = String::from_iter(works.flat_map(|work| [&*work.submission.id, &work.version]));
    let (class, title) = (digest(class.as_bytes()), &snapshot.record.results.title);
    let earlier = |name| fs::read_to_string(out.path().join(name));
    if earlier(CLASS_DIGEST).is_ok_and(|earlier| earlier != class)
        && earlier(similarity::PAGE_NAME)? != similarity::page_before_comparing(title)?
    {
        let names = snapshot.names();
        let page = similarity::page(title, &snapshot.comparison(), &|id| names[id].clone(), true)?;
        out.write(similarity::PAGE_NAME, page.as_bytes())?;
        progress(GradingEvent::Warning(format!(
            "the submissions have changed, so {} was made again, without the model answers. To \
             compare the submissions with the model answers too, run `grader similarity` again",
            similarity::PAGE_NAME
        )));
    }
    Ok(out.write(CLASS_DIGEST, class.as_bytes())?)
}

fn write_all(out: &OutFolder, snapshot: &GradingSnapshot, results: &Results) -> anyhow::Result<()> {
    let pages = Pages::new()?;
    // Write a placeholder for the similarity page, because `index.html` links to it.
    if !out.path().join(similarity::PAGE_NAME).exists() {
        let page = similarity::page_before_comparing(&results.title)?;
        out.write(similarity::PAGE_NAME, page.as_bytes())?;
    }
    results.submissions.par_iter().try_for_each(|graded| {
        // Load the source files only if the feedback will show them, which is in the replay of a
        // faulty search.
        let search = graded.examination.search.as_ref();
        let files = match search.and_then(|search| search.faults().next()) {
            Some(_) => snapshot.files(graded.submission_id())?,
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
        .flat_map(|graded| [&graded.id, graded.submission_id()])
        .collect();
    out.remove_all_but(|id| current.contains(id));
    Ok(())
}

/// Writes the review template, unless a marker has typed in the existing one, perhaps during this
/// run.
fn write_template(
    out: &OutFolder,
    snapshot: &GradingSnapshot,
    submissions: &[Graded],
) -> anyhow::Result<()> {
    if !is_filled_in(&out.path().join(template::NAME)) {
        let works = snapshot.record.works.iter();
        let versions = Vec::from_iter(works.map(|work| work.version.clone()));
        let bytes = template::write(&snapshot.assignment, submissions, &versions)?;
        out.write(template::NAME, &bytes)?;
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
    let page = pages.feedback(feedback, files)?;
    Ok(out.write(&format!("feedback/{}.html", feedback.id), page.as_bytes())?)
}

/// Writes `index.html`: the class overview, and then a panel for each submission. The panels are
/// rendered in batches to limit memory use.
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
            let files = snapshot.files(results.submissions[place].submission_id())?;
            pages
                .panel(results, place, &files)
                .map_err(io::Error::other)
        });
        for text in panels.collect::<Vec<_>>() {
            file.write_all(text?.as_bytes())?;
        }
    }
    Ok(())
}

/// Replaces a file with whatever `write` produces. This is for files that are too large to build in
/// memory.
fn stream(
    out: &OutFolder,
    name: &str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let path = out.path().join(name);
    replace_with(&path, write).with_context(|| format!("cannot write {}", path.display()))
}
