//! A whole class: threads, the cache, and the lock on the output folder.

mod cache;
mod out_folder;

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;

use crate::examine::Examiner;
use crate::results::Examination;
use crate::submission::Submission;

pub use cache::Cache;
pub use out_folder::{OutFolder, OutFolderError};

/// How an examination was come by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Fresh,
    Cached,
    /// There was nothing to run.
    Refused,
}

/// Examines every submission, `jobs` at a time, and calls `done` after each. The examinations come
/// in the order of the submissions.
pub fn examine_all(
    examiner: &Examiner<'_>,
    submissions: &[Submission],
    cache: &Cache,
    jobs: NonZeroUsize,
    done: impl Fn(&Submission, Freshness) + Sync,
) -> Result<Vec<Examination>, rayon::ThreadPoolBuildError> {
    let examine = |submission| {
        // A bug of ours that one submission brings out must not stop the others.
        let (examination, source) = catch_unwind(AssertUnwindSafe(|| {
            examine_one(examiner, submission, Some(cache))
        }))
        .unwrap_or_else(|_| {
            (
                examiner.grader_error("the grader failed; please report this"),
                Freshness::Fresh,
            )
        });
        done(submission, source);
        examination
    };
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.get().min(submissions.len().max(1)))
        .build()?;
    Ok(threads.install(|| {
        submissions
            .par_iter()
            .with_max_len(1)
            .map(examine)
            .collect()
    }))
}

/// Examines one submission, or finds it in the cache.
pub fn examine_one(
    examiner: &Examiner<'_>,
    submission: &Submission,
    cache: Option<&Cache>,
) -> (Examination, Freshness) {
    if submission.refused.is_some() {
        return (examiner.examine(submission), Freshness::Refused);
    }
    let entry = cache.and_then(|cache| cache.entry(examiner, submission));
    if let Some(examination) = entry.as_ref().and_then(cache::Entry::load) {
        return (examination, Freshness::Cached);
    }
    let examination = examiner.examine(submission);
    if let Some(entry) = entry.filter(|_| !examination.unrepeatable) {
        entry.store(&examination);
    }
    (examination, Freshness::Fresh)
}
