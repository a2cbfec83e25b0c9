//! Classifies files and folders by their names alone, as source code, archives, documents or junk.
//! *Junk* is anything that a tool made and that is never the student's work, such as `.DS_Store` or
//! `target/`. [`WantedFiles`] answers the questions that depend on the assignment.

use crate::assignment::Assignment;
use crate::build::Language;
use crate::source::{is_header, is_manifest};
use crate::text::{lowercase_alphanumerics, path};

/// The extensions of archives. Some of these formats cannot be opened, but they are listed so that
/// the student's work is reported and not silently ignored.
const ARCHIVES: [&str; 11] = [
    "zip", "tar", "tgz", "gz", "rar", "7z", "xz", "txz", "bz2", "tbz2", "zst",
];
const DOCUMENTS: [&str; 11] = [
    "pdf", "doc", "docx", "odt", "rtf", "pages", "png", "jpg", "jpeg", "gif", "mp4",
];

/// A view of an assignment that says which files and folders it asks students for.
#[derive(Clone, Copy)]
pub struct WantedFiles<'a>(pub &'a Assignment);

impl<'a> WantedFiles<'a> {
    pub fn languages(self) -> impl Iterator<Item = &'a Language> {
        self.0.languages.values()
    }

    /// Returns whether the file may be needed to compile a program: source code, a header, or a
    /// manifest such as `Cargo.toml`.
    pub fn is_source(self, path: &str) -> bool {
        self.0.language_of(path).is_some() || is_header(path) || is_manifest(path)
    }

    /// Returns whether the handout asks for a file with this name.
    pub fn is_hand_in(self, path: &str) -> bool {
        self.languages().any(|language| language.asks_for(path))
    }

    /// Returns whether `name` is a standard name in a project, such as `main.cpp` or a name from
    /// the handout. Such a file is not named after its student.
    pub fn is_project_file(self, name: &str) -> bool {
        let is_root = ["main", "lib"]
            .iter()
            .any(|root| path::stem(name).eq_ignore_ascii_case(root));
        self.is_hand_in(name) || is_manifest(name) || (is_root && self.is_source(name))
    }

    /// Returns whether `name` is the folder name that the handout asks for, ignoring letter case,
    /// spaces and punctuation.
    pub fn is_folder(self, name: &str) -> bool {
        self.0
            .folder
            .as_deref()
            .is_some_and(|folder| lowercase_alphanumerics(folder) == lowercase_alphanumerics(name))
    }
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn is_archive(path: &str) -> bool {
    path::has_extension(path, &ARCHIVES)
}

pub fn is_document(path: &str) -> bool {
    path::has_extension(path, &DOCUMENTS)
}

/// Returns whether `name` is a standard folder inside a project, such as `src`. Such a folder is
/// not a student's folder, and does not merely enclose the project.
pub fn is_project_part(name: &str) -> bool {
    is_among(
        name,
        &["src", "include", "tests", "test", "examples", "benches"],
    )
}

/// Returns the reason to ignore a file or folder with this name, or `None` if it may be the
/// student's work.
pub fn junk_reason(name: &str, is_folder: bool) -> Option<&'static str> {
    let built = [
        "target",
        "CMakeFiles",
        "_deps",
        "DerivedData",
        "node_modules",
        "__pycache__",
        "venv",
        "site-packages",
    ];
    let of_editors: &[&str] = if is_folder {
        &["dSYM", "xcodeproj", "xcworkspace"]
    } else {
        &["swp", "bak", "orig"]
    };
    let is_backup = !is_folder && (name.ends_with('~') || name.starts_with("~$"));
    if is_among(name, &["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"])
        || name.starts_with("._")
    {
        Some("added by the operating system")
    } else if is_among(name, &[".git", ".hg", ".svn"]) {
        Some("version control data")
    } else if name.starts_with('.') {
        Some("a hidden file or folder")
    } else if is_folder && (built.contains(&name) || name.starts_with("cmake-build-")) {
        Some("build output")
    } else if is_backup || of_editors.contains(&path::extension(name)) {
        Some("a backup or project file made by an editor")
    } else {
        None
    }
}
