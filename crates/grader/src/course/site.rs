//! What the grader must know about a course site.

use std::collections::{BTreeMap, HashMap};

use super::label::Label;
use super::people::StudentColumns;
use super::table::{Row, Table};
use crate::assignment::Policy;
use crate::results::{Site, Student};
use crate::submission::node::{TreeFolder, TreeNode};

pub trait CourseSite: Sync {
    fn site(&self) -> Site;

    fn quirks(&self) -> SiteQuirks;

    /// Whether the site would give this name to something at the top of a download.
    fn recognises_name(&self, name: &str, node: &TreeNode) -> bool;

    /// The label of each name in `top` that the site wrote.
    fn labels(&self, top: &TreeFolder, policy: Option<&Policy>) -> BTreeMap<String, Label>;

    /// The assignment's name, if this column of a gradebook holds an assignment's grades.
    fn title<'t>(&self, table: &'t Table, column: usize) -> Option<&'t str>;

    /// What the column is out of for the student in `row`.
    fn out_of<'t>(&self, table: &'t Table, column: usize, row: &'t Row) -> OutOf<'t>;

    /// The top of a gradebook that the site would import, for an assignment with this title.
    fn new_gradebook(&self, title: &str, out_of: &str) -> Result<NewGradebook, String>;

    /// A student's row in that, with no grade yet, if they have an id that the site reads.
    fn new_row(&self, student: &Student, out_of: &str) -> Option<Vec<String>>;

    /// Where a gradebook says who each row is about.
    fn people(&self, table: &Table) -> StudentColumns {
        StudentColumns::of(table)
    }

    /// The rows of each team's members, by the [`super::table::heading`] of its name, for a site
    /// whose downloads name only the team.
    fn teams(&self, _table: &Table) -> HashMap<String, Vec<usize>> {
        HashMap::new()
    }

    /// Whether a row that has the id in a download's name can be trusted to be about its author.
    fn confirms(&self, _row: &Row, _author: &Student) -> bool {
        true
    }

    /// What a gradebook adds about the submission of the student in a row.
    fn status<'t>(&self, _table: &'t Table, _row: &'t Row) -> SubmissionStatus<'t> {
        SubmissionStatus::default()
    }

    /// Why the site would take no grade for this row.
    fn lock_reason(&self, _table: &Table, _row: &Row) -> Option<&'static str> {
        None
    }
}

/// Where a site departs from the plainest way.
#[derive(Clone, Copy, Default)]
pub struct SiteQuirks {
    /// It numbers a student's uploads of one name in order.
    pub numbers_uploads: bool,
    pub download_ids: DownloadIds,
    /// The kind of file in which it can hand feedback back.
    pub feedback_extension: Option<&'static str>,
    /// It gives that file the name of the student's own.
    pub renames_feedback: bool,
    /// A gradebook is for one assignment alone, and knows students only by the site's own ids.
    pub has_worksheets: bool,
    pub skips_grades_above_maximum: bool,
    /// It wants its separator, its quotes and its UTF-16 back as it wrote them.
    pub wants_own_dialect: bool,
    /// It files a team's work under the team's name and the id of one member.
    pub names_teams_by_a_member: bool,
    /// What to know before importing a gradebook that the site did not write.
    pub new_gradebook_advice: Option<&'static str>,
}

/// What the site's own numbers for students, in its downloads, are good for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum DownloadIds {
    #[default]
    Absent,
    /// Its gradebooks have the same ones.
    InGradebook,
    DownloadOnly,
}

#[derive(Default)]
pub struct SubmissionStatus<'t> {
    /// The student's own due time, as it is written.
    pub extension: Option<&'t str>,
    pub is_draft: bool,
}

pub enum OutOf<'t> {
    /// As the gradebook writes the number, if it does.
    Points(Option<&'t str>),
    /// It takes letters, a scale or the like.
    NotPoints,
}

pub struct NewGradebook {
    pub header: Vec<String>,
    /// Which of the headings is over the grades.
    pub column: usize,
    /// Any that the site wants above the students'.
    pub rows: Vec<Vec<String>>,
}

/// An id as a cell's text.
pub fn or_blank(id: &Option<String>) -> &str {
    id.as_deref().unwrap_or_default()
}
