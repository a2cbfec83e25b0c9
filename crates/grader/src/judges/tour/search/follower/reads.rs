//! Handles the moment when a student's search reads a square of its board. The value that was read
//! can reveal a mistake: a read off the board, a square that was never initialised, or a square
//! that is still marked as visited after the search backtracked from it.

use super::Follower;
use crate::judges::tour::search::breach::BreachKind;
use crate::judges::tour::search::candidate::CellUse;
use crate::trace::Value;

impl Follower<'_> {
    /// Compares a value that the program read from its board with the knight's path, and records
    /// any breach.
    pub(super) fn read(&mut self, cell: CellUse) {
        let from = match self.path.last() {
            Some(last) if !self.ending.has_been_full() => last.square,
            _ => return,
        };
        // The search may be backtracking, so do not assume that a flat index is a knight's move
        // from `from`.
        let square = self.layout.square(cell.index, self.size);
        let (site, is_free) = (Some(cell.site), self.is_free(cell.value));
        if !self.size.contains(square) {
            // Two reads off the board are allowed: reading a border of sentinel cells that are
            // marked as visited, and a read whose out-of-range error the program catches.
            if is_free
                || (cell.value == Value::Outside
                    && !self.sites[cell.site].catches(cell.index.is_negative()))
            {
                self.breach(BreachKind::ReadsOffTheBoard { from, square }, site);
            }
        } else if self.is_on_path(square) {
            if is_free
                && square == self.path[0].square
                && !self.path[0].is_marked
                && self.path.len() > 1
            {
                self.breach(BreachKind::StartNotMarked { start: square }, None);
            }
        } else if is_free {
            if cell.value == Value::Unset {
                self.breach(BreachKind::NeverSet { square }, site);
            }
            self.abandoned.remove(&square);
            self.seen_taken.retain(|&other| other != square);
            if let Some(last) = self.path.last_mut() {
                last.seen_free.push((square, cell.site));
            }
        } else if !self.seen_taken.contains(&square) {
            self.seen_taken.push(square);
            match cell.value {
                Value::Outside => self.breach(BreachKind::ReadsOffTheBoard { from, square }, site),
                _ if self.abandoned.contains_key(&square) => {}
                _ => self.breach(BreachKind::NotEmpty { square }, site),
            }
        }
    }
}
