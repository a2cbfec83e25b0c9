//! Follows a student's backtracking search as it runs, and reports which steps of the handout's
//! algorithm are correct. The tour judge calls [`follow`] after it has run the test cases.
//!
//! The work has five stages:
//!
//! 1. `runs` runs an instrumented copy of the program on a few small boards. The copy reports
//!    *events*, such as "read `board[2][1]`". Each event comes from a *site*, a place in the
//!    source.
//! 2. `candidate` lists the arrays and lists that may be the board, and `layout` lists the ways in
//!    which their indices may map to squares.
//! 3. `follower` and `ending` replay the events for each candidate and layout, and record each
//!    *breach*: an event that breaks a step of the algorithm.
//! 4. `fit` chooses the candidate and layout that explain the events best.
//! 5. `report` turns the breaches of that choice into feedback.
//!
//! `goal` also watches the first moves on a board that is too large for the search to finish.

mod breach;
mod candidate;
mod ending;
mod fit;
mod follower;
mod goal;
mod layout;
mod observed;
mod report;
mod runs;
mod traced_run;

pub use runs::CaseSummary;

use super::habits::SolverHabits;
use super::puzzle::TourTask;
use crate::judges::cases::Case;
use crate::judges::runner::Runner;
use crate::results::{SearchKind, SearchReport, SearchStep, StepResult};
use crate::sandbox::SandboxError;

/// The results of following a student's search.
#[derive(Default)]
pub struct FollowedSearch {
    /// The result for each step of the algorithm. It is `None` if the assignment does not require
    /// backtracking, or if the caller did not ask for the search to be followed.
    pub report: Option<SearchReport>,
    /// A sentence for the student about the first moves of the search on the goal (a large board,
    /// such as 8x8), if the program ran out of time there.
    pub on_the_goal: Option<String>,
}

/// Runs an instrumented copy of `program` on small boards, and checks each step of its search.
/// Returns an error only if the sandbox fails.
pub fn follow(
    program: &mut dyn Runner,
    habits: &SolverHabits,
    cases: &[Case<TourTask>],
    summary: CaseSummary,
) -> Result<FollowedSearch, SandboxError> {
    let (judge, conditions) = (&habits.plan.judge, program.conditions());
    let mut followed = FollowedSearch::default();
    if judge.never_backtracks() || !conditions.follows_search {
        return Ok(followed);
    }
    let requires_recursion = conditions.requires_recursion;
    let runs = match runs::make(program, habits, cases, summary)? {
        Ok(runs) => runs,
        Err(reason) => {
            followed.report = Some(SearchReport::not_followed(reason));
            return Ok(followed);
        }
    };
    let report = report::of(&runs, judge, summary, requires_recursion);
    if let (Some(puzzle), Some(SearchKind::Backtracking)) = (summary.unfinished_goal, report.kind) {
        followed.on_the_goal = goal::watch(program, habits, runs, puzzle)?;
    }
    followed.report = Some(report);
    Ok(followed)
}

/// Removes the reports of broken steps, for a program that passes every test case.
///
/// In such a program, either the grader misread the step or the mistake does no harm, so the step
/// becomes untested. The steps `Finish` and `Output` become correct, because the test cases show
/// that they work.
pub fn excuse_broken_steps(search: &mut SearchReport) {
    if search.not_followed.is_some() || search.is_absent() {
        return;
    }
    for step in &mut search.steps {
        match (step.name, step.held) {
            (SearchStep::Finish | SearchStep::Output, None | Some(false)) => {
                *step = StepResult {
                    held: Some(true),
                    ..StepResult::untested(step.name)
                };
            }
            // Keep this result: passing the test cases does not show that a search is recursive.
            (SearchStep::Recursion, _) => {}
            (_, Some(false)) => *step = StepResult::untested(step.name),
            _ => {}
        }
    }
    search.replay.take_if(|replay| replay.broken.is_some());
    search.kind.take_if(|kind| *kind == SearchKind::Greedy);
}
