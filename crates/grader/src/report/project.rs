//! One student's mark for a project of several parts, as feedback and as a row of a table.

use std::io;

use serde::Serialize;

use super::feedback::Feedback;
use super::student_text::{Detail, student_text};
use super::text_layout::join;
use crate::results::Student;
use crate::text::{one_line, points, spreadsheet_cell, spreadsheet_file};

#[derive(Serialize)]
pub struct ProjectFeedback {
    pub title: String,
    /// Unique in the class, and safe as a file name.
    pub id: String,
    pub student: Student,
    /// `None` if a part could not be graded, or if the student's work could not be told from another's.
    pub score: Option<f64>,
    pub max_score: f64,
    /// Why a person must look before the mark is used. Only staff see these sentences.
    #[serde(skip)]
    pub held_back: Vec<String>,
    pub provisional: bool,
    /// How the free late days were spent, if the project has any.
    pub free_late_days: Option<String>,
    pub parts: Vec<PartFeedback>,
}

#[derive(Serialize)]
pub struct PartFeedback {
    pub title: String,
    /// The most that the part can add to the project's mark.
    pub weight: f64,
    /// What it does add.
    pub earned: Option<f64>,
    /// How that was worked out, such as "80 / 100 × 30".
    pub arithmetic: String,
    /// `None` if nothing was handed in.
    pub feedback: Option<Feedback>,
}

/// The project's arithmetic, and then each part's own feedback.
pub fn project_text(project: &ProjectFeedback) -> String {
    let mut sum = String::new();
    for part in &project.parts {
        let earned = part.earned.map_or("?".into(), points);
        sum += &format!(
            "{earned:>7}  {}: {}\n",
            one_line(&part.title),
            part.arithmetic
        );
    }
    sum += &match project.score {
        Some(score) => format!("Score: {} / {}\n", points(score), points(project.max_score)),
        None => "No score yet. This is not a zero: your instructor will review your work.\n".into(),
    };
    if project.provisional && project.score.is_some() {
        sum += "This score may change: your instructor will review your work.\n";
    }
    let heading = format!(
        "{}\n{}\n",
        one_line(&project.title),
        one_line(project.student.label())
    );
    let mut paragraphs = vec![heading, sum];
    if let Some(days) = &project.free_late_days {
        paragraphs.push(one_line(days) + "\n");
    }
    for feedback in project.parts.iter().flat_map(|part| &part.feedback) {
        paragraphs.push(format!("{}\n", "=".repeat(72)));
        paragraphs.push(student_text(feedback, Detail::AllProblems));
    }
    join(paragraphs)
}

/// A row for each student, and a column for each part. A score that is held back is left blank, unless
/// `include_unreviewed`.
pub fn project_csv(students: &[ProjectFeedback], include_unreviewed: bool) -> io::Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    let parts = students.iter().take(1).flat_map(|first| &first.parts);
    let mut header = ["id", "name", "score", "max_score", "needs_review"]
        .map(String::from)
        .to_vec();
    header.extend(parts.map(|part| spreadsheet_cell(&part.title)));
    header.extend(["missing", "review"].map(String::from));
    sheet.write_record(header)?;
    for one in students {
        let score = one.score.filter(|_| include_unreviewed || !one.provisional);
        let mut row = vec![
            spreadsheet_cell(&one.id),
            spreadsheet_cell(one.student.label()),
            score.map(points).unwrap_or_default(),
            points(one.max_score),
            one.provisional.to_string(),
        ];
        row.extend((one.parts.iter()).map(|part| part.earned.map(points).unwrap_or_default()));
        row.push(spreadsheet_cell(&one.missing_parts().join("; ")));
        row.push(spreadsheet_cell(&one.held_back.join("; ")));
        sheet.write_record(row)?;
    }
    spreadsheet_file(sheet)
}

impl ProjectFeedback {
    /// The titles of the parts for which the student handed in nothing.
    pub fn missing_parts(&self) -> Vec<&str> {
        let missing = self.parts.iter().filter(|part| part.feedback.is_none());
        missing.map(|part| part.title.as_str()).collect()
    }
}
