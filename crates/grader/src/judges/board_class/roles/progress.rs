//! Finds the methods that tell when the board is full, and checks them after every move and undo.

use super::assessment::{Assessment, Assessments, SearchRole};
use super::driver::{Driver, ExtraNumber, MethodUsage, TestedClass};
use super::harness::{CallResult, HarnessClient};
use super::names::{self, FULL_WORDS};
use super::searches::{self, LONG, RecordedStep, StepAction};
use super::signature::ArgumentForm;
use super::trial::{ClassTrial, Expectation};
use crate::sandbox::SandboxError;

/// A caller may pass the number of the last visit, of the next, or of the moves that it has made.
const NUMBERS: [ExtraNumber; 3] = [
    ExtraNumber::Visit(0),
    ExtraNumber::Visit(1),
    ExtraNumber::Visit(-1),
];

/// What a method should answer after a step, on a board with this many squares.
type AnswerRule = fn(&RecordedStep, usize) -> i64;

const FULL: AnswerRule = |step, area| (step.visited == area).into();
const NOT_FULL: AnswerRule = |step, area| (step.visited != area).into();
const COUNTS: [AnswerRule; 4] = [
    |step, _| step.visited as i64,
    |step, _| step.visited as i64 + 1,
    |step, _| step.visited as i64 - 1,
    |step, area| (area - step.visited) as i64,
];
/// Questions that a search does not need. They are listed only so that none is taken for a wrong test
/// for a full board. Each may be asked the other way round.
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
    // A getter is common and is seldom a test for a full board, so one search sorts those out.
    let first = ClassTrial::run_each(harness, usages.collect(), |&usage| {
        vec![ask(subject, driver, usage, &LONG[0])]
    })?;
    let worth_more = first.into_iter().filter(|(usage, trials)| {
        let mut meanings = [FULL, NOT_FULL].into_iter().chain(COUNTS);
        subject.method(*usage).returns_truth
            || meanings.any(|meaning| fits(*usage, trials, meaning))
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

/// Asks before any square is marked, which tells `isEmpty` from a method that is never true.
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

/// Lists the calls of the method being tested. Each item has the search's step just before the call,
/// the number of squares on the board, and what the method answered.
fn answers(
    usage: MethodUsage,
    trials: &[ClassTrial],
) -> impl Iterator<Item = (&RecordedStep, usize, &CallResult)> + Clone {
    trials.iter().flat_map(move |trial| {
        let calls = trial.calls_of(usage.method);
        calls.map(|(line, seen)| (&line.step, trial.search.size.area(), seen))
    })
}

fn fits(usage: MethodUsage, trials: &[ClassTrial], meaning: AnswerRule) -> bool {
    let mut all = answers(usage, trials).filter(|(step, ..)| step.visited > 0);
    all.clone().next().is_some()
        && all.all(|(step, area, seen)| {
            seen.answer() == Some(meaning(step, area)) && seen.cells.is_empty()
        })
}

fn is_another_question(usage: MethodUsage, trials: &[ClassTrial]) -> bool {
    // Only `isEmpty` need have an answer for a board with no knight.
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

/// A method nearly tells whether the board is full if it multiplies the sides, or goes over the
/// squares without trying any move. One that always gives the same answer may be `isValid`, so it
/// counts only if the class has no right one.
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
    method.returns_truth && looks_like_one && !(is_constant && has_right_one)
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
    // The board is seldom full, so a method that mostly says yes is one such as `hasFreeSquare`,
    // unless its name says otherwise. The method is wrong either way, so this only words the fault.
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
