//! Makes `grades.csv`, the spreadsheet of a class's scores in the output folder of `grader grade`.
//! It has a row for each submission. The columns give the total, each test group's score, the main
//! problem and the reasons for review.

use std::io;

use super::class_table::main_problem;
use super::feedback::student_names;
use crate::results::{Graded, Results, sentences};
use crate::text::{points, spreadsheet_cell, spreadsheet_file};

pub fn grades_csv(results: &Results) -> io::Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    let groups = results
        .submissions
        .iter()
        .take(1)
        .flat_map(|graded| &graded.groups);
    let mut header = ["id", "name", "score", "max_score", "needs_review"]
        .map(String::from)
        .to_vec();
    header.extend(groups.map(|group| spreadsheet_cell(&group.name)));
    header.extend(["main_problem", "review"].map(String::from));
    sheet.write_record(header)?;
    for graded in &results.submissions {
        sheet.write_record(row(graded))?;
    }
    spreadsheet_file(sheet)
}

fn row(graded: &Graded) -> Vec<String> {
    let mut row = vec![
        spreadsheet_cell(&graded.id),
        spreadsheet_cell(&student_names(graded).join("; ")),
        blank_if_none(graded.score),
        points(graded.max_score),
        graded.needs_review.to_string(),
    ];
    row.extend(graded.groups.iter().map(|group| blank_if_none(group.score)));
    row.extend(
        [main_problem(graded), sentences(&graded.examination.doubts)]
            .map(|text| spreadsheet_cell(&text)),
    );
    row
}

fn blank_if_none(score: Option<f64>) -> String {
    score.map(points).unwrap_or_default()
}
