//! What is said of a whole submission, besides its cases.

use super::habits::{Claim, Detour, Habits};
use super::puzzle::Task;
use super::settings::TourJudge;
use super::trials::Trial;
use crate::judges::judgement::JudgedCase;
use crate::results::{CaseResult, Doubt, Verdict};

/// `judged` is in the order of `trials`.
pub fn notes(habits: &Habits, trials: &[Trial], judged: &[JudgedCase]) -> Vec<String> {
    let results = judged.iter().map(|case| &case.result);
    let public: Vec<(&Trial, &CaseResult)> = trials
        .iter()
        .zip(results)
        .filter(|(_, result)| !result.hidden)
        .collect();
    let mut notes = Vec::new();
    if let Some(habit) = habits.detour.map(Detour::description) {
        notes.push(format!(
            "Your program {habit}. \
             Make it read the rows, the columns and the start, and nothing else."
        ));
    }
    if let Some(goal) = goal_with(Verdict::Tour, &public) {
        notes.push(format!(
            "Well done: your program found a tour of {goal}, which is the goal."
        ));
    }
    if let Some(goal) = goal_with(Verdict::Timeout, &public) {
        notes.push(format!(
            "{goal} did not finish in time. That costs nothing: with most orders of the moves, \
             a correct search needs billions of steps there. \
             To speed it up, try the square with the fewest onward moves first."
        ));
    }
    let passed = public.iter().filter(|(_, result)| result.passed);
    let mut afterwards = passed.filter_map(|(trial, _)| trial.reply()?.failure.as_ref());
    if let Some(failure) = afterwards.find(|failure| failure.verdict != Verdict::WaitingForInput) {
        notes.push(format!(
            "After its answer, your program did not end cleanly ({}). The answer counts.",
            failure.message
        ));
    }
    if let Some(words) = &habits.wording.missing_else {
        notes.push(format!(
            "Your program prints \"{words}\" right beside a tour. An `else` may be missing."
        ));
    }
    notes
}

/// The first goal that got this verdict, as it reads in a sentence.
fn goal_with(verdict: Verdict, trials: &[(&Trial, &CaseResult)]) -> Option<String> {
    trials
        .iter()
        .find_map(|(trial, result)| match trial.case.task {
            Task::Attempt(puzzle, _) if result.finding.verdict == verdict => Some(puzzle.label()),
            _ => None,
        })
}

pub fn doubts(habits: &Habits, trials: &[Trial]) -> Vec<Doubt> {
    let mut claims = trials
        .iter()
        .filter_map(|trial| habits.wording.claim(trial.reply()?));
    let unknown_denial = claims.find_map(|claim| match claim {
        Claim::Doubtful(words) => Some(Doubt::UnknownDenial { words }),
        Claim::Clear => None,
    });
    let other_dialogue = habits.detour.map(|detour| Doubt::OtherDialogue {
        habit: detour.description().into(),
    });
    unknown_denial.into_iter().chain(other_dialogue).collect()
}

pub fn convention(habits: &Habits, judge: &TourJudge) -> Option<String> {
    let differences = habits.convention.differences(&judge.inputs)?;
    Some(format!(
        "Unlike the handout's, your program {differences}. Every case was translated to suit it."
    ))
}
