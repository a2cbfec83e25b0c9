//! What building and running one submission showed. There are no points here.

use serde::{Deserialize, Serialize};

use super::doubt::Doubt;
use super::finding::{Exchange, Finding};
use super::method_role::MethodRole;
use super::repair::Repair;
use super::requirement::RequirementResult;
use super::search::SearchReport;
use super::verdict::Bug;

/// All that was found in one submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Examination {
    pub language: Option<String>,
    /// How the program names squares, when that is not as in the handout.
    pub convention: Option<String>,
    /// Remarks for the student that cost nothing. They never quote a hidden case.
    pub notes: Vec<String>,
    /// Why a person should look, for staff only.
    #[serde(flatten, with = "super::stored_doubts")]
    pub doubts: Vec<Doubt>,
    /// The compiler's first error, or its warnings.
    pub compiler_messages: String,
    /// What went wrong with the grader or the machine.
    pub error: Option<String>,
    pub cases: Vec<CaseResult>,
    #[serde(default)]
    pub requirements: Vec<RequirementResult>,
    /// For a class whose methods may have any names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<MethodRole>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair: Option<Repair>,
    /// For a solver whose handout demands backtracking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_part: Option<EarlierPart>,
    /// Whether the same files may get another result later, so that this must not be cached. A busy
    /// machine can cause that, and so can a package that is not installed yet.
    #[serde(skip)]
    pub unrepeatable: bool,
    /// If this is a model answer: which keys of the assignment it shows to be wrong.
    #[serde(skip)]
    pub advice: Vec<String>,
}

/// What came of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub group: String,
    pub name: String,
    /// How the case reads in a sentence, where its name does not: "5x5 from (0, 0)".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub passed: bool,
    /// Whether the case counts towards its group's points.
    pub scored: bool,
    pub hidden: bool,
    #[serde(flatten)]
    pub finding: Finding,
    /// Kept for the cases that did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchange: Option<Exchange>,
}

/// A case of an earlier assignment, which the code that was carried over from it fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierPart {
    /// The name of a built-in one.
    pub assignment: String,
    /// Where that code is, as words for a sentence.
    pub files: String,
    pub case: CaseResult,
    pub hint: Option<String>,
}

impl Examination {
    /// The cases that cost points.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.is_failure())
    }

    /// Returns the doubts, except those that only wait for a mark that every submission needs.
    pub fn non_routine_doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts.iter().filter(|doubt| !doubt.is_routine())
    }

    /// The bug that fails the most scored cases, or the first of several that fail as many.
    pub fn main_bug(&self) -> Option<Bug> {
        let bugs: Vec<Bug> = self
            .failures()
            .filter_map(|case| case.finding.bug)
            .collect();
        // `max_by_key` takes the last of equals.
        bugs.iter()
            .rev()
            .copied()
            .max_by_key(|bug| bugs.iter().filter(|other| *other == bug).count())
    }
}

impl CaseResult {
    /// How the case reads in a sentence.
    pub fn title(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }

    /// Whether the case costs points.
    pub fn is_failure(&self) -> bool {
        self.scored && !self.passed
    }

    /// Takes the case out of the score, and adds why to its message.
    pub fn excuse(&mut self, words: &str) {
        self.scored = false;
        self.finding.message += &format!(", {words}");
    }
}
