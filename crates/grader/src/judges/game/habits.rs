//! How one game is played: what is typed for a start and a move, and what it says meanwhile.

use std::collections::HashSet;

use tourboard::{Move, Point};

use super::play::{Play, words};
use super::position;
use super::script::{SIZE, Script};
use super::settings::GameJudge;
use crate::judges::detour::Detour;
use crate::judges::remembering::Remembering;
use crate::judges::runner::{Input, Runner};
use crate::sandbox::{Run, SandboxError};

/// The probe is unlike its own mirror images. Its fourth move is refused, to hear how the game
/// takes that.
const PROBE_START: Point = Point::new(2, 3);
const PROBE_MOVES: [Move; 5] = [
    Move::new(2, 1),
    Move::new(1, -2),
    Move::new(-2, -1),
    Move::new(3, 3),
    Move::new(-2, 1),
];
/// How many of the probe's squares a game must show.
const SQUARES_TO_FOLLOW: usize = 3;
const OTHER_FORMS: [&str; 2] = ["{row}\n{col}", "{row},{col}"];
/// After this many probes that never end, the handout's way has to do.
const MOST_ENDLESS_PROBES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Habits {
    /// How a pair of numbers is typed.
    form: String,
    detour: Option<Detour>,
    convention: Convention,
    /// What it says in the course of a game, refusals included.
    pub says_in_play: HashSet<String>,
}

/// The default is the handout's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Convention {
    takes_squares: bool,
    counts_from_one: bool,
    column_first: bool,
    rows_from_the_bottom: bool,
}

impl Convention {
    /// Those nearest to the handout's come first.
    fn all() -> Vec<Self> {
        let mut numbers: Vec<u8> = (0..16).collect();
        numbers.sort_by_key(|bits| bits.count_ones());
        let conventions = numbers.into_iter().map(|bits| Self {
            takes_squares: bits & 1 != 0,
            counts_from_one: bits & 2 != 0,
            column_first: bits & 4 != 0,
            rows_from_the_bottom: bits & 8 != 0,
        });
        conventions.collect()
    }

    fn square(self, square: Point) -> Point {
        let last_row = SIZE.rows as i32 - 1;
        let y = if self.rows_from_the_bottom {
            last_row - square.y
        } else {
            square.y
        };
        let base = i32::from(self.counts_from_one);
        self.in_order(Point::new(square.x + base, y + base))
    }

    fn step(self, from: Point, step: Move) -> Point {
        let to = self.square(from + step);
        if self.takes_squares {
            to
        } else {
            to - self.square(from)
        }
    }

    fn in_order(self, pair: Point) -> Point {
        if self.column_first {
            Point::new(pair.y, pair.x)
        } else {
            pair
        }
    }

    fn differences(self) -> impl Iterator<Item = String> {
        let phrases = [
            (
                self.takes_squares,
                "takes the square to move to, and not an offset",
            ),
            (self.counts_from_one, "counts rows and columns from 1"),
            (self.column_first, "takes the column before the row"),
            (self.rows_from_the_bottom, "counts rows from the bottom"),
        ];
        let phrases = phrases.into_iter().filter(|(applies, _)| *applies);
        phrases.map(|(_, text)| text.to_owned())
    }
}

impl Habits {
    /// Plays a short game in each way in turn, the handout's first, until the boards follow it.
    pub fn learn(program: &mut dyn Runner, judge: &GameJudge) -> Result<Self, SandboxError> {
        let mut program = Remembering::new(program);
        let limits = program.conditions().limits;
        let script = Script {
            start: PROBE_START,
            moves: PROBE_MOVES.into(),
        };
        let (mut handouts, mut endless, mut boardless) = (None, 0, Vec::new());
        for mut habits in Self::candidates(judge) {
            // No way of naming squares helps a dialogue that gets no board past the start.
            if boardless.contains(&(habits.form.clone(), habits.detour)) {
                continue;
            }
            let run = habits.by_turns(program.run(&habits.input(&script, 0), limits)?);
            let play = Play::new(&script, &run, &limits);
            habits.says_in_play = words(&play.shown).map(String::from).collect();
            if follows(&play) {
                return Ok(habits);
            }
            if !play
                .grids()
                .any(|(_, cells)| position::has_one_visit(cells))
            {
                boardless.push((habits.form.clone(), habits.detour));
            }
            handouts.get_or_insert(habits);
            endless += usize::from(run.ran_on());
            if endless >= MOST_ENDLESS_PROBES {
                break;
            }
        }
        Ok(handouts.unwrap_or_default())
    }

    fn candidates(judge: &GameJudge) -> Vec<Self> {
        let forms = [judge.input.as_str()].into_iter().chain(OTHER_FORMS);
        let mut all = Vec::new();
        for detour in [None].into_iter().chain(Detour::COMMON.map(Some)) {
            for form in forms.clone() {
                all.extend(Convention::all().into_iter().map(|convention| Self {
                    form: form.into(),
                    detour,
                    convention,
                    ..Self::default()
                }));
            }
        }
        all
    }

    /// The script, and then some spare lines that are each [`SPARE_SQUARE`].
    pub fn input(&self, script: &Script, spares: usize) -> Input {
        let turns = script.turns().into_iter();
        let moves = turns.map(|turn| self.convention.step(turn.from, turn.step));
        let spares = vec![self.convention.square(SPARE_SQUARE); spares];
        let mut lines: Vec<String> = self.detour.iter().flat_map(|at| at.lines()).collect();
        for pair in [self.convention.square(script.start)]
            .into_iter()
            .chain(moves)
            .chain(spares)
        {
            let text = self.form.replace("{row}", &pair.y.to_string());
            lines.extend(
                text.replace("{col}", &pair.x.to_string())
                    .lines()
                    .map(String::from),
            );
        }
        Input::typed(lines)
    }

    /// The run with one read for the start and one for each move, however many lines those took.
    pub fn by_turns(&self, mut run: Run) -> Run {
        let skipped = self.detour.map_or(0, |detour| detour.lines().count());
        if let Some(reads) = &mut run.asked_at {
            let turns = reads
                .iter()
                .skip(skipped)
                .step_by(self.form.lines().count());
            *reads = turns.copied().collect();
        }
        run
    }

    /// How it differs from the handout's game, as phrases to follow "it".
    pub fn differences(&self, judge: &GameJudge) -> Vec<String> {
        let lines = self.form.replace(['{', '}'], "").replace('\n', "`, `");
        let form = (self.form != judge.input).then(|| format!("reads each pair as `{lines}`"));
        let detour = self
            .detour
            .map(|detour| format!("{} first", detour.description()));
        form.into_iter()
            .chain(detour)
            .chain(self.convention.differences())
            .collect()
    }

    /// The handout and its starter fix what the numbers mean, so another meaning is another game.
    pub fn changes_the_task(&self) -> bool {
        self.convention != Convention::default() || self.detour.is_some_and(Detour::is_choice)
    }
}

/// Typed after the last move. It is no knight's move, and a new game would take it for its start.
pub const SPARE_SQUARE: Point = Point::new(3, 3);

fn follows(play: &Play) -> bool {
    play.furthest_shown() >= Some(SQUARES_TO_FOLLOW)
}
