//! Plays the cases of the `game` judge.

use super::subject::{Patience, Subject};
use crate::assignment::game::{self, Settings};
use crate::assignment::{Case, Task};
use crate::judge;
use crate::judge::game::Judged;
use crate::results::{CaseResult, Doubt, Examination, Exchange};
use crate::sandbox::{AfterInput, SandboxError};

pub(super) fn examine(
    subject: &Subject<'_>,
    settings: &Settings,
    cases: &[Case],
) -> Result<Examination, SandboxError> {
    let mut examination = Examination::default();
    // A loop that never ends on one kind of move says nothing about the others.
    for group in cases.chunk_by(|a, b| a.group == b.group) {
        let mut patience = Patience::default();
        for case in group {
            let Task::Game(task) = &case.task else {
                continue;
            };
            if let Some(skipped) = patience.exhausted() {
                examination.cases.push(case.result(skipped));
                continue;
            }
            let (Judged { finding, doubt }, exchange) =
                play(subject, settings, task, &mut patience)?;
            examination.cases.push(CaseResult {
                exchange: Some(exchange),
                ..case.result(finding)
            });
            let doubt = doubt.filter(|doubt| !examination.doubts.contains(doubt));
            examination.doubts.extend(doubt);
        }
    }
    let answered = examination
        .cases
        .iter()
        .any(|case| case.finding.verdict.is_answer());
    if answered
        && examination.doubts.is_empty()
        && !examination.cases.iter().any(|case| case.passed)
    {
        examination.doubts.push(Doubt::NoGameFollowed);
    }
    Ok(examination)
}

fn play(
    subject: &Subject<'_>,
    settings: &Settings,
    task: &game::Task,
    patience: &mut Patience,
) -> Result<(Judged, Exchange), SandboxError> {
    let (mut games, mut exchanges) = (Vec::new(), Vec::new());
    for script in &task.games {
        let input: Vec<String> = judge::game::input(task.scenario, script)
            .into_iter()
            .map(|pair| settings.typed(pair))
            .collect();
        let run = subject.run(&input, AfterInput::Stop, subject.limits)?;
        let judged = judge::game::judge(task.scenario, script, &run, &subject.limits);
        if !judged.finding.verdict.is_answer() {
            patience.spend_on(&run);
        }
        games.push(judged);
        exchanges.push(subject.exchange(&input, &run));
    }
    let deciding = judge::game::deciding(&games);
    Ok((games.swap_remove(deciding), exchanges.swap_remove(deciding)))
}
