//! Turns the traced runs of a student's search into a [`SearchReport`]. This is the last stage of
//! following a search. Each step of the algorithm is reported as correct, broken or untested, and
//! the report has a replay of the moves up to the first broken step. When one bug breaks several
//! steps, the extra steps are linked to their cause, so that the student loses marks only once.

use tourboard::{Point, Size};

use super::breach::{Breach, BreachKind};
use super::candidate::{MarkSource, without_sweeps};
use super::fit::{self, BoardFit};
use super::observed::RunObservations;
use super::runs::CaseSummary;
use super::traced_run::TracedRun;
use crate::judges::tour::naming::BoardOrigin;
use crate::judges::tour::settings::TourJudge;
use crate::results::{Replay, ReplayMove, SearchKind, SearchReport, SearchStep, StepResult};
use crate::trace::{SiteKind, TURNS_FOR_EACH_EVENT, TraceEvent, TraceSite};

/// The fewest moves that count as evidence. With fewer, a search may obey a rule by chance.
const MOVES_TO_SHOW_A_RULE: usize = 4;
/// The most loop iterations that a program may run and still count as not searching. A real search
/// of 5x5 exceeds either this limit or the next.
const MOST_TURNS_WITHOUT_A_SEARCH: usize = 1000;
/// The most array accesses and list additions that a program may make and still count as not
/// searching.
const MOST_USES_WITHOUT_A_SEARCH: usize = 80;

struct StepReporter<'a> {
    runs: &'a [TracedRun],
    judge: &'a TourJudge,
    sites: &'a [TraceSite],
    fit: BoardFit,
}

/// Builds the report on a search from its traced runs.
pub fn of(
    runs: &[TracedRun],
    judge: &TourJudge,
    summary: CaseSummary,
    requires_recursion: bool,
) -> SearchReport {
    let fit = fit::best(runs, judge);
    let is_searching = fit.as_ref().is_some_and(|fit| {
        fit.moves() > 0 && (fit.is_read || fit.source == MarkSource::List || fit.backtracks())
    });
    let branches = runs.iter().any(TracedRun::has_a_branching_recursion);
    let prints_tours = summary.has_tours || runs.iter().any(TracedRun::prints_a_tour);
    if !is_searching
        && !branches
        && prints_tours
        && !runs.is_empty()
        && runs.iter().all(does_little_work)
    {
        return absent();
    }
    let has_no_recursion = runs.iter().all(|run| run.trace.deepest_call() < 3);
    let (Some(fit), Some(first)) = (
        fit.filter(|fit| fit.moves() > 0 || !(branches || prints_tours)),
        runs.first(),
    ) else {
        return SearchReport {
            is_recursive: (branches || (prints_tours && has_no_recursion)).then_some(branches),
            ..SearchReport::not_followed(
                "the grader did not recognise how the program stores its board",
            )
        };
    };
    let sites = &first.trace.sites;
    let reporter = StepReporter {
        runs,
        judge,
        sites,
        fit,
    };
    let mut steps = SearchStep::ALL.map(|step| reporter.result(step));
    let has_no_such_function = !sites
        .iter()
        .any(|site| matches!(site.kind, SiteKind::Function { .. }));
    let is_a_loop = reporter.fit.moves() >= MOVES_TO_SHOW_A_RULE
        && (has_no_recursion || reporter.fit.moves_in_calls() == 0);
    let is_recursive = match steps[SearchStep::Recursion as usize].held {
        Some(held) => Some(held),
        None if branches => Some(true),
        None => (has_no_such_function || is_a_loop).then_some(false),
    };
    if is_recursive == Some(false) && requires_recursion {
        steps[SearchStep::Recursion as usize] = reporter.no_recursion();
    }
    let is_greedy = steps[SearchStep::EveryMove as usize].held == Some(false)
        && !reporter.fit.backtracks()
        && reporter.fit.moves() > 0;
    reporter.charge_skipped_moves_once(&mut steps, is_greedy);
    // If the starting square was marked wrongly, the tour cannot be printed correctly either. Count
    // the two as one mistake.
    if let Some((_, _, breach)) = reporter.first_breach(SearchStep::Output)
        && matches!(breach.kind, BreachKind::TourNotPrinted { .. })
        && steps[SearchStep::Start as usize].held == Some(false)
    {
        steps[SearchStep::Output as usize].follows_from = Some(SearchStep::Start);
    }
    let missing_move = reporter.missing_move().filter(|_| !is_greedy);
    if let Some(offset) = missing_move {
        steps[SearchStep::EveryMove as usize].hint = Some(format!(
            "Your knight never made the move that adds {} to the column and {} to the row. \
             Check that your list of moves has all eight, and that your loop tries them all.",
            offset.x, offset.y
        ));
    }
    let first_fault = steps
        .iter()
        .find(|step| step.is_at_fault())
        .map(|step| step.name);
    SearchReport {
        not_followed: None,
        kind: (reporter
            .fit
            .backtracks()
            .then_some(SearchKind::Backtracking))
        .or(is_greedy.then_some(SearchKind::Greedy)),
        is_recursive,
        replay: reporter.replay(first_fault),
        lacks_a_move: missing_move.is_some(),
        steps: steps.into(),
    }
}

/// Returns whether the run finished with too few loop iterations and array accesses to have
/// searched.
fn does_little_work(run: &TracedRun) -> bool {
    let events = without_sweeps(&run.trace.events);
    let turns = events
        .iter()
        .filter(|event| **event == TraceEvent::LoopTurns)
        .count();
    let uses = events
        .iter()
        .filter(|event| matches!(event, TraceEvent::Access(_) | TraceEvent::Add { .. }));
    run.printed.is_some()
        && turns * TURNS_FOR_EACH_EVENT <= MOST_TURNS_WITHOUT_A_SEARCH
        && uses.count() <= MOST_USES_WITHOUT_A_SEARCH
}

/// Returns the report for a program that prints tours without searching for them.
fn absent() -> SearchReport {
    let mut steps = SearchStep::ALL.map(StepResult::untested);
    steps[SearchStep::Recursion as usize] = StepResult {
        held: Some(false),
        message: "Your program printed a tour, but the grader did not see it try any moves to \
                  find that tour."
            .into(),
        hint: Some("Find each tour by searching, as the handout describes.".into()),
        ..StepResult::untested(SearchStep::Recursion)
    };
    SearchReport {
        steps: steps.into(),
        not_followed: None,
        kind: Some(SearchKind::Absent),
        is_recursive: Some(false),
        replay: None,
        lacks_a_move: false,
    }
}

impl StepReporter<'_> {
    fn runs(&self) -> impl Iterator<Item = (&TracedRun, &RunObservations)> {
        self.runs.iter().zip(&self.fit.observed)
    }

    /// Returns the first breach of `step` with its run, or `None` if the step was never broken.
    /// Breaches on the 1x1 board are ignored, because a correct search may test for a full board
    /// only after making a move.
    fn first_breach(&self, step: SearchStep) -> Option<(&TracedRun, &RunObservations, &Breach)> {
        let breaches = self
            .runs()
            .filter(|(run, _)| run.puzzle.size.area() > 1)
            .flat_map(|(run, observed)| {
                observed
                    .breaches
                    .iter()
                    .map(move |breach| (run, observed, breach))
            });
        let of_the_step = breaches.filter(|(_, _, breach)| breach.kind.step() == step);
        let meaningful = of_the_step.filter(|(_, _, breach)| match breach.kind {
            // If later moves are not knight's moves either, the bug is in the moves and not in the
            // starting square.
            BreachKind::FirstMoveFromElsewhere { .. } => {
                self.first_breach(SearchStep::KnightMoves).is_none()
            }
            // A search that never tests for free squares revisits the start like any other square.
            // That does not show that the start was left unmarked.
            BreachKind::StartNotMarked { .. } => {
                self.fit.is_read || self.first_breach(SearchStep::FreeSquares).is_none()
            }
            BreachKind::StartRejected { .. } => self.fit.moves() == 0,
            _ => true,
        });
        // Prefer any other breach to a wrong move number. A move that is never undone also makes
        // the numbers wrong, and the wrong number appears first although it is only a symptom.
        meaningful
            .min_by_key(|(_, _, breach)| matches!(breach.kind, BreachKind::WrongNumber { .. }))
    }

    fn result(&self, step: SearchStep) -> StepResult {
        if let Some((run, _, breach)) = self.first_breach(step) {
            let (happened, hint) = breach.kind.describe(self.judge.naming);
            return StepResult {
                message: format!("On {}, {happened}", self.judge.label(run.puzzle)),
                hint: Some(hint.into()),
                ..self.at(step, Some(false), breach.site)
            };
        }
        let is_shown = match step {
            SearchStep::KnightMoves | SearchStep::Edges | SearchStep::FreeSquares => {
                self.fit.moves() >= MOVES_TO_SHOW_A_RULE
            }
            // Clearing squares while the search is ending does not show that it can undo a move and
            // continue.
            SearchStep::Undo => self.fit.backtracks(),
            _ => true,
        };
        if !is_shown {
            return StepResult::untested(step);
        }
        let mut tests = self.fit.observed.iter().flat_map(|run| &run.tested);
        match tests.find(|(tested, _)| *tested == step) {
            Some(&(_, site)) => self.at(step, Some(true), site),
            None => StepResult::untested(step),
        }
    }

    fn at(&self, step: SearchStep, held: Option<bool>, site: Option<usize>) -> StepResult {
        let site = site.map(|site| &self.sites[site]);
        StepResult {
            held,
            file: site.map(|site| site.file.clone()),
            line: site.map(|site| site.line),
            ..StepResult::untested(step)
        }
    }

    fn no_recursion(&self) -> StepResult {
        let first_move = self
            .fit
            .observed
            .iter()
            .find_map(|run| run.history.get(1)?.1);
        StepResult {
            message: "The grader did not see any function in your program call itself while the \
                      knight moved."
                .into(),
            hint: Some(
                "After each move, your search function must call itself to continue from the new \
                 square."
                    .into(),
            ),
            ..self.at(SearchStep::Recursion, Some(false), first_move)
        }
    }

    /// Returns the direction of a knight's move that the program seems to lack, or `None`. A move
    /// is lacking if it was the first to be skipped, and it never occurs among many moves.
    fn missing_move(&self) -> Option<Point> {
        const ENOUGH_MOVES: usize = 64;
        let BreachKind::SkipsAMove { from, to, .. } =
            self.first_breach(SearchStep::EveryMove)?.2.kind
        else {
            return None;
        };
        let is_ever_made = self
            .fit
            .observed
            .iter()
            .any(|run| run.offsets.contains(&(to - from)));
        (!is_ever_made && self.fit.moves() >= ENOUGH_MOVES).then_some(to - from)
    }

    /// If another broken step explains why the search skipped moves, records that step as the
    /// cause, so that the student loses marks only once. Three bugs also cause skipped moves:
    ///
    /// - A wrong offset in the table of moves replaces a correct one.
    /// - Testing a row against the number of columns rejects some legal squares.
    /// - If the board stores the knight's position, a move that is not undone leaves the knight in
    ///   a dead end.
    fn charge_skipped_moves_once(&self, steps: &mut [StepResult; 9], is_greedy: bool) {
        if steps[SearchStep::EveryMove as usize].held != Some(false) {
            return;
        }
        let skips_on_a_square_board = self.runs().any(|(run, observed)| {
            run.puzzle.size.rows == run.puzzle.size.cols && observed.breaks(SearchStep::EveryMove)
        });
        let is_broken = |step: SearchStep| steps[step as usize].held == Some(false);
        let has_other_moves = self.fit.observed.iter().any(|run| run.other_moves > 0);
        let for_the_undo = (is_broken(SearchStep::Undo)
            && self.skips_only_with_a_move_not_undone())
        .then_some(SearchStep::Undo);
        let cause = if is_greedy {
            for_the_undo
        } else if has_other_moves {
            [SearchStep::KnightMoves, SearchStep::Start]
                .into_iter()
                .find(|&step| is_broken(step))
        } else if self.missing_move().is_some() {
            None
        } else if is_broken(SearchStep::Edges) && !skips_on_a_square_board {
            Some(SearchStep::Edges)
        } else {
            for_the_undo
        };
        steps[SearchStep::EveryMove as usize].follows_from = cause;
    }

    fn skips_only_with_a_move_not_undone(&self) -> bool {
        let mut breaches = self.fit.observed.iter().flat_map(|run| &run.breaches);
        !breaches.any(|breach| {
            matches!(
                breach.kind,
                BreachKind::SkipsAMove {
                    is_all_undone: true,
                    ..
                }
            )
        })
    }

    /// Returns the moves for the replay page, up to the breach of the step `first_fault`. If there
    /// is no such breach, returns all of the first run. Returns `None` if there are no moves.
    fn replay(&self, first_fault: Option<SearchStep>) -> Option<Replay> {
        let broken = first_fault.and_then(|step| self.first_breach(step));
        let (run, observed) = broken
            .map(|(run, observed, _)| (run, observed))
            .or(self.runs().next())?;
        let breach = broken.map(|(_, _, breach)| breach);
        let history =
            &observed.history[..breach.map_or(observed.history.len(), |breach| breach.moment)];
        let mut files = Vec::from_iter(self.sites.iter().map(|site| site.file.clone()));
        files.dedup();
        let moves = history.iter().map(|&(square, site)| {
            let site = site.map(|site| &self.sites[site]);
            let file = site.and_then(|site| files.iter().position(|file| *file == site.file));
            ReplayMove(
                square.map(|square| [square.x, square.y]),
                file.unwrap_or(0),
                site.map_or(0, |site| site.line),
            )
        });
        let Size { rows, cols } = self.fit.layout.size(run.puzzle.size);
        let replay = Replay {
            title: self.judge.label(run.puzzle),
            rows,
            cols,
            row_zero_on_top: self.judge.naming.origin == BoardOrigin::TopLeft,
            counts_from: self.judge.naming.counts_from_one.into(),
            row_first: self.judge.naming.row_first,
            moves: moves.collect(),
            files,
            broken: breach.map(|breach| breach.kind.step()),
            square: breach
                .and_then(|breach| breach.kind.square())
                .map(|square| [square.x, square.y]),
        };
        (!replay.moves.is_empty()).then_some(replay)
    }
}
