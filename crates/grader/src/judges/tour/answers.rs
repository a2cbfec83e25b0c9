//! Looks for patterns in all of a program's outputs together, including those of its unscored trial
//! runs (probes). One wrong board can suggest a bug by chance, but many boards can confirm it.
//! `diagnosis` uses these patterns to name bugs, and `credit` uses them to decide what earns
//! points.

use std::collections::{BTreeMap, HashSet};

use tourboard::Size;

use super::answer::UNCERTAIN_BUGS;
use super::puzzle::Puzzle;
use super::warnsdorff;
use crate::results::{Bug, Finding, TourFault, Verdict};
use crate::transcript::Board;

/// A program's output for one valid board and start, judged without looking at its other outputs.
pub struct JudgedReply<'a> {
    /// The name of the test case's group. It is empty for an unscored trial run.
    pub group: &'a str,
    pub puzzle: Puzzle,
    pub board: Option<&'a Board>,
    pub finding: Finding,
    /// Each of the [`UNCERTAIN_BUGS`] that could have produced this board.
    pub fits: Vec<Bug>,
}

impl JudgedReply<'_> {
    fn is(&self, verdict: Verdict) -> bool {
        self.finding.verdict == verdict
    }

    fn shows(&self, bug: Bug) -> bool {
        self.finding.bug == Some(bug) || self.fits.contains(&bug)
    }

    fn is_square(&self) -> bool {
        self.puzzle.size.rows == self.puzzle.size.cols
    }
}

pub struct JudgedReplies<'a>(pub Vec<JudgedReply<'a>>);

impl<'a> JudgedReplies<'a> {
    fn with(&self, verdict: Verdict) -> impl Iterator<Item = &JudgedReply<'a>> + Clone {
        self.0.iter().filter(move |answer| answer.is(verdict))
    }

    fn with_fault(&self, fault: TourFault) -> impl Iterator<Item = &JudgedReply<'a>> + Clone {
        self.0
            .iter()
            .filter(move |answer| answer.finding.fault == Some(fault))
    }

    /// Returns the printed boards that were judged as answers, whether correct or wrong.
    fn boards(&self) -> impl Iterator<Item = (Puzzle, &'a Board)> + Clone {
        let judged = self.right().chain(self.with(Verdict::Invalid));
        judged.filter_map(|answer| Some((answer.puzzle, answer.board?)))
    }

    /// Returns the outputs that have a correct tour, walk or count.
    fn right(&self) -> impl Iterator<Item = &JudgedReply<'a>> + Clone {
        self.with(Verdict::Tour).chain(self.with(Verdict::Correct))
    }

    /// Returns the number of correct paths that follow Warnsdorff's rule, and the number that do
    /// not.
    pub fn by_the_rule(&self) -> (usize, usize) {
        let paths = self.right().filter_map(|answer| answer.board);
        let violations = paths
            .clone()
            .filter_map(|path| warnsdorff::first_violation(path.visits(), path.size()))
            .count();
        (paths.count() - violations, violations)
    }

    pub fn mostly_break_the_rule(&self) -> bool {
        let (following, breaking) = self.by_the_rule();
        breaking > following
    }

    /// Counts the outputs that wrongly say that there is no tour.
    pub fn false_denials(&self) -> usize {
        self.with(Verdict::FalseNoTour).count()
    }

    /// Whether the program ever answered with a board or a count, correct or wrong, and not only
    /// with "no tour".
    pub fn has_more_than_denials(&self) -> bool {
        self.boards().next().is_some() || self.0.iter().any(is_found)
    }

    pub fn has_tours(&self) -> bool {
        self.right().next().is_some()
    }

    /// Returns the board that the program prints for every input, if it printed the same board for
    /// several different sizes and never printed another.
    pub fn only_board(&self) -> Option<&'a Board> {
        let mut boards = self.boards().map(|(_, board)| board);
        let first = boards.next().filter(|_| self.has_fixed_size())?;
        boards
            .all(|board| board.visits() == first.visits())
            .then_some(first)
    }

    /// Whether the program printed a wrong size for several requested sizes, and always the same
    /// one.
    pub fn has_fixed_size(&self) -> bool {
        let wrong = self.with_fault(TourFault::WrongSize);
        let asked: HashSet<Size> = wrong.clone().map(|answer| answer.puzzle.size).collect();
        let printed: HashSet<Size> = wrong
            .filter_map(|wrong| Some(wrong.board?.size()))
            .collect();
        asked.len() > 1 && printed.len() == 1
    }

    /// Whether the program's path always begins on the same square of each board, although
    /// different starting squares were requested.
    pub fn ignores_the_start(&self) -> bool {
        let (mut sizes, mut asked, mut printed) = (HashSet::new(), HashSet::new(), HashSet::new());
        for (Puzzle { size, start }, board) in self.boards() {
            if let Some(first) = board.first() {
                sizes.insert(size);
                asked.insert((size, start));
                printed.insert((size, first));
            }
        }
        asked.len() > sizes.len() + 1 && printed.len() == sizes.len()
    }

    /// Returns the [`UNCERTAIN_BUGS`] that the program's boards confirm. In general, a bug is
    /// confirmed if at least half of the wrong boards show it. None is confirmed if the program
    /// seems to ignore its input.
    pub fn confirmed_bugs(&self) -> Vec<Bug> {
        let boards = self.boards().map(|(_, board)| board);
        if !are_different(boards) || self.ignores_the_start() || self.has_fixed_size() {
            return Vec::new();
        }
        let wrong = self
            .with(Verdict::Invalid)
            .filter(|answer| answer.finding.fault.is_some());
        let mut confirmed_bugs = UNCERTAIN_BUGS.to_vec();
        confirmed_bugs.retain(|&suspect| {
            let shown = wrong.clone().filter(|answer| answer.shows(suspect)).count();
            match suspect {
                // One board is enough here. Being stuck on a board that has no tour is not counted
                // as giving up, so those boards would lower the share.
                Bug::GivesUp => shown > 0 && !self.is_always_one_short(),
                // On a narrow board, a typo in the list of moves can land where a wrap would. Any
                // illegal jump that is not a wrap suggests such a typo.
                Bug::EdgeWrap if self.with_fault(TourFault::IllegalJump).count() > 0 => false,
                _ => shown > 0 && shown * 2 >= wrong.clone().count(),
            }
        });
        confirmed_bugs
    }

    /// Whether there are at least three unfinished boards, and each lacks at most one square. Such
    /// a search has miscounted its moves, and has not given up early.
    fn is_always_one_short(&self) -> bool {
        let mut boards = self
            .with_fault(TourFault::Unvisited)
            .filter_map(|answer| answer.board);
        boards.clone().count() > 2
            && boards.all(|board| board.visits().len() + 1 >= board.size().area())
    }

    /// Whether the program finds tours often enough for its "no tour" answers to mean something. It
    /// must find at least one tour for every three that it wrongly says do not exist. Each test
    /// group has equal weight, however many of its cases were run.
    pub fn finds_tours(&self) -> bool {
        let mut counts: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
        for answer in self.0.iter().filter(|answer| is_found(answer)) {
            counts.entry(answer.group).or_default().0 += 1.0;
        }
        for answer in self.with(Verdict::FalseNoTour) {
            counts.entry(answer.group).or_default().1 += 1.0;
        }
        let shares = counts
            .values()
            .map(|(found, denied)| found / (found + denied));
        !counts.is_empty() && shares.sum::<f64>() * 4.0 >= counts.len() as f64
    }

    /// Whether the program finds tours only on square boards, and fails only on rectangular ones.
    /// At least one failure must be a wrong board or a crash: "no tour" alone may come from a rule
    /// such as "no side under 5", which is a different mistake.
    pub fn fails_only_rectangles(&self) -> bool {
        let mut tours = self.with(Verdict::Tour).peekable();
        let broken = self
            .with(Verdict::Invalid)
            .chain(self.with(Verdict::Crashed));
        let mut wrong = broken.clone().chain(self.with(Verdict::FalseNoTour));
        let mut not_refused = broken.filter(|answer| !answer.shows(Bug::FixedSize));
        tours.peek().is_some()
            && tours.all(JudgedReply::is_square)
            && not_refused.next().is_some()
            && wrong.all(|answer| !answer.is_square())
    }
}

/// Whether the output shows that the program's search found a solution. A tour from the wrong
/// square or with the wrong first number still counts, and so does a wrong count of tours.
fn is_found(answer: &JudgedReply) -> bool {
    let is_sound = answer.board.is_some_and(|board| {
        board.size() == answer.puzzle.size && board.is_full() && board.is_valid_tour()
    });
    let is_one_short = answer.finding.fault == Some(TourFault::Unvisited);
    answer.is(Verdict::Tour)
        || answer.is(Verdict::Correct)
        || answer.shows(Bug::WrongCount)
        || (is_sound && !is_one_short)
}

fn are_different<'a>(mut boards: impl Iterator<Item = &'a Board>) -> bool {
    let first = boards.next();
    boards.any(|board| Some(board) != first)
}
