//! Right answers that earn nothing, and wrong ones that cost nothing, or nothing more.

use super::answers::JudgedReplies;
use super::puzzle::Task;
use super::settings::TourJudge;
use super::trials::CaseRun;
use super::warnsdorff;
use crate::judges::judgement::JudgedCase;
use crate::results::{Bug, CaseResult, Finding, SearchKind, SearchReport, Verdict};

/// What is known of a program's search.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchAbility {
    FindsTours,
    /// It finds some, and never takes a move back.
    Greedy,
    FindsHardlyAny,
}

/// Takes the pass from each answer that is right without the work that its case is there to test.
/// Returns what to tell the student, if there were any.
pub fn withhold_unearned_passes(
    ability: SearchAbility,
    trials: &[CaseRun],
    judged: &mut [JudgedCase],
) -> Option<String> {
    let (condition, note_condition, bug) = match ability {
        SearchAbility::FindsTours => return None,
        SearchAbility::Greedy => (
            "backtracks (undoes a move that leads to a dead end)",
            "takes moves back",
            Some(Bug::GivesUp),
        ),
        SearchAbility::FindsHardlyAny => (
            "also finds the tours on boards that have them",
            "finds tours too",
            None,
        ),
    };
    let mut note = None;
    for (trial, JudgedCase { result, .. }) in trials.iter().zip(judged) {
        let answer = match result.finding.verdict {
            Verdict::NoTour => "your program correctly says that there is no tour",
            Verdict::Tour if bug.is_some() && trial.case.task.needs_backtracking() => {
                "your program prints a valid tour"
            }
            _ => continue,
        };
        result.passed = false;
        result.finding.bug = bug;
        result.finding.message =
            format!("{answer}, but this earns points only if your program {condition}");
        note = Some(format!(
            "Some right answers earn points only once your program {note_condition}."
        ));
    }
    note
}

/// Whether a case has passed, whatever other cases may show.
pub fn is_final_pass(
    task: Task,
    result: &CaseResult,
    answers: &JudgedReplies,
    search: Option<SearchKind>,
) -> bool {
    let may_be_withheld = task.needs_backtracking() || result.finding.verdict == Verdict::NoTour;
    result.passed
        && (!may_be_withheld || (answers.has_tours() && search == Some(SearchKind::Backtracking)))
}

/// Says why a program denies tours, where its search has shown that. A search that could not be followed
/// may be a greedy one, whose right answers would earn less, so its denials prove nothing.
pub fn explain_false_denials(search: &SearchReport, judged: &mut [JudgedCase]) {
    let findings = judged.iter_mut().map(|case| &mut case.result.finding);
    for finding in findings.filter(|finding| finding.verdict == Verdict::FalseNoTour) {
        match search.kind {
            None => finding.proven = false,
            Some(SearchKind::Greedy) => {
                (finding.bug, finding.guessed) = (Some(Bug::GivesUp), false)
            }
            Some(_) if search.lacks_a_move => {
                (finding.bug, finding.guessed) = (Some(Bug::WrongMoves), false)
            }
            Some(_) => {}
        }
    }
}

/// A bug that has cost its own cases is not charged again on the goal. A program that misses
/// smaller tours is taken to miss this one for the same reason.
pub fn charge_once(trials: &[CaseRun], judged: &mut [JudgedCase], judge: &TourJudge) {
    let mut misses_tours = false;
    let mut charged = Vec::new();
    for (trial, JudgedCase { result, .. }) in trials.iter().zip(&*judged) {
        if result.is_failure()
            && let Some(puzzle) = trial.case.task.required_puzzle()
        {
            misses_tours |= judge.is_solvable(puzzle);
            charged.extend(result.finding.bug);
        }
    }
    for (trial, JudgedCase { result, .. }) in trials.iter().zip(judged) {
        let is_charged =
            misses_tours || result.finding.bug.is_some_and(|bug| charged.contains(&bug));
        if matches!(trial.case.task, Task::Attempt(..)) && result.is_failure() && is_charged {
            result.excuse(
                "which costs no more points, because you have already lost points on other test \
                 cases",
            );
        }
    }
}

/// A program that breaks ties in its own way may be led into a dead end, and say so with no board
/// to show it. That is believed if every path that it does show follows the rule, and it is rare.
pub fn forgive_dead_ends(trials: &[CaseRun], judged: &mut [JudgedCase], answers: &JudgedReplies) {
    /// With ties broken at random, about one walk in fifty on 8x8 is stuck.
    const PATHS_FOR_EACH_DEAD_END: usize = 5;
    let (following, breaking) = answers.by_the_rule();
    if breaking > 0 || following < answers.false_denials() * PATHS_FOR_EACH_DEAD_END {
        return;
    }
    for (trial, JudgedCase { result, .. }) in trials.iter().zip(judged) {
        if result.finding.verdict == Verdict::FalseNoTour
            && let Some((_, puzzle, reply)) = trial.answered()
            && reply.board().is_none_or(|board| board.visits().len() < 2)
            && warnsdorff::can_fail(puzzle)
        {
            let message = "your program finds no tour, but this is accepted because \
                 Warnsdorff's rule can get stuck here";
            (result.finding, result.passed) = (Finding::new(Verdict::Correct, message), true);
        }
    }
}
