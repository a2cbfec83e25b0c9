//! Writes `review-template.csv`, an adjustments file with one row for each submission that needs
//! review. `grader grade` puts it in the output folder. A marker fills in a copy, and passes the
//! copy to `--adjustments`.

use std::io;

use sha2::{Digest, Sha256};

use super::columns::mark_heading;
use crate::assignment::Assignment;
use crate::course::table::{InputTable, heading};
use crate::results::{Doubt, Graded, Student};
use crate::submission::Submission;
use crate::text::{points, spreadsheet_cell, spreadsheet_file};

pub const NAME: &str = "review-template.csv";

/// The columns that `grader grade` fills in. The other columns are left blank for the marker.
const PREFILLED_COLUMNS: [&str; 5] = ["id", "name", "version", "score_so_far", "why"];

/// Returns the contents of the template. `versions` has the version of each submission's files, in
/// the same order as `graded`.
pub fn write(
    assignment: &Assignment,
    graded: &[Graded],
    versions: &[String],
) -> io::Result<Vec<u8>> {
    let mut header = PREFILLED_COLUMNS.map(String::from).to_vec();
    header.extend(
        assignment
            .manual_groups()
            .map(|group| mark_heading(&group.name)),
    );
    if assignment.policy.is_some() {
        header.extend(["due", "handed_in", "days_late"].map(String::from));
    }
    header.extend(["extra", "override", "comment", "reviewed"].map(String::from));
    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record(&header)?;
    for (graded, version) in graded
        .iter()
        .zip(versions)
        .filter(|(graded, _)| graded.needs_review)
    {
        let names: Vec<&str> = graded.students.iter().map(Student::label).collect();
        let mut row = vec![
            spreadsheet_cell(&graded.id),
            spreadsheet_cell(&names.join("; ")),
            version.clone(),
            graded.score.map(points).unwrap_or_default(),
            spreadsheet_cell(&why(graded)),
        ];
        row.resize(header.len(), String::new());
        sheet.write_record(row)?;
    }
    spreadsheet_file(sheet)
}

/// Whether a marker has typed in a template, in which case it must not be overwritten. A file that
/// is not empty and cannot be parsed also counts as filled in.
pub fn is_filled_in(bytes: &[u8]) -> bool {
    let Ok(table) = InputTable::parse(bytes, is_prefilled, "") else {
        return !bytes.is_empty();
    };
    let mut theirs = table
        .header
        .cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| !is_prefilled(cell));
    theirs.any(|(at, _)| table.rows.iter().any(|row| row.get(Some(at)).is_some()))
}

fn is_prefilled(cell: &str) -> bool {
    PREFILLED_COLUMNS
        .iter()
        .any(|name| heading(name) == heading(cell))
}

/// Returns a short hash of the contents of the submission's files, such as `v1a2b3c4d`. Markers
/// keep this value in their adjustments files, so every release must compute it in the same way.
pub fn version(submission: &Submission) -> String {
    let mut files: Vec<_> = submission
        .files()
        .unwrap_or_default()
        .iter()
        .map(|file| Sha256::digest(&file.bytes))
        .collect();
    files.sort();
    let digest = files
        .iter()
        .fold(Sha256::new(), Sha256::chain_update)
        .finalize();
    // The `v` stops a spreadsheet from reading the hash as a number.
    format!(
        "v{:08x}",
        u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
    )
}

fn why(graded: &Graded) -> String {
    let doubts = graded.examination.doubts.iter();
    Vec::from_iter(doubts.map(Doubt::in_full)).join(" ")
}
