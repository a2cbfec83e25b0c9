//! Runs the cases of the `calls` judge, on a student's class that has been built into the harness.

use super::subject::{Patience, Subject};
use crate::assignment::calls::Settings;
use crate::assignment::{Case, Task};
use crate::build::Misfit;
use crate::judge::calls::{blocked, input, judge, readable};
use crate::results::{Bug, CaseResult, Doubt, Examination};
use crate::sandbox::SandboxError;

pub(super) fn examine(
    subject: &Subject<'_>,
    settings: &Settings,
    cases: &[Case],
    misfits: &[Misfit],
) -> Result<Examination, SandboxError> {
    let mut examination = Examination::default();
    // A method that never returns must not cost the groups that do not call it.
    let (mut group, mut patience) = ("", Patience::default());
    for case in cases {
        let Task::Calls(task) = &case.task else {
            continue;
        };
        if group != case.group {
            (group, patience) = (&case.group, Patience::default());
        }
        if let Some(finding) = blocked(task, misfits).or_else(|| patience.exhausted()) {
            examination.cases.push(case.result(finding));
            continue;
        }
        let input = input(task);
        let mut run = subject.run_to_end(&input)?;
        let mut result = case.result(judge(settings, task, &run, &subject.limits));
        run.stdout = readable(&run.stdout);
        result.exchange = Some(subject.exchange(&input, &run));
        if !result.passed {
            patience.spend_on(&run);
        }
        examination.cases.push(result);
    }
    remark_on(misfits, &mut examination);
    Ok(examination)
}

fn remark_on(misfits: &[Misfit], examination: &mut Examination) {
    let is_blocked = |case: &&CaseResult| case.finding.bug == Some(Bug::MissingMethod);
    let blocked = examination.cases.iter().filter(is_blocked).count();
    if misfits.len() > 1 && (1..examination.cases.len()).contains(&blocked) {
        let declarations: Vec<String> = misfits
            .iter()
            .map(|misfit| format!("`{}`", misfit.declaration))
            .collect();
        examination.notes.push(format!(
            "These are missing, or not as the handout has them: {}.",
            declarations.join("; ")
        ));
    }
    if blocked * 2 > examination.cases.len() {
        examination.doubts.push(Doubt::CannotBeCalled {
            blocked,
            cases: examination.cases.len(),
        });
    }
}
