//! Runs the cases of the `text` judge.

use super::subject::{Patience, Subject};
use crate::assignment::text::Settings;
use crate::assignment::{Case, Task};
use crate::judge;
use crate::results::Examination;
use crate::sandbox::SandboxError;

pub(super) fn examine(
    subject: &Subject<'_>,
    settings: &Settings,
    cases: &[Case],
) -> Result<Examination, SandboxError> {
    let mut examination = Examination::default();
    let mut patience = Patience::default();
    for case in cases {
        let Task::Text(task) = &case.task else {
            continue;
        };
        if let Some(skipped) = patience.exhausted() {
            examination.cases.push(case.result(skipped));
            continue;
        }
        let input: Vec<String> = task.input.lines().map(String::from).collect();
        let run = subject.run_to_end(&input)?;
        let mut result = case.result(judge::text::judge(settings, task, &run, &subject.limits));
        result.exchange = Some(subject.exchange(&input, &run));
        if !result.passed {
            patience.spend_on(&run);
        }
        examination.cases.push(result);
    }
    Ok(examination)
}
