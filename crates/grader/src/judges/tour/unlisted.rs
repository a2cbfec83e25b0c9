//! Detects hard-coded answers. A program that passes most of the listed test cases is run on a few
//! boards that the assignment does not list. A real search solves these too, but a table of stored
//! answers does not.

use super::answer::UNCERTAIN_BUGS;
use super::fairness;
use super::findings::ReplyJudge;
use super::puzzle::{Puzzle, TourTask};
use crate::judges::cases::Case;
use crate::judges::judgement::Judgement;
use crate::judges::runner::Runner;
use crate::sandbox::SandboxError;

/// The extra puzzles. Each has a tour, and is small enough for most searches to find it at once.
const PUZZLES: [Puzzle; 4] = [
    Puzzle::new(3, 9, 8, 2),
    Puzzle::new(9, 3, 0, 0),
    Puzzle::new(10, 3, 2, 9),
    Puzzle::new(7, 4, 0, 6),
];

/// Runs the program on boards that the assignment does not list, and describes its first failure if
/// that suggests hard-coded answers. A program that passes every listed test case must solve all
/// these boards, and a program that passes most must solve one. A timeout here suggests a real
/// search, so it is not counted against the program.
pub fn failure(
    program: &mut dyn Runner,
    findings: &ReplyJudge,
    listed: &[Case<TourTask>],
    judgement: &Judgement,
) -> Result<Option<String>, SandboxError> {
    let scored = judgement.results().filter(|case| case.scored).count();
    let failed = judgement.results().filter(|case| case.is_failure()).count();
    if failed * 2 > scored {
        return Ok(None);
    }
    let ReplyJudge { judge, habits } = findings;
    let sizes = Vec::from_iter(
        listed
            .iter()
            .filter_map(|case| Some(case.task.valid_puzzle()?.size)),
    );
    let fair = PUZZLES.into_iter().filter(|&puzzle| {
        let is_allowed = puzzle.size.rows.max(puzzle.size.cols) <= judge.max_side;
        is_allowed
            && !sizes.contains(&puzzle.size)
            && judge.is_solvable(puzzle)
            && !fairness::may_get_stuck(judge, puzzle)
            && habits.can_ask(puzzle)
    });
    let limits = habits.plan.brief_limits(program.conditions());
    let mut first_failure = None;
    for puzzle in fair.take(3) {
        let reply = habits.ask(program, puzzle, limits)?.reply;
        let finding = findings.solution(puzzle, &reply, &UNCERTAIN_BUGS);
        let is_right = finding.verdict.is_right();
        if reply.ran_on || (is_right && failed > 0) {
            return Ok(None);
        }
        if !is_right {
            first_failure.get_or_insert(format!("on {}: {}", judge.label(puzzle), finding.message));
            if failed == 0 {
                break;
            }
        }
    }
    Ok(first_failure)
}
