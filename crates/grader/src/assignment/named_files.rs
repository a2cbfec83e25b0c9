//! The files that `assignment.toml` names: its folders of cases, and its checker.
//!
//! The loader must know these before the file is checked, and `for_students` must know which of them
//! only hidden groups use. So the names are read from the plain TOML, and a mistake in them is left for
//! `parse` to report.

use toml::Table;

use crate::judges::case_folder;
use crate::text::path;

/// The folder of model answers. Its files are never part of a checker, since students get the checker.
pub const MODEL_ANSWERS: &str = "solutions";

#[derive(Default)]
pub struct NamedFiles {
    case_folders: Vec<String>,
    checker: Option<CheckerLocation>,
}

/// Where the checker's files are. Every path is from the assignment's folder.
pub struct CheckerLocation {
    /// The value of the `checker` key.
    pub path: String,
    /// Whether that path leads to a file, and not to a folder.
    pub is_one_file: bool,
}

impl NamedFiles {
    /// `is_file` says whether a path leads to a file.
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

    /// The files and folders that the loader must look in.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        let checker = self.checker.iter().map(|checker| match checker.folder() {
            "" => &checker.path,
            folder => folder,
        });
        self.case_folders.iter().map(String::as_str).chain(checker)
    }

    pub fn is_case_file(&self, path: &str) -> bool {
        (self.case_folders.iter()).any(|folder| case_folder::holds(folder, path))
    }

    pub fn is_checker_file(&self, path: &str) -> bool {
        self.checker
            .as_ref()
            .is_some_and(|checker| checker.contains(path))
    }
}

impl CheckerLocation {
    /// The folder that holds the checker's files. It is empty for a file beside `assignment.toml`.
    pub fn folder(&self) -> &str {
        match self.is_one_file {
            true => path::folder(&self.path),
            false => &self.path,
        }
    }

    /// A checker that is a folder has every file under it. A checker that is a file has the files beside it
    /// too, such as its header, unless it lies beside `assignment.toml`.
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
