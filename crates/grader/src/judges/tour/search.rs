//! Follows a student's own search as it runs, and says which steps of the handout's algorithm hold.
//!
//! An instrumented copy of the program is run on a few small boards (`runs`). Each array or list in
//! its events may be the board (`candidate`), and may hold the squares in several ways (`layout`).
//! Each such reading is replayed against the rules (`follower`, `ending`), and the one that makes the
//! most sense is kept (`fit`). Its `breach`es become the `report`. A `goal` that is too large to
//! finish is watched as well.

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

use super::habits::Habits;
use super::puzzle::Task;
use crate::judges::cases::Case;
use crate::judges::runner::Runner;
use crate::results::{SearchKind, SearchReport, Step, StepResult};
use crate::sandbox::SandboxError;

/// What following a search showed.
#[derive(Default)]
pub struct FollowedSearch {
    /// Is `None` if the handout does not demand backtracking, or nobody asked for the search.
    pub report: Option<SearchReport>,
    /// A sentence on what the search did on the goal that it did not finish.
    pub on_the_goal: Option<String>,
}

pub fn follow(
    program: &mut dyn Runner,
    habits: &Habits,
    cases: &[Case<Task>],
    summary: CaseSummary,
) -> Result<FollowedSearch, SandboxError> {
    let (judge, conditions) = (&habits.plan.judge, program.conditions());
    let mut followed = FollowedSearch::default();
    if judge.goes_straight() || !conditions.follows_search {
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

/// Never accuses a program that passes every case. A step that seems broken in one has been
/// misunderstood, or is broken in a way that does no harm, so it is left untested.
pub fn acquit(search: &mut SearchReport) {
    if search.not_followed.is_some() || search.is_absent() {
        return;
    }
    for step in &mut search.steps {
        match (step.name, step.held) {
            (Step::Finish | Step::Output, None | Some(false)) => {
                *step = StepResult {
                    held: Some(true),
                    ..StepResult::untested(step.name)
                };
            }
            // No case can show whether a search is recursive.
            (Step::Recursion, _) => {}
            (_, Some(false)) => *step = StepResult::untested(step.name),
            _ => {}
        }
    }
    search.replay.take_if(|replay| replay.broken.is_some());
    search.kind.take_if(|kind| *kind == SearchKind::Greedy);
}
