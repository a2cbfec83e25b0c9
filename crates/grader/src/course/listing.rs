//! Finds the authors of submissions in the rows of a roster or a gradebook. An author is a student,
//! or a team that the download names only by the team's name. Teams are looked up by name, and
//! students are matched by `matching`.

use std::collections::HashMap;

use super::matching::{PersonIndex, PersonMatch};
use super::people::StudentColumns;
use super::site::CourseSite;
use super::table::{InputTable, heading};
use crate::results::Student;

/// The result of looking up one author in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum RowMatch {
    /// The author is the student in the row with this index.
    Alone(usize),
    /// The author is a team, and these are the indices of its members' rows.
    Team(Vec<usize>),
    Nobody,
    Ambiguous,
}

/// The students in a roster or a gradebook, and the row that each is in.
pub struct StudentRows<'a> {
    table: &'a InputTable,
    /// The course site whose rules are used to find teams and to confirm matches, if there is one.
    site: Option<&'static dyn CourseSite>,
    /// The row index and the student, for every row that is about a student.
    pub students: Vec<(usize, Student)>,
}

impl<'a> StudentRows<'a> {
    pub fn new(
        table: &'a InputTable,
        columns: &StudentColumns,
        site: Option<&'static dyn CourseSite>,
    ) -> Self {
        let rows = table.rows.iter().enumerate();
        let students = rows.filter_map(|(at, row)| Some((at, columns.student(row)?)));
        Self {
            table,
            site,
            students: students.collect(),
        }
    }

    /// Looks up each author, and returns the results in the same order as `authors`.
    pub fn find(&self, authors: &[&Student]) -> Vec<RowMatch> {
        let teams = self
            .site
            .map_or_else(HashMap::new, |site| site.teams(self.table));
        let team_of = |author: &Student| teams.get(&heading(author.label()));
        let all = authors.iter().copied();
        let alone = PersonIndex::new(all.filter(|&author| team_of(author).is_none()));
        let listed = PersonIndex::new(self.students.iter().map(|(_, student)| student));
        let mut matches = alone.pair_with(&listed).into_iter();
        let found = authors.iter().map(|author| match team_of(author) {
            Some(rows) => RowMatch::Team(rows.clone()),
            None => self.checked(matches.next(), author),
        });
        found.collect()
    }

    fn checked(&self, found: Option<PersonMatch>, author: &Student) -> RowMatch {
        match found {
            Some(PersonMatch::One(at)) if self.is_confirmed(at, author) => {
                RowMatch::Alone(self.students[at].0)
            }
            Some(PersonMatch::Ambiguous) => RowMatch::Ambiguous,
            _ => RowMatch::Nobody,
        }
    }

    /// Returns whether the match between `author` and student number `at` can be trusted. The site
    /// is asked to confirm the match only if it depends on the site's own id alone.
    fn is_confirmed(&self, at: usize, author: &Student) -> bool {
        let (row, listed) = &self.students[at];
        let has_other_ids =
            author.email.is_some() || author.username.is_some() || author.student_id.is_some();
        listed.site_id.is_none()
            || author.site_id.is_none()
            || has_other_ids
            || self
                .site
                .is_none_or(|site| site.confirms(&self.table.rows[*row], author))
    }
}
