//! Stores a game program's habits, which means its input format: any extra question that comes
//! first (a detour), how the starting square is typed, and how a move is typed. `probing` learns
//! the habits. The judge uses them to turn each scripted game into input for the program.

use std::collections::HashSet;

use tourboard::Point;

use super::menu::Menu;
use super::notation::GameNotation;
use super::scenario::Scenario;
use super::script::Script;
use crate::judges::probe::Detour;
use crate::judges::runner::Input;
use crate::results::{Bug, Finding};
use crate::sandbox::Run;

/// The entry that is typed after the last move, to see whether the game has ended. As an offset it
/// is not a knight's move, and as the start of a new game it is a valid square.
pub const SPARE_SQUARE: Point = Point::new(3, 3);

#[derive(Clone, Debug)]
pub struct GameHabits {
    pub(super) detour: Option<Detour>,
    pub(super) start: GameNotation,
    pub(super) moves: MoveEntry,
    /// Whether the program printed the correct boards in an unscored trial run that used this input
    /// format.
    pub(super) is_followed: bool,
    /// The messages that the program prints during a game, including its message for an illegal
    /// move.
    pub(super) mid_game_messages: HashSet<String>,
}

/// How a program asks for a move.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveEntry {
    Offset(GameNotation),
    Square(GameNotation),
    Menu(Menu),
}

impl GameHabits {
    pub(super) fn new(detour: Option<Detour>, start: GameNotation, moves: MoveEntry) -> Self {
        Self {
            detour,
            start,
            moves,
            is_followed: false,
            mid_game_messages: HashSet::new(),
        }
    }

    /// Returns the text to type for each move of the script.
    pub(super) fn typed_moves(&self, script: &Script) -> Vec<String> {
        let path = script.path();
        let typed = script.turns().into_iter().map(|turn| match &self.moves {
            MoveEntry::Offset(notation) => notation.offset(turn.step),
            MoveEntry::Square(notation) => notation.square(turn.from + turn.step),
            MoveEntry::Menu(menu) => menu.key(&turn, &path).to_string(),
        });
        typed.collect()
    }

    /// Returns the whole input for a game: the answer to any extra first question, the starting
    /// square, the `moves`, and then `spares` copies of [`SPARE_SQUARE`].
    pub(super) fn input(&self, start: Point, moves: &[String], spares: usize) -> Input {
        let spare = match &self.moves {
            MoveEntry::Offset(notation) | MoveEntry::Square(notation) => {
                notation.square(SPARE_SQUARE)
            }
            MoveEntry::Menu(_) => self.start.square(SPARE_SQUARE).replace('\n', " "),
        };
        let entries = [&[self.start.square(start)], moves, &vec![spare; spares]].concat();
        let lines = entries
            .iter()
            .flat_map(|entry| entry.lines().map(String::from));
        let detour = self.detour.iter().flat_map(|detour| detour.lines());
        Input::typed(detour.chain(lines).collect())
    }

    /// Returns `run` with its list of reads reduced to one for the starting square and one for each
    /// move. The reads for an extra first question, and for the second line of a two-line entry,
    /// are removed.
    pub(super) fn by_turns(&self, mut run: Run) -> Run {
        let skipped = self.detour.map_or(0, |detour| detour.lines().count());
        let lines_of_a_move = match &self.moves {
            MoveEntry::Offset(notation) | MoveEntry::Square(notation) => notation.lines(),
            MoveEntry::Menu(_) => 1,
        };
        if let Some(reads) = &mut run.asked_at {
            let moves = reads.iter().skip(skipped + self.start.lines());
            let turns = reads
                .get(skipped)
                .into_iter()
                .chain(moves.step_by(lines_of_a_move));
            *reads = turns.copied().collect();
        }
        run
    }

    /// Whether this failure is certainly a bug in the program. Returns `false` if the way that the
    /// grader typed the game could have caused it.
    pub(super) fn can_prove(&self, scenario: Scenario, finding: &Finding) -> bool {
        // An illegal square or menu key may happen to be the program's own command to quit.
        let may_be_a_command = finding.bug == Some(Bug::EndsEarly) && scenario.has_refusals();
        self.is_followed
            && match &self.moves {
                MoveEntry::Offset(_) => true,
                MoveEntry::Square(_) => !may_be_a_command,
                MoveEntry::Menu(menu) => menu.is_fixed() && !may_be_a_command,
            }
    }

    /// Lists how the input format differs from the handout's, as phrases that follow "Your game".
    pub(super) fn differences(&self, handouts: &GameNotation) -> Vec<String> {
        let detour = self
            .detour
            .map(|detour| format!("{} first", detour.description()));
        let mut phrases = Vec::from_iter(detour);
        phrases.extend(self.start.differences(handouts));
        match &self.moves {
            MoveEntry::Offset(notation) if *notation == self.start || notation == handouts => {}
            MoveEntry::Offset(_) => {
                phrases.push("reads a move in a different format from the handout's".into())
            }
            MoveEntry::Square(_) => phrases.push("reads each move as the square to move to".into()),
            MoveEntry::Menu(_) => {
                phrases.push("lets the player choose each move from a list".into())
            }
        }
        phrases
    }
}
