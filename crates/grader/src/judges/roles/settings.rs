//! The `roles` judge's part of `assignment.toml`, and its cases.

use serde::Deserialize;

use crate::judges::cases::{Case, Pool};
use crate::results::Bug;

/// `[judge.roles]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RolesJudge {
    /// Whether a board may also be printed with the row y = 0 at the top.
    pub either_way_up: bool,
}

/// `[group.roles]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    part: PartName,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PartName {
    Members,
    Zeroed,
    Limit,
    Moves,
    Methods,
}

/// What one case is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Rows,
    Cols,
    Board,
    Size,
    Zeros,
    Limit,
    Moves,
    Bodies,
    Getters,
    Squares,
    Marking,
    Undoing,
    Progress,
    Onward,
    Printing,
}

/// Each with its part, its case's name and its label.
const TOPICS: [(Topic, PartName, &str, &str); 15] = [
    (Topic::Rows, PartName::Members, "m_rows", "m_rows"),
    (Topic::Cols, PartName::Members, "m_cols", "m_cols"),
    (Topic::Board, PartName::Members, "m_board", "m_board"),
    (Topic::Size, PartName::Zeroed, "size", "A new board's size"),
    (
        Topic::Zeros,
        PartName::Zeroed,
        "zeros",
        "A new board's squares",
    ),
    (
        Topic::Limit,
        PartName::Limit,
        "limit",
        "Asking for more than 15",
    ),
    (Topic::Moves, PartName::Moves, "moves", "The table of moves"),
    (
        Topic::Bodies,
        PartName::Methods,
        "bodies",
        "What is declared is written",
    ),
    (
        Topic::Getters,
        PartName::Methods,
        "getters",
        "Giving the size, and copying",
    ),
    (
        Topic::Squares,
        PartName::Methods,
        "squares",
        "Questions about a square",
    ),
    (
        Topic::Marking,
        PartName::Methods,
        "marking",
        "Marking a square",
    ),
    (
        Topic::Undoing,
        PartName::Methods,
        "undoing",
        "Taking marks back",
    ),
    (
        Topic::Progress,
        PartName::Methods,
        "progress",
        "How far the tour has got",
    ),
    (
        Topic::Onward,
        PartName::Methods,
        "onward",
        "Where the knight can go",
    ),
    (Topic::Printing, PartName::Methods, "printing", "Printing"),
];

impl Part {
    pub fn pool(&self) -> Pool<Topic> {
        let topics = TOPICS
            .into_iter()
            .filter(|(_, part, ..)| *part == self.part);
        let cases = topics.map(|(topic, _, name, label)| Case {
            label: Some(label.into()),
            ..Case::new(name, topic)
        });
        Pool::always(cases.collect())
    }
}

impl Topic {
    /// Whether a class may leave it to part 2.
    pub fn is_optional(self) -> bool {
        self > Self::Bodies
    }

    pub fn bug(self) -> Bug {
        match self {
            Self::Rows | Self::Cols | Self::Board => Bug::WrongMembers,
            Self::Size | Self::Zeros | Self::Getters => Bug::WrongSize,
            Self::Limit => Bug::SizeLimit,
            Self::Moves => Bug::WrongMoves,
            Self::Bodies => Bug::MissingMethod,
            Self::Squares | Self::Onward => Bug::WrongLegality,
            Self::Marking => Bug::WrongNumbering,
            Self::Undoing => Bug::WrongUndo,
            Self::Progress => Bug::WrongCompletion,
            Self::Printing => Bug::WrongPrinting,
        }
    }
}
