//! Makes sure that every attempt to examine a program ends in a complete examination. An error or a
//! panic in the grader becomes an examination with no score, so the student is not penalised and
//! other submissions are still graded. This module also makes the examination of a program that was
//! never run.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::examiner::{Examiner, KeptOutput};
use crate::build::BuildError;
use crate::results::{Bug, Doubt, Examination, Finding, Verdict};
use crate::sandbox::SandboxError;

/// A failure of the grader or the machine. A student's failing program is a result, and never an
/// error.
#[derive(Debug, thiserror::Error)]
pub(super) enum ExamineError {
    #[error("its files cannot be read: {0}")]
    Files(#[from] io::Error),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

impl Examiner<'_> {
    /// Returns the examination to record when the grader or the machine failed. It has no score,
    /// needs review, and is not cached.
    fn grader_error(&self, cause: &str) -> Examination {
        Examination {
            error: Some(cause.to_owned()),
            doubts: vec![Doubt::GraderError {
                cause: cause.into(),
            }],
            unrepeatable: true,
            ..self.without_a_run(Finding::new(Verdict::GraderError, cause))
        }
    }

    /// Calls `work`, and turns an error or a panic into an examination with no score. So a grader
    /// bug that one submission triggers neither costs that student points nor stops the other
    /// submissions.
    pub(super) fn catch_grader_failure<T>(
        &self,
        work: impl FnOnce() -> Result<T, ExamineError>,
    ) -> Result<T, Box<Examination>> {
        let cause = match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(result)) => return Ok(result),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the grader failed; please report this".into(),
        };
        Err(Box::new(self.grader_error(&cause)))
    }

    /// Calls `examine`, catching any failure of the grader, and tidies the result. Requirements
    /// that were not checked are recorded as undecided, and the output of passed test cases is
    /// dropped unless everything is to be kept.
    pub(super) fn finish_examination(
        &self,
        examine: impl FnOnce() -> Result<Examination, ExamineError>,
    ) -> Examination {
        let mut examination = match self.catch_grader_failure(examine) {
            Ok(examination) => examination,
            Err(failure) => return *failure,
        };
        if examination.requirements.is_empty() {
            let checks = self.assignment.source_checks();
            let untold = checks
                .iter()
                .map(|check| check.undecided("there is no source code to check"));
            examination.requirements = untold.collect();
        }
        // Do not cache a failure that is due to a missing package. The same files will get a
        // different result once the package is installed.
        let mut findings = examination.cases.iter().map(|case| &case.finding);
        examination.unrepeatable |= findings.any(|finding| finding.bug == Some(Bug::NeedsPackage));
        if self.keep == KeptOutput::Excerpts {
            for case in examination.cases.iter_mut().filter(|case| case.passed) {
                case.exchange = None;
            }
        }
        examination
    }

    pub(super) fn failed_to_compile(&self, reason: &str) -> Examination {
        self.without_a_run(Finding::new(Verdict::BuildFailed, reason).with_bug(Bug::DoesNotBuild))
    }

    /// Returns an examination in which every test case has the same `finding`, for a program that
    /// was not run.
    pub(super) fn without_a_run(&self, finding: Finding) -> Examination {
        Examination {
            cases: self
                .cases
                .iter()
                .map(|case| case.result(finding.clone()))
                .collect(),
            ..Examination::default()
        }
    }
}
