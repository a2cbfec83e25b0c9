//! Finds the methods that report a tour's progress: whether the board is full, or how many squares
//! are visited. Each method that takes no square is called after every move and undo of the
//! searches. Its answers are then compared with a list of rules, one for each thing that it could
//! mean.

use super::assessment::{Assessment, Assessments, SearchRole};
use super::driver::{Driver, ExtraNumber, MethodUsage, TestedClass};
use super::harness::{CallResult, HarnessClient};
use super::names::{self, FULL_WORDS};
use super::searches::{self, LONG, RecordedStep, StepAction};
use super::signature::ArgumentForm;
use super::trial::{ClassTrial, Expectation};
use crate::sandbox::SandboxError;

/// The values to try for a method that takes a number, such as `isDone(n)`. It may expect the last
/// visit number, the next visit number, or the number of moves made.
const NUMBERS: [ExtraNumber; 3] = [
    ExtraNumber::Visit(0),
    ExtraNumber::Visit(1),
    ExtraNumber::Visit(-1),
];

/// A function that gives a method's correct answer after a step. Its second argument is the number
/// of squares on the board.
type AnswerRule = fn(&RecordedStep, usize) -> i64;

const FULL: AnswerRule = |step, area| (step.visited == area).into();
const NOT_FULL: AnswerRule = |step, area| (step.visited != area).into();
const COUNTS: [AnswerRule; 4] = [
    |step, _| step.visited as i64,
    |step, _| step.visited as i64 + 1,
    |step, _| step.visited as i64 - 1,
    |step, area| (area - step.visited) as i64,
];
/// Rules for methods that a search does not need, such as `isStuck`, `isClosed` and `isEmpty`. They
/// are listed so that these methods are not mistaken for a wrong test for a full board. A method
/// may also return the opposite of a rule.
const OTHERS: [AnswerRule; 5] = [
    |step, _| step.is_stuck.into(),
    |step, area| (step.is_stuck && step.visited != area).into(),
    |step, _| step.is_beside_start.into(),
    |step, area| (step.is_beside_start && step.visited == area).into(),
    |step, _| (step.visited == 0).into(),
];

pub fn check(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    driver: Driver,
    assessments: &mut Assessments,
) -> Result<(), SandboxError> {
    let methods = subject.callable.iter().copied().filter(|&index| {
        !subject.class.methods[index].returns_nothing
            && !assessments.has(index)
            && subject.can_judge(index, driver)
    });
    let usages =
        methods.flat_map(|method| subject.usages(method, &[ArgumentForm::Nothing], &NUMBERS));
    // Most of these methods are simple getters. Run only one search first, to filter those out
    // cheaply.
    let first = ClassTrial::run_each(harness, usages.collect(), |&usage| {
        vec![ask(subject, driver, usage, &LONG[0])]
    })?;
    let worth_more = first.into_iter().filter(|(usage, trials)| {
        let mut meanings = [FULL, NOT_FULL].into_iter().chain(COUNTS);
        subject.method(*usage).returns_bool || meanings.any(|meaning| fits(*usage, trials, meaning))
    });
    let all_searches = |&usage: &MethodUsage| {
        let searches = searches::all().map(|search| ask(subject, driver, usage, search));
        searches
            .chain([ask_when_new(subject, driver, usage)])
            .collect()
    };
    let asked = ClassTrial::run_each(
        harness,
        worth_more.map(|(usage, _)| usage).collect(),
        all_searches,
    )?;
    for (usage, trials) in &asked {
        let is_right = |meaning| fits(*usage, trials, meaning);
        if is_right(FULL) || is_right(NOT_FULL) {
            let assessment = Assessment {
                role: SearchRole::Full,
                failure: None,
                says_true: is_right(FULL),
            };
            assessments.methods.insert(usage.method, assessment);
        } else if COUNTS.into_iter().any(is_right) && usage.signature.number_at.is_none() {
            assessments.add(usage.method, SearchRole::Count, None);
        } else if is_another_question(*usage, trials) {
            assessments.explained.push(usage.method);
        }
    }
    let has_right_one = assessments.has_right(SearchRole::Full);
    for (usage, mut trials) in asked {
        trials.retain(|trial| trial.lines.last().is_some_and(|line| line.step.visited > 0));
        if !assessments.has(usage.method)
            && !assessments.explained.contains(&usage.method)
            && is_near(subject, usage, &trials, has_right_one)
        {
            let assessment = assess_as_full_test(subject, usage, &mut trials);
            assessments.add_question(usage.method, assessment, driver, &trials);
        }
    }
    Ok(())
}

fn ask(
    subject: &TestedClass,
    driver: Driver,
    usage: MethodUsage,
    search: &'static searches::RecordedSearch,
) -> ClassTrial {
    subject.trial(driver, search, &search.steps, |step| {
        let step = RecordedStep {
            number: step.visited as i32,
            ..step
        };
        subject
            .line(usage, step, Expectation::Anything)
            .filter(|_| step.action != StepAction::Test)
    })
}

/// Returns a trial (a sequence of calls) that calls the method before any square is visited. This
/// distinguishes `isEmpty` from a method that always returns false.
fn ask_when_new(subject: &TestedClass, driver: Driver, usage: MethodUsage) -> ClassTrial {
    let mut trial = subject.trial(driver, &LONG[0], &[], |_| None);
    let step = RecordedStep {
        visited: 0,
        number: 0,
        ..LONG[0].steps[0]
    };
    trial
        .lines
        .extend(subject.line(usage, step, Expectation::Anything));
    trial
}

/// Lists the calls of the method being tested. Each item has the search's step just before the
/// call, the number of squares on the board, and what the method answered.
fn answers(
    usage: MethodUsage,
    trials: &[ClassTrial],
) -> impl Iterator<Item = (&RecordedStep, usize, &CallResult)> + Clone {
    trials.iter().flat_map(move |trial| {
        let calls = trial.calls_of(usage.method);
        calls.map(|(line, seen)| (&line.step, trial.search.size.area(), seen))
    })
}

/// Whether the method follows the rule `meaning`, and changes no square, in every call after the
/// knight is placed.
fn fits(usage: MethodUsage, trials: &[ClassTrial], meaning: AnswerRule) -> bool {
    let mut all = answers(usage, trials).filter(|(step, ..)| step.visited > 0);
    all.clone().next().is_some()
        && all.all(|(step, area, seen)| {
            seen.answer() == Some(meaning(step, area)) && seen.cells.is_empty()
        })
}

fn is_another_question(usage: MethodUsage, trials: &[ClassTrial]) -> bool {
    // Only the last rule, for `isEmpty`, is also checked on a board that has no knight yet.
    let agrees = |meaning: AnswerRule, is_negated: bool, with_new_board: bool| {
        let mut all =
            answers(usage, trials).filter(|(step, ..)| with_new_board || step.visited > 0);
        all.all(|(step, area, seen)| {
            seen.answer() == Some(meaning(step, area) ^ i64::from(is_negated))
        })
    };
    let mut each = OTHERS.into_iter().enumerate();
    each.any(|(place, meaning)| {
        [false, true]
            .into_iter()
            .any(|is_negated| agrees(meaning, is_negated, place == OTHERS.len() - 1))
    })
}

/// Whether a method that fits no rule looks like a wrong test for a full board. It must return a
/// `bool`, and either multiply the board's sides or loop over the squares without trying moves. A
/// method that always returns the same answer may be `isValid`, so it counts only if the class has
/// no correct test (`has_right_one` is false).
fn is_near(
    subject: &TestedClass,
    usage: MethodUsage,
    trials: &[ClassTrial],
    has_right_one: bool,
) -> bool {
    let (class, method) = (subject.class, subject.method(usage));
    let Some(body) = &method.body else {
        return false;
    };
    let tries_moves = class
        .moves
        .tables
        .iter()
        .any(|table| method.mentions(table.name.rsplit("::").next().unwrap_or_default()));
    let looks_like_one = if body.has_loop {
        class.uses_board(method) && !tries_moves
    } else {
        body.multiplies && class.uses_size(method)
    };
    let mut all = answers(usage, trials).map(|(.., seen)| seen.answer());
    let is_constant = all
        .next()
        .is_some_and(|first| all.all(|other| other == first));
    method.returns_bool && looks_like_one && !(is_constant && has_right_one)
}

fn assess_as_full_test(
    subject: &TestedClass,
    usage: MethodUsage,
    trials: &mut [ClassTrial],
) -> Assessment {
    let [yes, no] = [1, 0].map(|answer| {
        answers(usage, trials)
            .filter(|(.., seen)| seen.answer() == Some(answer))
            .count()
    });
    // The board is rarely full, so a method that mostly returns true is probably the opposite test,
    // such as `hasFreeSquare`, unless its name suggests otherwise. The method is wrong in either
    // case, so this choice affects only the message.
    let says_true = no == 0 || no >= yes || names::says(subject.method(usage), &FULL_WORDS);
    for trial in trials.iter_mut() {
        let area = trial.search.size.area();
        for line in trial.lines.iter_mut().filter(|line| line.is_question()) {
            line.expected =
                Expectation::Gives(if says_true { FULL } else { NOT_FULL }(&line.step, area));
        }
    }
    Assessment {
        role: SearchRole::Full,
        failure: ClassTrial::shortest_failure(&*trials),
        says_true,
    }
}
