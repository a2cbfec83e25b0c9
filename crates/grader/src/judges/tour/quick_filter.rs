//! Whether an edited program may pass a case, by the habits of the broken one.

use super::findings::ReplyJudge;
use super::habits::Habits;
use super::puzzle::Puzzle;
use super::settings::TourJudge;
use crate::judges::runner::Runner;
use crate::results::{Fault, Verdict};
use crate::sandbox::SandboxError;

/// On a board of this many squares, a search is quick from every start.
const SMALL_AREA: usize = 12;

/// A program that has printed no right tour has not shown whether it takes the row or the column of the
/// start first. So both orders are tried. Most edits fail anyway, and one run from the corner, which is
/// typed alike in both orders, is enough to show that.
pub fn may_pass(
    judge: &TourJudge,
    program: &mut dyn Runner,
    habits: &Habits,
    puzzle: Puzzle,
) -> Result<bool, SandboxError> {
    let mut swapped = habits.clone();
    swapped.convention.y_first ^= true;
    let is_order_unknown = !habits.has_begun_a_tour_rightly()
        && puzzle.start.x != puzzle.start.y
        && habits.plan.conventions.contains(&swapped.convention);
    if !is_order_unknown {
        return may_pass_by(judge, program, habits, puzzle);
    }
    let corner = Puzzle::new(puzzle.size.rows, puzzle.size.cols, 0, 0);
    let stands_for_the_case =
        puzzle.size.area() <= SMALL_AREA && judge.is_solvable(corner) == judge.is_solvable(puzzle);
    Ok(
        (!stands_for_the_case || may_pass_by(judge, program, habits, corner)?)
            && (may_pass_by(judge, program, habits, puzzle)?
                || ask(judge, program, &swapped, puzzle)?.0),
    )
}

/// What was learnt may be an effect of the slip, so the handout's own habits are tried too, if the
/// program was typed at in another way or printed a board.
fn may_pass_by(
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
    let finding = ReplyJudge { judge, habits }.solution(puzzle, &reply, &[]);
    let is_right = match finding.fault {
        Some(Fault::WrongStart) => {
            !habits.follows_the_start() && !habits.has_begun_a_tour_wrongly()
        }
        _ if finding.verdict == Verdict::Unreadable => !judge.is_solvable(puzzle),
        _ => finding.verdict.is_right(),
    };
    Ok((is_right, reply.has_full_board()))
}
