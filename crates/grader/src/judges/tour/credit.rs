//! Right answers that earn nothing, and wrong ones that cost nothing more.

use super::answers::Answers;
use super::puzzle::Task;
use super::trials::Trial;
use crate::judges::judgement::JudgedCase;
use crate::results::{Bug, CaseResult, Verdict};

/// What a program's answers show of its search.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    FindsTours,
    /// It finds some, and never takes a move back.
    Greedy,
    FindsHardlyAny,
}

/// Takes the pass from each answer that is right without the work that its case is there to test.
/// Returns what to tell the student, if there were any.
pub fn withhold(search: Search, trials: &[Trial], judged: &mut [JudgedCase]) -> Option<String> {
    let (condition, bug) = match search {
        Search::FindsTours => return None,
        Search::Greedy => ("takes moves back", Some(Bug::GivesUp)),
        Search::FindsHardlyAny => ("finds tours too", None),
    };
    let mut note = None;
    for (trial, JudgedCase { result, .. }) in trials.iter().zip(judged) {
        let answer = match result.finding.verdict {
            Verdict::NoTour => "there is indeed no tour",
            Verdict::Tour if bug.is_some() && trial.case.task.needs_backtracking() => {
                "a valid tour"
            }
            _ => continue,
        };
        result.passed = false;
        result.finding.bug = bug;
        result.finding.message =
            format!("{answer}, but that counts only if the program {condition}");
        note = Some(format!(
            "Some right answers earn points only once your program {condition}."
        ));
    }
    note
}

/// Whether a case has passed, whatever other cases may show.
pub fn is_sure(task: Task, result: &CaseResult, answers: &Answers) -> bool {
    let may_be_withheld = task.needs_backtracking() || result.finding.verdict == Verdict::NoTour;
    result.passed && (!may_be_withheld || answers.shows_backtracking())
}

/// A bug that has cost its own cases is not charged again on the goal. A program that misses
/// smaller tours is taken to miss this one for the same reason.
pub fn charge_once(trials: &[Trial], judged: &mut [JudgedCase], circuit: bool) {
    let mut misses_tours = false;
    let mut charged = Vec::new();
    for (trial, JudgedCase { result, .. }) in trials.iter().zip(&*judged) {
        if let Some(puzzle) = trial
            .case
            .task
            .required_puzzle()
            .filter(|_| result.is_failure())
        {
            misses_tours |= puzzle.is_solvable(circuit);
            charged.extend(result.finding.bug);
        }
    }
    for (trial, JudgedCase { result, .. }) in trials.iter().zip(judged) {
        let is_charged =
            misses_tours || result.finding.bug.is_some_and(|bug| charged.contains(&bug));
        if matches!(trial.case.task, Task::Attempt(..)) && result.is_failure() && is_charged {
            result.excuse("which costs nothing more");
        }
    }
}
