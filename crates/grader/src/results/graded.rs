//! Defines the top level of `results.json`. `Results` covers a whole class, and contains one
//! `Graded` for each submission. The `marks` module works out each `Graded`, and the reports and
//! exports read them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::examination::Examination;
use super::people::{CoursePlatform, HandedIn, IgnoredFile, Student};
use super::verdict::Bug;

/// The newest format version of `results.json` that this release can read.
pub const FORMAT: u32 = 1;

/// The results of one run of `grader grade` or `grader check`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    /// The assignment's name.
    pub assignment: String,
    pub title: String,
    /// The `ASSIGNMENT` argument that a student gives to `grader check` to repeat a test case.
    pub check_as: String,
    /// The seed that chose the random test cases. `grader check` runs every test case, and stores
    /// 0.
    pub seed: u64,
    /// Whether students' code ran in the sandbox.
    pub contained: bool,
    /// Whether feedback shows the edit of an automatic fix, and not only the line that it is on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shows_edits: bool,
    /// A hash that identifies which actions on the marking page these results include.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks_digest: Option<String>,
    pub origin: CoursePlatform,
    pub hints: BTreeMap<Bug, String>,
    pub submissions: Vec<Graded>,
    /// The students who are on the roster but handed in nothing.
    pub missing: Vec<Student>,
    /// Files that belong to no submission.
    pub ignored: Vec<IgnoredFile>,
}

/// One submission and its marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graded {
    /// The submission's id, which is unique in the class and safe to use as a file name.
    pub id: String,
    /// The score. If the submission could not be graded, this is `None`, never zero.
    pub score: Option<f64>,
    pub max_score: f64,
    /// Whether a person must review the submission before the score is used. `examination.doubts`
    /// lists the reasons.
    pub needs_review: bool,
    pub students: Vec<Student>,
    /// The id of the team's submission, if this is the separate mark of one team member who has an
    /// adjustment of their own. Otherwise `None`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    pub handed_in: HandedIn,
    /// The hand-in time, formatted in the course's time zone. Only the pages for staff show it.
    #[serde(skip)]
    pub handed_in_by_course_time: Option<String>,
    pub groups: Vec<GroupScore>,
    /// The changes that lead from the sum of the groups to the score, in order.
    pub steps: Vec<ScoreStep>,
    /// The number of free late days that this mark used. It is 0 unless the assignment is being
    /// marked as one part of a project.
    #[serde(skip)]
    pub free_late_days_spent: u32,
    /// The markers' comments to the student on the whole work.
    pub comments: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line_comments: Vec<LineComment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<RubricMark>,
    /// The keys of the findings that a marker has removed from the student's feedback.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub struck_out: Vec<String>,
    /// The files that were graded.
    pub files: Vec<String>,
    pub ignored: Vec<IgnoredFile>,
    #[serde(flatten)]
    pub examination: Examination,
}

impl Graded {
    /// Returns the id of the submission whose files were graded.
    pub fn submission_id(&self) -> &str {
        self.team.as_deref().unwrap_or(&self.id)
    }

    /// Returns the students who handed in the work. If none is known, returns one student whose
    /// name is the submission's id.
    pub fn authors(&self) -> impl Iterator<Item = Student> {
        let unnamed = (self.students.is_empty()).then(|| Student::named(&self.id));
        self.students.iter().cloned().chain(unnamed)
    }

    /// Returns the hand-in time as text, or `None` if nothing is known about it.
    pub fn time_of_handing_in(&self) -> Option<String> {
        let known = (self.handed_in != HandedIn::Unknown).then(|| self.handed_in.to_string());
        self.handed_in_by_course_time.clone().or(known)
    }

    /// Returns the group of the first requirement that cost points, if any did.
    pub fn costly_requirement(&self) -> Option<&GroupScore> {
        let mut requirements = self.groups.iter().filter(|group| group.requirement);
        requirements.find(|group| group.score.is_some_and(|score| score < group.max_score))
    }

    /// Whether the submission needs review for any reason other than a mark that every submission
    /// needs, such as a mark for style.
    pub fn is_doubtful(&self) -> bool {
        self.examination.non_routine_doubts().next().is_some()
    }
}

/// The points for one group: a group of test cases, a requirement, or a mark given by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    pub title: String,
    /// The points earned, which are negative for a penalty. This is `None` if the group still needs
    /// a marker's mark, or the submission could not be graded.
    pub score: Option<f64>,
    pub max_score: f64,
    /// The number of scored test cases that passed, out of `scored`.
    pub passed: usize,
    pub scored: usize,
    pub hidden: bool,
    /// Whether a marker gives these points by hand.
    pub manual: bool,
    /// Whether the points are for the requirement called `name`, and not for test cases.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub requirement: bool,
    pub hint: Option<String>,
}

/// One change to a score, such as a late penalty or a marker's extra points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreStep {
    /// The explanation that the student reads, including any arithmetic.
    pub reason: String,
    pub change: f64,
}

/// A rubric item that a marker applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RubricMark {
    pub title: String,
    pub points: f64,
    /// The title of the test group whose mark this rubric item changes, or `None` if it applies to
    /// the whole work.
    pub group: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineComment {
    pub file: String,
    pub line: usize,
    /// The text of the source line when the marker wrote the comment.
    pub code: String,
    pub text: String,
}
