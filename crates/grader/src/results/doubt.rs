//! Defines `Doubt`: a reason why a person must review a submission before its score is final. A
//! submission with any doubt has `needs_review` set. To *settle* a doubt means that a marker has
//! seen it and keeps the score.
//!
//! Each doubt is defined by one entry in `doubt/`, in the file for its [`DoubtTopic`]. To add a
//! doubt, add an entry like this one, and a row in `docs/review.md`:
//!
//! ```text
//! SamePath { file: String } => Files,               // name, stored fields and topic
//!     "Two files have the same name",               // title, for lists
//!     format!("There are two files {file}."),       // sentence: what the grader saw
//!     remedies::CHOOSE_FILES;                       // remedy: what the instructor should do
//! ```
//!
//! The entries are expanded in this file, so they can use whatever this file imports. The name is
//! stored in `results.json` as the doubt's *kind*, such as `same-path`.

mod attempt;
mod files;
mod lateness;
mod lost_points;
mod marking;
mod program;
mod remedies;
mod table;

use serde::{Deserialize, Serialize};

use crate::text::{counted, list};
use table::doubt_table;

/// What a doubt is about. The topic decides which results or marking decisions remove the doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoubtTopic {
    /// Whose work it is, and which attempt counts.
    Attempt,
    /// The files that were handed in, and which of them make up the program. These doubts are
    /// dropped if the chosen files earn full marks.
    Files,
    /// Points that were lost without proof of a bug, or a low score. These doubts are worked out
    /// again each time that the submission is scored.
    LostPoints,
    /// Anything else that compiling, running or reading the program showed.
    Program,
    /// When the work was handed in. A mark for the whole work does not remove these doubts.
    Lateness,
    /// The markers' own decisions.
    Marking,
}

/// A summary of the test cases that failed in the same way, for example all those that crashed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedCases {
    pub cases: usize,
    /// Whether every scored test case failed in this way.
    #[serde(default)]
    pub every_case: bool,
    /// The title and message of one of the test cases. It is empty if an older release stored none.
    #[serde(default)]
    pub example: String,
}

impl FailedCases {
    /// Returns `beginning`, followed by the number of test cases and the example: "The program
    /// crashed in 3 test cases. For example, 5x5 from (0, 0): ...".
    fn after(&self, beginning: &str) -> String {
        let cases = match self.every_case {
            true => "every test case".into(),
            false => counted(self.cases, "test case"),
        };
        match self.example.as_str() {
            "" => format!("{beginning} in {cases}."),
            example => {
                let stop = if example.ends_with(['?', '!']) {
                    ""
                } else {
                    "."
                };
                format!("{beginning} in {cases}. For example, {example}{stop}")
            }
        }
    }
}

doubt_table!(attempt, files, lost_points, program, lateness, marking);

/// The kinds of doubt about lost points that only older releases raised. A marker who settled a
/// doubt of one of these kinds has already reviewed the lost points.
const RETIRED_KINDS: [&str; 13] = [
    "boards-misshapen",
    "boards-missing",
    "no-answer",
    "no-game-followed",
    "no-main",
    "not-understood",
    "other-program",
    "paused",
    "reads-on-when-stuck",
    "skipped",
    "start-not-shown",
    "two-conventions",
    "unexplained",
];

impl Doubt {
    /// The kind of doubt that is saved in a marker's decision when they accept all of a
    /// submission's lost points at once. It is one of the `RETIRED_KINDS`, because a decision about
    /// a retired kind covers every doubt about lost points that replaced it (see
    /// [`Self::is_settled_with`]).
    pub const ALL_LOST_POINTS: &str = "unexplained";

    /// Returns the doubt's name in `results.json`, such as `does-not-build`.
    pub fn kind(&self) -> String {
        self.to_json()["kind"].as_str().unwrap_or_default().into()
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Retired { stored, .. } => stored.clone(),
            _ => serde_json::to_value(self).unwrap_or_default(),
        }
    }

    pub(super) fn is_retired_kind(kind: &str) -> bool {
        RETIRED_KINDS.contains(&kind)
    }

    /// Whether the doubt only waits for a mark that every submission needs, such as a mark for
    /// style.
    pub fn is_routine(&self) -> bool {
        matches!(self, Self::WaitsForMark { .. })
    }

    /// Whether a marker can settle the doubt without giving or choosing a mark.
    pub fn can_be_settled(&self) -> bool {
        !matches!(
            self,
            Self::WaitsForMark { .. } | Self::MarkersDisagree { .. } | Self::ScoreChanged { .. }
        )
    }

    /// Returns the text that distinguishes this doubt from others of its kind: a requirement's
    /// title, or else the values of the doubt's fields. Returns `None` for a doubt about lost
    /// points, because a change to those points shows in the score.
    ///
    /// A marker's saved decision to settle a doubt contains this text. So if the wording of a field
    /// changes, the settled doubt needs review again.
    pub fn subject(&self) -> Option<String> {
        match self {
            Self::RequirementUnmet { title, .. } | Self::RequirementUntold { title, .. } => {
                Some(title.clone())
            }
            _ if self.topic() == DoubtTopic::LostPoints => None,
            _ => {
                let json = self.to_json();
                let fields = json.as_object()?.iter().filter(|(name, _)| *name != "kind");
                Some(Vec::from_iter(fields.map(|(_, value)| value.to_string())).join(" "))
            }
        }
    }

    /// Whether a marker's decision to settle `kind` and `subject` covers this doubt. If `subject`
    /// is `None`, the decision covers every doubt of that kind.
    pub fn is_settled_with(&self, kind: &str, subject: Option<&str>) -> bool {
        let is_successor = self.topic() == DoubtTopic::LostPoints && Self::is_retired_kind(kind);
        self.can_be_settled()
            && (self.kind() == kind || is_successor)
            && subject.is_none_or(|subject| self.subject().as_deref() == Some(subject))
    }

    /// Returns the doubt's sentence, followed by its remedy.
    pub fn in_full(&self) -> String {
        format!("{self} {}", self.remedy())
    }
}

/// Joins the doubts' sentences into one paragraph.
pub fn sentences(doubts: &[Doubt]) -> String {
    let each: Vec<String> = doubts.iter().map(Doubt::to_string).collect();
    each.join(" ")
}
