//! Defines `Finding`: a judge's result for one test case. A finding has a verdict and a message,
//! and may name the bug behind a failure. This file also defines the evidence that feedback shows
//! beside a finding: a drawing of the board, and the program's input and output.

use serde::{Deserialize, Serialize};
use tourboard::Point;

use super::verdict::{Bug, TourFault, Verdict};

/// A judge's result for one test case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<TourFault>,
    /// One line that is shown after the test case's name: "move 7 → 8 is not a knight's move".
    pub message: String,
    /// More explanation: either whole sentences, or lines to show unchanged, such as a diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The message that the instructor's checker program wrote for staff. It may contain the
    /// answer, so students never see it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_staff: Option<String>,
    /// The bug behind a failure. It is set whenever the answer is not correct and the student can
    /// do something about that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bug: Option<Bug>,
    /// Whether the bug was inferred from other test cases, and is not visible in this one. A
    /// guessed bug chooses the hint, but never changes the points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guessed: bool,
    /// Whether the judge is certain that it read the answer correctly, and that the answer is
    /// wrong. Points that are lost without this proof need review, unless a repair or a broken step
    /// of the search explains them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub proven: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawing: Option<Drawing>,
    /// When a student's class is tested: all the statements that lead to the failure, as source
    /// code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<String>,
}

impl Finding {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            fault: None,
            message: message.into(),
            detail: None,
            for_staff: None,
            bug: None,
            guessed: false,
            proven: false,
            drawing: None,
            calls: Vec::new(),
        }
    }

    /// Creates a finding for a wrong answer that `bug` caused.
    pub fn wrong(bug: Bug, message: impl Into<String>) -> Self {
        Self::new(Verdict::Invalid, message).with_bug(bug)
    }

    /// Sets `proven` if `is_certain` is true and the finding is a wrong answer. Other findings,
    /// such as a crash, are never proven.
    pub fn proven_if(self, is_certain: bool) -> Self {
        let is_wrong_answer = self.verdict.is_answer() && !self.verdict.is_right();
        Self {
            proven: is_certain && is_wrong_answer,
            ..self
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

    /// Returns the bug if this test case's own output shows it. Returns `None` if the bug is only
    /// guessed, or the answer was correct.
    pub fn seen_bug(&self) -> Option<Bug> {
        self.bug
            .filter(|_| !self.guessed && !self.verdict.is_right())
    }

    /// Adds a line to the detail.
    pub fn add_detail(&mut self, line: &str) {
        match &mut self.detail {
            Some(detail) => *detail += &format!("\n{line}"),
            None => self.detail = Some(line.into()),
        }
    }

    pub fn with_drawing(self, drawing: Drawing) -> Self {
        Self {
            drawing: Some(drawing),
            ..self
        }
    }
}

/// A student's board, to be drawn in feedback.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    /// `rows[y][x]` is the move number that the program printed, or `None` for a blank square.
    pub rows: Vec<Vec<Option<i64>>>,
    /// The squares to highlight as wrong, each as `[x, y]`.
    pub marked: Vec<[usize; 2]>,
    /// Whether to draw `rows[0]` at the top. Some handouts put row 0 at the bottom.
    pub row_zero_on_top: bool,
    /// Whether the handout numbers rows and columns from 1 instead of 0.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub counts_from_one: bool,
    /// Whether the drawn board's columns are labelled a, b, c and so on, as in the handout, and not
    /// with numbers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lettered: bool,
}

impl Drawing {
    pub fn column_label(&self, x: usize) -> String {
        let letter = ('a'..='z').nth(x).filter(|_| self.lettered);
        letter.map_or(self.label(x).to_string(), String::from)
    }

    /// Returns the handout's number for the row or column at `index`.
    pub fn label(&self, index: usize) -> usize {
        index + usize::from(self.counts_from_one)
    }

    /// Highlights a square as wrong. A square that is off the board is ignored.
    pub fn mark(&mut self, square: Point) {
        if let (Ok(x), Ok(y)) = (usize::try_from(square.x), usize::try_from(square.y))
            && self.rows.get(y).is_some_and(|row| x < row.len())
        {
            self.marked.push([x, y]);
        }
    }
}

/// The input that the grader gave to a program, and printable excerpts of the program's output.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    pub input: String,
    /// Whether the input consists of commands for the grader's test code, which mean nothing to a
    /// student.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub for_harness: bool,
    pub output: String,
    pub errors: String,
    /// The output with each input line inserted where the program read it, as in a terminal. This
    /// is `None` if the output was shortened, or if it is not known when the lines were read.
    #[serde(skip)]
    pub conversation: Option<String>,
}
