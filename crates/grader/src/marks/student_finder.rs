//! Finds the student that a row of an adjustments file is about. A marker may type a submission's
//! id, or a student's name, id, username or email address. If the text matches nobody, or several
//! people, the error message says what to type instead.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use crate::course::ClassSubmissions;
use crate::course::matching::PersonIndex;
use crate::results::Student;
use crate::submission::Submission;
use crate::text::closest;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClassMember {
    /// An author of the submission at this index in `class.submissions`.
    Author(usize),
    /// The student at this index in `class.missing`, who handed in nothing.
    Missing(usize),
}

/// An index of a class by every name and id that a marker may type.
pub struct StudentFinder<'a> {
    pub class: &'a ClassSubmissions,
    people: Vec<(ClassMember, Student)>,
    directory: PersonIndex,
    by_id: HashMap<&'a str, usize>,
    /// The number of "Did you mean" suggestions that may still be made. Each one searches the whole
    /// class, so they are limited.
    suggestions_left: Cell<usize>,
}

impl<'a> StudentFinder<'a> {
    pub fn new(class: &'a ClassSubmissions, suggestions: usize) -> Self {
        let mut people = Vec::new();
        for (at, submission) in class.submissions.iter().enumerate() {
            people.push((ClassMember::Author(at), Student::named(&submission.id)));
            for student in &submission.students {
                people.push((ClassMember::Author(at), student.clone()));
            }
        }
        for (at, student) in class.missing.iter().enumerate() {
            people.push((ClassMember::Missing(at), student.clone()));
        }
        let directory = PersonIndex::new(people.iter().map(|(_, student)| student));
        Self {
            class,
            people,
            directory,
            by_id: class
                .submissions
                .iter()
                .zip(0..)
                .map(|(each, at)| (each.id.as_str(), at))
                .collect(),
            suggestions_left: Cell::new(suggestions),
        }
    }

    /// Returns everyone who has a name or id that matches `typed`.
    pub fn people_matching(&self, typed: &str) -> BTreeSet<ClassMember> {
        let found = self.directory.find(&Student::named(typed));
        found.into_iter().map(|at| self.people[at].0).collect()
    }

    pub fn find(&self, typed: &str) -> Result<ClassMember, String> {
        // `review-template.csv` puts `'` before an id that a spreadsheet would treat as a formula.
        let ids = [typed, typed.strip_prefix('\'').unwrap_or(typed)];
        if let Some(&at) = ids.iter().find_map(|id| self.by_id.get(id)) {
            return Ok(ClassMember::Author(at));
        }
        let fits = self.people_matching(typed);
        match fits.first() {
            Some(person) if fits.len() == 1 => Ok(*person),
            Some(_) => {
                let labels: Vec<&str> = fits.iter().map(|person| self.label(*person)).collect();
                let labels = labels[..labels.len().min(5)].join(" or ");
                Err(format!(
                    "`{typed}` could be {labels}. Write the submission's id from grades.csv instead"
                ))
            }
            None => Err(format!(
                "no student in the class matches `{typed}`. {}",
                self.advice(typed)
            )),
        }
    }

    /// If `typed` names exactly one member of the team that handed in submission `at`, returns that
    /// member's index in `students`. Returns `None` if `typed` names the whole submission.
    pub fn member(&self, typed: &str, at: usize) -> Option<usize> {
        let Submission { id, students, .. } = &self.class.submissions[at];
        if students.len() < 2 || typed.strip_prefix('\'').unwrap_or(typed) == id || typed == id {
            return None;
        }
        match Vec::from_iter(PersonIndex::new(students).find(&Student::named(typed)))[..] {
            [member] => Some(member),
            _ => None,
        }
    }

    pub fn label(&self, person: ClassMember) -> &str {
        match person {
            ClassMember::Author(at) => &self.class.submissions[at].id,
            ClassMember::Missing(at) => self.class.missing[at].label(),
        }
    }

    fn advice(&self, typed: &str) -> String {
        let labels = self.people.iter().map(|(_, student)| student.label());
        let left = self.suggestions_left.get();
        self.suggestions_left.set(left.saturating_sub(1));
        match (left > 0).then(|| closest(typed, labels)).flatten() {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None if self.class.has_roster => {
                "Write an id from grades.csv, or add the student to the roster".into()
            }
            None => "Write an id from grades.csv, or give the class list with --roster".into(),
        }
    }
}
