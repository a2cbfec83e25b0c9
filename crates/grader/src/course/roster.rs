//! The list of a course's students, from a plain table or any course site's gradebook.

use std::path::Path;

use super::class::Class;
use super::clock;
use super::matching::{Directory, Match};
use super::people::{Columns, NEEDS, identifies};
use super::table::{self, Table};
use crate::assignment::Policy;
use crate::assignment::policy::Lateness;
use crate::results::{Doubt, HandedIn, Student};
use crate::submission::{InputError, Submission};

const HANDED_IN: &[&str] = &[
    "handedin",
    "lastmodifiedsubmission",
    "submissiontime",
    "submittedat",
];

/// The students of a course, and when each handed in if the table says so.
#[derive(Clone, Debug)]
pub struct Roster {
    pub students: Vec<Student>,
    times: Vec<Option<String>>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, InputError> {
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
            // Someone in two sections is listed twice. Two rows with nothing but a name may be two
            // people.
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

    /// Fills in what the download left out about each student, and lists those who handed in
    /// nothing.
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
            let mut arrivals = Vec::new();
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
                arrivals.extend(self.times[at].as_deref());
            }
            for time in arrivals {
                if let Some(policy) = policy {
                    take_time(submission, time, policy);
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

/// The roster's time counts only where the download has none.
fn take_time(submission: &mut Submission, time: &str, policy: &Policy) {
    if matches!(submission.handed_in, HandedIn::At(_)) {
        return;
    }
    match clock::parse(time).and_then(|written| written.instant(None, policy)) {
        Ok(instant) => {
            if submission.handed_in == HandedIn::Late
                && policy.lateness(instant) == Lateness::OnTime
            {
                submission
                    .doubts
                    .push(Doubt::RosterHasItOnTime { time: time.into() });
            }
            submission.handed_in = HandedIn::At(instant);
        }
        Err(problem) => submission.doubts.push(Doubt::RosterTimeUnreadable {
            time: time.into(),
            problem,
        }),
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
