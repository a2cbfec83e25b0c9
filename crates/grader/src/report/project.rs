//! Formats the marks for a *project*, which combines several assignments (its parts) into one
//! weighted mark. The crate's `project` module works out the marks and fills in a
//! [`ProjectFeedback`] for each student. This module turns those into feedback text and into a CSV
//! table.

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
    /// The student's id, which is unique in the class and safe to use as a file name.
    pub id: String,
    pub student: Student,
    /// The project mark. `None` if a part could not be graded, or if it is not clear which
    /// submission belongs to this student.
    pub score: Option<f64>,
    pub max_score: f64,
    /// The reasons why the mark needs review before it is exported. Only staff see these sentences.
    #[serde(skip)]
    pub review_reasons: Vec<String>,
    pub provisional: bool,
    /// A sentence that says how the student's free late days were used, if the project allows any.
    pub free_late_days: Option<String>,
    pub parts: Vec<PartFeedback>,
}

#[derive(Serialize)]
pub struct PartFeedback {
    pub title: String,
    /// The most points that this part can add to the project mark.
    pub weight: f64,
    /// The points that this part adds to the project mark, or `None` if it could not be graded.
    pub earned: Option<f64>,
    /// The calculation of `earned`, such as "80 / 100 × 30".
    pub arithmetic: String,
    /// The feedback for this part, or `None` if the student handed in nothing for it.
    pub feedback: Option<Feedback>,
}

/// Returns one student's project feedback as text: the calculation of the mark, followed by the
/// feedback for each part.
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

/// Returns a CSV file with a row for each student and a column for each part. A total score that
/// needs review is left blank, unless `include_unreviewed` is true.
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
        row.push(spreadsheet_cell(&one.review_reasons.join("; ")));
        sheet.write_record(row)?;
    }
    spreadsheet_file(sheet)
}

impl ProjectFeedback {
    /// Returns the titles of the parts for which the student handed in nothing.
    pub fn missing_parts(&self) -> Vec<&str> {
        let missing = self.parts.iter().filter(|part| part.feedback.is_none());
        missing.map(|part| part.title.as_str()).collect()
    }
}
