//! Handles the moment when a student's search gives up on a square and backtracks. The follower
//! removes the square from the knight's path, checks that every free move from it was tried, and
//! notes whether the program cleared the square.

use tourboard::{MOVES, Point};

use super::{Follower, PathSquare};
use crate::judges::tour::search::breach::{Breach, BreachKind};
use crate::results::SearchStep;

impl Follower<'_> {
    /// Removes the last square from the knight's path. If a free move from that square was never
    /// tried, this notes a breach, which counts only if the search turns out not to have succeeded.
    pub(super) fn go_back(&mut self) {
        let Some(last) = self.path.last() else { return };
        // A look-ahead marks a square and clears it again without searching from it. That is not
        // backtracking, so no moves need to have been tried.
        let is_a_look_ahead = self.is_recursive
            && last.cleared_by.is_some()
            && !last.has_called
            && last.depth <= self.calls.len();
        if !is_a_look_ahead {
            let untried = self
                .free_moves(last.square)
                .find(|to| !last.tried.contains(to));
            if self.size.contains(last.square) && (untried.is_none() || !self.is_hopeless()) {
                let breach = untried.map(|to| self.skipped_move(last, to));
                self.ending.note_giving_up(breach, self.latest_return);
            }
            self.has_gone_back = true;
        }
        let Some(last) = self.path.pop() else { return };
        match last.cleared_by {
            _ if is_a_look_ahead => _ = self.path.last_mut().and_then(|before| before.tried.pop()),
            Some(site) => self.observed.note_tested(SearchStep::Undo, Some(site)),
            None => _ = self.abandoned.insert(last.square, self.latest_call),
        }
        self.observed
            .history
            .push((None, last.cleared_by.or(self.latest_return)));
    }

    /// Returns the breach to report when the search leaves `visit` without trying the free square
    /// `to`.
    fn skipped_move(&self, visit: &PathSquare, to: Point) -> Breach {
        let from = visit.square;
        // The program's reads of the board are not visible here. But it visited `to` earlier
        // without clearing it, and it has moved in this direction elsewhere. So the likely bug is
        // that `to` is still marked as visited, and not that a move is missing.
        if let Some(&site) = self.abandoned.get(&to)
            && !self.candidate.is_read
            && self.observed.offsets.contains(&(to - from))
        {
            return self.breach_now(BreachKind::LeftMarked { square: to }, site);
        }
        let looked = visit.seen_free.iter().find(|(square, _)| *square == to);
        let site = match looked {
            Some(&(_, site)) if visit.tried.is_empty() => Some(site),
            _ => self.latest_return.or(self.latest_call),
        };
        let kind = BreachKind::SkipsAMove {
            from,
            to,
            tried: visit.tried.len(),
            is_all_undone: self.abandoned.is_empty(),
        };
        self.breach_now(kind, site)
    }

    /// Returns whether at least two squares are unvisited and one of them has no unvisited square a
    /// knight's move away. No tour can be finished then, so a correct search may give up without
    /// trying its remaining moves.
    fn is_hopeless(&self) -> bool {
        let is_open = |square: Point| self.size.contains(square) && !self.is_on_path(square);
        let mut open = self.size.squares().filter(|&square| is_open(square));
        self.path.len() + 1 < self.size.area()
            && open.any(|square| !MOVES.iter().any(|&step| is_open(square + step)))
    }

    /// Returns the free squares that are a knight's move from `from`. A square that the program saw
    /// as still marked is left out, because that is reported as a failure to undo a move.
    fn free_moves(&self, from: Point) -> impl Iterator<Item = Point> {
        let around = MOVES.into_iter().map(move |step| from + step);
        around.filter(|square| {
            self.size.contains(*square)
                && !self.is_on_path(*square)
                && !self.seen_taken.contains(square)
        })
    }
}
