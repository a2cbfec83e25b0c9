//! Writes the feedback that is about a whole submission and not about one test case. This includes
//! notes for the student, such as a board that is hard to read, and reasons for a marker to review
//! the work.

use super::answers::JudgedReplies;
use super::habits::{NoTourClaim, SolverHabits};
use super::puzzle::{Puzzle, TourTask};
use super::reply::InputRead;
use super::settings::Prints;
use super::trials::CaseRun;
use crate::judges::judgement::JudgedCase;
use crate::results::{CaseResult, Doubt, Verdict};
use crate::text::joined;

/// Returns the notes for the student. `judged` is in the same order as `trials`. `on_the_goal` is a
/// sentence about what the search was seen to do on the [`unfinished_goal`].
pub fn for_student(
    habits: &SolverHabits,
    trials: &[CaseRun],
    judged: &[JudgedCase],
    on_the_goal: Option<String>,
) -> Vec<String> {
    let results = judged.iter().map(|case| &case.result);
    let public: Vec<(&CaseRun, &CaseResult)> = trials
        .iter()
        .zip(results)
        .filter(|(_, result)| !result.hidden)
        .collect();
    let mut notes = Vec::new();

    let has_more_to_fix = public.iter().any(|(_, result)| result.is_failure());
    if let Some(goal) = goal_with(Verdict::Tour, &public).filter(|_| !has_more_to_fix) {
        notes.push(format!(
            "Well done: your program found a tour of {goal}, which is the goal."
        ));
    }
    if let Some(goal) = goal_with(Verdict::Timeout, &public).filter(|_| !has_more_to_fix) {
        let watched = on_the_goal.map_or(String::new(), |sentence| sentence + " ");
        notes.push(format!(
            "Your search did not finish in time on {goal}. You lose no points for this, because \
             even a correct search can need billions of steps on that board. \
             {watched}To make the search faster, count the free squares that the knight could \
             reach after each possible move, and try the move with the lowest count first."
        ));
    }
    let passed = public.iter().filter(|(_, result)| result.passed);
    let mut afterwards = passed.filter_map(|(trial, _)| trial.reply()?.failure.as_ref());
    if let Some(failure) = afterwards.find(|failure| failure.verdict != Verdict::WaitingForInput) {
        notes.push(format!(
            "After it printed its answer, your program did not end normally ({}). The answer \
             still counts.",
            failure.message
        ));
    }
    notes.extend(hard_to_read(&public).map(String::from));
    if let Some(words) = &habits.wording.missing_else
        && habits.plan.judge.prints == Prints::Tour
    {
        notes.push(format!(
            "Your program prints \"{words}\" even when it also prints a tour. An `else` may be \
             missing."
        ));
    }
    notes
}

/// Returns the puzzle of the first goal (an optional, hard test case) that timed out and is not
/// hidden.
pub fn unfinished_goal(trials: &[CaseRun], judged: &[JudgedCase]) -> Option<Puzzle> {
    trials
        .iter()
        .zip(judged)
        .find_map(|(trial, case)| match trial.case.task {
            TourTask::Attempt(puzzle, _)
                if !trial.case.hidden && case.result.finding.verdict == Verdict::Timeout =>
            {
                Some(puzzle)
            }
            _ => None,
        })
}

/// Returns a note about the first board that the grader could read but that is printed badly, if
/// there is such a board.
fn hard_to_read(trials: &[(&CaseRun, &CaseResult)]) -> Option<&'static str> {
    let mut readings = (trials.iter()).filter_map(|(trial, _)| Some(&trial.reply()?.reading));
    readings.find_map(|reading| {
        if reading.is_one_line {
            Some(
                "Your program prints the whole board on one line. You lose no points for this, \
                 but print a line break after each row.",
            )
        } else if reading.numbers_touch {
            Some(
                "Some numbers in your printed board have no space between them, like 10 and 11 in \
                 \"1011\". You lose no points for this, but print a space after each number.",
            )
        } else if reading.has_spare_row {
            Some(
                "Your program prints the board with one row too many. You lose no points for \
                 this, but check where the loop that prints the rows begins and ends.",
            )
        } else {
            None
        }
    })
}

/// Returns the label of the first goal (an optional, hard test case) that got this verdict.
fn goal_with(verdict: Verdict, trials: &[(&CaseRun, &CaseResult)]) -> Option<String> {
    trials
        .iter()
        .find_map(|(trial, result)| match trial.case.task {
            TourTask::Attempt(..) if result.finding.verdict == verdict => result.label.clone(),
            _ => None,
        })
}

/// Returns the reasons for review that come from the program's wording and input format.
pub fn doubts(habits: &SolverHabits, trials: &[CaseRun]) -> Vec<Doubt> {
    // A program that prints every tour can say "no tour" by printing no board, so wording matters
    // only when one tour is asked for.
    let needs_words = habits.plan.judge.prints == Prints::Tour;
    let counted = trials
        .iter()
        .filter(|trial| trial.case.counts && needs_words);
    let mut claims = counted.filter_map(|trial| habits.wording.claim(trial.reply()?));
    let unknown_denial = claims.find_map(|claim| match claim {
        NoTourClaim::Doubtful(words) => Some(Doubt::UnknownDenial { words }),
        NoTourClaim::Clear => None,
    });
    let other_dialogue = habits.dialogue.change_of_task(habits.plan.handouts());
    let other_dialogue = other_dialogue.map(|habit| Doubt::OtherDialogue { habit });
    unknown_denial.into_iter().chain(other_dialogue).collect()
}

/// Describes the evidence that the program ignores its input, as a phrase to follow "your program".
/// Returns `None` if there is no such evidence.
pub fn unread_input(habits: &SolverHabits, answers: &JudgedReplies) -> Option<String> {
    let board = answers.only_board().map(|board| {
        let what = if board.is_valid_tour() {
            "valid tour"
        } else {
            "board"
        };
        format!("prints the same {} {what} for every input", board.size())
    });
    let has_ended = habits.probes().any(|(_, reply)| reply.finished());
    match (habits.reads, board) {
        (InputRead::None, Some(board)) => Some(format!("reads no input, and {board}")),
        (_, Some(board)) => Some(board),
        (InputRead::None, None) if has_ended => Some("reads no input".into()),
        (InputRead::Part, None) if !answers.has_tours() => Some(
            "prints its answer before it has read the whole board size and the starting square"
                .into(),
        ),
        _ => None,
    }
}

pub fn convention(habits: &SolverHabits) -> Option<String> {
    let differences = joined(&habits.differences())?;
    Some(format!(
        "Your program differs from the handout: it {differences}. The grader adapted every test \
         case to this."
    ))
}
