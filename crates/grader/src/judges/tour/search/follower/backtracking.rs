//! What a search shows by giving up on a square.

use tourboard::{MOVES, Point};

use super::{Follower, PathSquare};
use crate::judges::tour::search::breach::{Breach, BreachKind};
use crate::results::Step;

impl Follower<'_> {
    /// Takes the last square off the path. Unless the search has succeeded, every move from there
    /// should have been tried.
    pub(super) fn go_back(&mut self) {
        let Some(last) = self.path.last() else { return };
        // A look-ahead marks a square and clears it again, without searching from there.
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
            Some(site) => self.observed.note_tested(Step::Undo, Some(site)),
            None => _ = self.abandoned.insert(last.square, self.latest_call),
        }
        self.observed
            .history
            .push((None, last.cleared_by.or(self.latest_return)));
    }

    fn skipped_move(&self, visit: &PathSquare, to: Point) -> Breach {
        let from = visit.square;
        // Where the program's test is not seen, a square that it once entered and now passes over,
        // by a move that it has made elsewhere, has been left marked.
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

    /// Whether some unvisited square has no way on, though it cannot be the next and last. A search may
    /// rightly give up at once then.
    fn is_hopeless(&self) -> bool {
        let is_open = |square: Point| self.size.contains(square) && !self.is_on_path(square);
        let mut open = self.size.squares().filter(|&square| is_open(square));
        self.path.len() + 1 < self.size.area()
            && open.any(|square| !MOVES.iter().any(|&step| is_open(square + step)))
    }

    /// A square that was left marked does not count, since the undo is to blame for that.
    fn free_moves(&self, from: Point) -> impl Iterator<Item = Point> {
        let around = MOVES.into_iter().map(move |step| from + step);
        around.filter(|square| {
            self.size.contains(*square)
                && !self.is_on_path(*square)
                && !self.seen_taken.contains(square)
        })
    }
}
