//! A whole class: threads, the cache, and the lock on the output folder.

mod cache;
mod out_folder;

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;

use crate::assignment::with_every_case;
use crate::examine::Examiner;
use crate::intake::Submission;
use crate::results::{Examination, Finding, Verdict};

pub use cache::Cache;
pub use out_folder::{OutFolder, OutFolderError};

/// How an examination was come by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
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
    done: impl Fn(&Submission, Source) + Sync,
) -> Result<Vec<Examination>, rayon::ThreadPoolBuildError> {
    let examine = |submission| {
        // A bug of ours that one submission brings out must not stop the others.
        let (examination, source) = catch_unwind(AssertUnwindSafe(|| {
            examine_one(examiner, submission, Some(cache))
        }))
        .unwrap_or_else(|_| {
            (
                examiner.grader_error("the grader failed; please report this"),
                Source::Fresh,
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
) -> (Examination, Source) {
    if let Some(reason) = &submission.refused {
        return (
            with_every_case(examiner.cases, &Finding::new(Verdict::Skipped, reason)),
            Source::Refused,
        );
    }
    let files = match submission.files() {
        Ok(files) => files,
        Err(error) => {
            return (
                examiner.grader_error(&format!("its files cannot be read: {error}")),
                Source::Fresh,
            );
        }
    };
    // Without a toolchain there is no key, and examining says what to install.
    let entry = cache.and_then(|cache| {
        Some(cache.entry(
            &submission.id,
            &examiner.builder.fingerprint(&files).ok()?,
            &files,
        ))
    });
    if let Some(examination) = entry.as_ref().and_then(cache::Entry::load) {
        return (examination, Source::Cached);
    }
    let examination = examiner.examine(&files);
    if let Some(entry) = entry.filter(|_| !examination.unrepeatable) {
        entry.store(&examination);
    }
    (examination, Source::Fresh)
}
