//! What building and running one submission showed. There are no points here.

use serde::{Deserialize, Serialize};
use tourboard::Point;

use crate::assignment::Case;
use crate::verdict::{Bug, Fault, Verdict};

/// All that was found in one submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Examination {
    pub language: Option<String>,
    /// How the program names squares, when that is not as in the handout.
    pub convention: Option<String>,
    /// Remarks for the student that cost nothing. They never quote a hidden case.
    pub notes: Vec<String>,
    /// Why a person should look, for staff only.
    pub review: Vec<String>,
    /// The compiler's first error, or its warnings.
    pub compiler_messages: String,
    /// What went wrong with the grader or the machine.
    pub error: Option<String>,
    pub cases: Vec<CaseResult>,
    /// Whether a busy machine may have shaped a verdict, so that this must not be cached.
    #[serde(skip)]
    pub unrepeatable: bool,
}

impl Examination {
    /// The same finding for every case, as when nothing could be run.
    pub fn with_every_case(cases: &[Case], finding: &Finding) -> Self {
        Self {
            cases: cases
                .iter()
                .map(|case| CaseResult::new(case, finding.clone()))
                .collect(),
            ..Self::default()
        }
    }

    /// The bug that fails the most scored cases, or the first of several that fail as many.
    pub fn main_bug(&self) -> Option<Bug> {
        let failed = self.cases.iter().filter(|case| case.scored && !case.passed);
        let bugs: Vec<Bug> = failed.filter_map(|case| case.finding.bug).collect();
        bugs.iter()
            .rev()
            .copied()
            .max_by_key(|bug| bugs.iter().filter(|other| *other == bug).count())
    }
}

/// What came of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub group: String,
    pub name: String,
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

impl CaseResult {
    /// A scored result, which passes if the answer was right.
    pub fn new(case: &Case, finding: Finding) -> Self {
        Self {
            group: case.group.clone(),
            name: case.name.clone(),
            passed: finding.verdict.is_right(),
            scored: true,
            hidden: case.hidden,
            finding,
            exchange: None,
        }
    }

    pub fn is_for(&self, case: &Case) -> bool {
        self.group == case.group && self.name == case.name
    }
}

/// A judge's word on one output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// One line, to follow the case's name: "move 7 → 8 is not a knight's move".
    pub message: String,
    /// Whole sentences that say more, or lines to be shown as they are, such as a diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Set whenever the answer is not right and the student can do something about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bug: Option<Bug>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawing: Option<Drawing>,
}

impl Finding {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            fault: None,
            message: message.into(),
            detail: None,
            bug: None,
            drawing: None,
        }
    }

    pub fn with_bug(self, bug: Bug) -> Self {
        Self {
            bug: Some(bug),
            ..self
        }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self {
            detail: Some(detail.into()),
            ..self
        }
    }

    /// Adds a line to the detail.
    pub fn add_detail(&mut self, line: &str) {
        self.detail = Some(
            self.detail
                .take()
                .map_or(line.into(), |detail| format!("{detail}\n{line}")),
        );
    }

    pub fn with_drawing(self, drawing: Drawing) -> Self {
        Self {
            drawing: Some(drawing),
            ..self
        }
    }
}

/// A student's board, to be drawn in feedback.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    /// `rows[y][x]` is a visit number as the student counts them, or `None` for a blank square.
    pub rows: Vec<Vec<Option<i64>>>,
    /// The squares at fault, as `[x, y]`.
    pub marked: Vec<[usize; 2]>,
    /// Whether to draw `rows[0]` at the top. Handout A has it at the bottom.
    pub row_zero_on_top: bool,
}

impl Drawing {
    /// Marks a square, if it is on the board.
    pub fn mark(&mut self, square: Point) {
        if let (Ok(x), Ok(y)) = (usize::try_from(square.x), usize::try_from(square.y))
            && self.rows.get(y).is_some_and(|row| x < row.len())
        {
            self.marked.push([x, y]);
        }
    }
}

/// What was typed into a program and, in printable excerpts, what came out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    pub input: String,
    pub output: String,
    pub errors: String,
}
