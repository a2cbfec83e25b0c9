//! Builds a student's class into the harness, and runs the cases of the `calls` judge.

use super::{ExamineError, Examiner};
use crate::assignment::calls::Settings;
use crate::files::SourceFile;
use crate::results::Examination;

pub(super) fn examine(
    examiner: &Examiner<'_>,
    _settings: &Settings,
    files: &[SourceFile],
) -> Result<Examination, ExamineError> {
    examiner.build_and_run(files)
}
