//! The files that `grade` leaves in its output folder.

use std::collections::HashSet;

use anyhow::Context;

use crate::class::OutFolder;
use crate::files::replace_with;
use crate::intake::Submission;
use crate::report::{Detail, Feedback, grades_csv, student_text};
use crate::results::{RESULTS_NAME, Results};
use crate::text::printable;

/// Each file is replaced whole. `results.json` goes last, so if it is new then all the rest are.
pub fn publish(
    out: &OutFolder,
    results: &Results,
    submissions: &[Submission],
) -> anyhow::Result<()> {
    for graded in &results.submissions {
        let feedback = Feedback::new(results, graded);
        let text = printable(&student_text(&feedback, Detail::AllProblems));
        out.write(&format!("feedback/{}.txt", graded.id), text.as_bytes())?;
    }
    out.write("grades.csv", &grades_csv(results)?)?;
    let path = out.path().join(RESULTS_NAME);
    replace_with(&path, |file| Ok(serde_json::to_writer(file, results)?))
        .with_context(|| format!("cannot write {}", path.display()))?;

    let current: HashSet<&str> = submissions
        .iter()
        .map(|submission| submission.id.as_str())
        .collect();
    out.forget_all_but(|id| current.contains(id));
    Ok(())
}
