//! The `tour` judge types a board and a start, and checks the answer by the rules of chess.
//!
//! It learns a program's `habits`, runs the `trials`, judges each `answer` alone, and then looks
//! for the one bug behind them all (`diagnosis`).

use habits::Wording;

mod answer;
mod diagnosis;
mod fairness;
mod findings;
mod habits;
mod puzzle;
mod remarks;
mod reply;
mod settings;
mod tables;
mod trials;

use super::cases::{Case, CaseSet};
use super::judge::{GroupTable, Judge, TableError};
use super::judgement::{JudgedCase, Judgement};
use super::runner::Runner;
use crate::results::Finding;
use crate::sandbox::{Limits, SandboxError};
use diagnosis::Answered;
use findings::Findings;
use reply::Reply;
use trials::Trial;

pub use answer::{Facing, Question};
pub use habits::{Convention, Habits};
pub use puzzle::{Puzzle, Task};
pub use settings::TourJudge;

impl Judge for TourJudge {
    type Task = Task;
    type Habits = Habits;

    const TABLES: &[&str] = tables::TABLES;

    fn cases(&self, table: GroupTable) -> Result<CaseSet<Task>, TableError> {
        tables::cases(self, table)
    }

    fn learn(&self, program: &mut dyn Runner) -> Result<Habits, SandboxError> {
        Habits::learn(program, self)
    }

    fn judge(
        &self,
        program: &mut dyn Runner,
        habits: &Habits,
        cases: &[Case<Task>],
    ) -> Result<Judgement, SandboxError> {
        let mut habits = habits.clone();
        let trials = trials::run_all(program, &mut habits, self.circuit, cases)?;
        let mut replies = trials.iter().filter_map(Trial::reply);
        if replies.any(|reply| reply.finished() && !reply.has_answer()) {
            habits.learn_wording(program)?;
        }
        let findings = Findings {
            judge: self,
            habits: &habits,
        };
        let mut judged: Vec<JudgedCase> =
            trials.iter().map(|trial| trial.judged(&findings)).collect();
        let mut answers = Vec::new();
        for (trial, JudgedCase { result, .. }) in trials.iter().zip(&mut judged) {
            if let (Some(puzzle), Some(reply)) = (trial.case.task.proper_puzzle(), trial.reply()) {
                answers.push(Answered {
                    puzzle,
                    reply,
                    result,
                });
            }
        }
        diagnosis::conclude(&mut answers, habits.finds_tours);
        Ok(Judgement {
            convention: remarks::convention(&habits, self),
            notes: remarks::notes(&habits, &trials, &judged),
            doubts: remarks::doubts(&habits, &trials),
            cases: judged,
        })
    }

    fn unfairness(&self, cases: &[Case<Task>], limits: Limits) -> Vec<String> {
        fairness::warnings(cases, self.circuit, limits)
    }

    /// A student may try any start on a board that the assignment uses.
    fn unlisted_case(&self, name: &str, listed: &[Case<Task>]) -> Option<Case<Task>> {
        let puzzle = Puzzle::try_from(name.to_owned())
            .ok()
            .filter(|puzzle| puzzle.size.contains(puzzle.start))?;
        listed.iter().find_map(|like| {
            let task = match like.task {
                Task::Solve(other) if other.size == puzzle.size => Task::Solve(puzzle),
                Task::Attempt(other, cpu) if other.size == puzzle.size => {
                    Task::Attempt(puzzle, cpu)
                }
                _ => return None,
            };
            Some(Case {
                group: like.group.clone(),
                ..puzzle.case(task)
            })
        })
    }
}

/// Judges one saved output, if it holds an answer.
///
/// ```
/// use grader::judges::tour::{Facing, Puzzle, Question, verify};
///
/// let question = Question { puzzle: Puzzle::new(3, 4, 0, 2), circuit: false, facing: Facing::Any };
/// let tour = verify(b"1 4 7 10\n8 11 2 5\n3 6 9 12\n", &question).unwrap();
/// assert_eq!(tour.message, "a valid tour");
/// assert!(!verify(b"There is no tour.", &question).unwrap().verdict.is_right());
/// assert!(verify(b"Goodbye.", &question).is_none());
/// ```
pub fn verify(output: &[u8], question: &Question) -> Option<Finding> {
    let reply = Reply::of_output(output, question.puzzle.size);
    // With one reply, there is nothing to learn the program's own words from.
    answer::judge(&reply, Wording::default().says_no(&reply), question)
}
