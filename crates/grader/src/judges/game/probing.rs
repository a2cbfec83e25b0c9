//! Learns a game program's habits (its input format) from probes, which are short unscored games.
//! The program *follows* a probe if it prints the correct boards for it.
//!
//! The handout's format is tried first. If the program does not follow it, `probe::search` finds
//! how the starting square is typed, and the square that the program then marks shows how it
//! numbers its board. After that, each way of entering a move is tried until the program follows
//! one.

use std::time::Duration;

use tourboard::{MOVES, Move, Point};

use super::habits::{GameHabits, MoveEntry};
use super::menu::{ListedMoves, Menu};
use super::notation::{Axes, GameNotation};
use super::play::{PlayedGame, words};
use super::position;
use super::scenario::Scenario;
use super::script::{SIZE, Script};
use crate::judges::probe::{
    self, CachingRunner, Detour, DialogueTest, FORMS_WITHOUT_LETTERS, MOST_TIMEOUTS, SQUARE_FORMS,
};
use crate::judges::runner::Runner;
use crate::sandbox::{Ending, Limits, Run, SandboxError};

/// The starting square of the probes. It is on no line of symmetry, so a mirrored board is
/// detected, and all eight moves from it are legal.
const START: Point = Point::new(2, 3);
/// The moves of a probe. The fourth is illegal, to find out what the program prints when it rejects
/// a move.
const PROBE_MOVES: [Move; 5] = [
    Move::new(2, 1),
    Move::new(1, -2),
    Move::new(-2, -1),
    Move::new(3, 3),
    Move::new(-2, 1),
];
/// The number of visited squares that a program must show correctly to count as following a probe.
const SQUARES_TO_FOLLOW: usize = 3;
const MENU_KEYS: [&str; 3] = ["0123456789", "abcdefghi", "ABCDEFGHI"];
/// The processor time limit for every probe after the first. The next constant is their output
/// limit.
const BRIEF_CPU: Duration = Duration::from_millis(500);
const BRIEF_OUTPUT_BYTES: u64 = 128 << 10;

/// Returns the input format that the program follows, or the handout's format if it follows none.
pub fn learn(
    program: &mut dyn Runner,
    handouts: &GameNotation,
) -> Result<GameHabits, SandboxError> {
    let mut prober = GameProber {
        limits: program.conditions().limits,
        program: CachingRunner::new(program),
        handouts,
        timeouts: 0,
        followed_up: Vec::new(),
    };
    let plain = prober.try_habits(opening(None, handouts.clone()))?;
    if plain.is_followed {
        return Ok(plain);
    }
    prober.limits = probe::short_limits(prober.program.conditions(), BRIEF_CPU, BRIEF_OUTPUT_BYTES);
    let detours = Detour::COMMON.into_iter().chain(Detour::RARE).map(Some);
    let dialogues = [None].into_iter().chain(detours).flat_map(|detour| {
        let others = SQUARE_FORMS
            .into_iter()
            .filter(|form| *form != handouts.form);
        let forms = [handouts.form.as_str()].into_iter().chain(others);
        forms.map(move |form| opening(detour, notation(form, Axes::default())))
    });
    Ok(probe::search(&mut prober, dialogues)?.unwrap_or(plain))
}

fn notation(form: &str, axes: Axes) -> GameNotation {
    GameNotation {
        form: form.into(),
        axes,
    }
}

fn opening(detour: Option<Detour>, start: GameNotation) -> GameHabits {
    GameHabits::new(detour, start.clone(), MoveEntry::Offset(start))
}

fn from_the_start(moves: &[Move]) -> Script {
    Script {
        start: START,
        moves: moves.into(),
    }
}

struct GameProber<'a> {
    program: CachingRunner<'a>,
    handouts: &'a GameNotation,
    limits: Limits,
    timeouts: usize,
    /// The detours (extra first questions) with which moves have already been tried. A program
    /// often accepts the starting square in several formats, but moves are tried with only the
    /// first.
    followed_up: Vec<Option<Detour>>,
}

impl DialogueTest for GameProber<'_> {
    type Dialogue = GameHabits;
    type Found = GameHabits;

    fn passes_short_probe(&mut self, dialogue: &GameHabits) -> Result<bool, SandboxError> {
        Ok(!self.followed_up.contains(&dialogue.detour) && !self.axes_shown(dialogue)?.is_empty())
    }

    fn follow_up(&mut self, dialogue: GameHabits) -> Result<Option<GameHabits>, SandboxError> {
        self.followed_up.push(dialogue.detour);
        for axes in self.axes_shown(&dialogue)? {
            let habits = opening(dialogue.detour, notation(&dialogue.start.form, axes));
            let mut found = self.first_followed(&habits, self.likely_entries(&habits.start))?;
            if found.is_none() {
                let menu = self.menu(&habits)?.map(MoveEntry::Menu);
                found = self.first_followed(&habits, menu.into_iter().chain(rare_entries(axes)))?;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn timeouts(&self) -> usize {
        self.timeouts
    }
}

/// Returns the uncommon ways of entering a move, whose format or order of numbers differs from the
/// starting square's.
fn rare_entries(axes: Axes) -> Vec<MoveEntry> {
    let (numeric, lettered) = SQUARE_FORMS.split_at(FORMS_WITHOUT_LETTERS);
    let turned = Axes::all().filter(|axes| !axes.counts_from_one);
    let mut entries =
        Vec::from_iter(turned.map(|axes| MoveEntry::Offset(notation("{x} {y}", axes))));
    for pair in numeric.iter().map(|form| notation(form, axes)) {
        entries.extend([MoveEntry::Offset(pair.clone()), MoveEntry::Square(pair)]);
    }
    for axes in Axes::all().filter(|axes| axes.counts_from_one && axes.column_first) {
        entries.extend(
            lettered
                .iter()
                .map(|form| MoveEntry::Square(notation(form, axes))),
        );
    }
    entries
}

impl GameProber<'_> {
    /// Runs the program with the script's starting square followed by the `typed` moves. Returns
    /// the result of calling `look` on the game.
    fn play<T>(
        &mut self,
        habits: &GameHabits,
        script: &Script,
        typed: Vec<String>,
        look: impl FnOnce(&PlayedGame) -> T,
    ) -> Result<T, SandboxError> {
        let input = habits.input(script.start, &typed, 0);
        let run = match self.timeouts < MOST_TIMEOUTS {
            true => habits.by_turns(self.program.run(&input, self.limits)?),
            false => Run::silent(Ending::CpuLimit),
        };
        self.timeouts += usize::from(run.is_out_of_time());
        Ok(look(&PlayedGame::new(script, typed, &run, &self.limits)))
    }

    fn try_habits(&mut self, habits: GameHabits) -> Result<GameHabits, SandboxError> {
        let script = from_the_start(&PROBE_MOVES);
        self.play(&habits, &script, habits.typed_moves(&script), |play| {
            GameHabits {
                is_followed: play.furthest_shown() >= Some(SQUARES_TO_FOLLOW),
                mid_game_messages: words(&play.shown).map(String::from).collect(),
                ..habits.clone()
            }
        })
    }

    fn first_followed(
        &mut self,
        habits: &GameHabits,
        entries: impl IntoIterator<Item = MoveEntry>,
    ) -> Result<Option<GameHabits>, SandboxError> {
        for moves in entries {
            let tried = self.try_habits(GameHabits {
                moves,
                ..habits.clone()
            })?;
            if tried.is_followed {
                return Ok(Some(tried));
            }
        }
        Ok(None)
    }

    /// Types only a starting square, and returns each way of numbering the squares that explains
    /// which square the program marked.
    fn axes_shown(&mut self, dialogue: &GameHabits) -> Result<Vec<Axes>, SandboxError> {
        let typed = dialogue.start.axes.numbers(START);
        self.play(dialogue, &from_the_start(&[]), Vec::new(), |play| {
            let is_shown = |axes: &Axes| {
                let start = SIZE.squares().find(|&square| axes.numbers(square) == typed);
                start.is_some_and(|start| {
                    play.grids()
                        .any(|(_, cells)| position::marks_start(cells, start))
                })
            };
            Axes::all().filter(is_shown).collect()
        })
    }

    fn likely_entries(&self, start: &GameNotation) -> Vec<MoveEntry> {
        let mut entries = vec![MoveEntry::Square(start.clone())];
        entries.extend((!start.has_letters()).then(|| MoveEntry::Offset(start.clone())));
        entries.push(MoveEntry::Offset(self.handouts.clone()));
        entries
    }

    /// Types these menu keys, one on each line, and returns the move that the program makes from
    /// the starting square. Returns `None` unless the output shows exactly one move.
    fn move_for(
        &mut self,
        habits: &GameHabits,
        keys: &[char],
    ) -> Result<Option<Move>, SandboxError> {
        // The script's moves are placeholders that only give the number of lines typed. The real
        // move is not known yet.
        let script = from_the_start(&vec![Move::default(); keys.len()]);
        let typed = keys.iter().map(char::to_string).collect();
        self.play(habits, &script, typed, |play| {
            let mut made = MOVES.into_iter().filter(|&step| {
                play.grids()
                    .any(|(_, cells)| position::shows_first_move(cells, START, step))
            });
            made.next().filter(|_| made.next().is_none())
        })
    }

    /// Learns the program's menu of moves by trying each key at the starting square, where every
    /// menu lists all eight moves. Returns `None` if the keys do not make all eight moves.
    fn menu(&mut self, habits: &GameHabits) -> Result<Option<Menu>, SandboxError> {
        let mut menu = Menu {
            entries: Vec::new(),
            listed: ListedMoves::All,
            unused_key: '9',
            is_confirmed: false,
        };
        let habits = with_menu(habits, &menu);
        for keys in MENU_KEYS.map(|keys| Vec::from_iter(keys.chars())) {
            if self.move_for(&habits, &keys[1..2])?.is_none() {
                continue;
            }
            let mut unused = Vec::new();
            for key in keys {
                match self.move_for(&habits, &[key])? {
                    Some(step) if menu.entries.len() < MOVES.len() => {
                        menu.entries.push((key, step))
                    }
                    _ => unused.push(key),
                }
            }
            if !MOVES
                .iter()
                .all(|step| menu.entries.iter().any(|entry| entry.1 == *step))
            {
                return Ok(None);
            }
            // Choose a key to use for illegal moves. The key just after the menu is the best test,
            // unless it is a command such as "quit".
            let (first_key, first_move) = menu.entries[0];
            unused.sort_by_key(|&key| key < first_key);
            menu.unused_key = unused[0];
            for key in unused {
                if self.move_for(&habits, &[key, first_key])? == Some(first_move) {
                    menu.unused_key = key;
                    break;
                }
            }
            return self.with_best_listing(&habits, menu).map(Some);
        }
        Ok(None)
    }

    /// Returns `menu` with the `listed` value that fits the program best. It plays a game that
    /// reaches all four edges, because menus differ there in which moves they leave out.
    fn with_best_listing(&mut self, habits: &GameHabits, menu: Menu) -> Result<Menu, SandboxError> {
        let script = &Scenario::LegalMoves.games(1)[0];
        let mut best = (None, menu.clone());
        for listed in [ListedMoves::All, ListedMoves::Legal, ListedMoves::OnBoard] {
            let menu = Menu {
                listed,
                ..menu.clone()
            };
            let habits = with_menu(habits, &menu);
            let reached = self.play(&habits, script, habits.typed_moves(script), |play| {
                play.furthest_shown()
            })?;
            if reached >= Some(script.moves.len()) {
                return Ok(Menu {
                    is_confirmed: true,
                    ..menu
                });
            }
            if reached > best.0 {
                best = (reached, menu);
            }
        }
        Ok(best.1)
    }
}

fn with_menu(habits: &GameHabits, menu: &Menu) -> GameHabits {
    GameHabits::new(
        habits.detour,
        habits.start.clone(),
        MoveEntry::Menu(menu.clone()),
    )
}
