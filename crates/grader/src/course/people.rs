//! Finds the columns of a roster or a gradebook that identify the student in each row. Columns are
//! recognised by their English headings, which the constants here list in the form that
//! [`table::heading`] returns. Rows that are not about a student, such as a row of averages, are
//! skipped.

use super::table::{self, InputRow, InputTable};
use crate::results::Student;

const NAME: &[&str] = &["fullname", "name", "studentname", "student", "displayname"];

const FIRST_NAME: &[&str] = &["firstname", "givenname", "forename", "first"];

const LAST_NAME: &[&str] = &["lastname", "surname", "familyname", "last"];

const SITE_ID: &[&str] = &["identifier", "canvasid", "canvasuserid", "participantid"];

const STUDENT_ID: &[&str] = &[
    "sisuserid",
    "studentid",
    "sid",
    "orgdefinedid",
    "idnumber",
    "studentnumber",
    "studentno",
];

const ANY_ID: &[&str] = &["id", "userid"];

const USERNAME: &[&str] = &[
    "username",
    "sisloginid",
    "loginid",
    "login",
    "netid",
    "user",
    "githubusername",
];

const EMAIL: &[&str] = &["email", "emailaddress", "mail"];

/// The labels of rows that summarise a table and are not about a student.
const SUMMARY: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "grandtotal",
    "totalstudents",
    "count",
    "average",
    "classaverage",
    "mean",
    "median",
];

const HANDED_IN: &[&str] = &[
    "handedin",
    "lastmodifiedsubmission",
    "submissiontime",
    "submittedat",
];

const SECTION: &[&str] = &[
    "section",
    "sections",
    "sectionname",
    "labsection",
    "tutorial",
];

pub const REQUIRED_HEADINGS: &str =
    "a row of headings in English, with at least one of Name, ID, Username and Email";

/// Returns whether a column with this heading contains students' names or ids. The heading must
/// have been normalised by [`table::heading`].
pub fn identifies(heading: &str) -> bool {
    [
        NAME, FIRST_NAME, LAST_NAME, SITE_ID, STUDENT_ID, ANY_ID, USERNAME, EMAIL,
    ]
    .iter()
    .any(|list| list.contains(&heading))
}

/// The indices of the columns that describe the student in each row. A field is `None` if the table
/// has no such column.
pub struct StudentColumns {
    name: Option<usize>,
    first_name: Option<usize>,
    last_name: Option<usize>,
    site_id: Option<usize>,
    student_id: Option<usize>,
    username: Option<usize>,
    email: Option<usize>,
    handed_in: Option<usize>,
    pub section: Option<usize>,
}

impl StudentColumns {
    /// Finds the columns by their headings. A column headed just `ID` is treated as the site's id
    /// in a Canvas table, or if another column has the institution's id.
    pub fn of(table: &InputTable) -> Self {
        let (student_id, any_id) = (table.column(STUDENT_ID), table.column(ANY_ID));
        let has = |heading| table.column(&[heading]).is_some();
        let is_canvas = has("section") && (has("student") || has("sisloginid"));
        let is_site_id = is_canvas || student_id.is_some();
        Self {
            name: table.column(NAME),
            first_name: table.column(FIRST_NAME),
            last_name: table.column(LAST_NAME),
            site_id: table.column(SITE_ID).or(any_id.filter(|_| is_site_id)),
            student_id: student_id.or(any_id.filter(|_| !is_site_id)),
            username: table.column(USERNAME),
            email: table.column(EMAIL),
            handed_in: table.column(HANDED_IN),
            section: table.column(SECTION),
        }
    }

    /// Uses `column` for the site's ids, unless a column for them was already found by its heading.
    pub fn or_site_id_in(mut self, column: usize) -> Self {
        if self.site_id.is_none() {
            self.site_id = Some(column);
            self.student_id.take_if(|at| *at == column);
        }
        self
    }

    /// Returns the text of the row's hand-in time, or `None` if the row has no time.
    pub fn time<'r>(&self, row: &'r InputRow) -> Option<&'r str> {
        row.get(self.handed_in).filter(|time| *time != "-")
    }

    /// Returns the student that a row is about. Returns `None` for a row with no name or id, a
    /// summary row, or one of Canvas's extra rows ("Points Possible" and "Test Student").
    pub fn student(&self, row: &InputRow) -> Option<Student> {
        let name = match (
            row.get(self.first_name),
            row.get(self.last_name).or(row.get(self.name)),
        ) {
            (Some(first), Some(last)) if self.last_name.is_some() || !last.contains(first) => {
                Some(format!("{first} {last}"))
            }
            (first, last) => row.get(self.name).or(first).or(last).map(str::to_owned),
        };
        let student = Student {
            name,
            site_id: id(row, self.site_id).map(without_word),
            student_id: id(row, self.student_id),
            username: id(row, self.username),
            email: id(row, self.email),
            ..Student::default()
        };
        let is_canvas_row = matches!(
            table::heading(student.label()).as_str(),
            "pointspossible" | "studenttest" | "teststudent"
        );
        (student != Student::default() && !is_canvas_row && !is_summary(&student))
            .then_some(student)
    }
}

/// Returns the id in a cell, without the `#` that Brightspace puts before it, or `None` if the cell
/// is blank.
fn id(row: &InputRow, column: Option<usize>) -> Option<String> {
    let id = row.get(column)?.trim_start_matches('#');
    (!id.is_empty()).then(|| id.to_owned())
}

/// Returns whether a row's name and id cells contain only numbers and a label such as `Total`.
fn is_summary(row: &Student) -> bool {
    let cells = [
        &row.name,
        &row.site_id,
        &row.student_id,
        &row.username,
        &row.email,
    ]
    .into_iter()
    .flatten();
    let words = cells
        .flat_map(|cell| cell.split([' ', ':']))
        .filter(|word| word.contains(char::is_alphabetic));
    SUMMARY.contains(&table::heading(&words.collect::<String>()).as_str())
}

/// Removes the word before a numeric id. Moodle writes `Participant 7301`, with the word in the
/// site's language.
fn without_word(id: String) -> String {
    let word = id.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_worded = word.len() < id.len()
        && word.chars().count() > 3
        && !word.contains(|c: char| c.is_ascii_digit());
    if is_worded {
        id[word.len()..].to_owned()
    } else {
        id
    }
}
