//! The files that `assignment.toml` names: its folders of cases, and its checker.
//!
//! The loader must know these before the file is checked, and `for_students` must know which of them
//! only hidden groups use. So the names are read from the plain TOML, and a mistake in them is left for
//! `parse` to report.

use toml::Table;

use crate::judges::case_folder;
use crate::text::path;

/// No checker takes files from here, since students get the checker.
pub const MODEL_ANSWERS: &str = "solutions";

#[derive(Default)]
pub struct NamedFiles {
    case_folders: Vec<String>,
    checker: Option<String>,
}

impl NamedFiles {
    pub fn of(toml: &Table) -> Self {
        let groups = toml.get("group").and_then(|groups| groups.as_array());
        let folders = (groups.into_iter().flatten())
            .filter_map(|group| path::relative(group.get("text")?.get("folder")?.as_str()?));
        let checker = || path::relative(toml.get("judge")?.get("text")?.get("checker")?.as_str()?);
        Self {
            case_folders: folders.collect(),
            checker: checker().filter(|path| !path.is_empty()),
        }
    }

    /// The files and folders in which to look. `is_file` says whether a path leads to a file.
    pub fn places(&self, is_file: impl Fn(&str) -> bool) -> Vec<&str> {
        let checker = self
            .checker
            .as_deref()
            .map(|checker| match path::folder(checker) {
                folder if is_file(checker) && !folder.is_empty() => folder,
                _ => checker,
            });
        let folders = self.case_folders.iter().map(String::as_str);
        folders.chain(checker).collect()
    }

    pub fn is_of_a_case(&self, path: &str) -> bool {
        (self.case_folders.iter()).any(|folder| case_folder::holds(folder, path))
    }

    /// Whether a file is part of the checker, where `is_file` says whether a path leads to a file.
    pub fn is_of_the_checker(&self, path: &str, is_file: impl Fn(&str) -> bool) -> bool {
        (self.checker.as_deref())
            .is_some_and(|checker| is_of_checker(checker, is_file(checker), path))
    }
}

/// A checker that is a folder has every file under it. A checker that is a file has the files beside it
/// too, such as its header, unless it lies beside `assignment.toml`.
pub fn is_of_checker(checker: &str, is_one_file: bool, path: &str) -> bool {
    let is_included = match path::folder(checker) {
        _ if !is_one_file => path::under(checker, path).is_some(),
        "" => path == checker,
        folder => path::folder(path) == folder,
    };
    let is_left_by_a_tool = |part: &str| part.starts_with('.') || part == "__pycache__";
    is_included
        && path::under(MODEL_ANSWERS, path).is_none()
        && !path.split('/').any(is_left_by_a_tool)
}
