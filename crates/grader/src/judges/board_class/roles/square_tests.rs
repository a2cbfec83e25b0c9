//! Finds the methods that test a square, such as `isFree`, and checks them on every move that the
//! searches try.
//!
//! A method may return `true`, `false` or a code of its own for a free square. So this module first
//! finds the method's most common answer for each kind of square (free, visited or off the board).
//! It then expects that answer for every square of that kind.

use std::collections::BTreeMap;

use super::assessment::{Assessment, Assessments, SearchRole};
use super::driver::{Driver, ExtraNumber, MethodUsage, TestedClass};
use super::harness::{CallEnd, CallResult, HarnessClient};
use super::searches::{self, RecordedSearch, SHORT, StepAction};
use super::signature::ArgumentForm;
use super::trial::{ClassTrial, Expectation, TrialCall};
use crate::sandbox::SandboxError;

/// The answers that a method usually returns for each kind of square.
#[derive(Clone, Copy)]
struct UsualAnswers {
    free: i64,
    /// The answer for a visited square, or `None` if the method returns the square's visit number.
    visited: Option<i64>,
    /// Whether the method detects squares that are off the board. If it does not, its caller must
    /// check the edges.
    checks_edges: bool,
}

/// One way of calling a possible test method, with the answers that it returned during the trial
/// searches for a tour.
struct SquareTest {
    usage: MethodUsage,
    answers: UsualAnswers,
    trials: Vec<ClassTrial>,
}

pub fn check(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    driver: Driver,
    assessments: &mut Assessments,
) -> Result<(), SandboxError> {
    let methods = subject.callable.iter().copied().filter(|&index| {
        let method = &subject.class.methods[index];
        let uses_members = subject.class.uses_board(method) || subject.class.uses_size(method);
        uses_members
            && !method.returns_nothing
            && !assessments.has(index)
            && subject.can_judge(index, driver)
    });
    let usages = methods.flat_map(|method| {
        subject.usages(method, &ArgumentForm::OF_A_MOVE, &[ExtraNumber::Visit(0)])
    });
    let short = ClassTrial::run_each(harness, usages.collect(), |&usage| {
        ask(subject, driver, usage, &SHORT).into()
    })?;
    let short = Vec::from_iter(
        short
            .into_iter()
            .map(|(usage, trials)| SquareTest::new(subject, usage, trials)),
    );
    let by_method = short.chunk_by(|a, b| a.usage.method == b.usage.method);
    let best = by_method.filter_map(|readings| {
        readings
            .iter()
            .min_by_key(|reading| reading.wrong_answers())
    });
    let chosen = best
        .filter(|reading| reading.is_a_test(subject))
        .map(|reading| reading.usage);
    let all_searches = |&usage: &MethodUsage| {
        searches::all()
            .flat_map(|search| ask(subject, driver, usage, search))
            .collect()
    };
    for (usage, trials) in ClassTrial::run_each(harness, chosen.collect(), all_searches)? {
        let reading = SquareTest::new(subject, usage, trials);
        if reading.is_a_test(subject) {
            let assessment = Assessment {
                role: reading.answers.role(),
                failure: ClassTrial::shortest_failure(&reading.trials),
                says_true: reading.answers.free == 1,
            };
            assessments.add_question(usage.method, assessment, driver, &reading.trials);
        }
    }
    Ok(())
}

/// Returns two trials (sequences of calls) of the search: the first asks about squares on the
/// board, and the second about squares off it. They are separate because a method that leaves the
/// edge check to its caller may crash in the second, and must still be judged on the first.
fn ask(
    subject: &TestedClass,
    driver: Driver,
    usage: MethodUsage,
    search: &'static RecordedSearch,
) -> [ClassTrial; 2] {
    [true, false].map(|is_on_board| {
        subject.trial(driver, search, &search.steps, |step| {
            let is_asked = step.action == StepAction::Test && step.holds.is_some() == is_on_board;
            subject
                .line(usage, step, Expectation::Anything)
                .filter(|_| is_asked)
        })
    })
}

impl UsualAnswers {
    fn role(self) -> SearchRole {
        match self.visited {
            None => SearchRole::Number,
            Some(visited) if visited == self.free => SearchRole::OnBoard,
            Some(_) if self.checks_edges => SearchRole::Legal,
            Some(_) => SearchRole::Free,
        }
    }

    fn expected(self, holds: Option<u32>) -> Expectation {
        match holds {
            Some(0) => Expectation::Gives(self.free),
            Some(number) => Expectation::Gives(self.visited.unwrap_or(number.into())),
            None if self.checks_edges => Expectation::Refuses(Some(self.free)),
            None => Expectation::Anything,
        }
    }
}

impl SquareTest {
    fn new(subject: &TestedClass, usage: MethodUsage, trials: Vec<ClassTrial>) -> Self {
        let answers = UsualAnswers {
            free: 0,
            visited: None,
            checks_edges: false,
        };
        let mut reading = Self {
            usage,
            answers,
            trials,
        };
        reading.answers = reading.usual_answers(subject);
        let lines = reading.trials.iter_mut().flat_map(|trial| &mut trial.lines);
        for line in lines.filter(|line| line.step.action == StepAction::Test) {
            line.expected = reading.answers.expected(line.step.holds);
        }
        reading
    }

    /// Returns the method's calls about one kind of square, with their results. `is_of_kind` is
    /// given the number on the square, or `None` for a square off the board.
    fn questions(
        &self,
        is_of_kind: fn(Option<u32>) -> bool,
    ) -> impl Iterator<Item = (&TrialCall, &CallResult)> + Clone {
        let calls = self
            .trials
            .iter()
            .flat_map(|trial| trial.calls_of(self.usage.method));
        calls.filter(move |(line, _)| is_of_kind(line.step.holds))
    }

    fn usual_answers(&self, subject: &TestedClass) -> UsualAnswers {
        let (class, method) = (subject.class, subject.method(self.usage));
        let free = commonest(self.questions(is_free)).unwrap_or(0);
        let visited = self.questions(is_visited);
        let is_refused = |(_, seen): (&TrialCall, &CallResult)| {
            seen.end.is_refusal() || (seen.end == CallEnd::Returned && seen.answer() != Some(free))
        };
        let refuses_some = self.questions(is_off).any(is_refused);
        // With bounds checking, a negative index always crashes a method that does not test for it.
        // So rejecting one proves that the method has an edge check. An index just past the end
        // proves nothing, because it may read another element.
        let mut below_zero = self
            .questions(is_off)
            .filter(|(line, _)| line.step.to.x.min(line.step.to.y) < 0);
        let tests_for_negatives = subject.has_checked_bounds && below_zero.any(is_refused);
        // A method may use `m_board` and still test only the edges, as in `return get(p) != -1;`.
        let tests_only_edges =
            refuses_some && visited.clone().all(|(_, seen)| seen.answer() == Some(free));
        let looks_at_squares = class.uses_board(method) && !tests_only_edges;
        let other = commonest(
            visited
                .clone()
                .filter(|(_, seen)| seen.answer() != Some(free)),
        );
        let gives_numbers = visited.clone().any(|(_, seen)| {
            seen.answer() != Some(free) && seen.answer().is_some() && seen.answer() != other
        });
        UsualAnswers {
            free,
            visited: match (looks_at_squares, gives_numbers) {
                (false, _) => Some(free),
                (true, true) => None,
                (true, false) => other.or(Some(i64::from(free == 0))),
            },
            checks_edges: !looks_at_squares
                || tests_for_negatives
                || (refuses_some && class.uses_size(method)),
        }
    }

    /// Returns the number of wrong answers, or `usize::MAX` if the method was never called.
    fn wrong_answers(&self) -> usize {
        let calls = self.questions(|_| true);
        let wrong = calls
            .clone()
            .filter(|(line, seen)| line.is_wrong(seen))
            .count();
        if calls.count() == 0 {
            usize::MAX
        } else {
            wrong
        }
    }

    /// Returns the fraction, from 0 to 1, of the calls about one kind of square that were answered
    /// as expected.
    fn agreement(&self, is_of_kind: fn(Option<u32>) -> bool) -> f64 {
        let asked = self.questions(is_of_kind);
        let right = asked.clone().filter(|(line, seen)| !line.is_wrong(seen));
        right.count() as f64 / asked.count().max(1) as f64
    }

    /// Whether the method is a correct test of a square, or is close enough to count as a test with
    /// a bug. A method that answers a different question, such as `isCorner`, `isStart` or
    /// `countMoves`, must not be mistaken for a wrong test.
    fn is_a_test(&self, subject: &TestedClass) -> bool {
        let method = subject.method(self.usage);
        let mut answers = self.questions(|_| true).map(|(_, seen)| seen.answer());
        let is_constant = answers
            .next()
            .is_some_and(|first| answers.all(|other| other == first));
        let on_board = self.agreement(|holds| holds.is_some());
        match self.answers.role() {
            _ if self.wrong_answers() == 0 => true,
            _ if method.has_loop() || self.wrong_answers() == usize::MAX => false,
            SearchRole::Number => {
                self.answers.free == 0
                    && self
                        .questions(is_visited)
                        .all(|(line, seen)| seen.answer() <= Some(line.step.visited as i64))
            }
            _ if !method.returns_bool && is_constant => false,
            SearchRole::OnBoard => {
                is_constant || (on_board >= 0.7 && self.agreement(is_off) >= 0.2)
            }
            _ if !method.returns_bool => on_board >= 0.7 && self.agreement(is_visited) >= 0.5,
            // A method that returns true for only a few of the visited squares may be `isStart` or
            // `isCurrent`, so it does not count as a test.
            _ => {
                is_constant
                    || self.agreement(is_free) < 1.0
                    || self.answers.free == 1
                    || self.agreement(is_visited) >= 0.5
            }
        }
    }
}

fn is_free(holds: Option<u32>) -> bool {
    holds == Some(0)
}

fn is_visited(holds: Option<u32>) -> bool {
    holds > Some(0)
}

fn is_off(holds: Option<u32>) -> bool {
    holds.is_none()
}

fn commonest<'t>(questions: impl Iterator<Item = (&'t TrialCall, &'t CallResult)>) -> Option<i64> {
    let mut counts = BTreeMap::new();
    for answer in questions.filter_map(|(_, seen)| seen.answer()) {
        *counts.entry(answer).or_insert(0) += 1;
    }
    counts
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .map(|(answer, _)| answer)
}
