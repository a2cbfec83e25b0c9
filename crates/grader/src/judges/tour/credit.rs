//! Adjusts the results of test cases after all of them have been judged. A correct answer can lose
//! its pass, such as "no tour" from a program that says so on every board. A wrong answer can be
//! excused, such as a failure whose bug has already cost points in other test cases.

use super::answers::JudgedReplies;
use super::puzzle::TourTask;
use super::settings::TourJudge;
use super::trials::CaseRun;
use super::warnsdorff;
use crate::judges::judgement::JudgedCase;
use crate::results::{Bug, CaseResult, Finding, SearchKind, SearchReport, Verdict};

/// How well a program's search works, judging by all of its answers and its trace.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchAbility {
    FindsTours,
    /// The program finds some tours, but never backtracks.
    Greedy,
    FindsHardlyAny,
}

/// Fails each test case that has a correct answer without the work that the case tests. These are
/// "no tour" from a program that hardly finds tours or never backtracks, and a lucky tour where
/// backtracking is required. Returns a note for the student if any result was changed.
pub fn withhold_unearned_passes(
    ability: SearchAbility,
    trials: &[CaseRun],
    judged: &mut [JudgedCase],
) -> Option<String> {
    let (condition, bug) = match ability {
        SearchAbility::FindsTours => return None,
        SearchAbility::Greedy => (
            "backtracks (undoes a move that leads to a dead end)",
            Some(Bug::GivesUp),
        ),
        SearchAbility::FindsHardlyAny => ("also finds a tour when one exists", None),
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
            "Some of your correct answers will earn points only when your program {condition}."
        ));
    }
    note
}

/// Whether a test case has passed, and would still pass whatever other test cases showed.
pub fn is_final_pass(
    task: TourTask,
    result: &CaseResult,
    answers: &JudgedReplies,
    search: Option<SearchKind>,
) -> bool {
    let may_be_withheld = task.needs_backtracking() || result.finding.verdict == Verdict::NoTour;
    result.passed
        && (!may_be_withheld || (answers.has_tours() && search == Some(SearchKind::Backtracking)))
}

/// Updates each wrong "no tour" answer with the bug that tracing the search found. If the kind of
/// search is unknown, the answer is not counted as certainly wrong: the program may never
/// backtrack, and its correct answers would then earn less.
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

/// Excuses a failed goal (a hard test case that can only cost a penalty) if the same bug has
/// already failed a required test case. A program that misses a required tour is assumed to miss
/// the goal for the same reason.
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
        if matches!(trial.case.task, TourTask::Attempt(..)) && result.is_failure() && is_charged {
            result.excuse(
                "which costs no more points, because you have already lost points on other test \
                 cases",
            );
        }
    }
}

/// Accepts wrong "no tour" answers that Warnsdorff's rule can explain. The way in which a program
/// breaks ties can lead it to a dead end, and it may then print no board. Such answers pass only if
/// they are rare, and every correct path that the program printed follows the rule.
pub fn forgive_dead_ends(trials: &[CaseRun], judged: &mut [JudgedCase], answers: &JudgedReplies) {
    /// One answer that gets stuck is accepted for every this many answers that follow Warnsdorff's
    /// rule. The allowance is generous: a correct program that breaks ties at random gets stuck on
    /// 8x8 only about one time in fifty.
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
