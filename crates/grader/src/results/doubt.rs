//! Every reason for which a person is asked to look at a submission. Each entry of the table gives
//! a doubt's stored fields, its topic, its title, the sentence that says what was seen, and its remedy.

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

/// What a doubt is about. The topic decides which evidence or decision makes it unnecessary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Whose work it is, and which attempt counts.
    Attempt,
    /// Which files make up the program. If the chosen files pass everything, nobody is asked.
    Files,
    /// Points that were lost without proof. These are worked out afresh with each score.
    LostPoints,
    /// Anything else that building, running or reading the program showed.
    Program,
    /// When the work was handed in. No mark for the work settles these.
    Lateness,
    /// The markers' own decisions.
    Marking,
}

/// Some failed cases that have the same kind of ending.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedCases {
    pub cases: usize,
    /// Whether no scored case ended in another way.
    #[serde(default)]
    pub every_case: bool,
    /// One of the cases, and what was seen in it.
    #[serde(default)]
    pub example: String,
}

impl FailedCases {
    /// For instance: "The program crashed in 3 cases. For example, 5x5 from (0, 0): ...".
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

/// The kinds that earlier releases raised about lost points, and that this one does not. A marker
/// who settled one of them has already looked at those points.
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
    /// A retired kind. Settling it settles every doubt about lost points.
    pub const ALL_LOST_POINTS: &str = "unexplained";

    /// The doubt's name in `results.json`.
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

    /// Whether the doubt is only a mark that a person gives to everyone, such as for style.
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

    /// What tells this doubt from others of its kind, such as the title of a requirement. A doubt about
    /// lost points has no subject, since the score shows whether those points have changed.
    pub fn subject(&self) -> Option<String> {
        match self {
            Self::RequirementUnmet { title, .. } | Self::RequirementUntold { title, .. } => {
                Some(title.clone())
            }
            _ if self.topic() == Topic::LostPoints => None,
            _ => {
                let json = self.to_json();
                let fields = json.as_object()?.iter().filter(|(name, _)| *name != "kind");
                Some(Vec::from_iter(fields.map(|(_, value)| value.to_string())).join(" "))
            }
        }
    }

    /// Whether a marker who settled a doubt of this kind and subject has settled this one. With no
    /// subject, every doubt of the kind is settled.
    pub fn is_settled_with(&self, kind: &str, subject: Option<&str>) -> bool {
        let is_successor = self.topic() == Topic::LostPoints && Self::is_retired_kind(kind);
        self.can_be_settled()
            && (self.kind() == kind || is_successor)
            && subject.is_none_or(|subject| self.subject().as_deref() == Some(subject))
    }

    /// What was seen, and then the remedy.
    pub fn in_full(&self) -> String {
        format!("{self} {}", self.remedy())
    }
}

/// The doubts as one paragraph.
pub fn sentences(doubts: &[Doubt]) -> String {
    let each: Vec<String> = doubts.iter().map(Doubt::to_string).collect();
    each.join(" ")
}
