//! Decides which array in a student's program is the board, and how its indices map to squares. A
//! *fit* is one such choice, together with the result of replaying every run under that choice.
//!
//! A *mark* is a write that records a square as visited. Layouts are preferred if they put the
//! first mark on the requested starting square, or a knight's move from it. Among those layouts,
//! the one with the fewest broken steps wins, so that the student gets the benefit of any doubt.

use std::cmp::Reverse;
use std::collections::HashSet;

use tourboard::Point;

use super::candidate::{self, BoardCandidate, MarkSource};
use super::follower::follow;
use super::layout::ArrayLayout;
use super::observed::RunObservations;
use super::traced_run::TracedRun;
use crate::judges::tour::settings::{Start, TourJudge};
use crate::results::SearchStep;
use crate::trace::Index;
use crate::transcript::is_knights_move;

/// The score from [`agreement`] when the first marked square is the requested starting square.
pub const EXACT_AGREEMENT: usize = 2;

/// One guess at which of the program's variables is the board and how it is indexed, with the moves
/// and mistakes that the recorded runs show if that guess is right.
pub struct BoardFit {
    pub layout: ArrayLayout,
    pub source: MarkSource,
    /// Whether any event shows the program reading a square of this board.
    pub is_read: bool,
    /// The observations from each run, in the order of the runs.
    pub observed: Vec<RunObservations>,
}

impl BoardFit {
    fn total(&self, count: impl Fn(&RunObservations) -> usize) -> usize {
        self.observed.iter().map(count).sum()
    }

    pub fn moves(&self) -> usize {
        self.total(|run| run.knights_moves + run.other_moves)
    }

    pub fn moves_in_calls(&self) -> usize {
        self.total(|run| run.moves_in_calls)
    }

    /// Returns whether at least 90% of the moves are knight's moves.
    fn is_mostly_right(&self) -> bool {
        self.total(|run| run.knights_moves) * 10 >= self.moves() * 9
    }

    /// Returns whether the knight moved in at least three different directions. In a narrow
    /// one-dimensional array, an index that only counts up or down can look like one knight's move
    /// repeated.
    fn has_varied_moves(&self) -> bool {
        let offsets = self.observed.iter().flat_map(|run| &run.offsets);
        HashSet::<&Point>::from_iter(offsets).len() >= 3
    }

    pub fn backtracks(&self) -> bool {
        self.observed.iter().any(|run| run.backtracks)
    }
}

/// Returns the choice of board and layout that best explains `runs`, or `None` if nothing in the
/// program behaves like a board. Arrays and lists are tried first, then the arguments of recursive
/// calls.
pub fn best(runs: &[TracedRun], judge: &TourJudge) -> Option<BoardFit> {
    let on_a_board = best_among(candidate::all(runs), runs, judge);
    if on_a_board
        .as_ref()
        .is_some_and(|fit| fit.moves() > 0 && fit.is_mostly_right())
    {
        return on_a_board;
    }
    let by_arguments = best_among(candidate::among_arguments(runs), runs, judge);
    // The knight's moves can be followed in the program's array or list, or in the arguments of its
    // recursive calls. Use the arguments only if the array shows no moves, or if the arguments give
    // mostly knight's moves.
    let has_moves = on_a_board.as_ref().is_some_and(|fit| fit.moves() > 0);
    by_arguments
        .filter(|fit| !has_moves || fit.is_mostly_right())
        .or(on_a_board)
}

fn best_among(
    candidates: Vec<BoardCandidate>,
    runs: &[TracedRun],
    judge: &TourJudge,
) -> Option<BoardFit> {
    let fits = candidates.iter().filter_map(|candidate| {
        let fit = best_for(candidate, runs, judge)
            .filter(|fit| is_plausible(fit, candidate, runs, judge))?;
        let knights_moves = fit.total(|run| run.knights_moves);
        let rank = (
            fit.moves_in_calls() > 0,
            fit.moves() > 0,
            fit.is_mostly_right(),
            candidate.is_read,
            candidate.is_numbered,
            knights_moves,
        );
        Some((rank, fit))
    });
    fits.max_by_key(|(rank, _)| *rank).map(|(_, fit)| fit)
}

/// Returns whether `fit` looks like a real search on a board, and not like an unrelated array whose
/// indices resemble knight's moves by chance.
fn is_plausible(
    fit: &BoardFit,
    candidate: &BoardCandidate,
    runs: &[TracedRun],
    judge: &TourJudge,
) -> bool {
    let has_deep_calls = runs.iter().any(|run| run.trace.deepest_call() >= 4);
    let (knights_moves, moves) = (fit.total(|run| run.knights_moves), fit.moves());
    let exact_starts = exact_starts(candidate, fit.layout, runs);
    let is_a_path = match moves {
        0 => !has_deep_calls && candidate.source == MarkSource::Array && !is_flat(candidate),
        // The program has a recursive search, but these marks were not made in nested calls. This
        // array probably only stores the tour after the search has found it.
        _ if runs.iter().any(TracedRun::has_a_branching_recursion)
            && !fit
                .observed
                .iter()
                .any(|run| run.has_tested(SearchStep::Recursion)) =>
        {
            false
        }
        // Without recursive calls, only the marks show where the search backtracks to, and they can
        // mislead. So accept the array only if every move is a knight's move.
        _ if fit.moves_in_calls() == 0 => knights_moves == moves && moves >= 3,
        // If the first mark matches three different requested starts, the array is the board, even
        // if many later moves are wrong.
        _ if exact_starts >= 3 && !is_flat(candidate) => knights_moves >= 3,
        // Require 40% of the moves to be knight's moves. About one pair of squares in six is a
        // knight's move apart by chance, and a program that wrongly accumulates its offsets still
        // makes some real moves.
        _ => {
            knights_moves >= 3
                && knights_moves * 5 >= moves * 2
                && (fit.has_varied_moves() || !is_flat(candidate))
        }
    };
    // If the program printed a tour but this fit never saw a full path, the fit is wrong. A path
    // may be one square short, because a board with one 0 left can be read as a tour numbered from
    // 0.
    let mut each = runs.iter().zip(&fit.observed);
    let misses_a_tour = each.any(|(run, observed)| {
        run.prints_a_tour() && observed.longest_path + 1 < run.puzzle.size.area()
    });
    // Two arguments such as `(y, move_number)` often change as a knight's coordinates do. So reject
    // arguments that do not begin on the requested starting square.
    let is_a_coincidence =
        candidate.source == MarkSource::Arguments && judge.start != Start::Any && exact_starts == 0;
    is_a_path && !is_a_coincidence && candidate.starts_out_uniform() && !misses_a_tour
}

/// Returns the number of different starting squares among the runs that mark a square. Returns 0 if
/// any of those runs puts its first mark somewhere other than its starting square.
fn exact_starts(candidate: &BoardCandidate, layout: ArrayLayout, runs: &[TracedRun]) -> usize {
    let with_marks = (runs.iter().enumerate())
        .filter(|&(run_index, _)| candidate.marks(run_index).next().is_some());
    let starts = with_marks.map(|(run_index, run)| {
        (agreement(candidate, layout, run_index, run) == EXACT_AGREEMENT)
            .then_some(run.puzzle.start)
    });
    let starts: Option<HashSet<Point>> = starts.collect();
    starts.map_or(0, |starts| starts.len())
}

pub fn shows_backtracking(runs: &[TracedRun], judge: &TourJudge) -> bool {
    best(runs, judge).is_some_and(|fit| fit.backtracks())
}

/// Returns the highest [`agreement`] between the run's first marked square and the requested
/// starting square, over all candidate boards and plain layouts.
pub fn agreement_with_the_start(run: &TracedRun) -> usize {
    let runs = std::slice::from_ref(run);
    let mut candidates = candidate::all(runs);
    if candidates.is_empty() {
        candidates = candidate::among_arguments(runs);
    }
    let agreements = candidates.iter().flat_map(|candidate| {
        // Try only plain layouts. If borders were allowed, nearly any index would match the
        // starting square in some layout.
        let layouts = ArrayLayout::all(is_flat(candidate))
            .into_iter()
            .filter(|layout| layout.is_plain());
        layouts.map(move |layout| agreement(candidate, layout, 0, run))
    });
    agreements.max().unwrap_or(0)
}

/// Returns whether the candidate is used with one index, as in `board[y * cols + x]`.
fn is_flat(candidate: &BoardCandidate) -> bool {
    let mut marks = (0..candidate.actions.len()).flat_map(|run| candidate.marks(run));
    marks
        .next()
        .is_some_and(|(cell, _)| matches!(cell.index, Index::One(_)))
}

/// Scores the first square that a run marks as visited: 2 if it is the requested starting square, 1
/// if it is a knight's move from that square, and otherwise 0.
fn agreement(
    candidate: &BoardCandidate,
    layout: ArrayLayout,
    run_index: usize,
    run: &TracedRun,
) -> usize {
    let Some((first, _)) = candidate.marks(run_index).next() else {
        return 0;
    };
    match layout.square(first.index, layout.size(run.puzzle.size)) {
        square if square == run.puzzle.start => EXACT_AGREEMENT,
        square => usize::from(is_knights_move(run.puzzle.start, square)),
    }
}

/// Replays the runs under the likeliest layouts of `candidate`, and returns the fit with the fewest
/// broken steps.
fn best_for(candidate: &BoardCandidate, runs: &[TracedRun], judge: &TourJudge) -> Option<BoardFit> {
    /// The number of layouts to replay, not counting further plain layouts. Replaying is slow, so
    /// only the layouts that agree best with the starting squares are tried.
    const MOST_REPLAYED: usize = 8;
    let mut layouts = ArrayLayout::all(is_flat(candidate));
    if judge.start == Start::Any {
        layouts.retain(|layout| !layout.is_reversed());
    } else {
        let agreements = |layout: ArrayLayout| {
            let each = runs.iter().enumerate();
            each.map(move |(run_index, run)| agreement(candidate, layout, run_index, run))
        };
        layouts.sort_by_cached_key(|&layout| Reverse(agreements(layout).sum::<usize>()));
        let with_marks = (0..runs.len())
            .filter(|&run| candidate.marks(run).next().is_some())
            .count();
        let is_exact = |&layout: &ArrayLayout| {
            agreements(layout).sum::<usize>() == EXACT_AGREEMENT * with_marks
        };
        if layouts.first().is_some_and(is_exact) {
            layouts.retain(is_exact);
        }
        // Keep the plain layouts even if they disagree with the starting square, because starting
        // on the wrong square may be the student's bug.
        let agreeing_runs = |layout| agreements(layout).filter(|&level| level > 0).count();
        let most = layouts.iter().map(|&layout| agreeing_runs(layout)).max()?;
        layouts.retain(|&layout| agreeing_runs(layout) == most || layout.is_plain());
        let rest = layouts.split_off(layouts.len().min(MOST_REPLAYED));
        layouts.extend(rest.into_iter().filter(|layout| layout.is_plain()));
    }
    let fits = layouts.into_iter().map(|layout| {
        let each = runs.iter().enumerate();
        BoardFit {
            layout,
            source: candidate.source,
            is_read: candidate.is_read,
            observed: each
                .map(|(run_index, run)| follow(judge, candidate, layout, run_index, run))
                .collect(),
        }
    });
    fits.min_by_key(|fit| {
        let is_broken = |&step: &SearchStep| fit.observed.iter().any(|run| run.breaks(step));
        let broken_steps = SearchStep::ALL
            .iter()
            .filter(|step| is_broken(step))
            .count();
        (
            broken_steps,
            fit.total(|run| run.breach_count),
            Reverse(fit.total(|run| run.knights_moves)),
        )
    })
}
