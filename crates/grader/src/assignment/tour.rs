//! The `tour` judge's part of an assignment: how input is typed, and which boards are tried.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use tourboard::{MAX_SIDE, Point, Size};

use super::Pool;
use crate::sandbox::Amount;

/// Boards are listed square by square and drawn in feedback, so they stay modest.
const LONGEST_SIDE: usize = 100;

/// `[judge.tour]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The ways in which a program may expect its input. The first is the handout's.
    pub inputs: Templates,
    /// Whether the tour must end a knight's move from its start.
    #[serde(default)]
    pub circuit: bool,
    /// The longest side that a program must handle.
    #[serde(default = "handout_max_side")]
    pub max_side: usize,
}

fn handout_max_side() -> usize {
    MAX_SIDE
}

/// One or more texts that each hold `{rows}`, `{cols}`, `{x}` and `{y}`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Templates(Vec<String>);

impl Templates {
    pub fn all(&self) -> &[String] {
        &self.0
    }
}

impl TryFrom<Vec<String>> for Templates {
    type Error = String;

    fn try_from(templates: Vec<String>) -> Result<Self, String> {
        if templates.is_empty() {
            return Err(r#"give at least one, such as "{rows}\n{cols}\n({x}, {y})""#.into());
        }
        for template in &templates {
            let blanks = ["{rows}", "{cols}", "{x}", "{y}"];
            if let Some(blank) = blanks.iter().find(|blank| !template.contains(*blank)) {
                return Err(format!(
                    "{template:?} has no {blank}; each input needs {}",
                    blanks.join(", ")
                ));
            }
        }
        Ok(Self(templates))
    }
}

/// A board and a start, written `5x6@0,2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Puzzle {
    pub size: Size,
    pub start: Point,
}

impl Puzzle {
    /// Whether there is a tour, or a circuit if that is what is asked for.
    pub fn is_solvable(self, circuit: bool) -> bool {
        if circuit {
            knights_tour::circuit_exists(self.size).is_ok()
        } else {
            knights_tour::tour_exists(self.size, self.start).is_ok()
        }
    }
}

impl TryFrom<String> for Puzzle {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (size, start) = text
            .split_once('@')
            .ok_or(r#"a case is SIZE@X,Y, such as "5x6@0,2""#)?;
        Ok(Self {
            size: Board::try_from(size.to_owned())?.0,
            start: knights_tour::parse_square(start).map_err(|error| error.to_string())?,
        })
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}@{},{}", self.size, self.start.x, self.start.y)
    }
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Board(Size);

impl TryFrom<String> for Board {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let size = knights_tour::parse_size(&text).map_err(|error| error.to_string())?;
        if size.rows.max(size.cols) > LONGEST_SIDE {
            return Err(format!(
                "a case's board has at most {LONGEST_SIDE} squares a side"
            ));
        }
        Ok(Self(size))
    }
}

/// What a tour case asks of a program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Task {
    /// The right answer, within the time limit.
    Solve(Puzzle),
    /// No wrong answer within this much processor time.
    Attempt(Puzzle, Duration),
    /// To cope with a board that is too large or a start that is off it.
    Refuse(Puzzle),
    /// To name squares as the handout does.
    Convention,
}

/// `[group.tours]`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tours {
    /// Always run.
    cases: Vec<Puzzle>,
    boards: Vec<Board>,
    starts: Starts,
    /// How many starts to draw on each board.
    draw: Option<usize>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Starts {
    #[default]
    All,
    WithTour,
    WithoutTour,
}

impl Tours {
    pub fn pools(&self, settings: &Settings) -> Result<Vec<Pool>, String> {
        all_proper(&self.cases, settings)?;
        let mut pools = vec![pool(&self.cases, Task::Solve, None)];
        for &Board(size) in &self.boards {
            let everywhere: Vec<Puzzle> =
                size.squares().map(|start| Puzzle { size, start }).collect();
            all_proper(&everywhere, settings)?;
            let wanted = |puzzle: &Puzzle| match self.starts {
                Starts::All => true,
                Starts::WithTour => puzzle.is_solvable(settings.circuit),
                Starts::WithoutTour => !puzzle.is_solvable(settings.circuit),
            };
            let mut puzzles: Vec<Puzzle> = everywhere.into_iter().filter(wanted).collect();
            if puzzles.is_empty() {
                return Err(format!(
                    "{size} has none of the `starts` asked for; see `knights_tour starts {size}`"
                ));
            }
            puzzles.retain(|puzzle| !self.cases.contains(puzzle));
            pools.push(pool(&puzzles, Task::Solve, self.draw));
        }
        Ok(pools)
    }
}

/// `[group.goal]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Goal {
    cases: Vec<Puzzle>,
    /// Shared between the cases.
    cpu_seconds: Amount,
}

impl Goal {
    pub fn pools(&self, settings: &Settings) -> Result<Vec<Pool>, String> {
        all_proper(&self.cases, settings)?;
        let each = Duration::from_secs_f64(self.cpu_seconds.0 / self.cases.len().max(1) as f64);
        Ok(vec![pool(
            &self.cases,
            |puzzle| Task::Attempt(puzzle, each),
            None,
        )])
    }
}

/// `[group.bad_input]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BadInput {
    cases: Vec<Puzzle>,
}

impl BadInput {
    pub fn pools(&self, settings: &Settings) -> Result<Vec<Pool>, String> {
        match self
            .cases
            .iter()
            .find(|puzzle| objection(puzzle, settings).is_none())
        {
            Some(puzzle) => Err(format!(
                "{puzzle} is good input; use a side above `max_side` or a start off the board"
            )),
            None => Ok(vec![pool(&self.cases, Task::Refuse, None)]),
        }
    }
}

fn pool(puzzles: &[Puzzle], task: impl Fn(Puzzle) -> Task, draw: Option<usize>) -> Pool {
    let named = |puzzle: &Puzzle| (puzzle.to_string(), super::Task::Tour(task(*puzzle)));
    Pool {
        tasks: puzzles.iter().map(named).collect(),
        draw,
    }
}

fn all_proper(puzzles: &[Puzzle], settings: &Settings) -> Result<(), String> {
    puzzles
        .iter()
        .find_map(|puzzle| objection(puzzle, settings))
        .map_or(Ok(()), Err)
}

/// Why a program may refuse the puzzle, if it may.
fn objection(puzzle: &Puzzle, settings: &Settings) -> Option<String> {
    let Puzzle { size, start } = *puzzle;
    if size.rows.max(size.cols) > settings.max_side {
        Some(format!(
            "{size} has a side above `max_side`, which is {}",
            settings.max_side
        ))
    } else if !size.contains(start) {
        Some(format!(
            "{puzzle} starts off the board: X is the column and Y the row, both from 0"
        ))
    } else {
        None
    }
}
