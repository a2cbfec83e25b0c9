//! The `calls` judge's part of an assignment: sequences of calls on a student's `TourBoard`.

mod sequences;
mod walk;

use serde::{Deserialize, Serialize};

use super::Pool;

const MOST_RANDOM: usize = 200;

/// `[judge.calls]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Whether a board may also be printed with the row y = 0 at the top.
    pub either_way_up: bool,
}

/// `[group.calls]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cases {
    topic: Topic,
    /// How many random sequences there are besides the fixed ones.
    #[serde(default)]
    random: usize,
    /// How many of those `grade` draws.
    draw: Option<usize>,
}

/// What a group's sequences are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Topic {
    Moves,
    Sizes,
    Limit,
    Placing,
    Legality,
    Moving,
    Undo,
    Completion,
    Printing,
}

/// Calls to make, in order, in one run of the harness.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Task {
    pub calls: Vec<Call>,
}

/// A size is rows and columns, and a square or a move is x and y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Call {
    Moves,
    New(usize, usize),
    Size,
    Number(i32, i32),
    /// The number of every square.
    Squares,
    Place(i32, i32),
    Position,
    Legal(i32, i32),
    Move(i32, i32),
    Undo,
    Complete,
    Print,
}

impl Call {
    /// The harness's name for the call, and for its own part that makes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::New(..) => "new",
            Self::Size => "size",
            Self::Number(..) | Self::Squares => "number",
            Self::Place(..) => "place",
            Self::Position => "position",
            Self::Legal(..) => "legal",
            Self::Move(..) => "move",
            Self::Undo => "undo",
            Self::Complete => "complete",
            Self::Print => "print",
        }
    }
}

impl Cases {
    pub fn pools(&self) -> Result<Vec<Pool>, String> {
        if self.random > MOST_RANDOM {
            return Err(format!(
                "`random` is at most {MOST_RANDOM}, since `check` runs every sequence"
            ));
        }
        if self.draw.is_some_and(|draw| draw > self.random) {
            return Err(
                "`draw` is how many of the `random` sequences a class gets, so it cannot be more"
                    .into(),
            );
        }
        let word = sequences::word(self.topic);
        let task =
            |name: &str, calls| (format!("{word}-{name}"), super::Task::Calls(Task { calls }));
        let fixed = sequences::fixed(self.topic)
            .into_iter()
            .map(|(name, calls)| task(name, calls));
        let random = (1..=self.random).map(|number| {
            Some(task(
                &number.to_string(),
                sequences::random(self.topic, number)?,
            ))
        });
        let random = random
            .collect::<Option<_>>()
            .ok_or("this topic has nothing to vary; remove `random`")?;
        Ok(vec![
            Pool {
                tasks: fixed.collect(),
                draw: None,
            },
            Pool {
                tasks: random,
                draw: self.draw,
            },
        ])
    }
}
