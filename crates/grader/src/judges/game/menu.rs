//! A game that offers its moves as a list, and reads the number or the letter of one of them.

use tourboard::{Move, Point};

use super::script::{SIZE, Turn};

/// Which of the eight moves a menu lists. One that leaves moves out numbers the rest afresh.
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
    /// A key that is on no list, and that does not end the game.
    pub unused_key: char,
    /// Whether a whole game of legal moves was played with this menu.
    pub is_confirmed: bool,
}

impl Menu {
    /// The key for a move. A move that is not on the list is typed as the key after the list's end.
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

    /// Whether a key always means the same move. Otherwise a bug that changes the list also changes
    /// what the keys mean, and the judge cannot be sure which move it has asked for.
    pub fn is_fixed(&self) -> bool {
        self.listed == ListedMoves::All && self.is_confirmed
    }
}
