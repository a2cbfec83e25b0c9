//! Replays the events of one run, keeps track of the knight's path, and records each *breach* (an
//! event that breaks a step of the algorithm). `fit` calls [`follow`] for each candidate board and
//! layout. A *site* is an index into the run's list of places in the source.
//!
//! The path cannot simply be read from the board. Programs mark a square as visited either before
//! the recursive call or at its start, and some never clear a square because each call has its own
//! copy of the board. So a square joins the path when it is marked. It leaves the path when the
//! call that marked it returns, or when that call marks another square after recursing. Later reads
//! of the square show whether the program really undid the move.

mod backtracking;
mod marks;
mod reads;

use std::collections::HashMap;

use tourboard::{Point, Size};

use super::breach::{Breach, BreachKind};
use super::candidate::{BoardAction, BoardCandidate, CellUse, MarkSource};
use super::ending::{EndingChecker, PathProgress};
use super::layout::ArrayLayout;
use super::observed::RunObservations;
use super::traced_run::TracedRun;
use crate::judges::tour::settings::{Start, TourJudge};
use crate::trace::{Index, SiteKind, TraceEvent, TraceSite, Value};
use crate::transcript::is_knights_move;

/// The number of calls that must reject an illegal square before the follower assumes that the
/// search tests each square at the start of the call, and not before making the call.
const FEWEST_REJECTING_CALLS: usize = 3;

/// A square of the knight's path.
struct PathSquare {
    square: Point,
    number: Option<i64>,
    /// The number of recursive calls that were in progress when the square was marked as visited.
    depth: usize,
    is_marked: bool,
    /// The place in the source that made the square free again, or `None` if it has not been
    /// cleared.
    cleared_by: Option<usize>,
    /// Whether the program made a recursive call while this square was the end of the path.
    has_called: bool,
    tried: Vec<Point>,
    /// The squares that the program read as free while the knight was here, each with the place in
    /// the source that read it.
    seen_free: Vec<(Point, usize)>,
}

impl PathSquare {
    fn new(square: Point, depth: usize) -> Self {
        Self {
            square,
            number: None,
            depth,
            is_marked: true,
            cleared_by: None,
            has_called: false,
            tried: Vec::new(),
            seen_free: Vec::new(),
        }
    }
}

struct Follower<'a> {
    judge: &'a TourJudge,
    candidate: &'a BoardCandidate,
    layout: ArrayLayout,
    sites: &'a [TraceSite],
    size: Size,
    /// Whether this run ever has two recursive calls in progress at once.
    is_recursive: bool,
    path: Vec<PathSquare>,
    /// The stack of recursive calls in progress, as places in the source.
    calls: Vec<usize>,
    latest_call: Option<usize>,
    latest_return: Option<usize>,
    has_marked: bool,
    has_gone_back: bool,
    rejecting_calls: usize,
    /// The squares that the search backtracked from without clearing them, each with the place in
    /// the source to report if that turns out to be a bug.
    abandoned: HashMap<Point, Option<usize>>,
    /// The squares that the program read as visited although they are not on the path.
    seen_taken: Vec<Point>,
    ending: EndingChecker,
    observed: RunObservations,
}

/// Replays `run`, assuming that `candidate` is the board and has this `layout`, and returns what
/// was observed. `place` is the index of the run among the candidate's runs.
pub fn follow(
    judge: &TourJudge,
    candidate: &BoardCandidate,
    layout: ArrayLayout,
    place: usize,
    run: &TracedRun,
) -> RunObservations {
    let (actions, size) = (&candidate.actions[place], layout.size(run.puzzle.size));
    let mut follower = Follower {
        judge,
        candidate,
        layout,
        sites: &run.trace.sites,
        size,
        is_recursive: run.trace.deepest_call() > 1,
        path: Vec::new(),
        calls: Vec::new(),
        latest_call: None,
        latest_return: None,
        has_marked: false,
        has_gone_back: false,
        rejecting_calls: 0,
        abandoned: HashMap::new(),
        seen_taken: Vec::new(),
        ending: EndingChecker::new(size),
        observed: RunObservations::default(),
    };
    if judge.start != Start::Any {
        let is_marked = !follower.leaves_free(run.puzzle.start, actions);
        follower.path.push(PathSquare {
            is_marked,
            ..PathSquare::new(run.puzzle.start, 0)
        });
        follower
            .observed
            .history
            .push((Some(run.puzzle.start), None));
    }
    let last_write = actions
        .iter()
        .rposition(|action| matches!(action, BoardAction::Write { .. }));
    for (place, action) in actions.iter().enumerate() {
        match *action {
            // Ignore reads made outside the search: the program is probably printing its board.
            BoardAction::Read(_)
                if follower.calls.is_empty()
                    && (follower.is_recursive || Some(place) > last_write) => {}
            BoardAction::Read(cell) => follower.read(cell),
            BoardAction::Write {
                cell,
                after,
                number,
            } => follower.write(cell, after, number),
            BoardAction::Enter { cell, makes_a_call } => follower.enter(cell, makes_a_call),
            BoardAction::Other(event) => follower.other(event),
        }
    }
    follower.finish(run)
}

impl Follower<'_> {
    /// Returns whether the program leaves the starting square unmarked when it makes its first
    /// move. Returns `false` if the square was marked without an event, as in `path = [start]`.
    fn leaves_free(&self, start: Point, actions: &[BoardAction]) -> bool {
        let is_start = |cell: &CellUse| self.layout.square(cell.index, self.size) == start;
        let is_a_mark = |action: &&BoardAction| match action {
            BoardAction::Write { after, .. } => *after != self.candidate.free,
            _ => false,
        };
        let mut from_first_mark = actions.iter().skip_while(|action| !is_a_mark(action));
        match from_first_mark.next() {
            Some(BoardAction::Write { cell, .. }) if is_start(cell) => false,
            Some(BoardAction::Write { number, .. })
                if self.candidate.source == MarkSource::List =>
            {
                *number == Some(1)
            }
            _ => from_first_mark
                .find_map(|action| match action {
                    BoardAction::Read(cell) | BoardAction::Write { cell, .. } if is_start(cell) => {
                        Some(self.is_free(cell.value))
                    }
                    _ => None,
                })
                .unwrap_or(false),
        }
    }

    fn is_free(&self, value: Value) -> bool {
        value == self.candidate.free || value == Value::Unset
    }

    fn is_on_path(&self, square: Point) -> bool {
        self.path.iter().any(|visit| visit.square == square)
    }

    fn square_of(&self, index: Index) -> Point {
        match self.path.last() {
            Some(last) => self.layout.square_from(last.square, index, self.size),
            None => self.layout.square(index, self.size),
        }
    }

    /// Creates a breach at the current point of the replay, without recording it.
    fn breach_now(&self, kind: BreachKind, site: Option<usize>) -> Breach {
        let moment = self.observed.history.len();
        Breach { kind, site, moment }
    }

    fn breach(&mut self, kind: BreachKind, site: Option<usize>) {
        self.observed.add(self.breach_now(kind, site));
    }

    fn note_progress(&mut self) {
        let progress = self.progress();
        self.observed.longest_path = self.observed.longest_path.max(progress.visited);
        let is_closed = matches!(&self.path[..], [first, .., last]
            if is_knights_move(last.square, first.square));
        let is_full = progress.marked == self.size.area()
            && (is_closed || !self.judge.circuit)
            && !self.observed.has_illegal_move();
        self.ending
            .note_progress(progress, is_full, self.judge.tries_every_path());
    }

    fn progress(&self) -> PathProgress {
        PathProgress {
            visited: self.path.len(),
            marked: self.path.iter().filter(|visit| visit.is_marked).count(),
            moment: self.observed.history.len(),
        }
    }

    /// Handles an event that does not use the board: a call, a return, or a bad index into the
    /// table of moves.
    fn other(&mut self, event: TraceEvent) {
        match event {
            TraceEvent::Call { site, .. } => {
                if self
                    .path
                    .last()
                    .is_some_and(|last| last.cleared_by.is_some() && !last.has_called)
                    && !self.ending.has_been_full()
                {
                    self.go_back();
                }
                self.calls.push(site);
                self.latest_call = Some(site);
                if let Some(last) = self.path.last_mut() {
                    last.has_called = true;
                }
            }
            TraceEvent::Return { site, value } => {
                self.latest_return = Some(site);
                self.ending.note_return(value, site, self.progress());
            }
            TraceEvent::MissingReturn { site }
                if self.sites[site].kind == SiteKind::EndOfRecursiveFunction =>
            {
                self.breach(BreachKind::MissingReturn, Some(site));
            }
            TraceEvent::Leave => {
                let depth = self.calls.len().max(1);
                self.calls.pop();
                while self.path.last().is_some_and(|last| last.depth >= depth)
                    && !self.ending.has_been_full()
                {
                    self.go_back();
                }
            }
            TraceEvent::Access(access) if self.sites[access.site].kind == SiteKind::Table => {
                let (Index::One(index) | Index::Two(index, _)) = access.index;
                self.breach(BreachKind::OutsideTheTable { index }, Some(access.site));
            }
            _ => {}
        }
    }

    fn finish(mut self, run: &TracedRun) -> RunObservations {
        if run.printed.is_some() && !self.ending.has_been_full() {
            if !self.calls.is_empty() {
                // The program exited inside its search, as some do after printing a tour.
                self.ending.note_exit(self.latest_call, self.progress());
            } else if self.has_marked {
                self.check_undone();
                self.give_up_the_path(run);
            }
        }
        self.ending.judge(&mut self.observed, run, self.judge);
        self.observed
    }

    /// Finishes the replay of a student's search that found no tour, by undoing the moves that are
    /// still on the replayed path. If the student's search only read the starting square and never
    /// moved, records that it treated that square as already visited.
    fn give_up_the_path(&mut self, run: &TracedRun) {
        let mut reads = run
            .trace
            .events
            .iter()
            .skip_while(|event| !matches!(event, TraceEvent::Call { .. }));
        let only_read = reads.find_map(|event| match event {
            TraceEvent::Access(access) => Some(access),
            _ => None,
        });
        if let ([start], Some(read), 1) = (&self.path[..], only_read, self.observed.history.len())
            && start.seen_free.is_empty()
            && start.depth == 0
            && self.layout.square(read.index, self.size) == start.square
        {
            let start = start.square;
            return self.breach(BreachKind::StartRejected { start }, Some(read.site));
        }
        // Backtrack only if a search began. Otherwise every move from the start would count as
        // skipped.
        while !self.path.is_empty()
            && (self.latest_call.is_some() || self.observed.history.len() > 1)
        {
            self.go_back();
        }
    }
}
