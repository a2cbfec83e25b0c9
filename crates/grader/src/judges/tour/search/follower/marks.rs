//! Handles the moment when a student's search writes to its board. A write either *marks* a square
//! as visited, which moves the knight there, or *clears* a square, which makes it free again. Each
//! move is checked: it must be a knight's move to a free square on the board, and it must get the
//! next move number.

use tourboard::Point;

use super::{FEWEST_REJECTING_CALLS, Follower, PathSquare};
use crate::judges::tour::search::breach::BreachKind;
use crate::judges::tour::search::candidate::{CellUse, MarkSource};
use crate::judges::tour::settings::Start;
use crate::results::SearchStep;
use crate::trace::{Index, Value};
use crate::transcript::is_knights_move;

impl Follower<'_> {
    /// Classifies a write to the board as clearing a square, marking the start or making a move,
    /// and updates the path. `after` is the value written, and `number` is the move number, if
    /// known.
    pub(super) fn write(&mut self, cell: CellUse, after: Value, number: Option<i64>) {
        let plain = self.layout.square(cell.index, self.size);
        let last = self.path.last().filter(|last| last.cleared_by.is_none());
        let is_last = last.is_some_and(|last| {
            last.square == plain || last.square == self.square_before_last(cell.index)
        });
        // The value of a write outside the array is not reported. Assume that a second write to the
        // same outside cell undoes the first.
        let is_a_clear = after == self.candidate.free
            || (after == Value::Outside && (is_last || self.abandoned.contains_key(&plain)));
        if self.ending.has_been_full() {
            if is_a_clear || !is_last {
                self.ending.note_missed_success(
                    self.breach_now(BreachKind::GoesOnWhenFull, Some(cell.site)),
                );
            }
        } else if is_a_clear {
            self.clear(plain, is_last, cell.site);
        } else if (!self.has_marked && self.is_the_start(plain, number))
            || self.begins_again(plain, cell)
        {
            self.mark_the_start(plain, cell.site, number);
        } else if !is_last
            || (self.candidate.source == MarkSource::List
                && self
                    .path
                    .last()
                    .is_some_and(|last| last.has_called && last.depth == self.calls.len()))
        {
            self.mark(cell, number);
        }
    }

    /// Handles a recursive call whose arguments name a square, when the board itself is not
    /// visible. The call counts as a move unless it only rejects the square, as a search does that
    /// begins with `if (!is_free(x, y)) return false;`.
    pub(super) fn enter(&mut self, cell: CellUse, makes_a_call: bool) {
        let square = self.square_of(cell.index);
        let is_illegal =
            !self.size.contains(square) || (self.has_marked && self.is_on_path(square));
        if !makes_a_call && is_illegal {
            self.rejecting_calls += 1;
        } else if makes_a_call
            || self.rejecting_calls < FEWEST_REJECTING_CALLS
            || !self.is_rejected_as_marked(square)
        {
            self.write(cell, Value::Number(1), None);
        }
    }

    /// Returns whether a call that made no further call was probably rejecting `square` because an
    /// earlier, failed move had left the square marked as visited.
    fn is_rejected_as_marked(&self, square: Point) -> bool {
        self.abandoned.contains_key(&square) && self.path.len() + 1 < self.size.area()
    }

    /// Returns the square that `index` refers to, as seen from the knight's previous square. The
    /// knight's position matters only in a flat array.
    fn square_before_last(&self, index: Index) -> Point {
        match &self.path[..] {
            [.., before, _] => self.layout.square_from(before.square, index, self.size),
            _ => self.layout.square(index, self.size),
        }
    }

    /// Decides what the student's program meant by the first square that it marked as visited.
    /// Returns `true` if it meant the starting square, even a wrong one, and `false` if it meant
    /// the knight's first move.
    fn is_the_start(&self, square: Point, number: Option<i64>) -> bool {
        if self.candidate.source == MarkSource::List && number != Some(1) && !self.path.is_empty() {
            return false;
        }
        self.path.first().is_none_or(|start| {
            !is_knights_move(start.square, square) || (self.is_recursive && self.calls.is_empty())
        })
    }

    /// Returns whether this write restarts the search, by marking the starting square again on an
    /// emptied board.
    fn begins_again(&self, square: Point, cell: CellUse) -> bool {
        let [start, .., last] = &self.path[..] else {
            return false;
        };
        let is_new_board = self.candidate.source == MarkSource::Array && self.is_free(cell.value);
        is_new_board
            && start.is_marked
            && square == start.square
            && !is_knights_move(last.square, square)
    }

    fn mark_the_start(&mut self, square: Point, site: usize, number: Option<i64>) {
        let is_elsewhere = self
            .path
            .first()
            .is_some_and(|start| start.square != square);
        self.path = vec![PathSquare {
            number,
            ..PathSquare::new(square, self.calls.len())
        }];
        if !self.has_marked {
            self.observed.history.clear();
        }
        self.observed.history.push((Some(square), Some(site)));
        self.observed.note_tested(SearchStep::Start, Some(site));
        if is_elsewhere {
            self.breach(BreachKind::StartElsewhere { marked: square }, Some(site));
        }
        self.has_marked = true;
        self.note_progress();
    }

    /// Handles a write that makes `square` free again. `is_last` says whether the square is the end
    /// of the knight's path.
    fn clear(&mut self, square: Point, is_last: bool, site: usize) {
        let is_last_cleared = self
            .path
            .last()
            .is_some_and(|last| last.cleared_by.is_some());
        // A search written as a loop backtracks by clearing several squares in turn, with no
        // `return` between them. Remove the square that was cleared before this one from the path.
        if !is_last && is_last_cleared && self.is_on_path(square) {
            self.go_back();
            let is_last = self.path.last().is_some_and(|last| last.square == square);
            return self.clear(square, is_last, site);
        }
        if !self.has_marked {
            return;
        }
        if let Some(last) = self.path.last_mut().filter(|_| is_last) {
            last.cleared_by = Some(site);
        } else if self.abandoned.remove(&square).is_some() {
            self.seen_taken.retain(|&other| other != square);
            self.observed.note_tested(SearchStep::Undo, Some(site));
        } else if self.is_on_path(square) {
            self.ending
                .add_unconfirmed(self.breach_now(BreachKind::ClearsThePath { square }, Some(site)));
        }
    }

    /// Handles a write that moves the knight: checks the move, and adds its square to the path.
    fn mark(&mut self, cell: CellUse, number: Option<i64>) {
        self.drop_finished_move();
        self.ending.confirm(&mut self.observed, self.latest_call);
        let (square, site) = (self.square_of(cell.index), Some(cell.site));
        self.check_undone();
        self.has_marked = true;
        self.observed.backtracks |= self.has_gone_back;
        self.observed.history.push((Some(square), site));
        self.check_move(square, cell);
        self.check_number(square, number, site);
        if self.abandoned.remove(&square).is_some() {
            self.observed
                .note_tested(SearchStep::Undo, self.latest_call);
        }
        self.seen_taken.retain(|&other| other != square);
        // In a flat array, a move over the side of the board really marks a square in another row.
        let landed_on = self.layout.square(cell.index, self.size);
        self.seen_taken
            .extend((landed_on != square).then_some(landed_on));
        self.path.push(PathSquare {
            number,
            ..PathSquare::new(square, self.calls.len())
        });
        if let [.., first, _, third, fourth] = &self.path[..]
            && first.depth < third.depth
            && third.depth < fourth.depth
        {
            self.observed
                .note_tested(SearchStep::Recursion, self.latest_call);
        }
        self.note_progress();
    }

    /// Removes the last square from the path if the search has finished with it. This is called
    /// before each new move.
    fn drop_finished_move(&mut self) {
        let Some(last) = self.path.last() else { return };
        let is_own = last.depth == self.calls.len();
        match last.cleared_by {
            Some(site) if !is_own && last.has_called => {
                let square = last.square;
                self.breach(BreachKind::ClearsThePath { square }, Some(site));
            }
            Some(_) => self.go_back(),
            None if is_own
                && last.has_called
                && (self.path.len() > 1 || self.judge.start == Start::Any) =>
            {
                self.go_back()
            }
            None => {}
        }
    }

    /// Records a breach if the program has read a square as visited after backtracking from it.
    pub(super) fn check_undone(&mut self) {
        let mut taken = self.seen_taken.iter();
        if let Some((&square, &site)) =
            taken.find_map(|square| self.abandoned.get_key_value(square))
        {
            self.breach(BreachKind::LeftMarked { square }, site);
        }
        if self.has_gone_back && self.candidate.is_read {
            self.observed
                .note_tested(SearchStep::Undo, self.latest_call);
        }
    }

    /// Checks that the move to `to` is a knight's move, stays on the board and lands on a free
    /// square.
    fn check_move(&mut self, to: Point, cell: CellUse) {
        let site = Some(cell.site);
        let is_first_move = self.path.len() == 1 && self.observed.knights_moves == 0;
        let visited = self.path.iter().find(|visit| visit.square == to);
        let revisit = visited.map(|visit| visit.is_marked);
        let Some(last) = self.path.last_mut() else {
            return;
        };
        let from = last.square;
        last.tried.push(to);
        if is_knights_move(from, to) {
            self.observed.knights_moves += 1;
            self.observed.offsets.insert(to - from);
        } else if self.size.contains(from) {
            self.observed.other_moves += 1;
            let site = self.latest_call.or(site);
            match is_first_move {
                true => self.breach(BreachKind::FirstMoveFromElsewhere { from, to }, site),
                false => self.breach(BreachKind::NotAKnightsMove { from, to }, site),
            }
        }
        if !self.size.contains(to) {
            self.breach(BreachKind::MovesOffTheBoard { from, to }, site);
        }
        match revisit {
            Some(false) => self.breach(BreachKind::StartNotMarked { start: to }, None),
            Some(_)
                if self.candidate.source == MarkSource::Arguments && to == self.path[0].square =>
            {
                self.breach(BreachKind::StartNotMarked { start: to }, None);
            }
            // The program had wrongly cleared this square, which is already reported as a bad undo.
            Some(_) if self.candidate.source == MarkSource::Array && self.is_free(cell.value) => {}
            Some(_) => self.breach(BreachKind::Revisits { from, to }, site),
            None => {}
        }
        self.observed.moves_in_calls += usize::from(!self.calls.is_empty());
        for step in [
            SearchStep::Start,
            SearchStep::KnightMoves,
            SearchStep::Edges,
            SearchStep::FreeSquares,
        ] {
            self.observed.note_tested(step, site);
        }
    }

    /// Checks that the move number written on `square` is one more than the previous square's
    /// number.
    fn check_number(&mut self, square: Point, number: Option<i64>, site: Option<usize>) {
        // Skip the check after a move off the board, where marking and clearing can look alike.
        let on_the_board = self
            .path
            .last()
            .filter(|last| self.size.contains(last.square));
        let before = on_the_board.and_then(|last| last.number);
        let (Some(before), Some(number)) = (before, number.filter(|_| self.candidate.is_numbered))
        else {
            return;
        };
        let expected = before.saturating_add(1);
        let has_gone_back_here = self.path.last().is_some_and(|last| last.tried.len() > 1);
        if number == expected || (self.candidate.source == MarkSource::List && number < expected) {
            return;
        }
        let is_at_start = self.path.len() == 1;
        if is_at_start && !has_gone_back_here {
            let (start, next) = (before, number);
            self.breach(BreachKind::FirstNumbers { start, next }, site);
        } else if has_gone_back_here && !(is_at_start && self.observed.breaks(SearchStep::Start)) {
            let kind = BreachKind::WrongNumber {
                square,
                number,
                expected,
            };
            self.breach(kind, self.latest_call.or(site));
        }
    }
}
