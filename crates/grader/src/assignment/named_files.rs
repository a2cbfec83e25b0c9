//! Finds the files that `assignment.toml` names: its folders of test cases, and its checker.
//!
//! The loader needs these files before the TOML can be validated, and `for_students` needs to know
//! which of them only hidden groups use. So the names are read from the raw TOML here, and `parse`
//! reports any mistake in them later.

use toml::Table;

use crate::judges::case_folder;
use crate::text::path;

/// The name of the folder of model answers. Its files are never treated as part of a checker,
/// because students get a copy of the checker.
pub const MODEL_ANSWERS: &str = "solutions";

#[derive(Default)]
pub struct NamedFiles {
    case_folders: Vec<String>,
    checker: Option<CheckerLocation>,
}

/// The location of the checker's files. Every path is relative to the assignment's folder.
pub struct CheckerLocation {
    /// The value of the `checker` key.
    pub path: String,
    /// True if `path` is a file, and false if it is a folder.
    pub is_one_file: bool,
}

impl NamedFiles {
    /// Reads the names from an assignment's raw TOML. `is_file` must return whether a path,
    /// relative to the assignment's folder, is a file.
    pub fn of(toml: &Table, is_file: impl Fn(&str) -> bool) -> Self {
        let groups = toml.get("group").and_then(|groups| groups.as_array());
        let folders = (groups.into_iter().flatten())
            .filter_map(|group| path::relative(group.get("text")?.get("folder")?.as_str()?));
        let checker = || path::relative(toml.get("judge")?.get("text")?.get("checker")?.as_str()?);
        Self {
            case_folders: folders.collect(),
            checker: checker()
                .filter(|path| !path.is_empty())
                .map(|path| CheckerLocation {
                    is_one_file: is_file(&path),
                    path,
                }),
        }
    }

    /// Returns the paths that the loader must search: each folder of test cases, and the checker's
    /// folder or file.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        let checker = self.checker.iter().map(|checker| match checker.folder() {
            "" => &checker.path,
            folder => folder,
        });
        self.case_folders.iter().map(String::as_str).chain(checker)
    }

    pub fn is_case_file(&self, path: &str) -> bool {
        (self.case_folders.iter()).any(|folder| case_folder::is_case_file(folder, path))
    }

    pub fn is_checker_file(&self, path: &str) -> bool {
        self.checker
            .as_ref()
            .is_some_and(|checker| checker.contains(path))
    }
}

impl CheckerLocation {
    /// Returns the folder that contains the checker's files, or "" if the checker is a file next to
    /// `assignment.toml`.
    pub fn folder(&self) -> &str {
        match self.is_one_file {
            true => path::folder(&self.path),
            false => &self.path,
        }
    }

    /// Returns whether the file at `path` is part of the checker. A checker that is a folder
    /// includes every file under it. A checker that is a file includes the other files in its
    /// folder, such as its header, unless that folder is the assignment's own. Model answers,
    /// hidden files and `__pycache__` are never included.
    pub fn contains(&self, path: &str) -> bool {
        let is_included = match self.folder() {
            "" => path == self.path,
            folder if self.is_one_file => path::folder(path) == folder,
            folder => path::under(folder, path).is_some(),
        };
        let is_left_by_a_tool = |part: &str| part.starts_with('.') || part == "__pycache__";
        is_included
            && path::under(MODEL_ANSWERS, path).is_none()
            && !path.split('/').any(is_left_by_a_tool)
    }
}
