//! What markers decided about each submission, gathered from all of their files.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::sheet::Sheet;
use crate::assignment::Assignment;
use crate::course::Class;
use crate::course::matching::Directory;
use crate::results::{HandedIn, Student};
use crate::text::closest;

/// More mistakes than this at once would only bury the first.
const MISTAKES_SHOWN: usize = 10;

/// All that markers decided about one submission.
#[derive(Clone, Debug, Default)]
pub struct Adjustment {
    /// An extension.
    pub(super) due: Option<Given<DateTime>>,
    pub(super) arrival: Option<Given<Timestamp>>,
    pub(super) days_late: Option<Given<u32>>,
    /// By the name of the group.
    pub(super) marks: BTreeMap<String, Given<f64>>,
    pub(super) extra: Option<Given<f64>>,
    pub(super) final_score: Option<Given<f64>>,
    pub(super) reviewed: Option<Given<bool>>,
    pub(super) comments: Vec<String>,
    /// The rows that judged files which the student has since replaced.
    pub(super) outdated: Vec<String>,
}

/// A value, and the file and line that gave it.
#[derive(Clone, Debug)]
pub(super) struct Given<T> {
    pub value: T,
    pub place: String,
}

impl Adjustment {
    /// A marker's word comes before the download's.
    pub(super) fn handed_in(&self, in_download: HandedIn) -> HandedIn {
        self.arrival
            .as_ref()
            .map_or(in_download, |arrival| HandedIn::At(arrival.value))
    }
}

/// The adjustments for a class.
#[derive(Debug)]
pub struct Adjustments {
    /// In the order of the class's submissions.
    pub each: Vec<Adjustment>,
    pub warnings: Vec<String>,
}

impl Adjustments {
    /// Reads markers' files, each given as its name and its bytes. An error has a line for each mistake.
    pub fn parse(
        files: &[(String, Vec<u8>)],
        assignment: &Assignment,
        class: &Class,
    ) -> Result<Self, String> {
        let mut adjustments = Self {
            each: vec![Adjustment::default(); class.submissions.len()],
            warnings: Vec::new(),
        };
        let register = Register::new(class);
        let mut mistakes = Vec::new();
        for (name, bytes) in files {
            match Sheet::parse(bytes, assignment) {
                Ok(sheet) => mistakes.extend(adjustments.add(name, &sheet, &register)),
                Err(problem) => mistakes.push(format!("{name}: {problem}")),
            }
        }
        if mistakes.len() > MISTAKES_SHOWN {
            let more = mistakes.drain(MISTAKES_SHOWN..).count();
            mistakes.push(format!("and {more} more"));
        }
        if mistakes.is_empty() {
            Ok(adjustments)
        } else {
            Err(mistakes.join("\n"))
        }
    }

    /// Adds every row of a file, and returns its mistakes.
    fn add(&mut self, name: &str, sheet: &Sheet<'_>, register: &Register<'_>) -> Vec<String> {
        let mut mistakes = Vec::new();
        for row in sheet.rows() {
            let place = format!("{name}, line {}", row.line);
            let added = sheet.who(row).and_then(|who| match register.find(who)? {
                Person::Author(at) => {
                    sheet.check_version(
                        row,
                        &place,
                        &register.class.submissions[at],
                        &mut self.each[at],
                    );
                    sheet.apply(row, &place, &mut self.each[at])
                }
                Person::Missing(_) => {
                    self.warnings.push(format!(
                        "{place}: {who} has handed in nothing, so this row changes nothing"
                    ));
                    sheet.apply(row, &place, &mut Adjustment::default())
                }
            });
            mistakes.extend(added.err().map(|problem| format!("{place}: {problem}")));
        }
        mistakes
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Person {
    /// Of the submission at this index.
    Author(usize),
    Missing(usize),
}

/// Every way in which a marker may name someone.
struct Register<'a> {
    class: &'a Class,
    people: Vec<(Person, Student)>,
    directory: Directory,
}

impl<'a> Register<'a> {
    fn new(class: &'a Class) -> Self {
        let mut people = Vec::new();
        for (at, submission) in class.submissions.iter().enumerate() {
            people.push((Person::Author(at), Student::named(&submission.id)));
            people.extend(
                submission
                    .students
                    .iter()
                    .map(|student| (Person::Author(at), student.clone())),
            );
        }
        people.extend(
            class
                .missing
                .iter()
                .enumerate()
                .map(|(at, student)| (Person::Missing(at), student.clone())),
        );
        let directory = Directory::new(people.iter().map(|(_, student)| student));
        Self {
            class,
            people,
            directory,
        }
    }

    fn find(&self, typed: &str) -> Result<Person, String> {
        let submissions = &self.class.submissions;
        // The template puts `'` before an id that a spreadsheet would run.
        let is_id = |id: &str| id == typed || Some(id) == typed.strip_prefix('\'');
        if let Some(at) = submissions
            .iter()
            .position(|submission| is_id(&submission.id))
        {
            return Ok(Person::Author(at));
        }
        let fits: BTreeSet<Person> = self
            .directory
            .find(&Student::named(typed))
            .into_iter()
            .map(|at| self.people[at].0)
            .collect();
        let label = |person: &Person| match *person {
            Person::Author(at) => submissions[at].id.as_str(),
            Person::Missing(at) => self.class.missing[at].label(),
        };
        match fits.first() {
            Some(person) if fits.len() == 1 => Ok(*person),
            Some(_) => {
                let labels: Vec<&str> = fits.iter().map(label).collect();
                Err(format!(
                    "`{typed}` could be {}. Write the submission's id",
                    labels.join(" or ")
                ))
            }
            None => Err(
                match closest(
                    typed,
                    self.people.iter().map(|(_, student)| student.label()),
                ) {
                    Some(meant) => {
                        format!("nobody in the class is `{typed}`. Did you mean `{meant}`?")
                    }
                    None if self.class.has_roster => {
                        format!(
                            "nobody in the class is `{typed}`. Write an id from grades.csv, or add them to the roster"
                        )
                    }
                    None => format!(
                        "nobody in the class is `{typed}`. Write an id from grades.csv, or give a --roster"
                    ),
                },
            ),
        }
    }
}
