//! Which columns of a table say who each row is about.

use super::table::{self, Row, Table};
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

/// How a row that sums up a table is labelled.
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

/// Whether a column with this [`table::heading`] says who a row is about.
pub fn identifies(heading: &str) -> bool {
    [
        NAME, FIRST_NAME, LAST_NAME, SITE_ID, STUDENT_ID, ANY_ID, USERNAME, EMAIL,
    ]
    .iter()
    .any(|list| list.contains(&heading))
}

/// Where a table says who each row is about.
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
    pub fn of(table: &Table) -> Self {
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

    /// With this column for the site's ids, unless a heading says where those are.
    pub fn or_site_id_in(mut self, column: usize) -> Self {
        if self.site_id.is_none() {
            self.site_id = Some(column);
            self.student_id.take_if(|at| *at == column);
        }
        self
    }

    /// When the student in a row handed in, as it is written.
    pub fn time<'r>(&self, row: &'r Row) -> Option<&'r str> {
        row.get(self.handed_in).filter(|time| *time != "-")
    }

    /// Who a row is about, unless it sums up the others or is one that Canvas adds.
    pub fn student(&self, row: &Row) -> Option<Student> {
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

/// Brightspace puts `#` before an id.
fn id(row: &Row, column: Option<usize>) -> Option<String> {
    let id = row.get(column)?.trim_start_matches('#');
    (!id.is_empty()).then(|| id.to_owned())
}

/// Whether a row has nothing but figures and a label such as `Total` where it should say who it is
/// about.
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

/// Moodle writes `Participant 7301`, in the site's language.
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
