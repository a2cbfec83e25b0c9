//! The list of a course's students, from a plain table or any course site's gradebook.

use std::path::Path;

use super::matching::{Directory, Match};
use super::table::{self, Row, Table};
use super::{Class, IntakeError, clock};
use crate::assignment::Policy;
use crate::assignment::policy::Lateness;
use crate::results::{Doubt, HandedIn, Student};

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
const HANDED_IN: &[&str] = &[
    "handedin",
    "lastmodifiedsubmission",
    "submissiontime",
    "submittedat",
];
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

pub const NEEDS: &str = "a row of headings with at least one of Name, ID, Username and Email";

/// Whether a column with this [`table::heading`] says who a row is about.
pub fn identifies(heading: &str) -> bool {
    [
        NAME, FIRST_NAME, LAST_NAME, SITE_ID, STUDENT_ID, ANY_ID, USERNAME, EMAIL,
    ]
    .iter()
    .any(|list| list.contains(&heading))
}

/// Where a table says who each row is about.
pub struct Columns {
    name: Option<usize>,
    first_name: Option<usize>,
    last_name: Option<usize>,
    pub site_id: Option<usize>,
    student_id: Option<usize>,
    username: Option<usize>,
    email: Option<usize>,
}

impl Columns {
    pub fn of(table: &Table) -> Self {
        let (student_id, any_id) = (table.column(STUDENT_ID), table.column(ANY_ID));
        let is_canvas = table
            .column(&["student"])
            .and(table.column(&["section"]))
            .is_some();
        let id_is_the_sites = is_canvas || student_id.is_some();
        Self {
            name: table.column(NAME),
            first_name: table.column(FIRST_NAME),
            last_name: table.column(LAST_NAME),
            site_id: table.column(SITE_ID).or(any_id.filter(|_| id_is_the_sites)),
            student_id: student_id.or(any_id.filter(|_| !id_is_the_sites)),
            username: table.column(USERNAME),
            email: table.column(EMAIL),
        }
    }

    /// Who a row is about, unless it sums up the others or is one that Canvas adds.
    pub fn student(&self, row: &Row) -> Option<Student> {
        let id = |column| {
            Some(row.get(column)?.trim_start_matches('#').to_owned()).filter(|id| !id.is_empty())
        };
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
            site_id: id(self.site_id).map(without_word),
            student_id: id(self.student_id),
            username: id(self.username),
            email: id(self.email),
            return_as: None,
        };
        let is_canvas_row = matches!(
            table::heading(student.label()).as_str(),
            "pointspossible" | "studenttest" | "teststudent"
        );
        (student != Student::default() && !is_canvas_row && !is_summary(&student))
            .then_some(student)
    }
}

/// Whether a row has nothing but figures and a label such as `Total` where it should say who it is about.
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

/// The students of a course, and when each handed in if the table says so.
#[derive(Clone, Debug)]
pub struct Roster {
    pub students: Vec<Student>,
    times: Vec<Option<String>>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, IntakeError> {
        table::read(path, Self::parse)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let table = Table::parse(bytes, identifies, NEEDS)?;
        let (columns, handed_in) = (Columns::of(&table), table.column(HANDED_IN));
        let mut roster = Self {
            students: Vec::new(),
            times: Vec::new(),
        };
        for row in &table.rows {
            let Some(student) = columns.student(row) else {
                continue;
            };
            // Someone in two sections is listed twice. Two rows with nothing but a name may be two people.
            if !(student.has_id() && roster.students.contains(&student)) {
                roster.students.push(student);
                roster.times.push(
                    row.get(handed_in)
                        .filter(|time| *time != "-")
                        .map(str::to_owned),
                );
            }
        }
        if roster.students.is_empty() {
            return Err("there are no students below the header".into());
        }
        Ok(roster)
    }

    /// Fills in what the download left out about each student, and lists those who handed in nothing.
    pub(super) fn call(&self, class: &mut Class, policy: Option<&Policy>) {
        let listed = Directory::new(&self.students);
        let authors = Directory::new(
            class
                .submissions
                .iter()
                .flat_map(|submission| &submission.students),
        );
        let mut matches = authors.pair_with(&listed).into_iter();
        let mut seen = vec![false; self.students.len()];
        for submission in &mut class.submissions {
            for (student, found) in submission.students.iter_mut().zip(&mut matches) {
                let Match::One(at) = found else {
                    let problem = match found {
                        Match::Nobody => "is not on the roster",
                        _ => "cannot be told from someone else, on the roster or in the download",
                    };
                    class.warnings.push(format!(
                        "{} ({}) {problem}",
                        student.label(),
                        submission.id
                    ));
                    continue;
                };
                seen[at] = true;
                fill_in(student, self.students[at].clone());
                if let (Some(time), Some(policy)) = (&self.times[at], policy)
                    && !matches!(submission.handed_in, HandedIn::At(_))
                {
                    match clock::parse(time).and_then(|written| written.instant(None, policy)) {
                        Ok(instant) => {
                            if submission.handed_in == HandedIn::Late
                                && policy.lateness(instant) == Lateness::OnTime
                            {
                                let doubt = Doubt::RosterHasItOnTime { time: time.clone() };
                                submission.doubts.push(doubt);
                            }
                            submission.handed_in = HandedIn::At(instant);
                        }
                        Err(problem) => submission.doubts.push(Doubt::RosterTimeUnreadable {
                            time: time.clone(),
                            problem,
                        }),
                    }
                }
            }
        }
        class.missing = self
            .students
            .iter()
            .zip(seen)
            .filter(|(_, seen)| !seen)
            .map(|(student, _)| student.clone())
            .collect();
    }
}

fn fill_in(student: &mut Student, listed: Student) {
    // A download has at best a folder's or a squashed name.
    student.name = listed.name.or(student.name.take());
    student.site_id = student.site_id.take().or(listed.site_id);
    student.student_id = student.student_id.take().or(listed.student_id);
    student.username = student.username.take().or(listed.username);
    student.email = student.email.take().or(listed.email);
}
