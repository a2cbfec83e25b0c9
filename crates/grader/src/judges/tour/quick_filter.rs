//! Whether an edited program may pass a case, by the habits of the broken one.

use super::findings::Findings;
use super::habits::Habits;
use super::puzzle::Puzzle;
use super::settings::TourJudge;
use crate::judges::runner::Runner;
use crate::results::{Fault, Verdict};
use crate::sandbox::SandboxError;

/// What was learnt may be an effect of the slip, so the handout's own habits are tried too, if the
/// program was typed at in another way or printed a board.
pub fn may_pass(
    judge: &TourJudge,
    program: &mut dyn Runner,
    habits: &Habits,
    puzzle: Puzzle,
) -> Result<bool, SandboxError> {
    let handouts = habits.as_in_handout();
    let (is_right, has_board) = ask(judge, program, habits, puzzle)?;
    let is_typed_otherwise = habits.dialogue != handouts.dialogue
        || habits.convention.typed(puzzle) != handouts.convention.typed(puzzle);
    let may_differ = is_typed_otherwise || (has_board && habits.convention != handouts.convention);
    Ok(is_right || (may_differ && ask(judge, program, &handouts, puzzle)?.0))
}

/// A broken program shows little of its habits. So a tour will do from any start, and so will any
/// words where there is none. The second is whether a board was printed.
fn ask(
    judge: &TourJudge,
    program: &mut dyn Runner,
    habits: &Habits,
    puzzle: Puzzle,
) -> Result<(bool, bool), SandboxError> {
    let limits = program.conditions().limits;
    let reply = habits.ask(program, puzzle, limits)?.reply;
    let finding = Findings { judge, habits }.solution(puzzle, &reply, &[]);
    let is_right = match finding.fault {
        Some(Fault::WrongStart) => {
            !habits.follows_the_start() && !habits.has_begun_a_tour_wrongly()
        }
        _ if finding.verdict == Verdict::Unreadable => !judge.is_solvable(puzzle),
        _ => finding.verdict.is_right(),
    };
    Ok((is_right, reply.has_full_board()))
}
