//! A quick test of whether an edited tour program may pass a test case. The search for an automatic
//! fix uses it on hundreds of edits, so it reuses the input format and numbering that were learnt
//! from the broken program. The test is lenient, because an edit that passes it is then graded in
//! full.

use super::findings::ReplyJudge;
use super::habits::SolverHabits;
use super::puzzle::Puzzle;
use super::settings::TourJudge;
use crate::judges::runner::Runner;
use crate::results::{TourFault, Verdict};
use crate::sandbox::SandboxError;

/// On a board with at most this many squares, a search is quick from every start.
const SMALL_AREA: usize = 12;

/// Whether the edited program may solve `puzzle`. If the original printed no correct tour, it has
/// not shown whether it reads the start's row or column first, so both orders are tried. Most edits
/// fail anyway, and one run from the corner, which is typed the same in both orders, is enough to
/// show that.
pub fn may_pass(
    judge: &TourJudge,
    program: &mut dyn Runner,
    habits: &SolverHabits,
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

/// Whether the edited program may solve `puzzle`, with either the learnt habits or the handout's.
/// The bug itself may have distorted what was learnt. So the handout's habits are tried too, if
/// they would change the input or the reading of a printed board.
fn may_pass_by(
    judge: &TourJudge,
    program: &mut dyn Runner,
    habits: &SolverHabits,
    puzzle: Puzzle,
) -> Result<bool, SandboxError> {
    let handouts = habits.as_in_handout();
    let (is_right, has_board) = ask(judge, program, habits, puzzle)?;
    let is_typed_otherwise = habits.dialogue != handouts.dialogue
        || habits.convention.typed(puzzle) != handouts.convention.typed(puzzle);
    let may_differ = is_typed_otherwise || (has_board && habits.convention != handouts.convention);
    Ok(is_right || (may_differ && ask(judge, program, &handouts, puzzle)?.0))
}

/// Runs the program once. Returns whether its answer may be correct, and whether it printed a full
/// board. Little is known about a broken program, so a tour from the wrong square is accepted while
/// its numbering is unknown, and any words are accepted on a board with no tour.
fn ask(
    judge: &TourJudge,
    program: &mut dyn Runner,
    habits: &SolverHabits,
    puzzle: Puzzle,
) -> Result<(bool, bool), SandboxError> {
    let limits = program.conditions().limits;
    let reply = habits.ask(program, puzzle, limits)?.reply;
    let finding = ReplyJudge { judge, habits }.solution(puzzle, &reply, &[]);
    let is_right = match finding.fault {
        Some(TourFault::WrongStart) => {
            !habits.follows_the_start() && !habits.has_begun_a_tour_wrongly()
        }
        _ if finding.verdict == Verdict::Unreadable => !judge.is_solvable(puzzle),
        _ => finding.verdict.is_right(),
    };
    Ok((is_right, reply.has_full_board()))
}
