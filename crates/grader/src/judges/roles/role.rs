//! What a method may be for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::settings::Topic;
use crate::source::class::Method;
use crate::text::words_of_name;

/// Of two that a method fits as well, and that its name suggests alike, it gets the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Rows,
    Cols,
    Size,
    Area,
    Limit,
    IsWithinLimit,
    IsUsable,
    Copy,
    Destroy,
    IsOnBoard,
    IsOffBoard,
    IsLegal,
    IsFree,
    IsBlocked,
    IsVisited,
    IsMove,
    Get,
    Status,
    Mark,
    Start,
    Unmark,
    Undo,
    Clear,
    Count,
    NextNumber,
    MovesMade,
    Left,
    IsFull,
    IsCircuit,
    HasRoom,
    IsEmpty,
    IsStarted,
    Knight,
    KnightX,
    KnightY,
    Path,
    SquareOf,
    Eight,
    Moves,
    MoveAt,
    Landing,
    Degree,
    NextSquares,
    NextMoves,
    IsStuck,
    CanMove,
    Print,
}

#[derive(Deserialize)]
struct About {
    topic: Topic,
    does: String,
    words: String,
}

static ROLES: LazyLock<BTreeMap<Role, About>> =
    LazyLock::new(|| toml::from_str(include_str!("roles.toml")).expect("the file is fixed"));

impl Role {
    pub fn all() -> impl Iterator<Item = Self> {
        ROLES.keys().copied()
    }

    pub fn topic(self) -> Topic {
        ROLES[&self].topic
    }

    /// To follow a method's name.
    pub fn does(self) -> &'static str {
        &ROLES[&self].does
    }

    pub fn changes_squares(self) -> bool {
        matches!(self.topic(), Topic::Marking | Topic::Undoing)
    }

    pub fn is_named_by(self, method: &Method) -> bool {
        Self::suggested_by(method).contains(&self)
    }

    pub fn suggested_by(method: &Method) -> Vec<Self> {
        if method.name == "operator<<" {
            return vec![Self::Print];
        }
        let words = words_of_name(&method.name);
        if words
            .iter()
            .any(|word| ["not", "no"].contains(&word.as_str()))
        {
            return Vec::new();
        }
        let by_pairs = with_any(&Vec::from_iter(words.windows(2).map(<[String]>::concat)));
        if by_pairs.is_empty() {
            with_any(&words)
        } else {
            by_pairs
        }
    }
}

fn with_any(words: &[String]) -> Vec<Role> {
    let roles = ROLES.iter().filter(|(_, about)| {
        about
            .words
            .split(' ')
            .any(|known| words.iter().any(|word| word == known))
    });
    roles.map(|(&role, _)| role).collect()
}
