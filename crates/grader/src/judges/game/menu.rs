//! Supports a game that lists the moves as a menu, and reads the number or letter of the chosen
//! move. `probing` learns the menu, and this module works out which key to type for each move.

use tourboard::{Move, Point};

use super::script::{SIZE, Turn};

/// Which of the eight moves a menu lists. A menu that leaves out some moves renumbers the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListedMoves {
    All,
    Legal,
    OnBoard,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Menu {
    /// The menu's entries in order, each as the key to type and the move that it makes. They were
    /// learnt in the middle of an empty board, where every menu lists all eight moves.
    pub entries: Vec<(char, Move)>,
    pub listed: ListedMoves,
    /// A key that is not on the menu, and that does not quit the game.
    pub unused_key: char,
    /// Whether the program followed a whole game of legal moves that was typed with this menu.
    pub is_confirmed: bool,
}

impl Menu {
    /// Returns the key to type for a move. For a move that the menu does not list, it returns the
    /// key after the last listed key, which the program should reject.
    pub fn key(&self, turn: &Turn, path: &[Point]) -> char {
        let is_listed = |step: &Move| {
            let target = turn.from + *step;
            match self.listed {
                ListedMoves::All => true,
                ListedMoves::OnBoard => SIZE.contains(target),
                ListedMoves::Legal => {
                    SIZE.contains(target) && !path[..turn.visited].contains(&target)
                }
            }
        };
        let listed = self.entries.iter().map(|&(_, step)| step).filter(is_listed);
        let place = listed.take_while(|&step| step != turn.step).count();
        self.entries
            .get(place)
            .map_or(self.unused_key, |&(key, _)| key)
    }

    /// Whether each key is known to always mean the same move. If not, a bug that changes the menu
    /// also changes what the keys mean, so the judge cannot be sure which move it chose.
    pub fn is_fixed(&self) -> bool {
        self.listed == ListedMoves::All && self.is_confirmed
    }
}
