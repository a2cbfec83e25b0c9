//! Finding a download's authors in a roster or a gradebook.

use std::collections::HashMap;

use super::matching::{Directory, PersonMatch};
use super::people::StudentColumns;
use super::site::CourseSite;
use super::table::{Table, heading};
use crate::results::Student;

/// Where an author is in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum RowMatch {
    /// In the row with this index.
    Alone(usize),
    /// The author is a team, and these are its members' rows.
    Team(Vec<usize>),
    Nobody,
    Ambiguous,
}

/// The people in a table.
pub struct StudentRows<'a> {
    table: &'a Table,
    /// The site whose download names the authors, if its ids are this table's.
    site: Option<&'static dyn CourseSite>,
    /// Each student, after the index of their row.
    pub students: Vec<(usize, Student)>,
}

impl<'a> StudentRows<'a> {
    pub fn new(
        table: &'a Table,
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

    /// In the order of `authors`.
    pub fn find(&self, authors: &[&Student]) -> Vec<RowMatch> {
        let teams = self
            .site
            .map_or_else(HashMap::new, |site| site.teams(self.table));
        let team_of = |author: &Student| teams.get(&heading(author.label()));
        let all = authors.iter().copied();
        let alone = Directory::new(all.filter(|&author| team_of(author).is_none()));
        let listed = Directory::new(self.students.iter().map(|(_, student)| student));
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

    /// Only the site's own number needs it.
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
