//! How one program's game is played: what is typed for the start, and what for each move.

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

/// Typed after the last move. It is no knight's move, and a new game would take it for its start.
pub const SPARE_SQUARE: Point = Point::new(3, 3);

#[derive(Clone, Debug)]
pub struct GameHabits {
    pub(super) detour: Option<Detour>,
    pub(super) start: GameNotation,
    pub(super) moves: MoveEntry,
    /// Whether the program's boards followed a probe that was typed in this way.
    pub(super) is_followed: bool,
    /// What the program says in the course of a game, refusals included.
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

    /// What is typed for each move of the script.
    pub(super) fn typed_moves(&self, script: &Script) -> Vec<String> {
        let path = script.path();
        let typed = script.turns().into_iter().map(|turn| match &self.moves {
            MoveEntry::Offset(notation) => notation.offset(turn.step),
            MoveEntry::Square(notation) => notation.square(turn.from + turn.step),
            MoveEntry::Menu(menu) => menu.key(&turn, &path).to_string(),
        });
        typed.collect()
    }

    /// The start and the `moves`, and then [`SPARE_SQUARE`] as many times as `spares` says.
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

    /// The run with one read for the start and one for each move, however many lines those took.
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

    /// Whether a fault that was seen must be the program's, and cannot come from how it was played.
    pub(super) fn can_prove(&self, scenario: Scenario, finding: &Finding) -> bool {
        // A square or a key that is off the board may be the program's own command to quit.
        let may_be_a_command = finding.bug == Some(Bug::EndsEarly) && scenario.has_refusals();
        self.is_followed
            && match &self.moves {
                MoveEntry::Offset(_) => true,
                MoveEntry::Square(_) => !may_be_a_command,
                MoveEntry::Menu(menu) => menu.is_fixed() && !may_be_a_command,
            }
    }

    /// How the game differs from the handout's, as phrases to follow "it".
    pub(super) fn differences(&self, handouts: &GameNotation) -> Vec<String> {
        let detour = self
            .detour
            .map(|detour| format!("{} first", detour.description()));
        let mut phrases = Vec::from_iter(detour);
        phrases.extend(self.start.differences(handouts));
        match &self.moves {
            MoveEntry::Offset(notation) if *notation == self.start || notation == handouts => {}
            MoveEntry::Offset(_) => phrases.push("reads an offset in another form".into()),
            MoveEntry::Square(_) => phrases.push("takes the square to move to".into()),
            MoveEntry::Menu(_) => phrases.push("takes each move from a list".into()),
        }
        phrases
    }
}
