//! What a submission's answers show when they are seen together.

use std::collections::HashSet;

use tourboard::Size;

use super::puzzle::Puzzle;
use super::reply::Reply;
use crate::results::{Bug, CaseResult, Fault, Verdict};
use crate::transcript::Board;

/// Bugs that one board shows beyond doubt, and the vaguer signs that they also cause.
const CAUSES: [Bug; 3] = [Bug::EdgeWrap, Bug::NoUndo, Bug::StartNotMarked];
const SIGNS: [Bug; 6] = [
    Bug::TooSlow,
    Bug::GivesUp,
    Bug::WrongStart,
    Bug::NotAKnightsMove,
    Bug::RepeatedNumber,
    Bug::UnfinishedBoard,
];

/// A puzzle, the reply to it, and the judgement of that reply alone.
pub struct Answered<'a> {
    pub puzzle: Puzzle,
    pub reply: &'a Reply,
    pub result: &'a mut CaseResult,
}

impl Answered<'_> {
    fn has_fault(&self, fault: Fault) -> bool {
        self.result.finding.fault == Some(fault)
    }

    fn verdict(&self) -> Verdict {
        self.result.finding.verdict
    }

    fn has_bug(&self, bugs: &[Bug]) -> bool {
        self.result
            .finding
            .bug
            .is_some_and(|bug| bugs.contains(&bug))
    }

    fn board(&self) -> Option<&Board> {
        self.reply.reading.board.as_ref()
    }

    /// A lone 0 is read as a number, since the program may count from 0.
    fn is_one_short(&self) -> bool {
        self.board()
            .is_some_and(|board| board.visits().len() + 1 >= board.size().area())
    }

    fn is_square(&self) -> bool {
        self.puzzle.size.rows == self.puzzle.size.cols
    }
}

/// Puts the failures down to as few bugs as explain them. `finds_tours` is whether the program
/// printed a full board for any puzzle that has a tour, probes included.
pub fn conclude(answers: &mut [Answered<'_>], finds_tours: bool) {
    if !finds_tours {
        withhold_blanket_denials(answers);
    }
    name_fixed_size(answers);
    name_ignored_start(answers);
    dismiss_chance_wraps(answers);
    if let Some(cause) = commonest_cause(answers) {
        blame(answers, cause, |answer| {
            answer.has_bug(&SIGNS) || answer.has_bug(&CAUSES)
        });
    } else {
        name_early_success(answers);
        name_mixed_up_sides(answers);
    }
}

/// Saying "no tour" to everything is right now and then, and earns nothing.
fn withhold_blanket_denials(answers: &mut [Answered<'_>]) {
    blame(answers, Bug::AlwaysSaysNo, |answer| {
        answer.verdict() == Verdict::FalseNoTour
    });
    let bugs = answers
        .iter()
        .filter(|answer| answer.result.scored)
        .filter_map(|answer| answer.result.finding.bug);
    let bug = bugs
        .min_by_key(|bug| *bug != Bug::AlwaysSaysNo)
        .unwrap_or(Bug::AlwaysSaysNo);
    for answer in answers
        .iter_mut()
        .filter(|answer| answer.verdict() == Verdict::NoTour)
    {
        answer.result.passed = false;
        answer.result.finding.bug = Some(bug);
        answer.result.finding.message =
            "there is indeed no tour, but that counts only if the program finds tours too".into();
    }
}

fn name_fixed_size(answers: &mut [Answered<'_>]) {
    let wrong = with_fault(answers, Fault::WrongSize);
    let asked: HashSet<Size> = wrong.iter().map(|answer| answer.puzzle.size).collect();
    let printed: HashSet<Size> = wrong
        .iter()
        .filter_map(|answer| Some(answer.board()?.size()))
        .collect();
    if asked.len() > 1 && printed.len() == 1 {
        blame(answers, Bug::FixedSize, |answer| {
            answer.has_fault(Fault::WrongSize)
        });
    }
}

/// Different starts on one board give a tour from one and the same square.
fn name_ignored_start(answers: &mut [Answered<'_>]) {
    let tours = answers
        .iter()
        .filter(|answer| answer.has_fault(Fault::WrongStart));
    let starts: Vec<_> = tours
        .filter_map(|answer| Some((answer.puzzle.size, answer.board()?.first()?)))
        .collect();
    let boards: HashSet<_> = starts.iter().map(|(size, _)| size).collect();
    let distinct: HashSet<_> = starts.iter().collect();
    if starts.len() > boards.len() && distinct.len() == boards.len() {
        blame(answers, Bug::IgnoresStart, |answer| {
            answer.has_fault(Fault::WrongStart)
        });
    }
}

/// On a narrow board, a wrong offset can land where a wrap would. A real wrap makes no other jumps.
fn dismiss_chance_wraps(answers: &mut [Answered<'_>]) {
    if answers
        .iter()
        .any(|answer| answer.has_fault(Fault::IllegalJump))
    {
        blame(answers, Bug::NotAKnightsMove, |answer| {
            answer.result.finding.bug == Some(Bug::EdgeWrap)
        });
    }
}

/// A search that is always exactly one square short has not given up: it has miscounted.
fn name_early_success(answers: &mut [Answered<'_>]) {
    let unfinished = with_fault(answers, Fault::Unvisited);
    if unfinished.len() > 2 && unfinished.into_iter().all(Answered::is_one_short) {
        // The square that is left may happen to look like an unmarked start.
        let signs = [Bug::GivesUp, Bug::StartNotMarked];
        blame(answers, Bug::UnfinishedBoard, |answer| {
            answer.result.finding.fault.is_some() && answer.has_bug(&signs)
        });
    }
}

/// Every square board is right, and every oblong one is wrong whenever a board is due.
fn name_mixed_up_sides(answers: &mut [Answered<'_>]) {
    const WRONG: [Verdict; 3] = [Verdict::Invalid, Verdict::FalseNoTour, Verdict::Crashed];
    let mut squares = answers
        .iter()
        .filter(|answer| answer.is_square() && answer.result.scored);
    let squares_are_right = squares.clone().all(|answer| answer.result.passed)
        && squares.any(|answer| answer.verdict() == Verdict::Tour);
    let oblongs: Vec<Verdict> = answers
        .iter()
        .filter(|answer| !answer.is_square())
        .map(Answered::verdict)
        .collect();
    // Denials alone may be a rule such as "no side under 5", which is another mistake.
    let only_denies = !oblongs.contains(&Verdict::Invalid) && !oblongs.contains(&Verdict::Crashed);
    let wrong = oblongs
        .iter()
        .filter(|verdict| WRONG.contains(verdict))
        .count();
    if !squares_are_right || oblongs.contains(&Verdict::Tour) || only_denies || wrong < 3 {
        return;
    }
    for answer in answers.iter_mut().filter(|answer| !answer.is_square()) {
        // Such a program also takes some starts to be off the board, and says so in place of an
        // answer.
        if WRONG.contains(&answer.verdict()) || answer.verdict() == Verdict::Unreadable {
            let finding = &mut answer.result.finding;
            finding.add_detail(
                "Your program is right on square boards and finds no tour on any oblong one.",
            );
            finding.bug = Some(Bug::RowsAndColumns);
        }
    }
}

/// The cause that shows in at least half of the wrong boards, if one does.
fn commonest_cause(answers: &[Answered<'_>]) -> Option<Bug> {
    let wrong = answers
        .iter()
        .filter(|answer| answer.verdict() == Verdict::Invalid);
    let counts = CAUSES.map(|cause| {
        (
            cause,
            wrong
                .clone()
                .filter(|answer| answer.has_bug(&[cause]))
                .count(),
        )
    });
    let (cause, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    (count > 0 && count * 2 >= wrong.count()).then_some(cause)
}

fn with_fault<'a, 'b>(answers: &'a [Answered<'b>], fault: Fault) -> Vec<&'a Answered<'b>> {
    answers
        .iter()
        .filter(|answer| answer.has_fault(fault))
        .collect()
}

fn blame(answers: &mut [Answered<'_>], bug: Bug, applies: impl Fn(&Answered<'_>) -> bool) {
    for answer in answers.iter_mut().filter(|answer| applies(answer)) {
        answer.result.finding.bug = Some(bug);
    }
}
