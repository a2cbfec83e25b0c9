//! Checks that a grading run will not destroy the instructor's work. A run must not overwrite its
//! own input files, marks that were typed into `grades.csv`, or the results of a different set of
//! students. Each check fails with a message that says how to continue.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::event::{GradingEvent, GradingListener};
use super::input_digest::digest;
use super::journal::MARKS;
use super::out_folder::{GRADES, GRADES_DIGEST, INDEX, INPUTS, OutFolder, SUBFOLDERS};
use crate::course::ClassSubmissions;
use crate::course::matching::PersonIndex;
use crate::course::table::{self, InputTable};
use crate::report::grades_csv;
use crate::results::{RESULTS_NAME, Results};
use crate::text::{counted, is_same_path, list, points};

/// Returns whether `path` is a file that `grade` may overwrite in the output folder `out`. The
/// review template does not count, because `grade` never overwrites a filled-in template.
pub fn is_written_by_grade(out: &Path, path: &Path) -> bool {
    let real = path.canonicalize().ok();
    let folder = real.as_deref().and_then(Path::parent).unwrap_or(path);
    [GRADES, INDEX, INPUTS, RESULTS_NAME]
        .iter()
        .any(|name| is_same_path(&out.join(name), path))
        || SUBFOLDERS
            .iter()
            .chain(&["marking", MARKS])
            .any(|name| is_same_path(&out.join(name), folder))
}

/// Fails if grading into `out` would overwrite any of the `inputs`.
pub fn ensure_not_written(out: &Path, inputs: impl Iterator<Item = PathBuf>) -> anyhow::Result<()> {
    for input in inputs {
        ensure!(
            !is_written_by_grade(out, &input),
            "{} is an input, and the results would be written over it. Rename it, or choose \
             another --out",
            input.display()
        );
    }
    Ok(())
}

/// Fails if `grades.csv` has been edited so that it contains marks that are not in the results.
pub fn ensure_grades_untouched(out: &Path) -> anyhow::Result<()> {
    let path = out.join(GRADES);
    let Ok(bytes) = table::read(&path) else {
        return Ok(());
    };
    let is_as_written =
        fs::read_to_string(out.join(GRADES_DIGEST)).is_ok_and(|it| it == digest(&bytes));
    ensure!(
        is_as_written || bytes.is_empty() || agrees_with_results(&bytes, out) == Some(true),
        "{} has been edited, or was not written by the grader. Marks that are typed into that \
         file do not count, and would be overwritten. Copy any marks into an adjustments file, \
         and then move or delete the edited file",
        path.display()
    );
    Ok(())
}

/// Returns whether every row of this `grades.csv` has the same marks as a row in the results.
/// Returns `None` if either file cannot be read. The bytes are not compared, because a spreadsheet
/// may have sorted the file and saved it again.
fn agrees_with_results(bytes: &[u8], out: &Path) -> Option<bool> {
    let ours = grades_csv(&Results::open(out).ok()?).ok()?;
    let [ours, theirs] =
        [&ours, bytes].map(|bytes| InputTable::parse(bytes, |cell| cell == "maxscore", ""));
    Some(marks(&theirs.ok()?).is_subset(&marks(&ours.ok()?)))
}

/// Returns each row's numbers and id, in a form that stays the same when a spreadsheet saves the
/// file.
fn marks(table: &InputTable) -> HashSet<Vec<String>> {
    let rows = table.rows.iter().map(|row| {
        let numbers = row
            .cells
            .iter()
            .map(|cell| table::number(cell).map_or(String::new(), points));
        // Keep only the id's ASCII letters, because a spreadsheet may change leading zeros and
        // accents.
        let id = row.cells[0].replace(|c: char| !c.is_ascii_alphabetic(), "");
        numbers.chain([id]).collect()
    });
    rows.collect()
}

/// Fails if this run would remove more than half of the submissions in the earlier results, unless
/// `replace` is set. Such a download probably contains only late work, or another section's work.
/// Any other removal causes a warning.
pub fn ensure_class_is_kept(
    out: &OutFolder,
    class: &ClassSubmissions,
    replace: bool,
    progress: GradingListener,
) -> anyhow::Result<()> {
    let Some(earlier) = out.earlier() else {
        return Ok(());
    };
    let ids: HashSet<&str> = class
        .submissions
        .iter()
        .map(|each| each.id.as_str())
        .collect();
    let now = PersonIndex::new(class.submissions.iter().flat_map(|each| &each.students));
    let gone = earlier.authors().filter(|(id, students)| {
        !ids.contains(id) && students.iter().all(|student| now.find(student).is_empty())
    });
    let gone = Vec::from_iter(gone.map(|(id, _)| id));
    let (count, folder) = (counted(gone.len(), "submission"), out.path().display());
    ensure!(
        replace || gone.len() * 2 <= earlier.ids().count(),
        "{folder} has the results of {count} that this run would remove: {}.\nTo add late \
         submissions, unpack the first download, put them into it, and grade that folder again: \
         only the new submissions are run. To grade another section, choose another --out. To \
         remove the earlier results, pass --replace",
        list(&gone)
    );
    if !gone.is_empty() {
        let warning = format!(
            "deleting the earlier results of {count} that the new download no longer contains: {}",
            list(&gone)
        );
        progress(GradingEvent::Warning(warning));
    }
    Ok(())
}
