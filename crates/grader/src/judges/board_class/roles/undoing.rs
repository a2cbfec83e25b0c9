//! Finds the methods that undo a move, and checks them on searches that backtrack.
//!
//! An undo method is correct if it sets the most recently visited square to 0, changes no other
//! square, and the next move still gets the correct number.

use super::assessment::{Assessments, SearchRole};
use super::driver::{Driver, ExtraNumber, MethodUsage, TestedClass};
use super::harness::{BoardElement, CallResult, HarnessClient};
use super::marking;
use super::searches::{self, SHORT};
use super::signature::ArgumentForm;
use super::trial::{ClassTrial, Expectation, TrialCall};
use crate::sandbox::SandboxError;

const FORMS: [ArgumentForm; 10] = [
    ArgumentForm::Nothing,
    ArgumentForm::Square,
    ArgumentForm::Previous,
    ArgumentForm::Offset,
    ArgumentForm::Index,
    ArgumentForm::FromTo,
    ArgumentForm::ToFrom,
    ArgumentForm::FromOffset,
    ArgumentForm::ToOffset,
    ArgumentForm::FromIndex,
];
const NUMBERS: [ExtraNumber; 2] = [ExtraNumber::Visit(0), ExtraNumber::Zero];

/// Tries each method that has no role yet as an undo method, and records the results. Stores the
/// first correct undo method in `driver`.
pub fn check(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    driver: &mut Driver,
    assessments: &mut Assessments,
) -> Result<(), SandboxError> {
    let with = |usage| Driver {
        undoer: Some(usage),
        ..*driver
    };
    let mut methods = marking::changing_methods(subject);
    methods.retain(|&method| !assessments.has(method) && subject.can_judge(method, *driver));
    let usages = methods
        .iter()
        .flat_map(|&method| subject.usages(method, &FORMS, &NUMBERS));
    let attempts = ClassTrial::run_each(harness, usages.collect(), |&usage| {
        vec![subject.search(with(usage), &SHORT)]
    })?;
    let attempts = Vec::from_iter(
        attempts
            .into_iter()
            .filter_map(|(usage, mut trials)| Some((usage, trials.pop()?))),
    );
    let mut chosen = Vec::new();
    for method in methods {
        let mut own = attempts.iter().filter(|(usage, _)| usage.method == method);
        let near = own
            .clone()
            .filter(|(usage, trial)| is_near(*usage, trial, assessments));
        // Choose the usage that runs longest before it fails. In a tie, the most common usage wins,
        // because it comes first.
        let best = near
            .min_by_key(|(_, trial)| std::cmp::Reverse(trial.first_wrong().unwrap_or(usize::MAX)));
        let is_idle = subject
            .class
            .stores_in_board(&subject.class.methods[method])
            && own.clone().all(|(_, trial)| {
                trial
                    .calls_of(method)
                    .all(|(_, seen)| seen.cells.is_empty())
            });
        // A method that appears to write to `m_board` but never changes it has a bug such as `== 0`
        // for `= 0`, so it counts as a wrong undo. But if no method marks squares correctly, this
        // one may be meant for marking, so it is skipped.
        let idle = own.next().filter(|_| is_idle && driver.marker.is_some());
        chosen.extend(best.or(idle).map(|(usage, _)| *usage));
    }
    let all_searches = |&usage: &MethodUsage| {
        searches::all()
            .map(|search| subject.search(with(usage), search))
            .collect()
    };
    let mut first_right = None;
    for (usage, trials) in ClassTrial::run_each(harness, chosen, all_searches)? {
        let failure = ClassTrial::shortest_failure(&trials);
        first_right = first_right.or(failure.is_none().then_some(usage));
        assessments.add(usage.method, SearchRole::Undo, failure);
    }
    driver.undoer = first_right;
    Ok(())
}

/// Whether the method looks like an undo: its first call sets exactly one square to 0. If the class
/// has no correct undo method, a first call that writes a lower number to the correct square also
/// counts.
fn is_near(usage: MethodUsage, trial: &ClassTrial, assessments: &Assessments) -> bool {
    let clears_one =
        |(line, seen): (&TrialCall, &CallResult)| match (&line.expected, &seen.cells[..]) {
            (_, [BoardElement { value: 0, .. }]) => true,
            (Expectation::Sets(wanted), [cell]) => {
                cell.place == wanted.place
                    && cell.value < line.step.number.into()
                    && !assessments.has_right(SearchRole::Undo)
            }
            _ => false,
        };
    trial.calls_of(usage.method).next().is_some_and(clears_one)
}
