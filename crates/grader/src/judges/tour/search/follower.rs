//! Replays one run against the rules, keeping the knight's path.
//!
//! Programs mark a square either before the recursive call or on entering it, and some never clear a
//! square because each call has a board of its own. So the path is not read from the board. A square
//! joins the path when it is marked. It leaves when the call that marked it returns, or when that call
//! marks another square after a call of its own. Whether a move was really undone shows in what the
//! program reads there later.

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
use crate::trace::{Event, Index, Site, SiteKind, Value};
use crate::transcript::is_knights_move;

/// So many calls that refuse their squares show that the test is at the top of the call.
const FEWEST_REJECTING_CALLS: usize = 3;

/// A square of the knight's path.
struct PathSquare {
    square: Point,
    number: Option<i64>,
    /// How many recursive calls were open when it was marked.
    depth: usize,
    is_marked: bool,
    /// The site that has made the square free again, if one has.
    cleared_by: Option<usize>,
    /// Whether a recursive call was made while this was the end of the path.
    has_called: bool,
    tried: Vec<Point>,
    /// The squares that were seen to be free from here, each with the site that looked.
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
    sites: &'a [Site],
    size: Size,
    /// Whether any recursive call is made inside another in this run.
    is_recursive: bool,
    path: Vec<PathSquare>,
    /// The site of each open recursive call.
    calls: Vec<usize>,
    latest_call: Option<usize>,
    latest_return: Option<usize>,
    has_marked: bool,
    has_gone_back: bool,
    rejecting_calls: usize,
    /// The squares that have left the path and have not been cleared, each with the site to blame.
    abandoned: HashMap<Point, Option<usize>>,
    /// The squares that were read as taken though they are not on the path.
    seen_taken: Vec<Point>,
    ending: EndingChecker,
    observed: RunObservations,
}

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
            // Once the search is over, a program reads its board only to print it.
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
    /// Whether the start is still free after the first move. A start that is marked where no event
    /// shows it, as in a list's first value, is not.
    fn leaves_free(&self, start: Point, actions: &[BoardAction]) -> bool {
        let is_start = |cell: &CellUse| self.layout.square(cell.index, self.size) == start;
        let is_a_mark = |action: &&BoardAction| matches!(action, BoardAction::Write { after, .. } if *after != self.candidate.free);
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
        let is_closed = matches!(&self.path[..], [first, .., last] if is_knights_move(last.square, first.square));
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

    fn other(&mut self, event: Event) {
        match event {
            Event::Call { site, .. } => {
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
            Event::Return { site, value } => {
                self.latest_return = Some(site);
                self.ending.note_return(value, site, self.progress());
            }
            Event::MissingReturn { site }
                if self.sites[site].kind == SiteKind::EndOfRecursiveFunction =>
            {
                self.breach(BreachKind::MissingReturn, Some(site));
            }
            Event::Leave => {
                let depth = self.calls.len().max(1);
                self.calls.pop();
                while self.path.last().is_some_and(|last| last.depth >= depth)
                    && !self.ending.has_been_full()
                {
                    self.go_back();
                }
            }
            Event::Access(access) if self.sites[access.site].kind == SiteKind::Table => {
                let (Index::One(index) | Index::Two(index, _)) = access.index;
                self.breach(BreachKind::OutsideTheTable { index }, Some(access.site));
            }
            _ => {}
        }
    }

    fn finish(mut self, run: &TracedRun) -> RunObservations {
        if run.printed.is_some() && !self.ending.has_been_full() {
            if !self.calls.is_empty() {
                // The program has ended inside its search, as some do once they have printed a tour.
                self.ending.note_exit(self.latest_call, self.progress());
            } else if self.has_marked {
                self.check_undone();
                self.give_up_the_path(run);
            }
        }
        self.ending.judge(&mut self.observed, run, self.judge);
        self.observed
    }

    fn give_up_the_path(&mut self, run: &TracedRun) {
        let mut reads = run
            .trace
            .events
            .iter()
            .skip_while(|event| !matches!(event, Event::Call { .. }));
        let only_read = reads.find_map(|event| match event {
            Event::Access(access) => Some(access),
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
        // A program that never began to search has not given up on any move.
        while !self.path.is_empty()
            && (self.latest_call.is_some() || self.observed.history.len() > 1)
        {
            self.go_back();
        }
    }
}
