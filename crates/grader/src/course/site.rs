//! Defines [`CourseSite`], the trait that hides the differences between course sites. Each
//! implementation knows how its site names the files in a download, and how the site lays out a
//! gradebook. Differences that need no code are fields of [`SiteQuirks`].

use std::collections::{BTreeMap, HashMap};

use super::label::Label;
use super::people::StudentColumns;
use super::table::{InputRow, InputTable};
use crate::assignment::Policy;
use crate::results::{CoursePlatform, Student};
use crate::submission::node::{TreeFolder, TreeNode};

pub trait CourseSite: Sync {
    fn site(&self) -> CoursePlatform;

    fn quirks(&self) -> SiteQuirks;

    /// Returns whether a file or folder at the top of a download has a name in this site's format.
    fn recognises_name(&self, name: &str, node: &TreeNode) -> bool;

    /// Parses the names of the files and folders at the top of a download, such as
    /// `quillada_4101_90011_main.cpp`. For each name in this course site's format, returns a
    /// `Label`, which says whose work it is and when it was handed in.
    fn labels(&self, top: &TreeFolder, policy: Option<&Policy>) -> BTreeMap<String, Label>;

    /// Returns the title of the assignment whose grades are in this column, or `None` if it is not
    /// a column of grades.
    fn title<'t>(&self, table: &'t InputTable, column: usize) -> Option<&'t str>;

    /// Returns the column's maximum points for the student in `row`.
    fn out_of<'t>(&self, table: &'t InputTable, column: usize, row: &'t InputRow) -> OutOf<'t>;

    /// Returns the header of a new gradebook that the site can import, for an assignment with this
    /// title. Fails if the site needs information that only its own gradebook has.
    fn new_gradebook(&self, title: &str, out_of: &str) -> Result<NewGradebook, String>;

    /// Returns a student's row for a new gradebook, with the grade left blank. Returns `None` if
    /// the student has no id that the site accepts.
    fn new_row(&self, student: &Student, out_of: &str) -> Option<Vec<String>>;

    /// Returns the columns of this site's gradebook that identify the student in each row.
    fn people(&self, table: &InputTable) -> StudentColumns {
        StudentColumns::of(table)
    }

    /// Returns the row indices of each team's members, keyed by the team's name as normalised by
    /// [`super::table::heading`]. Only a site whose downloads name the team, and not its members,
    /// needs this.
    fn teams(&self, _table: &InputTable) -> HashMap<String, Vec<usize>> {
        HashMap::new()
    }

    /// Returns whether `row` is really about `author`, given that the row has the same site id as
    /// the author's files in the download.
    fn confirms(&self, _row: &InputRow, _author: &Student) -> bool {
        true
    }

    /// Returns the extension and the draft status that a gradebook's row gives for a submission.
    fn status<'t>(&self, _table: &'t InputTable, _row: &'t InputRow) -> SubmissionStatus<'t> {
        SubmissionStatus::default()
    }

    /// Returns the reason why the site would reject a grade in this row, or `None` if it would
    /// accept one.
    fn lock_reason(&self, _table: &InputTable, _row: &InputRow) -> Option<&'static str> {
        None
    }
}

/// The ways in which a course site differs from the default behaviour.
#[derive(Clone, Copy, Default)]
pub struct SiteQuirks {
    /// Whether the site adds an increasing number when a student uploads the same file name again,
    /// as in `main-1.cpp`.
    pub numbers_uploads: bool,
    pub download_ids: DownloadIds,
    /// The extension of the feedback files that the site can return to students, or `None` if it
    /// cannot return feedback.
    pub feedback_extension: Option<&'static str>,
    /// Whether the site renames a feedback file to the name of the file that the student uploaded.
    pub renames_feedback: bool,
    /// Whether the site's gradebook is a worksheet: it covers one assignment, and identifies
    /// students only by the site's own ids.
    pub has_worksheets: bool,
    pub skips_grades_above_maximum: bool,
    /// Whether the site imports a gradebook only in the format that it exported: with the same
    /// separator, quotes round every cell, and UTF-16 if that was used.
    pub wants_own_dialect: bool,
    /// Whether a download labels a team's work with the team's name and the id of only one member.
    pub names_teams_by_a_member: bool,
    /// Advice for the instructor about importing a gradebook that the grader made from scratch.
    pub new_gradebook_advice: Option<&'static str>,
}

/// Where the student ids in a site's downloads can be used.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum DownloadIds {
    /// The site's downloads have no ids of the site's own.
    #[default]
    Absent,
    /// The site's gradebooks use the same ids as its downloads.
    InGradebook,
    /// The site's downloads have ids that its gradebooks do not use.
    DownloadOnly,
}

#[derive(Default)]
pub struct SubmissionStatus<'t> {
    /// The text of the student's own due time, if they were given an extension.
    pub extension: Option<&'t str>,
    pub is_draft: bool,
}

/// What a gradebook says about the maximum grade of a column.
pub enum OutOf<'t> {
    /// The column is graded in points. The value is the text of the maximum, if the gradebook has
    /// it.
    Points(Option<&'t str>),
    /// The column is graded in letters, on a scale, or in some other way than points.
    NotPoints,
}

pub struct NewGradebook {
    pub header: Vec<String>,
    /// The index of the column for the grades.
    pub column: usize,
    /// Extra rows that the site expects above the students' rows, such as Canvas's "Points
    /// Possible".
    pub rows: Vec<Vec<String>>,
}

/// Returns the id's text, or an empty string if there is no id.
pub fn or_blank(id: &Option<String>) -> &str {
    id.as_deref().unwrap_or_default()
}
