//! Plays the cases of the `game` judge.

use super::subject::Subject;
use crate::assignment::Case;
use crate::assignment::game::Settings;
use crate::results::Examination;
use crate::sandbox::SandboxError;

pub(super) fn examine(
    _subject: &Subject<'_>,
    _settings: &Settings,
    _cases: &[Case],
) -> Result<Examination, SandboxError> {
    Ok(Examination::default())
}
