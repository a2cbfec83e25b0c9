//! Renders the pages of the `grader check --watch` screen as text. The normal page shows the first
//! thing to fix, the `h` page explains every problem, and the `l` page lists the scores and failing
//! test cases. The pages reuse pieces of `student_text`.

use super::feedback::Feedback;
use super::search_text::{all_steps, broken_steps};
use super::student_text::{
    Detail, bug_locations, compiler_text, exchange_text, groups, problem_text, requirements, score,
    student_text,
};
use super::text_layout::{join, list};
use crate::results::CaseResult;
use crate::text::{self, counted, one_line};

/// Returns the normal page, which shows only the first thing to fix and the score. If there is
/// nothing to fix, returns the usual `grader check` summary.
pub fn first_fix_text(feedback: &Feedback) -> String {
    let Some(problem) = feedback.problems.first() else {
        return student_text(feedback, Detail::FirstProblem);
    };
    if feedback.leads_with_a_step() {
        return join(vec![
            bug_locations(feedback),
            broken_steps(feedback, "Fix this first", false),
            score(feedback, Detail::FirstProblem),
        ]);
    }
    let messages = (!feedback.was_run()).then(|| compiler_text(feedback));
    join(vec![
        bug_locations(feedback),
        messages.unwrap_or_else(|| unmet_requirements(feedback)),
        problem_text("Fix this first", problem),
        score(feedback, Detail::FirstProblem),
    ])
}

/// Returns the source code requirements that are not met. They may explain the failed test cases,
/// as when a search that must be recursive never calls itself.
fn unmet_requirements(feedback: &Feedback) -> String {
    let mut unmet = feedback.clone();
    unmet
        .requirements
        .retain(|result| result.met == Some(false));
    requirements(&unmet)
}

/// Returns the `h` page, which explains every problem with its hint. The most urgent problem comes
/// last, so that it does not scroll off the screen.
pub fn more_help_text(feedback: &Feedback) -> String {
    let Some((first, later)) = feedback.problems.split_first() else {
        return first_fix_text(feedback);
    };
    let later = later.iter().rev();
    let mut paragraphs =
        Vec::from_iter(later.map(|problem| problem_text("Fix this later", problem)));
    paragraphs.extend([
        compiler_text(feedback),
        problem_text("Fix this first", first),
    ]);
    if let (Some(exchange), Some(_)) = (&first.example.exchange, &first.example.finding.drawing) {
        paragraphs.push(exchange_text(exchange, usize::MAX));
    }
    paragraphs.extend([
        broken_steps(feedback, "In your search", true),
        bug_locations(feedback),
    ]);
    join(paragraphs)
}

pub fn case_list_text(feedback: &Feedback) -> String {
    let failing = feedback.groups.iter().filter_map(|group| {
        let own = feedback
            .cases
            .iter()
            .filter(|case| case.group == group.name && case.is_failure());
        let names = Vec::from_iter(own.map(|case| one_line(&case.name)));
        (!names.is_empty()).then(|| format!("{}: {}", one_line(&group.title), text::list(&names)))
    });
    join(vec![
        groups(feedback),
        all_steps(feedback),
        requirements(feedback),
        list("Failing test cases", failing.collect()),
    ])
}

/// Returns a sentence that says which test cases the last save fixed or broke. `before` and `after`
/// must have the same test cases in the same order.
pub fn changes_text(before: &[CaseResult], after: &[CaseResult]) -> String {
    let describe = |verb: &str, is_meant: fn(&CaseResult, &CaseResult) -> bool| {
        let mut changed = before
            .iter()
            .zip(after)
            .filter(|(old, new)| is_meant(old, new));
        let (_, first) = changed.next()?;
        let name = one_line(first.title());
        Some(match changed.count() {
            0 => format!("{verb} {name}"),
            others => format!("{verb} {name} and {}", counted(others, "more test case")),
        })
    };
    let fixed = describe("fixed", |old, new| old.is_failure() && new.passed);
    let broke = describe("broke", |old, new| old.passed && new.is_failure());
    match Vec::from_iter(fixed.into_iter().chain(broke)).join(", but ") {
        none if none.is_empty() => {
            "No test case was fixed or broken since the last check.\n\n".into()
        }
        changes => format!("Your last save {changes}.\n\n"),
    }
}
