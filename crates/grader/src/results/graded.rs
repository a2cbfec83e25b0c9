//! A class's results, and each submission's marks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::examination::Examination;
use super::people::{HandedIn, Ignored, Site, Student};
use super::verdict::Bug;

/// The newest `results.json` that this release knows.
pub const FORMAT: u32 = 1;

/// Everything that `grade` or `check` found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    /// The assignment's name.
    pub assignment: String,
    pub title: String,
    /// What a student types in place of `ASSIGNMENT` to repeat a case.
    pub check_as: String,
    /// Which cases were drawn. `check` runs them all, and records 0.
    pub seed: u64,
    /// Whether students' code ran in the sandbox.
    pub contained: bool,
    /// Whether feedback shows a repair's edit as well as its line.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shows_edits: bool,
    /// Tells which of the marking page's actions these results take in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks_digest: Option<String>,
    pub origin: Site,
    pub hints: BTreeMap<Bug, String>,
    pub submissions: Vec<Graded>,
    /// On the roster, with nothing handed in.
    pub missing: Vec<Student>,
    /// Files that belong to no submission.
    pub ignored: Vec<Ignored>,
}

/// One submission and its marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graded {
    /// Unique in the class, and safe as a file name.
    pub id: String,
    /// Absent, never zero, when the grader or the machine failed.
    pub score: Option<f64>,
    pub max_score: f64,
    /// Whether a person should look before the score is used. The doubts say why.
    pub needs_review: bool,
    pub students: Vec<Student>,
    /// The id of the submission, if this is the mark of one member whom an adjustment sets apart from
    /// their team.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    pub handed_in: HandedIn,
    /// The time of handing in as the course's clocks show it. Only the staff's pages need it.
    #[serde(skip)]
    pub handed_in_by_course_time: Option<String>,
    pub groups: Vec<GroupScore>,
    /// What changed the sum of the groups into the score, in order.
    pub steps: Vec<ScoreStep>,
    /// How many free late days this mark used. It is 0 unless the mark was worked out for a project.
    #[serde(skip)]
    pub free_late_days_spent: u32,
    /// What markers wrote for the student.
    pub comments: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line_comments: Vec<LineComment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<RubricMark>,
    /// The findings that a marker has struck out, which the student's feedback leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub struck_out: Vec<String>,
    /// The files that were graded.
    pub files: Vec<String>,
    pub ignored: Vec<Ignored>,
    #[serde(flatten)]
    pub examination: Examination,
}

impl Graded {
    /// The id of the submission whose files were graded.
    pub fn submission_id(&self) -> &str {
        self.team.as_deref().unwrap_or(&self.id)
    }

    /// The students behind the work. If none is known, the submission's id stands for a name.
    pub fn authors(&self) -> impl Iterator<Item = Student> {
        let unnamed = (self.students.is_empty()).then(|| Student::named(&self.id));
        self.students.iter().cloned().chain(unnamed)
    }

    /// When the work was handed in, if anything is known of that.
    pub fn time_of_handing_in(&self) -> Option<String> {
        let known = (self.handed_in != HandedIn::Unknown).then(|| self.handed_in.to_string());
        self.handed_in_by_course_time.clone().or(known)
    }

    /// The first requirement that cost points.
    pub fn costly_requirement(&self) -> Option<&GroupScore> {
        let mut requirements = self.groups.iter().filter(|group| group.requirement);
        requirements.find(|group| group.score.is_some_and(|score| score < group.max_score))
    }

    /// Whether it needs review for more than the marks that a person gives to everyone.
    pub fn is_doubtful(&self) -> bool {
        self.examination.non_routine_doubts().next().is_some()
    }
}

/// The points for one group of cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    pub title: String,
    /// Below zero for a penalty. Absent while it waits for a person's mark.
    pub score: Option<f64>,
    pub max_score: f64,
    /// How many of the scored cases passed, and how many there are.
    pub passed: usize,
    pub scored: usize,
    pub hidden: bool,
    /// Whether a person gives these points.
    pub manual: bool,
    /// Whether the points are for the requirement of this name, and not for cases.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub requirement: bool,
    pub hint: Option<String>,
}

/// A late penalty, an override or the like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreStep {
    /// For the student, with the arithmetic.
    pub reason: String,
    pub change: f64,
}

/// A rubric item that a marker applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RubricMark {
    pub title: String,
    pub points: f64,
    /// The title of the group whose mark it changes, if not the whole work's.
    pub group: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineComment {
    pub file: String,
    pub line: usize,
    /// The line as the marker saw it.
    pub code: String,
    pub text: String,
}
