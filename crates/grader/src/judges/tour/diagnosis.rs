//! Names the bug behind each failure, by what all the answers show.

use super::answers::Answers;
use super::puzzle::Puzzle;
use super::settings::{Start, TourJudge};
use crate::results::{Bug, Fault, Finding, Verdict};

/// What a slip that shows on some boards can cause on the others.
const SIGNS: [Bug; 7] = [
    Bug::TooSlow,
    Bug::FalseNoTour,
    Bug::WrongStart,
    Bug::NotATour,
    Bug::NotAKnightsMove,
    Bug::RepeatedNumber,
    Bug::UnfinishedBoard,
];

pub struct Diagnosis {
    /// The slips that its boards may be told of.
    pub slips: Vec<Bug>,
    ignores_the_start: bool,
    always_says_no: bool,
    fails_only_oblongs: bool,
}

impl Diagnosis {
    pub fn of(answers: &Answers, judge: &TourJudge, has_read_the_cases: bool) -> Self {
        Self {
            slips: answers.slips(),
            ignores_the_start: judge.start == Start::Given && answers.ignores_the_start(),
            always_says_no: has_read_the_cases && !answers.has_more_than_denials(),
            fails_only_oblongs: answers.fails_only_oblongs(),
        }
    }

    /// `finding` was made knowing only the slips.
    pub fn name(&self, puzzle: Puzzle, finding: &mut Finding) {
        let is_a_path =
            finding.fault > Some(Fault::WrongSize) && finding.bug != Some(Bug::NotATour);
        if self.ignores_the_start && is_a_path {
            finding.bug = Some(Bug::IgnoresStart);
        } else if finding.verdict == Verdict::FalseNoTour && self.always_says_no {
            finding.bug = Some(Bug::AlwaysSaysNo);
        }
        if let Some(bug) = self.guess(puzzle, finding) {
            (finding.bug, finding.guessed) = (Some(bug), true);
        }
    }

    fn guess(&self, puzzle: Puzzle, finding: &mut Finding) -> Option<Bug> {
        let bug = finding.bug.filter(|bug| !self.slips.contains(bug))?;
        let slip = self.slips.first().filter(|&&slip| slip != Bug::GivesUp);
        if slip.is_some() && SIGNS.contains(&bug) {
            return slip.copied();
        }
        if !self.fails_only_oblongs || puzzle.size.rows == puzzle.size.cols {
            return None;
        }
        finding.add_detail(
            "Your program is right on square boards and finds no tour on any oblong one.",
        );
        // A board that is no knight's path at all may have been misread.
        (bug != Bug::NotATour).then_some(Bug::RowsAndColumns)
    }
}
