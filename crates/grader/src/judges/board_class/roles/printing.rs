//! Finds the methods that print the board. Each method that has no role yet is called once, to see
//! whether it prints anything. If it does, its output is checked on several boards, both part-way
//! through a tour and at the end.

use super::assessment::{Assessments, SearchRole};
use super::driver::{Driver, ExtraNumber, MethodUsage, TestedClass};
use super::harness::HarnessClient;
use super::searches::{LONG, RecordedSearch, RecordedStep, StepAction};
use super::signature::ArgumentForm;
use super::trial::{ClassTrial, Expectation};
use crate::judges::board_class::picture;
use crate::results::Verdict;
use crate::sandbox::SandboxError;
use crate::source::words;

/// The argument for a printing method that takes a number, which is probably the width of a column.
const WIDTH: i32 = 4;

pub fn check(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    driver: Driver,
    assessments: &mut Assessments,
) -> Result<(), SandboxError> {
    let methods = subject
        .callable
        .iter()
        .copied()
        .filter(|&index| !assessments.has(index) && !assessments.explained.contains(&index));
    let usages = methods.flat_map(|method| {
        subject.usages(method, &[ArgumentForm::Nothing], &[ExtraNumber::Visit(0)])
    });
    let print = |usage, search, visited| print_after(subject, driver, usage, search, visited);
    let first = ClassTrial::run_each(harness, usages.collect(), |&usage| {
        vec![print(usage, &LONG[0], 30)]
    })?;
    let printers = first.into_iter().filter(|(usage, trials)| {
        let mut calls = trials.iter().flat_map(|trial| trial.calls_of(usage.method));
        calls.any(|(_, seen)| !seen.printed.is_empty())
    });
    let all_boards = |&usage: &MethodUsage| {
        let boards = [(0, 4), (1, 4), (2, 12), (1, 30), (0, 30)];
        boards
            .map(|(search, visited)| print(usage, &LONG[search], visited))
            .into()
    };
    let mut printed = ClassTrial::run_each(
        harness,
        printers.map(|(usage, _)| usage).collect(),
        all_boards,
    )?;
    printed.sort_by_key(|(_, trials)| trials.iter().any(|trial| trial.first_wrong().is_some()));
    for (usage, trials) in printed {
        let failure = ClassTrial::shortest_failure(&trials);
        let has_right_one = assessments.has_right(SearchRole::Print);
        if failure.is_none() || is_near(subject, usage, driver, &trials, has_right_one) {
            assessments.add(usage.method, SearchRole::Print, failure);
        }
    }
    Ok(())
}

fn print_after(
    subject: &TestedClass,
    driver: Driver,
    usage: MethodUsage,
    search: &'static RecordedSearch,
    visited: usize,
) -> ClassTrial {
    let last = search
        .steps
        .iter()
        .position(|step| step.action == StepAction::Mark && step.visited == visited);
    let steps = &search.steps[..=last.expect("the search gets that far")];
    let mut trial = subject.trial(driver, search, steps, |_| None);
    let expected = Expectation::Prints {
        board: Box::new(search.board_after(steps)),
        either_way_up: subject.either_way_up,
    };
    let step = RecordedStep {
        number: WIDTH,
        ..steps[steps.len() - 1]
    };
    trial.lines.extend(subject.line(usage, step, expected));
    trial
}

/// Whether a method with wrong output looks like an attempt to print the board: it reads `m_board`
/// and prints about a board's worth of lines or digits. If another method prints the board
/// correctly (`has_right_one`), this one may be meant to list the path or show access numbers. It
/// then counts only if it prints a grid that contains the tour's last number.
fn is_near(
    subject: &TestedClass,
    usage: MethodUsage,
    driver: Driver,
    trials: &[ClassTrial],
    has_right_one: bool,
) -> bool {
    let method = subject.method(usage);
    let Some((line, seen)) = trials
        .last()
        .and_then(|trial| trial.calls_of(usage.method).next())
    else {
        return false;
    };
    let Expectation::Prints {
        board,
        either_way_up,
    } = &line.expected
    else {
        return false;
    };
    let text = String::from_utf8_lossy(&seen.printed);
    let numbers = words(&text)
        .flat_map(|word| word.split(|c: char| !c.is_ascii_digit()))
        .filter(|number| !number.is_empty());
    let prints_a_lot = text.lines().count() >= board.size().rows - 1
        || numbers.map(str::len).sum::<usize>() >= board.size().area() / 2;
    let is_a_grid = picture::difference(&seen.printed, board, *either_way_up)
        .is_none_or(|finding| finding.verdict == Verdict::Invalid);
    let may_be_the_board =
        !has_right_one || (is_a_grid && text.contains(&board.size().area().to_string()));
    subject.class.uses_board(method)
        && usage.signature.number_at.is_none()
        && subject.can_judge(usage.method, driver)
        && prints_a_lot
        && may_be_the_board
}
