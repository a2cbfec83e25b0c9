//! A checked assignment, and what can be asked of it.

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
use crate::results::{Bug, Results, Site};
use crate::sandbox::{Limits, Sandbox};
use crate::text::{SourceFile, path};

/// The newest `assignment.toml` that this release knows.
pub const FORMAT: u32 = 1;

/// The built-in assignments whose work a later one may build on.
pub const EARLIER_PARTS: [&str; 2] = ["tourboard", "tourboard-open"];

/// A checked `assignment.toml`, with the files that came with it.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    /// The folder that the handout asks for, which is preferred when a student hands in several.
    pub folder: Option<String>,
    /// The built-in assignments for one of which part of the code was written.
    pub builds_on: Vec<String>,
    pub judge: AnyJudge,
    pub case_files: CaseFiles,
    pub checker: Option<CheckerSource>,
    pub run_limits: Limits,
    pub build_limits: Limits,
    /// By the key of their table, such as `cpp`.
    pub languages: BTreeMap<String, Language>,
    pub groups: Vec<Group>,
    /// In a copy for students, the points of the hidden groups that were left out. Otherwise 0.
    pub hidden_points: f64,
    pub requirements: Vec<AssignmentRequirement>,
    pub hints: BTreeMap<Bug, String>,
    /// The share of a failed case's points that it still earns, by the bug that failed it.
    pub partial_credit: BTreeMap<Bug, f64>,
    pub policy: Option<Policy>,
    /// With none, no slip is looked for.
    pub repair: Option<RepairSettings>,
    /// With none, the steps of a search earn nothing.
    pub search_credit: Option<SearchCredit>,
    pub review: ReviewSettings,
    /// The items that the marking page starts with.
    pub rubric: Vec<RubricItem>,
    /// Every file in the assignment's folder, `assignment.toml` included.
    pub files: Vec<SourceFile>,
}

impl Assignment {
    /// The most that can be earned in the groups that no person marks.
    pub fn automatic_points(&self) -> f64 {
        self.max_score() - self.manual_groups().map(|group| group.points).sum::<f64>()
    }

    /// The groups that a person marks.
    pub fn manual_groups(&self) -> impl Iterator<Item = &Group> {
        let groups = self.groups.iter();
        groups.filter(|group| group.kind == GroupKind::Manual)
    }

    /// One of the assignment's own files, by its path from `assignment.toml`.
    pub fn file(&self, path: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.path == path)
    }

    /// The files under one of the assignment's folders, such as `starter/cpp`, with paths from
    /// there.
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

    /// The files that stand in for those that a submission in this language leaves out.
    pub fn supplied(&self, language: &Language) -> Vec<SourceFile> {
        language
            .supplied
            .iter()
            .flat_map(|folder| self.files_under(folder))
            .collect()
    }

    pub fn harness(&self, language: &Language) -> Vec<SourceFile> {
        language
            .harness
            .iter()
            .flat_map(|folder| self.files_under(folder))
            .collect()
    }

    /// The languages whose tools are needed: those that students may use, and the checker's.
    pub fn needed_languages(&self) -> impl Iterator<Item = &Language> {
        let checker = self.checker.iter();
        let checker = checker.filter(|checker| !self.languages.contains_key(&checker.key));
        (self.languages.values()).chain(checker.map(|checker| &checker.language))
    }

    /// The first of the languages whose sources end as this file does.
    pub fn language_of(&self, path: &str) -> Option<&Language> {
        self.languages.values().find(|language| language.owns(path))
    }

    /// What to look for in the source.
    pub fn source_checks(&self) -> Vec<Requirement> {
        self.requirements
            .iter()
            .map(|required| required.requirement.clone())
            .collect()
    }

    /// Whether any requirement has a check of the wanted kind.
    pub fn has_check(&self, is_wanted: impl Fn(&Check) -> bool) -> bool {
        let mut all = self.requirements.iter();
        all.any(|required| is_wanted(&required.requirement.check))
    }

    /// Whether feedback that is written now may show a repair's edit.
    pub fn may_show_edits(&self) -> bool {
        let is_past_due = self
            .policy
            .as_ref()
            .is_none_or(|policy| policy.instant(policy.due) < jiff::Timestamp::now());
        is_past_due && self.repair.is_some_and(|repair| repair.show_edit)
    }

    /// Starts nothing: each toolchain is looked for when a submission first needs it.
    pub fn builder<'a>(&'a self, sandbox: &'a Sandbox) -> Builder<'a> {
        Builder::new(&self.languages, sandbox, self.build_limits, self.run_limits)
    }

    /// Results with nobody in them yet. `check_as` is what a student types to repeat a case.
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
            origin: Site::Folder,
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
