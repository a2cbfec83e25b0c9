//! Chooses the small boards on which to follow a student's search, and runs the instrumented copy
//! of the program on each. This is the first stage of following a search. Each run gives a
//! [`TracedRun`], which has the program's events and a summary of what the program printed.

use std::time::Duration;

use super::fit;
use super::traced_run::{PrintedAnswer, TracedRun};
use crate::judges::cases::Case;
use crate::judges::runner::Runner;
use crate::judges::tour::answer::{self, TourQuestion, all};
use crate::judges::tour::habits::SolverHabits;
use crate::judges::tour::puzzle::{Puzzle, TourTask};
use crate::judges::tour::settings::{Prints, Start};
use crate::sandbox::{Ending, SandboxError};

/// The time limit for one traced run. A run normally reaches its limit on events much sooner.
const MOST_TIME: Duration = Duration::from_secs(1);

/// A puzzle that shows in which order a program reads its input, because the two coordinates of its
/// starting square are different and neither is 0.
const ASYMMETRIC_PUZZLE: Puzzle = Puzzle::new(5, 5, 3, 1);

/// The puzzles on which a search is followed. Small boards come first, because a mistake is easiest
/// to explain there. Each starting square stays on the board even if the program swaps rows and
/// columns. Some of the puzzles have a tour and some have none.
const PUZZLES: [Puzzle; 7] = [
    Puzzle::new(3, 4, 0, 0),
    Puzzle::new(4, 3, 2, 0),
    Puzzle::new(3, 4, 1, 2),
    Puzzle::new(3, 3, 0, 0),
    ASYMMETRIC_PUZZLE,
    Puzzle::new(5, 5, 0, 0),
    // A 1x1 board is full at once, so it tests stopping and printing even if the search is wrong.
    Puzzle::new(1, 1, 0, 0),
];

/// A summary of how the ordinary, uninstrumented program did on the test cases.
#[derive(Clone, Copy)]
pub struct CaseSummary {
    pub has_wrong_answers: bool,
    pub has_tours: bool,
    /// A visible goal (a large board, such as 8x8) on which the program ran out of time. It is set
    /// only if the program fails no test case.
    pub unfinished_goal: Option<Puzzle>,
}

/// Runs the instrumented program on the small puzzles, and returns the runs. The outer error means
/// that the sandbox failed. The inner error tells the student why the search cannot be followed.
pub fn make(
    program: &mut dyn Runner,
    habits: &SolverHabits,
    cases: &[Case<TourTask>],
    summary: CaseSummary,
) -> Result<Result<Vec<TracedRun>, &'static str>, SandboxError> {
    let puzzles = puzzles(habits, cases);
    let habits = match summary.has_wrong_answers && !habits.follows_the_start() {
        true => with_the_likeliest_dialogue(program, habits, &puzzles)?,
        false => habits.clone(),
    };
    let mut runs = Vec::new();
    for puzzle in puzzles {
        let Some(run) = run(program, &habits, puzzle)? else {
            return Ok(Err(
                "the grader could not compile a copy of the program with extra code that records \
                 its moves",
            ));
        };
        if run.trace.run.ending == Ending::WallLimit {
            return Ok(Err(
                "the program paused while it ran, and did not finish in time",
            ));
        }
        runs.push(run);
        // If the program gave no wrong answers, stop as soon as it has been seen to backtrack.
        if !summary.has_wrong_answers && fit::shows_backtracking(&runs, &habits.plan.judge) {
            break;
        }
    }
    Ok(Ok(runs))
}

/// Returns the small puzzles that suit this assignment and can be typed into this program. A puzzle
/// that is also a hidden test case is left out, because the feedback would reveal it.
fn puzzles(habits: &SolverHabits, cases: &[Case<TourTask>]) -> Vec<Puzzle> {
    let judge = &habits.plan.judge;
    let mut puzzles = Vec::new();
    for mut puzzle in PUZZLES {
        puzzle.size = judge.fixed_size().unwrap_or(puzzle.size);
        if judge.start != Start::Given {
            puzzle = judge.puzzles_on(puzzle.size)[0];
        }
        let mut hidden = cases.iter().filter(|case| case.hidden);
        if puzzle.size.contains(puzzle.start)
            && puzzle.size.rows.max(puzzle.size.cols) <= judge.max_side
            && habits.can_ask(puzzle)
            && !puzzles.contains(&puzzle)
            && !hidden.any(|case| case.task.valid_puzzle() == Some(puzzle))
        {
            puzzles.push(puzzle);
        }
    }
    puzzles
}

/// Returns `habits` with the input format (dialogue) that best makes the program begin on the
/// requested square. The input format is usually learnt from printed tours. For a program that
/// prints no tour, the first square that it marks shows the format instead.
fn with_the_likeliest_dialogue(
    program: &mut dyn Runner,
    habits: &SolverHabits,
    puzzles: &[Puzzle],
) -> Result<SolverHabits, SandboxError> {
    let asymmetric = puzzles
        .iter()
        .find(|puzzle| puzzle.start == ASYMMETRIC_PUZZLE.start);
    let mut best = (0, habits.clone());
    let Some(&puzzle) = asymmetric.filter(|_| habits.plan.dialogues.len() > 1) else {
        return Ok(best.1);
    };
    for dialogue in &habits.plan.dialogues {
        let mut trying = habits.clone();
        trying.dialogue = dialogue.clone();
        let Some(run) = run(program, &trying, puzzle)? else {
            break;
        };
        let agreement = fit::agreement_with_the_start(&run);
        if agreement > best.0 {
            best = (agreement, trying);
        }
        if agreement == fit::EXACT_AGREEMENT || run.trace.run.ending == Ending::WallLimit {
            break;
        }
    }
    Ok(best.1)
}

/// Runs the instrumented program on one puzzle, and judges what it printed. Returns `None` if there
/// is no instrumented copy, for example because the copy did not compile.
pub fn run(
    program: &mut dyn Runner,
    habits: &SolverHabits,
    puzzle: Puzzle,
) -> Result<Option<TracedRun>, SandboxError> {
    let limits = program.conditions().limits_within(MOST_TIME);
    let input = habits.input(puzzle, limits);
    let Some(trace) = program.trace(&input, limits)? else {
        return Ok(None);
    };
    let reply = habits.read(&trace.run, &input, limits, puzzle);
    let judge = &habits.plan.judge;
    let question = TourQuestion {
        circuit: judge.circuit,
        any_start: true,
        naming: judge.naming,
        ..TourQuestion::new(puzzle)
    };
    let printed = (reply.finished() && !trace.is_cut_short()).then(|| {
        let says_no = habits.wording.says_no(&reply);
        let answer = match (judge.prints, judge.count(puzzle)) {
            (Prints::Count, Some(count)) => all::count(&reply, says_no, &question, count),
            (Prints::EveryTour, Some(count)) => {
                all::every_tour(&reply, says_no, &question, count, &[])
            }
            _ => answer::judge(&reply, says_no, &question, &[]),
        };
        let asked_at = trace.run.asked_at.iter().flatten();
        let last_read = *asked_at.take(input.lines.len()).last().unwrap_or(&0);
        let ending = trace.run.stdout.get(last_read..).unwrap_or_default();
        let has_words = String::from_utf8_lossy(ending).contains(char::is_alphabetic);
        let remarks = &reply.reading.remarks;
        let has_new_words = remarks
            .iter()
            .any(|one| habits.wording.is_never_with_tour(one));
        let says_found = remarks.iter().any(|one| one.says_found());
        PrintedAnswer {
            answer,
            has_board: reply.board().is_some(),
            says_no,
            may_say_no: (has_words && has_new_words && !says_found)
                || !trace.run.stderr.is_empty()
                || !reply.reading.signs.is_empty(),
        }
    });
    Ok(Some(TracedRun {
        puzzle,
        trace,
        printed,
    }))
}
