//! An assignment: its TOML file, the files beside it, and the cases that a seed draws from it.

pub mod calls;
mod cases;
pub mod fairness;
pub mod game;
mod group;
pub mod handing_out;
pub mod language;
mod limits;
mod load;
mod mistake;
pub mod policy;
pub mod text;
pub mod tour;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::results::{Bug, Results, Site};
use crate::sandbox::Limits;
use crate::text::SourceFile;

pub use cases::{Case, Dice, Pool, Task, with_every_case};
pub use group::{Group, GroupKind};
pub use language::Language;

pub use load::{LoadError, TOML_NAME, built_in_names};
pub use policy::Policy;

/// The newest `assignment.toml` that this release knows.
pub const FORMAT: u32 = 1;

/// A checked `assignment.toml`, with the files that came with it.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    /// The folder that the handout asks for, which is preferred when a student hands in several.
    pub folder: Option<String>,
    pub judge: Judge,
    pub run_limits: Limits,
    pub build_limits: Limits,
    /// By the key of their table, such as `cpp`.
    pub languages: BTreeMap<String, Language>,
    pub groups: Vec<Group>,
    pub hints: BTreeMap<Bug, String>,
    /// The share of a failed case's points that it still earns, by the bug that failed it.
    pub partial_credit: BTreeMap<Bug, f64>,
    pub policy: Option<Policy>,
    /// Every file in the assignment's folder, `assignment.toml` included.
    pub files: Vec<SourceFile>,
}

/// How a program's output is judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Judge {
    Tour(tour::Settings),
    Game(game::Settings),
    Calls(calls::Settings),
    Text(text::Settings),
}

impl Assignment {
    /// One of the assignment's own files, by its path from `assignment.toml`.
    pub fn file(&self, path: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.path == path)
    }

    /// The files under one of the assignment's folders, such as `starter/cpp`, with paths from there.
    pub fn files_under(&self, folder: &str) -> Vec<SourceFile> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let inside = |file: &SourceFile| {
            let path = file.path.strip_prefix(&prefix)?.to_owned();
            Some(SourceFile {
                path,
                bytes: file.bytes.clone(),
            })
        };
        self.files.iter().filter_map(inside).collect()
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
