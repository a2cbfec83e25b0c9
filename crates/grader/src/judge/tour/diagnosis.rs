//! What a submission's answers show when they are seen together.

use std::collections::HashSet;

use super::Reply;
use crate::assignment::tour::Puzzle;
use crate::results::CaseResult;
use crate::results::{Bug, Fault, Verdict};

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
            answer
                .result
                .finding
                .bug
                .is_some_and(|bug| SIGNS.contains(&bug) || CAUSES.contains(&bug))
        });
    } else {
        name_early_success(answers);
        name_mixed_up_sides(answers);
    }
}

/// Saying "no tour" to everything is right now and then, and earns nothing.
fn withhold_blanket_denials(answers: &mut [Answered<'_>]) {
    blame(answers, Bug::AlwaysSaysNo, |answer| {
        answer.result.finding.verdict == Verdict::FalseNoTour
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
        .filter(|answer| answer.result.finding.verdict == Verdict::NoTour)
    {
        answer.result.passed = false;
        answer.result.finding.bug = Some(bug);
        answer.result.finding.message =
            "there is indeed no tour, but that counts only if the program finds tours too".into();
    }
}

fn name_fixed_size(answers: &mut [Answered<'_>]) {
    let wrong = || {
        answers
            .iter()
            .filter(|answer| answer.has_fault(Fault::WrongSize))
    };
    let asked: HashSet<_> = wrong().map(|answer| answer.puzzle.size).collect();
    let printed: HashSet<_> = wrong()
        .filter_map(|answer| Some(answer.reply.reading.board.as_ref()?.size()))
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
        .filter_map(|answer| {
            Some((
                answer.puzzle.size,
                answer.reply.reading.board.as_ref()?.first()?,
            ))
        })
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
    let unfinished = || {
        answers
            .iter()
            .filter(|answer| answer.has_fault(Fault::Unvisited))
    };
    // A lone 0 is read as a number, since the program may count from 0.
    let is_one_short = |answer: &Answered<'_>| {
        answer
            .reply
            .reading
            .board
            .as_ref()
            .is_some_and(|board| board.visits().len() + 1 >= board.size().area())
    };
    if unfinished().count() > 2 && unfinished().all(is_one_short) {
        // The square that is left may happen to look like an unmarked start.
        let is_sign = |bug| matches!(bug, Some(Bug::GivesUp | Bug::StartNotMarked));
        blame(answers, Bug::UnfinishedBoard, |answer| {
            answer.result.finding.fault.is_some() && is_sign(answer.result.finding.bug)
        });
    }
}

/// Every square board is right, and every oblong one is wrong whenever a board is due.
fn name_mixed_up_sides(answers: &mut [Answered<'_>]) {
    let squares = || {
        answers
            .iter()
            .filter(|answer| answer.is_square() && answer.result.scored)
    };
    let squares_are_right = squares().all(|answer| answer.result.passed)
        && squares().any(|answer| answer.result.finding.verdict == Verdict::Tour);
    let oblongs = || {
        answers
            .iter()
            .filter(|answer| !answer.is_square())
            .map(|answer| answer.result.finding.verdict)
    };
    if !squares_are_right || oblongs().any(|verdict| verdict == Verdict::Tour) {
        return;
    }
    let is_sign = |verdict| {
        matches!(
            verdict,
            Verdict::Invalid | Verdict::FalseNoTour | Verdict::Crashed
        )
    };
    // Denials alone may be a rule such as "no side under 5", which is another mistake.
    let only_denies = !oblongs().any(|verdict| is_sign(verdict) && verdict != Verdict::FalseNoTour);
    if only_denies || oblongs().filter(|&verdict| is_sign(verdict)).count() < 3 {
        return;
    }
    // Such a program also takes some starts to be off the board, and says so in place of an answer.
    let is_sign = |verdict| is_sign(verdict) || verdict == Verdict::Unreadable;
    for answer in answers
        .iter_mut()
        .filter(|answer| !answer.is_square() && is_sign(answer.result.finding.verdict))
    {
        let finding = &mut answer.result.finding;
        finding.add_detail(
            "Your program is right on square boards and finds no tour on any oblong one.",
        );
        finding.bug = Some(Bug::RowsAndColumns);
    }
}

/// The cause that shows in at least half of the wrong boards, if one does.
fn commonest_cause(answers: &[Answered<'_>]) -> Option<Bug> {
    let wrong = || {
        answers
            .iter()
            .map(|answer| &answer.result.finding)
            .filter(|finding| finding.verdict == Verdict::Invalid)
    };
    let count = |cause: &Bug| {
        wrong()
            .filter(|finding| finding.bug == Some(*cause))
            .count()
    };
    CAUSES
        .into_iter()
        .max_by_key(count)
        .filter(|cause| count(cause) > 0 && count(cause) * 2 >= wrong().count())
}

fn blame(answers: &mut [Answered<'_>], bug: Bug, applies: impl Fn(&Answered<'_>) -> bool) {
    for answer in answers.iter_mut().filter(|answer| applies(answer)) {
        answer.result.finding.bug = Some(bug);
    }
}
