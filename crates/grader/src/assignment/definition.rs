//! Defines [`Assignment`], the validated form of an `assignment.toml` and its files. The methods
//! here answer simple questions, such as the total points or the language of a file. Other
//! submodules add the methods for loading, picking test cases and judging.

use std::collections::BTreeMap;

use super::checker::CheckerSource;
use super::group::{Group, GroupKind};
use super::policy::Policy;
use super::repairs::RepairSettings;
use super::requirement::AssignmentRequirement;
use super::review::ReviewSettings;
use super::rubric::RubricItem;
use super::search_credit::SearchCredit;
use crate::build::{Builder, Language};
use crate::judges::{AnyJudge, CaseFiles};
use crate::requirements::{Check, Requirement};
use crate::results::{Bug, CoursePlatform, Results};
use crate::sandbox::{Limits, Sandbox};
use crate::text::{SourceFile, path};

/// The newest `format` number of `assignment.toml` that this release can read.
pub const FORMAT: u32 = 1;

/// The built-in assignments that `builds_on` may name. Students reuse their code from these in
/// later assignments.
pub const EARLIER_PARTS: [&str; 2] = ["tourboard", "tourboard-open"];

/// A validated `assignment.toml`, together with the assignment's other files.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    /// The name of the folder that the handout asks for. If a student hands in several folders,
    /// this folder is preferred.
    pub folder: Option<String>,
    /// The names of earlier built-in assignments. Part of a student's code, such as the board
    /// class, was written for one of them.
    pub builds_on: Vec<String>,
    pub judge: AnyJudge,
    pub case_files: CaseFiles,
    pub checker: Option<CheckerSource>,
    pub run_limits: Limits,
    pub build_limits: Limits,
    /// The languages that students may use, by the key of their TOML table, such as `cpp`.
    pub languages: BTreeMap<String, Language>,
    pub groups: Vec<Group>,
    /// In a copy for students, the points of the hidden groups that were left out. Otherwise 0.
    pub hidden_points: f64,
    pub requirements: Vec<AssignmentRequirement>,
    pub hints: BTreeMap<Bug, String>,
    /// For each bug, the share of its points that a test case still earns when that bug makes it
    /// fail.
    pub partial_credit: BTreeMap<Bug, f64>,
    pub policy: Option<Policy>,
    /// The `[repair]` table. If `None`, the grader does not search for automatic fixes.
    pub repair: Option<RepairSettings>,
    /// The `[search_credit]` table. If `None`, correct steps of a search earn no points of their
    /// own.
    pub search_credit: Option<SearchCredit>,
    pub review: ReviewSettings,
    /// The rubric items that the marking page starts with.
    pub rubric: Vec<RubricItem>,
    /// All of the assignment's files, including `assignment.toml` but not the model answers.
    pub files: Vec<SourceFile>,
}

impl Assignment {
    /// Returns the total points of the groups that are not marked by hand.
    pub fn automatic_points(&self) -> f64 {
        self.max_score() - self.manual_groups().map(|group| group.points).sum::<f64>()
    }

    /// Returns the groups that are marked by hand.
    pub fn manual_groups(&self) -> impl Iterator<Item = &Group> {
        let groups = self.groups.iter();
        groups.filter(|group| group.kind == GroupKind::Manual)
    }

    /// Returns the assignment's file at `path`, which is relative to the assignment's folder.
    pub fn file(&self, path: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.path == path)
    }

    /// Returns the files under one of the assignment's folders, such as `starter/cpp`. Their paths
    /// are relative to that folder.
    pub fn files_under(&self, folder: &str) -> Vec<SourceFile> {
        let files = self.files.iter();
        files
            .filter_map(|file| {
                Some(SourceFile::new(
                    path::under(folder, &file.path)?,
                    &*file.bytes,
                ))
            })
            .collect()
    }

    /// Returns the files that the assignment supplies for this language. A supplied file is used
    /// when a submission does not have its own version.
    pub fn supplied(&self, language: &Language) -> Vec<SourceFile> {
        language
            .supplied
            .iter()
            .flat_map(|folder| self.files_under(folder))
            .collect()
    }

    /// Returns the files of the assignment's test code for this language, which provide `main`.
    pub fn harness(&self, language: &Language) -> Vec<SourceFile> {
        language
            .harness
            .iter()
            .flat_map(|folder| self.files_under(folder))
            .collect()
    }

    /// Returns the languages whose compilers or interpreters must be installed: the languages that
    /// students may use, and the checker's language.
    pub fn needed_languages(&self) -> impl Iterator<Item = &Language> {
        let checker = self.checker.iter();
        let checker = checker.filter(|checker| !self.languages.contains_key(&checker.key));
        (self.languages.values()).chain(checker.map(|checker| &checker.language))
    }

    /// Returns the first language that uses this file's extension, or `None` if the file is not
    /// source code in any of the assignment's languages.
    pub fn language_of(&self, path: &str) -> Option<&Language> {
        self.languages.values().find(|language| language.owns(path))
    }

    /// Returns the requirements to check in a student's source code.
    pub fn source_checks(&self) -> Vec<Requirement> {
        self.requirements
            .iter()
            .map(|required| required.requirement.clone())
            .collect()
    }

    /// Returns whether `is_wanted` is true for the check of any requirement.
    pub fn has_check(&self, is_wanted: impl Fn(&Check) -> bool) -> bool {
        let mut all = self.requirements.iter();
        all.any(|required| is_wanted(&required.requirement.check))
    }

    /// Returns whether feedback that is written now may show the edit of an automatic fix, and not
    /// only its line. That needs `show_edit = true`, and any deadline must have passed.
    pub fn may_show_edits(&self) -> bool {
        let is_past_due = self
            .policy
            .as_ref()
            .is_none_or(|policy| policy.instant(policy.due) < jiff::Timestamp::now());
        is_past_due && self.repair.is_some_and(|repair| repair.show_edit)
    }

    /// Creates the builder that compiles submissions. No process is started here: each compiler is
    /// looked up when a submission first needs it.
    pub fn builder<'a>(&'a self, sandbox: &'a Sandbox) -> Builder<'a> {
        Builder::new(&self.languages, sandbox, self.build_limits, self.run_limits)
    }

    /// Returns results for this assignment that have no submissions yet. `check_as` is the
    /// assignment argument that a student gives to `grader check`, and `contained` says whether the
    /// sandbox is used.
    pub fn blank_results(&self, check_as: String, contained: bool) -> Results {
        Results {
            format: crate::results::FORMAT,
            assignment: self.name.clone(),
            title: self.title.clone(),
            check_as,
            seed: 0,
            contained,
            shows_edits: false,
            marks_digest: None,
            origin: CoursePlatform::Folder,
            hints: self.hints.clone(),
            submissions: Vec::new(),
            missing: Vec::new(),
            ignored: Vec::new(),
        }
    }

    pub fn max_score(&self) -> f64 {
        self.groups.iter().map(|group| group.points).sum()
    }
}
