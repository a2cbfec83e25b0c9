//! Checks the last two steps of a student's search: stopping when the board is full, and printing
//! what the search found. The follower tells an [`EndingChecker`] about moves and returns, and asks
//! for its judgement when the run is over.
//!
//! A call that returns after a success looks the same as a call that gives up. So a move that a
//! call left untried is only an *unconfirmed* breach, until the search is seen to continue or to
//! fail.

use tourboard::Size;

use super::breach::{Breach, BreachKind};
use super::observed::RunObservations;
use super::traced_run::{PrintedAnswer, TracedRun};
use crate::judges::tour::settings::TourJudge;
use crate::results::SearchStep;

/// The length of the knight's path at one moment of a run.
#[derive(Clone, Copy, Default)]
pub struct PathProgress {
    pub visited: usize,
    /// The number of path squares that the program has marked as visited. It is one less than
    /// `visited` if the starting square was never marked.
    pub marked: usize,
    pub moment: usize,
}

/// The state needed to judge how one run of a search ends.
#[derive(Default)]
pub struct EndingChecker {
    area: usize,
    at_last_move: PathProgress,
    /// Whether the board has been full, in a search for a single tour. From then on, only the steps
    /// of stopping and printing are checked.
    is_full: bool,
    has_found_one_of_many: bool,
    /// Whether the search returned `true` with the board not yet full, before any `ignored_true`.
    /// In such a program `true` may mean failure.
    is_true_elsewhere: bool,
    /// The breach to report if the search returned `true` with a full path and then made another
    /// move.
    ignored_true: Option<Breach>,
    /// The breaches since the last move that count only if the search has not succeeded.
    unconfirmed: Vec<Breach>,
    /// Set if a call has given up since the last move. It has the site of that `return`, if known.
    gave_up_at: Option<Option<usize>>,
    /// The site of the first `return true` since the last move, and the path's length at that time.
    first_true: Option<(Option<usize>, PathProgress)>,
    /// The value and the site of the latest `return`.
    last_return: Option<(i64, usize)>,
    /// Whether the search made a move after returning `true`. If so, `true` does not mean success
    /// in this program.
    goes_on_after_true: bool,
    /// The first sign, after the board became full, that the program did not notice its success.
    missed_success: Option<Breach>,
}

impl EndingChecker {
    pub fn new(size: Size) -> Self {
        Self {
            area: size.area(),
            ..Self::default()
        }
    }

    pub fn has_been_full(&self) -> bool {
        self.is_full
    }

    pub fn note_progress(&mut self, progress: PathProgress, is_full: bool, tries_every_path: bool) {
        self.at_last_move = progress;
        self.is_full = is_full && !tries_every_path;
        self.has_found_one_of_many |= is_full && tries_every_path;
    }

    pub fn note_giving_up(&mut self, skipped_move: Option<Breach>, site: Option<usize>) {
        self.unconfirmed.extend(skipped_move);
        self.gave_up_at.get_or_insert(site);
    }

    pub fn add_unconfirmed(&mut self, breach: Breach) {
        self.unconfirmed.push(breach);
    }

    pub fn note_missed_success(&mut self, breach: Breach) {
        self.missed_success.get_or_insert(breach);
    }

    pub fn note_return(&mut self, value: i64, site: usize, progress: PathProgress) {
        self.last_return = Some((value, site));
        if value == 1 {
            self.is_true_elsewhere |= self.first_true.is_none()
                && progress.visited < self.area
                && self.ignored_true.is_none();
            self.first_true.get_or_insert((Some(site), progress));
        } else if value == 0 && self.is_full && self.first_true.is_some() {
            self.note_missed_success(self.breach(BreachKind::ReturnsFalseWhenFull, Some(site)));
        }
    }

    /// Treats a program that exits inside its search as if the search had returned `true`.
    pub fn note_exit(&mut self, site: Option<usize>, progress: PathProgress) {
        self.first_true = Some((site, progress));
        self.last_return = site.map(|site| (1, site));
    }

    /// Moves the unconfirmed breaches into `observed`. This is called once it is clear that the
    /// calls which returned since the last move had given up, and had not succeeded.
    pub fn confirm(&mut self, observed: &mut RunObservations, call: Option<usize>) {
        if let Some((_, progress)) = self.first_true.take() {
            self.goes_on_after_true = true;
            if progress.visited == self.area && self.ignored_true.is_none() {
                self.ignored_true = Some(self.breach(BreachKind::GoesOnWhenFull, call));
            }
        }
        self.unconfirmed
            .drain(..)
            .for_each(|breach| observed.add(breach));
        if let Some(site) = self.gave_up_at.take() {
            observed.note_tested(SearchStep::EveryMove, site);
        }
    }

    fn breach(&self, kind: BreachKind, site: Option<usize>) -> Breach {
        let moment = self.at_last_move.moment;
        Breach { kind, site, moment }
    }

    /// Judges the steps `Finish` and `Output` after the run has ended, and records the results in
    /// `observed`.
    pub fn judge(mut self, observed: &mut RunObservations, run: &TracedRun, judge: &TourJudge) {
        // Do not report an ignored `true` if the program also returns `true` for shorter paths: it
        // may use `true` to mean failure.
        if let Some(breach) = self.ignored_true.take()
            && !judge.tries_every_path()
            && !self.is_true_elsewhere
        {
            observed.add(breach);
        }
        let Some(printed) = &run.printed else { return };
        let returns_true = self.last_return.is_some_and(|(value, _)| value == 1);
        if judge.tries_every_path() {
            self.confirm(observed, None);
            if printed.is_right() {
                observed.note_tested(SearchStep::Output, None);
                if self.has_found_one_of_many {
                    observed.note_tested(SearchStep::Finish, None);
                }
            }
        } else if self.is_full {
            self.judge_full_board(observed, printed);
        } else if let Some((site, progress)) = self
            .first_true
            .filter(|_| returns_true && !self.goes_on_after_true)
        {
            self.judge_claim_of_success(observed, printed, site, progress);
        } else if self.at_last_move.visited > 0 {
            self.judge_failure(observed, printed);
        }
    }

    /// Judges a run whose search filled the board: the program should stop and print the tour.
    fn judge_full_board(self, observed: &mut RunObservations, printed: &PrintedAnswer) {
        let is_a_tour = !observed.breaks(SearchStep::Start) && !observed.breaks(SearchStep::Undo);
        let is_shown = if is_a_tour {
            printed.is_right() && !printed.says_no
        } else {
            printed.has_board && !printed.says_no
        };
        let returns_false = (self.last_return.filter(|(value, _)| *value == 0))
            .map(|(_, site)| self.breach(BreachKind::ReturnsFalseWhenFull, Some(site)));
        let site = self.first_true.and_then(|(site, _)| site);
        if !is_shown && let Some(breach) = self.missed_success.clone().or(returns_false) {
            observed.add(breach);
            if printed.says_no {
                observed.note_tested(SearchStep::Output, None);
            }
            return;
        }
        if is_shown || self.first_true.is_some() {
            observed.note_tested(SearchStep::Finish, site);
        }
        if is_shown {
            observed.note_tested(SearchStep::Output, None);
        } else if is_a_tour || printed.says_no {
            observed.add(self.not_printed(printed));
        }
    }

    fn not_printed(&self, printed: &PrintedAnswer) -> Breach {
        let answer = printed.answer.as_ref();
        let seen = answer.map_or("no board could be read".into(), |answer| {
            answer.message.clone()
        });
        self.breach(BreachKind::TourNotPrinted { seen }, None)
    }

    /// Judges a run whose search reported success although the follower never saw a complete tour.
    fn judge_claim_of_success(
        self,
        observed: &mut RunObservations,
        printed: &PrintedAnswer,
        site: Option<usize>,
        progress: PathProgress,
    ) {
        let (visited, area) = (progress.visited, self.area);
        // After a bad undo or a bad start, the program's move counter can reach the board's area
        // too soon. Its test for a full board is then not to blame.
        let may_miscount = observed.breaks(SearchStep::Undo) || observed.breaks(SearchStep::Start);
        let breach = |kind| Breach {
            kind,
            site,
            moment: progress.moment,
        };
        if visited == area && (may_miscount || observed.has_illegal_move()) {
            observed.note_tested(SearchStep::Finish, site);
        } else if visited == area {
            observed.add(breach(BreachKind::NotACircuit));
        } else if visited < area && !may_miscount {
            observed.add(breach(BreachKind::StopsEarly { visited, area }));
        }
        if printed.has_wrong_shape() {
            observed.add(self.not_printed(printed));
        } else if printed.has_board {
            observed.note_tested(SearchStep::Output, None);
        }
    }

    /// Judges a run whose search found no tour: the program should say that there is none.
    fn judge_failure(mut self, observed: &mut RunObservations, printed: &PrintedAnswer) {
        let (visited, area) = (self.at_last_move.visited, self.area);
        let first_breach = self.unconfirmed.first();
        let had_a_move =
            first_breach.is_some_and(|breach| breach.moment == self.at_last_move.moment);
        // A search function with no return value cannot return `true`. If it stops with a move
        // still available and prints a board, assume that it believes it has succeeded.
        let may_claim_success =
            self.last_return.is_none() && had_a_move && printed.has_board && !printed.says_no;
        if may_claim_success && visited + 1 == area {
            return observed.add(self.breach(
                BreachKind::StopsEarly { visited, area },
                self.gave_up_at.flatten(),
            ));
        }
        // A program may clear the whole board after a failed search. That is not a mistake.
        self.unconfirmed
            .retain(|breach| !matches!(breach.kind, BreachKind::ClearsThePath { .. }));
        self.confirm(observed, None);
        if printed.says_no {
            observed.note_tested(SearchStep::Output, None);
        } else if !printed.may_say_no && !may_claim_success {
            observed.add(self.breach(BreachKind::NoTourNotSaid, None));
        }
    }
}
