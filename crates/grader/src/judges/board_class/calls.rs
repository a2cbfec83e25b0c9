//! The `calls` judge, which marks a board class whose methods are named by the handout. Each test
//! case is a sequence of method calls. A harness (the grader's test code, compiled with the
//! student's class) makes the calls, and the judge compares each result with the result from the
//! `tourboard` crate, which is the model answer.

mod call;
mod cause;
mod compare;
mod expected;
mod finding;
mod history;
mod requests;
mod sequences;
mod settings;
mod walk;

use crate::build::UnbuiltHarnessPart;
use crate::judges::cases::{Case, CaseSet};
use crate::judges::judge::{GroupTable, Judge, TableError};
use crate::judges::judgement::{Judgement, TriedCase, by_group};
use crate::judges::runner::{Input, Runner};
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::{Run, SandboxError};
use settings::CallsGroup;

pub use call::BoardCall;
pub use settings::CallsJudge;

impl Judge for CallsJudge {
    type Task = Vec<BoardCall>;
    type Habits = ();

    const TABLES: &[&str] = &["calls"];
    const REPAIR_RULES: &str = include_str!("../knight_rules.toml");
    const NEEDS_SOURCE: bool = true;

    fn cases(&self, table: GroupTable) -> Result<CaseSet<Vec<BoardCall>>, TableError> {
        Ok(CaseSet::required(table.read::<CallsGroup>()?.pools()?))
    }

    fn learn(&self, _: &mut dyn Runner) -> Result<(), SandboxError> {
        Ok(())
    }

    fn judge(
        &self,
        program: &mut dyn Runner,
        _: &(),
        cases: &[Case<Vec<BoardCall>>],
    ) -> Result<Judgement, SandboxError> {
        let unbuilt_parts = program.conditions().unbuilt_parts.clone();
        let mut judgement = Judgement::default();
        let mut callable = Vec::new();
        for case in cases {
            match finding::blocked(&case.task, &unbuilt_parts) {
                Some(finding) => judgement.add_unrun(case, finding),
                None => callable.push(case.clone()),
            }
        }
        note_missing_methods(
            &unbuilt_parts,
            cases.len() - callable.len(),
            cases.len(),
            &mut judgement,
        );
        let limits = program.conditions().limits;
        let runs = callable
            .iter()
            .map(|case| (Input::ending(requests::input(&case.task), limits), limits));
        program.expect(&Vec::from_iter(runs));
        let mut note = None;
        // Run each group separately, so that a method that never returns does not cause the groups
        // that never call it to be skipped.
        for group in by_group(&callable) {
            judgement.try_each(program, group, |program, calls| {
                let (mut finding, input, mut run) = self.try_once(program, calls)?;
                if note.is_none() && !group[0].hidden {
                    note = finding::extra_output_note(calls, &run);
                }
                if matches!(finding.verdict, Verdict::Invalid | Verdict::Crashed) {
                    finding = cause::trace(self, program, calls, finding)?;
                }
                run.stdout = requests::readable(calls, &run.stdout);
                let mut tried =
                    TriedCase::once(finding.proven_if(true), input, &run, program.conditions());
                tried.exchange.for_harness = true;
                Ok(tried)
            })?;
        }
        judgement.notes.extend(note);
        flag_long_path_bugs(&mut judgement);
        Ok(judgement)
    }

    fn may_pass(
        &self,
        program: &mut dyn Runner,
        _: &(),
        case: &Case<Vec<BoardCall>>,
    ) -> Result<bool, SandboxError> {
        Ok(
            finding::blocked(&case.task, &program.conditions().unbuilt_parts).is_none()
                && self.try_once(program, &case.task)?.0.verdict.is_right(),
        )
    }
}

impl CallsJudge {
    fn try_once(
        &self,
        program: &mut dyn Runner,
        calls: &[BoardCall],
    ) -> Result<(Finding, Input, Run), SandboxError> {
        let limits = program.conditions().limits;
        let input = Input::ending(requests::input(calls), limits);
        let run = program.run(&input, limits)?;
        Ok((finding::of_run(self, calls, &run, &limits), input, run))
    }
}

/// Changes the bug to `NoRoom` in each failure on a long sequence of calls, unless a short sequence
/// shows the same bug. If only long paths fail, the cause is probably storage that is too small,
/// and not the method that gave the wrong answer.
fn flag_long_path_bugs(judgement: &mut Judgement) {
    let findings = (judgement.cases.iter_mut()).map(|case| &mut case.result.finding);
    let (long, short): (Vec<_>, Vec<_>) =
        findings.partition(|finding| finding.calls.len() > super::call_trace::MOST_CALLS_SHOWN);
    for finding in long {
        if short.iter().all(|other| other.bug != finding.bug) {
            finding.bug = Some(Bug::NoRoom);
        }
    }
}

/// Adds a note that lists the declarations that the harness could not compile against, if there are
/// several and they block some but not all of the test cases.
fn note_missing_methods(
    unbuilt_parts: &[UnbuiltHarnessPart],
    blocked: usize,
    cases: usize,
    judgement: &mut Judgement,
) {
    if unbuilt_parts.len() > 1 && (1..cases).contains(&blocked) {
        let declarations: Vec<String> = unbuilt_parts
            .iter()
            .map(|unbuilt_part| format!("`{}`", unbuilt_part.declaration))
            .collect();
        judgement.notes.push(format!(
            "These declarations are missing from your code, or differ from the handout: {}.",
            declarations.join("; ")
        ));
    }
}
