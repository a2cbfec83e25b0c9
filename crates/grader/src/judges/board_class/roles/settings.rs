//! Defines the settings of the `roles` judge in `assignment.toml`, and its test cases. Each test
//! group names one `part` of the handout. A part has one or more topics, and each topic is one test
//! case.

use serde::Deserialize;

use crate::judges::cases::{Case, Pool};
use crate::results::Bug;

/// The `roles` judge, with its settings from the `[judge.roles]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RolesJudge {
    /// Whether a board may also be printed with the row y = 0 at the top.
    pub either_way_up: bool,
}

/// The settings of one test group, from its `[group.roles]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RolesGroup {
    part: PartName,
    /// Whether a class may leave the table of moves for part 2 of the coursework. This is allowed
    /// only with `part = "moves"`.
    #[serde(default)]
    optional: bool,
}

/// The task of one test case of the `roles` judge.
#[derive(Clone, Copy, Debug)]
pub struct TopicTask {
    pub topic: ClassTopic,
    /// Whether the student's board class may lack this feature, such as the table of moves. If it
    /// does, the test case is not scored.
    pub is_optional: bool,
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

/// The feature of the class that one test case checks. The order matters: the topics after `Bodies`
/// are tested by running searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClassTopic {
    Rows,
    Cols,
    Board,
    Size,
    Zeros,
    Limit,
    Moves,
    Bodies,
    Squares,
    Marking,
    Undoing,
    Progress,
    Printing,
}

/// Every topic, with the part that it belongs to, its test case's name, and the label that students
/// see.
const TOPICS: [(ClassTopic, PartName, &str, &str); 13] = [
    (ClassTopic::Rows, PartName::Members, "m_rows", "m_rows"),
    (ClassTopic::Cols, PartName::Members, "m_cols", "m_cols"),
    (ClassTopic::Board, PartName::Members, "m_board", "m_board"),
    (
        ClassTopic::Size,
        PartName::Zeroed,
        "size",
        "A new board's size",
    ),
    (
        ClassTopic::Zeros,
        PartName::Zeroed,
        "zeros",
        "A new board's squares",
    ),
    (
        ClassTopic::Limit,
        PartName::Limit,
        "limit",
        "Asking for more than 15 rows or columns",
    ),
    (
        ClassTopic::Moves,
        PartName::Moves,
        "moves",
        "The table of moves",
    ),
    (
        ClassTopic::Bodies,
        PartName::Methods,
        "bodies",
        "Each method is defined once",
    ),
    (
        ClassTopic::Squares,
        PartName::Methods,
        "squares",
        "Checking whether a square can be visited",
    ),
    (
        ClassTopic::Marking,
        PartName::Methods,
        "marking",
        "Marking a square as visited",
    ),
    (
        ClassTopic::Undoing,
        PartName::Methods,
        "undoing",
        "Undoing a move",
    ),
    (
        ClassTopic::Progress,
        PartName::Methods,
        "progress",
        "Telling when the board is full",
    ),
    (
        ClassTopic::Printing,
        PartName::Methods,
        "printing",
        "Printing",
    ),
];

impl RolesGroup {
    pub fn pool(&self) -> Result<Pool<TopicTask>, String> {
        if self.optional && self.part != PartName::Moves {
            return Err("only `part = \"moves\"` can be `optional`".into());
        }
        let topics = TOPICS
            .into_iter()
            .filter(|(_, part, ..)| *part == self.part);
        let cases = topics.map(|(topic, _, name, label)| Case {
            label: Some(label.into()),
            ..Case::new(
                name,
                TopicTask {
                    topic,
                    is_optional: self.optional || topic.is_searched(),
                },
            )
        });
        Ok(Pool::always(cases.collect()))
    }
}

impl ClassTopic {
    /// Whether the topic is tested by running searches. A class may leave such a job, like testing
    /// a square, to the code that uses the class.
    pub fn is_searched(self) -> bool {
        self > Self::Bodies
    }

    pub fn bug(self) -> Bug {
        match self {
            Self::Rows | Self::Cols | Self::Board => Bug::WrongMembers,
            Self::Size | Self::Zeros => Bug::WrongSize,
            Self::Limit => Bug::SizeLimit,
            Self::Moves => Bug::WrongMoves,
            Self::Bodies => Bug::MissingMethod,
            Self::Squares => Bug::WrongLegality,
            Self::Marking => Bug::WrongNumbering,
            Self::Undoing => Bug::WrongUndo,
            Self::Progress => Bug::WrongCompletion,
            Self::Printing => Bug::WrongPrinting,
        }
    }
}
