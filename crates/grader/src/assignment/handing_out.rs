//! Prepares the parts of an assignment that students get: the starter code, and a copy of the
//! assignment without its hidden test groups. It also makes and reads the *record*, which `grader
//! init` saves in the `.grader` folder inside a student's folder. The record tells `grader check`
//! which assignment that folder is for.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::definition::{Assignment, FORMAT};
use super::load::{LoadError, TOML_NAME};
use super::named_files::NamedFiles;
use crate::text::{SourceFile, decode};

/// The folder, inside a student's folder, that contains the record. It is a hidden folder, so it is
/// never read as part of the student's work.
pub const RECORD_FOLDER: &str = ".grader";
/// The file in `RECORD_FOLDER` that names a built-in assignment. For any other assignment, that
/// folder has a copy of the assignment instead.
const BUILT_IN_NAME: &str = "built-in";
/// The name under which starter code stores its `Cargo.toml`. When Cargo packages the grader, it
/// leaves out any folder that contains a real `Cargo.toml`.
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
    /// Returns a copy of the assignment without its hidden groups, the files that only they use,
    /// and its rubric. The copy's `hidden_points` key records what the hidden groups are worth. The
    /// TOML is written again without comments, because a comment might reveal a hidden test case.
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

    /// Returns the starter code for the language `key`, such as `cpp`, with the paths that the
    /// files will have in a student's folder. The list is empty if that language has no starter
    /// code.
    pub fn starter(&self, key: &str) -> Vec<SourceFile> {
        let mut files = self.files_under(&format!("starter/{key}"));
        for file in &mut files {
            if file.name() == STORED_MANIFEST {
                file.path.truncate(file.path.len() - ".in".len());
            }
        }
        files
    }

    /// Returns the keys of the languages that have starter code.
    pub fn starter_languages(&self) -> Vec<&str> {
        self.languages
            .keys()
            .map(String::as_str)
            .filter(|key| !self.starter(key).is_empty())
            .collect()
    }

    /// Returns whether this assignment's files are identical to those of a built-in assignment.
    pub fn is_built_in(&self) -> bool {
        Self::built_in(&self.name).is_ok_and(|built_in| built_in.files == self.files)
    }

    /// Returns the files that `grader init` saves in a student's folder to record which assignment
    /// the folder is for. Their paths are relative to that folder. [`Self::recorded_in`] loads the
    /// assignment from them.
    pub fn record(&self) -> Result<Vec<SourceFile>, HandOutError> {
        // Record only the name of a built-in assignment, so that the student gets the improved
        // assignment when the grader is updated.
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

    /// Loads the assignment that `grader init` recorded in a student's folder. Returns `None` if
    /// the folder has no record.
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

/// Removes the hidden groups and the rubric from the TOML, and also a checker that only hidden
/// groups use. `format` is removed too, so that the caller can write it as the first line.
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
