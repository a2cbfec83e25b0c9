//! Boards that the assignment does not list, on which stored answers give out.

use super::answer::SLIPS;
use super::fairness;
use super::findings::Findings;

use super::puzzle::{Puzzle, Task};
use crate::judges::cases::Case;
use crate::judges::runner::Runner;
use crate::sandbox::SandboxError;

/// Each has a tour, and is small enough for most searches to find it at once.
const PUZZLES: [Puzzle; 4] = [
    Puzzle::new(3, 9, 8, 2),
    Puzzle::new(9, 3, 0, 0),
    Puzzle::new(10, 3, 2, 9),
    Puzzle::new(7, 4, 0, 6),
];

/// The first that the program gets wrong. One that takes its time is searching, and is let be.
pub fn failure(
    program: &mut dyn Runner,
    findings: &Findings,
    listed: &[Case<Task>],
) -> Result<Option<String>, SandboxError> {
    let Findings { judge, habits } = findings;
    let sizes = Vec::from_iter(
        listed
            .iter()
            .filter_map(|case| Some(case.task.proper_puzzle()?.size)),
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
    for puzzle in fair.take(3) {
        let reply = habits.ask(program, puzzle, limits)?.reply;
        if reply.ran_on {
            break;
        }
        let finding = findings.solution(puzzle, &reply, &SLIPS);
        if !finding.verdict.is_right() {
            return Ok(Some(format!(
                "on {}: {}",
                judge.label(puzzle),
                finding.message
            )));
        }
    }
    Ok(None)
}
