//! The files that `grade` leaves in its output folder.

use std::collections::HashSet;
use std::io::{self, Write};

use anyhow::Context;
use rayon::prelude::*;

use crate::assignment::Assignment;
use crate::report::{Detail, Feedback, Pages, grades_csv, student_text};
use crate::results::{Graded, RESULTS_NAME, Results};
use crate::submission::Submission;
use crate::text::{printable, replace_with};

use super::inputs::is_filled_in;
use super::out_folder::{GRADES, GRADES_DIGEST, INDEX, OutFolder};
use super::seen::digest;
use crate::marks::template;

/// How many submissions' sources are in memory at a time.
const BATCH: usize = 32;

/// Each file is replaced whole. `results.json` goes last, so if it is new then all the rest are.
/// `submissions` are in the order of the results.
pub fn publish(
    out: &OutFolder,
    results: &Results,
    submissions: &[Submission],
) -> anyhow::Result<()> {
    let pages = Pages::new()?;
    results
        .submissions
        .par_iter()
        .try_for_each(|graded| write_feedback(out, &pages, results, graded))?;
    stream(out, INDEX, |file| {
        write_index(file, &pages, results, submissions)
    })?;
    let grades = grades_csv(results)?;
    out.write(GRADES_DIGEST, digest(&grades).as_bytes())?;
    out.write(GRADES, &grades)?;
    stream(out, RESULTS_NAME, |file| {
        Ok(serde_json::to_writer(file, results)?)
    })?;

    let current: HashSet<&str> = submissions
        .iter()
        .map(|submission| submission.id.as_str())
        .collect();
    out.forget_all_but(|id| current.contains(id));
    Ok(())
}

/// Writes the template unless someone has typed in it, perhaps during this run. Says whether it
/// did.
pub fn write_template(
    out: &OutFolder,
    assignment: &Assignment,
    results: &Results,
    submissions: &[Submission],
) -> anyhow::Result<bool> {
    if is_filled_in(&out.path().join(template::NAME)) {
        return Ok(false);
    }
    out.write(
        template::NAME,
        &template::write(assignment, &results.submissions, submissions)?,
    )?;
    Ok(true)
}

fn write_feedback(
    out: &OutFolder,
    pages: &Pages,
    results: &Results,
    graded: &Graded,
) -> anyhow::Result<()> {
    let feedback = Feedback::new(results, graded);
    let text = printable(&student_text(&feedback, Detail::AllProblems));
    out.write(&format!("feedback/{}.txt", graded.id), text.as_bytes())?;
    out.write(
        &format!("feedback/{}.html", graded.id),
        pages.feedback(&feedback)?.as_bytes(),
    )?;
    Ok(())
}

fn write_index(
    file: &mut dyn Write,
    pages: &Pages,
    results: &Results,
    submissions: &[Submission],
) -> io::Result<()> {
    file.write_all(pages.index(results).map_err(io::Error::other)?.as_bytes())?;
    for first in (0..submissions.len()).step_by(BATCH) {
        let batch = first..submissions.len().min(first + BATCH);
        let panels = batch.into_par_iter().map(|place| {
            // Files that cannot be read have been reported already, as the reason why there is no
            // score.
            pages.panel(
                results,
                place,
                &submissions[place].files().unwrap_or_default(),
            )
        });
        for text in panels.collect::<Vec<_>>() {
            file.write_all(text.map_err(io::Error::other)?.as_bytes())?;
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
