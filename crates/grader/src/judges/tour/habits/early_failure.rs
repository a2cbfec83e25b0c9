//! Shows an early failure to a student who is waiting for `grader check`.
//!
//! If a program finds no tour, the grader tries it with many input formats before it runs any test
//! case, which can take seconds. The first of these trial runs uses the handout's format, and often
//! shows the failure already.

use super::evidence::ProbeEvidence;
use super::plan::ProbePlan;
use crate::judges::runner::{CaseProgress, Runner};
use crate::judges::tour::fairness;
use crate::judges::tour::puzzle::{Puzzle, TourTask};
use crate::judges::tour::reply::Reply;
use crate::judges::tour::settings::{Prints, TourJudge};
use crate::results::{Finding, Verdict};

/// A correct search finishes this many steps well within a trial run's time limit, so a timeout on
/// such a board is the program's own bug.
const FEW_STEPS: u64 = 100_000;

/// Reports the failure of the first trial run to the progress listener, unless some trial run
/// printed a tour or a count. `tries` has the trial runs so far for each of the assignment's input
/// formats, with the handout's format first.
pub fn report(program: &dyn Runner, plan: &ProbePlan, tries: &[ProbeEvidence]) {
    let mut probes = tries.iter().flat_map(|evidence| &evidence.probes);
    let (Some(tell), Some(first)) = (program.listener(), probes.clone().next()) else {
        return;
    };
    if probes.any(|probe| probe.reply.has_sound_board() || probe.reply.has_a_count()) {
        return;
    }
    let puzzle = plan.conventions[0].understood(first.typed);
    if let Some(mut finding) = failure(&plan.judge, puzzle, &first.reply) {
        finding.message += ", when the input is typed as the handout says";
        let case = plan.judge.case(puzzle, TourTask::Solve(puzzle));
        tell(CaseProgress::Failed(&case.result(finding)));
    }
}

/// Returns the finding to show for a trial run, or `None` if the run does not clearly show a bug.
fn failure(judge: &TourJudge, puzzle: Puzzle, reply: &Reply) -> Option<Finding> {
    let is_quick = fairness::effort(puzzle, judge).is_some_and(|steps| steps <= FEW_STEPS);
    if let Some(failure) = reply.failure.as_ref().filter(|_| !reply.finished()) {
        let is_own_fault = failure.verdict == Verdict::Crashed
            || (failure.verdict == Verdict::Timeout && is_quick);
        return is_own_fault.then(|| failure.clone());
    }
    let must_find_a_tour =
        judge.prints == Prints::Tour && !judge.never_backtracks() && judge.is_solvable(puzzle);
    (must_find_a_tour && reply.has_answer()).then(|| {
        Finding::new(
            Verdict::Invalid,
            "your program prints no valid tour, although a tour exists",
        )
    })
}
