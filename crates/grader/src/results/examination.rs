//! Defines `Examination`: what the grader found by compiling and running one submission. An
//! examination contains no points, so it can be cached, and scored again when a deadline or a
//! marker's decision changes. The `examine` module creates it, and `marks` scores it.

use serde::{Deserialize, Serialize};

use super::doubt::Doubt;
use super::finding::{Exchange, Finding};
use super::method_role::MethodRole;
use super::repair::Repair;
use super::requirement::RequirementResult;
use super::search::SearchReport;
use super::verdict::Bug;

/// Everything that the grader found in one submission, before any points are given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Examination {
    pub language: Option<String>,
    /// A sentence on how the program numbers its squares, or `None` if it follows the handout.
    pub convention: Option<String>,
    /// The number of differences that `convention` lists. Among fixes that pass equally many test
    /// cases, the search for an automatic fix prefers the one that leaves the fewest differences.
    #[serde(skip)]
    pub convention_differences: usize,
    /// Messages for the student that cost no points. They never quote a hidden test case.
    pub notes: Vec<String>,
    /// The reasons why a person should review the submission. Only staff see them.
    #[serde(flatten, with = "super::stored_doubts")]
    pub doubts: Vec<Doubt>,
    /// The compiler's first error, or its warnings.
    pub compiler_messages: String,
    /// The error message, if the grader or the machine failed.
    pub error: Option<String>,
    pub cases: Vec<CaseResult>,
    #[serde(default)]
    pub requirements: Vec<RequirementResult>,
    /// The role of each method, in an assignment that lets the student choose the method names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<MethodRole>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair: Option<Repair>,
    /// The result of tracing the program's search, if the handout requires backtracking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_part: Option<EarlierPart>,
    /// Whether grading the same files again may give a different result, in which case the
    /// examination must not be cached. Two causes are a busy machine and a package that is not
    /// installed yet.
    #[serde(skip)]
    pub unrepeatable: bool,
    /// Advice for the assignment's author, shown when the program is a model answer: the keys of
    /// `assignment.toml` that do not match what the program does.
    #[serde(skip)]
    pub advice: Vec<String>,
}

/// The result of one test case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub group: String,
    pub name: String,
    /// The words to use for the test case in a sentence, such as "5x5 from (0, 0)". If this is
    /// `None`, `name` is used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub passed: bool,
    /// Whether the test case counts towards its group's points.
    pub scored: bool,
    pub hidden: bool,
    #[serde(flatten)]
    pub finding: Finding,
    /// The program's input and output. Usually they are kept only if the test case failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchange: Option<Exchange>,
}

/// A failed test case from an earlier assignment, which the grader ran on code that the student
/// carried over from that assignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierPart {
    /// The name of the earlier assignment, which is always a built-in one.
    pub assignment: String,
    /// The files that contain the carried-over code, as words for a sentence.
    pub files: String,
    pub case: CaseResult,
    pub hint: Option<String>,
}

impl Examination {
    /// Returns the test cases that are scored and did not pass.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.is_failure())
    }

    /// Returns the doubts, except those that only wait for a mark that every submission needs.
    pub fn non_routine_doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts.iter().filter(|doubt| !doubt.is_routine())
    }

    /// Returns the bug that fails the most scored test cases, or `None` if no failure has a bug. In
    /// a tie, the bug that appears first wins.
    pub fn main_bug(&self) -> Option<Bug> {
        let bugs: Vec<Bug> = self
            .failures()
            .filter_map(|case| case.finding.bug)
            .collect();
        // `max_by_key` returns the last of several equal items, so search in reverse.
        bugs.iter()
            .rev()
            .copied()
            .max_by_key(|bug| bugs.iter().filter(|other| *other == bug).count())
    }
}

impl CaseResult {
    /// Returns the words to use for the test case in a sentence.
    pub fn title(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }

    /// Whether the test case is scored and did not pass.
    pub fn is_failure(&self) -> bool {
        self.scored && !self.passed
    }

    /// Stops the test case from counting towards the score, and appends `words`, which say so, to
    /// its message.
    pub fn excuse(&mut self, words: &str) {
        self.scored = false;
        self.finding.message += &format!(", {words}");
    }
}
