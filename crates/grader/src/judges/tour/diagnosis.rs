//! Chooses the bug to report for each failed test case, using the patterns in all of the program's
//! outputs. For example, if most wrong boards show moves that were not undone, a timeout is blamed
//! on that bug too. The bug decides which hint the student sees.

use super::answers::JudgedReplies;
use super::puzzle::Puzzle;
use super::settings::{Start, TourJudge};
use crate::results::{Bug, Finding, TourFault, Verdict};

/// Vague bugs that are often only symptoms of a more specific bug which shows on other boards.
const SYMPTOMS: [Bug; 7] = [
    Bug::TooSlow,
    Bug::FalseNoTour,
    Bug::WrongStart,
    Bug::NotATour,
    Bug::NotAKnightsMove,
    Bug::RepeatedNumber,
    Bug::UnfinishedBoard,
];

pub struct Diagnosis {
    /// The bugs that enough of the program's boards show for them to be reported.
    pub confirmed_bugs: Vec<Bug>,
    ignores_the_start: bool,
    always_says_no: bool,
    fails_only_rectangles: bool,
}

impl Diagnosis {
    pub fn of(answers: &JudgedReplies, judge: &TourJudge, has_read_the_cases: bool) -> Self {
        Self {
            confirmed_bugs: answers.confirmed_bugs(),
            ignores_the_start: judge.start == Start::Given && answers.ignores_the_start(),
            always_says_no: has_read_the_cases && !answers.has_more_than_denials(),
            fails_only_rectangles: answers.fails_only_rectangles(),
        }
    }

    /// Replaces the bug in `finding` with a more specific one, if the program's other outputs
    /// suggest it. `finding` must have been made with `confirmed_bugs`.
    pub fn name(&self, puzzle: Puzzle, finding: &mut Finding) {
        let is_a_path =
            finding.fault > Some(TourFault::WrongSize) && finding.bug != Some(Bug::NotATour);
        if self.ignores_the_start && is_a_path {
            finding.bug = Some(Bug::IgnoresStart);
        } else if finding.verdict == Verdict::FalseNoTour && self.always_says_no {
            finding.bug = Some(Bug::AlwaysSaysNo);
        }
        if let Some(bug) = self.guess(puzzle, finding) {
            (finding.bug, finding.guessed) = (Some(bug), true);
        }
    }

    /// Returns a bug that the program's other outputs suggest, and that this output does not show
    /// itself. May also add a line to the finding's detail.
    fn guess(&self, puzzle: Puzzle, finding: &mut Finding) -> Option<Bug> {
        let bug = finding
            .bug
            .filter(|bug| !self.confirmed_bugs.contains(bug))?;
        let suspect = self
            .confirmed_bugs
            .first()
            .filter(|&&suspect| suspect != Bug::GivesUp);
        if suspect.is_some() && SYMPTOMS.contains(&bug) {
            return suspect.copied();
        }
        if !self.fails_only_rectangles || puzzle.size.rows == puzzle.size.cols {
            return None;
        }
        finding.add_detail(
            "Your program is correct on square boards, but finds no tour on any board whose \
             numbers of rows and columns differ.",
        );
        // Do not guess for a board that looks nothing like a knight's path, because the grader may
        // have misread it.
        (bug != Bug::NotATour).then_some(Bug::RowsAndColumns)
    }
}
