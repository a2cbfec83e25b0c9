//! Watches the first moves of a search that takes too long to finish, such as plain backtracking on
//! 8x8. Such a test case is called a *goal*. When a program times out on a goal, this module gives
//! the student one sentence that says whether those first moves were correct.

use super::fit;
use super::runs;
use super::traced_run::TracedRun;
use crate::judges::runner::Runner;
use crate::judges::tour::habits::SolverHabits;
use crate::judges::tour::puzzle::Puzzle;
use crate::sandbox::SandboxError;

/// Returns a sentence about the first moves of the search on `goal`, or `None` if there is nothing
/// reliable to say.
///
/// `small_runs` are the same program's runs on the small boards. The program passes its test cases,
/// so a breach on a small board means that the grader has misread the search. A breach on `goal` is
/// therefore reported only if the small boards showed none.
pub fn watch(
    program: &mut dyn Runner,
    habits: &SolverHabits,
    mut small_runs: Vec<TracedRun>,
    goal: Puzzle,
) -> Result<Option<String>, SandboxError> {
    let judge = &habits.plan.judge;
    let Some(run) = runs::run(program, habits, goal)? else {
        return Ok(None);
    };
    let sites = run.trace.sites.clone();
    small_runs.push(run);
    let fit = fit::best(&small_runs, judge);
    let Some((on_the_goal, on_small_boards)) =
        fit.as_ref().and_then(|fit| fit.observed.split_last())
    else {
        return Ok(None);
    };
    let is_understood = on_small_boards.iter().all(|run| run.breaches.is_empty());
    Ok(match on_the_goal.breaches.first() {
        None if on_the_goal.knights_moves > 1 => Some(format!(
            "The grader watched the first {} moves of your search on that board, and found no \
             mistake.",
            on_the_goal.knights_moves
        )),
        Some(breach) if is_understood => {
            let (happened, _) = breach.kind.describe(judge.naming);
            let site = breach.site.map(|site| &sites[site]);
            let place = site.map(|site| format!(" Look at {}, line {}.", site.file, site.line));
            Some(format!(
                "The grader watched the first moves of your search on that board, and saw that \
                 {happened}{}",
                place.unwrap_or_default()
            ))
        }
        _ => None,
    })
}
