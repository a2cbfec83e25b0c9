//! Chooses which array is the board, and how it holds the squares.
//!
//! A layout must put the first mark on the typed start, or a knight's move from it. Of those that do,
//! the one in which the least goes wrong is taken, so a student always gets the kindest reading.

use std::cmp::Reverse;
use std::collections::HashSet;

use tourboard::Point;

use super::candidate::{self, BoardCandidate, MarkSource};
use super::follower::follow;
use super::layout::ArrayLayout;
use super::observed::RunObservations;
use super::traced_run::TracedRun;
use crate::judges::tour::settings::{Start, TourJudge};
use crate::results::Step;
use crate::trace::Index;
use crate::transcript::is_knights_move;

/// The first mark is on the start. An agreement of 1 means that it is a knight's move away.
pub const EXACT_AGREEMENT: usize = 2;

/// One reading of a program's runs.
pub struct BoardFit {
    pub layout: ArrayLayout,
    pub source: MarkSource,
    /// Whether the program was seen to look at the squares of its board.
    pub is_read: bool,
    /// For each run, in order.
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

    fn is_mostly_right(&self) -> bool {
        self.total(|run| run.knights_moves) * 10 >= self.moves() * 9
    }

    /// In a narrow flat array, a number that only counts up or down can pass for one knight's move.
    fn has_varied_moves(&self) -> bool {
        let offsets = self.observed.iter().flat_map(|run| &run.offsets);
        HashSet::<&Point>::from_iter(offsets).len() >= 3
    }

    pub fn backtracks(&self) -> bool {
        self.observed.iter().any(|run| run.backtracks)
    }
}

/// Returns `None` if nothing in the program behaves like a board.
pub fn best(runs: &[TracedRun], judge: &TourJudge) -> Option<BoardFit> {
    let on_a_board = best_among(candidate::all(runs), runs, judge);
    if on_a_board
        .as_ref()
        .is_some_and(|fit| fit.moves() > 0 && fit.is_mostly_right())
    {
        return on_a_board;
    }
    let by_arguments = best_among(candidate::among_arguments(runs), runs, judge);
    // A board shows more than the arguments do, so it is kept unless they make more sense.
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
        // A tour that is written down after a recursive search is not that search.
        _ if runs.iter().any(TracedRun::has_a_branching_recursion)
            && !fit
                .observed
                .iter()
                .any(|run| run.has_tested(Step::Recursion)) =>
        {
            false
        }
        // Without calls, only its marks show where a search goes back to, and those can mislead.
        _ if fit.moves_in_calls() == 0 => knights_moves == moves && moves >= 3,
        // A first mark that follows the typed start from run to run is on a board, however the knight
        // then moves.
        _ if exact_starts >= 3 && !is_flat(candidate) => knights_moves >= 3,
        // One square in six or so is a knight's move from another by chance, and wrong offsets that
        // add up still make some real moves.
        _ => {
            knights_moves >= 3
                && knights_moves * 5 >= moves * 2
                && (fit.has_varied_moves() || !is_flat(candidate))
        }
    };
    // A reading that missed a tour which the program then printed is not the true one. A board that
    // is one square short can read as a tour from 0.
    let mut each = runs.iter().zip(&fit.observed);
    let misses_a_tour = each.any(|(run, observed)| {
        run.prints_a_tour() && observed.longest_path + 1 < run.puzzle.size.area()
    });
    // A coordinate beside the move's number often changes as a knight's coordinates do.
    let is_a_coincidence =
        candidate.source == MarkSource::Arguments && judge.start != Start::Any && exact_starts == 0;
    is_a_path && !is_a_coincidence && candidate.starts_out_uniform() && !misses_a_tour
}

/// If the first mark of every run is on its start, how many different starts those are. Otherwise 0.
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

/// How well one run's first mark agrees with the typed start, under the layout that suits it best.
pub fn agreement_with_the_start(run: &TracedRun) -> usize {
    let runs = std::slice::from_ref(run);
    let mut candidates = candidate::all(runs);
    if candidates.is_empty() {
        candidates = candidate::among_arguments(runs);
    }
    let agreements = candidates.iter().flat_map(|candidate| {
        // With a border, nearly any index stands for the start in some layout.
        let layouts = ArrayLayout::all(is_flat(candidate))
            .into_iter()
            .filter(|layout| layout.is_plain());
        layouts.map(move |layout| agreement(candidate, layout, 0, run))
    });
    agreements.max().unwrap_or(0)
}

fn is_flat(candidate: &BoardCandidate) -> bool {
    let mut marks = (0..candidate.actions.len()).flat_map(|run| candidate.marks(run));
    marks
        .next()
        .is_some_and(|(cell, _)| matches!(cell.index, Index::One(_)))
}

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

fn best_for(candidate: &BoardCandidate, runs: &[TracedRun], judge: &TourJudge) -> Option<BoardFit> {
    /// Replaying takes time, so only the layouts that agree best with the starts are replayed.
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
        // The plain layouts stay, since the start itself may be what is wrong.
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
        let is_broken = |&step: &Step| fit.observed.iter().any(|run| run.breaks(step));
        let broken_steps = Step::ALL.iter().filter(|step| is_broken(step)).count();
        (
            broken_steps,
            fit.total(|run| run.breach_count),
            Reverse(fit.total(|run| run.knights_moves)),
        )
    })
}
