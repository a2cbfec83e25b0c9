//! What students are given: an assignment without its secrets, starter code, and the record by
//! which `grader check` knows what a folder is for.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::definition::{Assignment, FORMAT};
use super::load::{LoadError, TOML_NAME};
use super::named_files::NamedFiles;
use crate::text::{SourceFile, decode};

/// Holds the record in a student's folder. Being hidden, it is never taken for their work.
pub const RECORD_FOLDER: &str = ".grader";
/// In that folder, the name of a built-in assignment. Any other assignment is there itself.
const BUILT_IN_NAME: &str = "built-in";
/// Cargo leaves a folder that holds a manifest out of a package, so starters keep theirs under this
/// name.
const STORED_MANIFEST: &str = "Cargo.toml.in";

#[derive(Debug, thiserror::Error)]
pub enum HandOutError {
    #[error(
        "every test group is hidden, so students would have nothing to check. Add a public group, \
         such as one with [group.builds]"
    )]
    AllHidden,
    #[error(transparent)]
    Unwritable(#[from] toml::ser::Error),
    #[error(transparent)]
    Unreadable(#[from] toml::de::Error),
    #[error(transparent)]
    Load(#[from] LoadError),
}

impl Assignment {
    /// The assignment without its hidden groups, their files and its rubric. Its TOML is written afresh,
    /// since any comment may give one away.
    pub fn for_students(&self) -> Result<Self, HandOutError> {
        if self.groups.iter().all(|group| group.hidden) {
            return Err(HandOutError::AllHidden);
        }
        let toml = self.file(TOML_NAME).map(SourceFile::text);
        let mut table: Table = toml.unwrap_or_default().parse()?;
        let is_file = |path: &str| self.file(path).is_some();
        let named_by_all = NamedFiles::of(&table, is_file);
        remove_secrets(&mut table);
        let hidden = self.groups.iter().filter(|group| group.hidden);
        let hidden_points: f64 = hidden.map(|group| group.points).sum();
        if hidden_points > 0.0 {
            let total = self.hidden_points + hidden_points;
            table.insert("hidden_points".into(), total.into());
        }
        let public = NamedFiles::of(&table, is_file);
        let is_secret = |path: &str| match named_by_all.is_case_file(path) {
            true => !public.is_case_file(path),
            false => named_by_all.is_checker_file(path) && !public.is_checker_file(path),
        };
        let mut files = self.files.clone();
        files.retain(|file| file.path != TOML_NAME && !is_secret(&file.path));
        let toml = format!("format = {FORMAT}\n{}", toml::to_string(&table)?);
        files.push(SourceFile::new(TOML_NAME, toml));
        Ok(Self::from_files(TOML_NAME, files)?)
    }

    /// The starter code for the language with this key, named as a student gets it.
    pub fn starter(&self, key: &str) -> Vec<SourceFile> {
        let mut files = self.files_under(&format!("starter/{key}"));
        for file in &mut files {
            if file.name() == STORED_MANIFEST {
                file.path.truncate(file.path.len() - ".in".len());
            }
        }
        files
    }

    /// The keys of the languages that have starter code.
    pub fn starter_languages(&self) -> Vec<&str> {
        self.languages
            .keys()
            .map(String::as_str)
            .filter(|key| !self.starter(key).is_empty())
            .collect()
    }

    /// Whether this is one of the built-in assignments, unchanged.
    pub fn is_built_in(&self) -> bool {
        Self::built_in(&self.name).is_ok_and(|built_in| built_in.files == self.files)
    }

    /// The files from which [`Self::recorded_in`] finds this assignment, with paths from a
    /// student's folder.
    pub fn record(&self) -> Result<Vec<SourceFile>, HandOutError> {
        // A built-in one goes by name, so that it improves with the grader.
        let mut files = if self.is_built_in() {
            vec![SourceFile::new(BUILT_IN_NAME, format!("{}\n", self.name))]
        } else {
            self.for_students()?.files
        };
        files.retain(|file| !file.path.starts_with("starter/") || self.needs_to_build(&file.path));
        files
            .iter_mut()
            .for_each(|file| file.path = format!("{RECORD_FOLDER}/{}", file.path));
        Ok(files)
    }

    fn needs_to_build(&self, path: &str) -> bool {
        let mut folders = self
            .languages
            .values()
            .flat_map(|language| [&language.supplied, &language.harness])
            .flatten();
        folders.any(|folder| Path::new(path).starts_with(folder))
    }

    /// The assignment that `grader init` set a student's folder up for, if it did.
    pub fn recorded_in(folder: &Path) -> Option<Result<Self, LoadError>> {
        let record = folder.join(RECORD_FOLDER);
        match fs::read(record.join(BUILT_IN_NAME)) {
            Ok(name) => Some(Self::built_in(decode(&name).trim())),
            Err(_) => record
                .join(TOML_NAME)
                .is_file()
                .then(|| Self::open(&record)),
        }
    }
}

/// Removes the hidden groups and the rubric, and also a checker that only hidden groups use. `format` is
/// removed so that it can be written first.
fn remove_secrets(table: &mut Table) {
    table.remove("rubric");
    table.remove("format");
    let Some(Value::Array(groups)) = table.get_mut("group") else {
        return;
    };
    groups.retain(|group| group.get("hidden") != Some(&Value::Boolean(true)));
    if groups.iter().all(|group| group.get("text").is_none())
        && let Some(Value::Table(judge)) =
            (table.get_mut("judge")).and_then(|judge| judge.get_mut("text"))
    {
        judge.retain(|key, _| !key.starts_with("checker"));
    }
}
