//! A judge's word on one output, and what is kept to show it.

use serde::{Deserialize, Serialize};
use tourboard::Point;

use super::verdict::{Bug, Fault, Verdict};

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
    /// What the instructor's checker wrote for staff. It may hold the answer, so no student sees it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_staff: Option<String>,
    /// Set whenever the answer is not right and the student can do something about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bug: Option<Bug>,
    /// Whether the bug was inferred from other cases, and does not show in this one. It then
    /// chooses the hint, and moves no points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guessed: bool,
    /// Whether the judge is certain that it read the answer, and that the answer is wrong. Without
    /// that, or a repair, the points that the case loses go to a person.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub proven: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawing: Option<Drawing>,
    /// For a class: the statements that lead to the fault, all of them and as code.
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

    /// A wrong answer, with the bug behind it.
    pub fn wrong(bug: Bug, message: impl Into<String>) -> Self {
        Self::new(Verdict::Invalid, message).with_bug(bug)
    }

    /// Records whether a wrong answer is certain. Any other finding is never proven wrong.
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

    /// The bug that this output itself shows, if the answer was wrong.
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
    /// `rows[y][x]` is a visit number as the student counts them, or `None` for a blank square.
    pub rows: Vec<Vec<Option<i64>>>,
    /// The squares at fault, as `[x, y]`.
    pub marked: Vec<[usize; 2]>,
    /// Whether to draw `rows[0]` at the top. Handout A has it at the bottom.
    pub row_zero_on_top: bool,
    /// Whether the handout calls `rows[0]` row 1, and likewise for the columns.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub counts_from_one: bool,
    /// Whether it calls the columns a, b, c and so on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lettered: bool,
}

impl Drawing {
    pub fn column_label(&self, x: usize) -> String {
        let letter = ('a'..='z').nth(x).filter(|_| self.lettered);
        letter.map_or(self.label(x).to_string(), String::from)
    }

    /// The handout's number for a row or a column.
    pub fn label(&self, index: usize) -> usize {
        index + usize::from(self.counts_from_one)
    }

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
    /// Whether the input is for a harness, and means nothing to a student.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub for_harness: bool,
    pub output: String,
    pub errors: String,
    /// The output with each typed line where it was read, if all of it is kept and that is known.
    #[serde(skip)]
    pub conversation: Option<String>,
}
