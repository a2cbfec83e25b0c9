//! Finds an assignment and reads its files. The built-in assignments are embedded in the executable
//! and opened by name. Any other assignment is opened by the path of its folder or TOML file. The
//! files are then passed to `parse`.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use walkdir::WalkDir;

use super::definition::Assignment;
use super::named_files::NamedFiles;
use super::parse::parse;
use crate::text::{SourceFile, closest, list, read_within, shell_word};

pub const TOML_NAME: &str = "assignment.toml";

/// The folders next to the TOML file that are part of the assignment. The handout, and the files
/// that the TOML names, are also part of it. Nothing else there is read, so model answers and a
/// class's downloads are never copied to students.
const OWN_FOLDERS: [&str; 3] = ["starter", "supplied", "harness"];
pub(super) const HANDOUT: &str = "handout.md";

/// The embedded folder of example assignments, which instructors can copy for other courses.
const EXAMPLES: &str = "examples";

const TOML_MEGABYTES: u64 = 4;
const FILE_MEGABYTES: u64 = 64;

static BUILT_IN: Dir<'_> = include_dir!("$ASSIGNMENTS_FOLDER");

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("there is no assignment `{typed}`. {advice}")]
    Unknown { typed: String, advice: String },
    #[error(
        "`{0}` is both a built-in assignment and a folder here. \
         Write `./{0}` for the folder, or go to another folder to use the built-in assignment"
    )]
    Ambiguous(String),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Mistake(String),
    #[error(
        "the expected output is missing: {paths}. Write each missing file, or put a model answer \
         in the assignment's `solutions` folder and run: grader assignment record {assignment}"
    )]
    NoAnswers { paths: String, assignment: String },
}

pub fn built_in_names() -> Vec<&'static str> {
    let mut names = names_in(&BUILT_IN);
    names.retain(|name| *name != EXAMPLES);
    names
}

pub fn example_names() -> Vec<&'static str> {
    BUILT_IN.get_dir(EXAMPLES).map(names_in).unwrap_or_default()
}

fn names_in(folder: &'static Dir<'static>) -> Vec<&'static str> {
    let folders = folder.dirs();
    folders
        .filter_map(|inner| inner.path().file_name()?.to_str())
        .collect()
}

impl Assignment {
    /// Opens a built-in assignment by name, or a folder or TOML file by path. Fails if a test
    /// case's `.ans` file is missing and the assignment has no checker.
    pub fn open(name_or_path: &Path) -> Result<Self, LoadError> {
        let assignment = Self::open_without_answers(name_or_path)?;
        let cases = assignment.all_cases();
        let answers = cases
            .iter()
            .filter_map(|case| Some(assignment.judge.folder_case(case)?.1));
        let missing = Vec::from_iter(answers.filter(|file| !file.exists).map(|file| &file.path));
        if missing.is_empty() || assignment.checker.is_some() {
            return Ok(assignment);
        }
        Err(LoadError::NoAnswers {
            paths: list(&missing),
            assignment: shell_word(&name_or_path.to_string_lossy()),
        })
    }

    /// Like [`Self::open`], but allows `.ans` files to be missing, because they have not been
    /// recorded yet.
    pub fn open_without_answers(name_or_path: &Path) -> Result<Self, LoadError> {
        let typed = name_or_path.to_string_lossy();
        let in_folder = name_or_path.join(TOML_NAME);
        match (built_in_names().contains(&&*typed), in_folder.is_file()) {
            (true, true) => Err(LoadError::Ambiguous(typed.into())),
            (true, false) => Self::built_in(&typed),
            (false, true) => Self::from_disk(&in_folder),
            (false, false) if name_or_path.is_file() => Self::from_disk(name_or_path),
            // An example is tried only after a folder of the same name, because instructors often
            // give their copy the example's name.
            (false, false) if example_names().contains(&&*typed) => Self::built_in(&typed),
            (false, false) => Err(unknown(&typed)),
        }
    }

    pub fn built_in(name: &str) -> Result<Self, LoadError> {
        let folder = BUILT_IN
            .get_dir(name)
            .or(BUILT_IN.get_dir(Path::new(EXAMPLES).join(name)));
        let folder = folder.ok_or_else(|| unknown(name))?;
        let mut files = Vec::new();
        collect_embedded(folder, folder.path(), &mut files);
        Self::from_files(&format!("{name}/{TOML_NAME}"), files)
    }

    fn from_disk(toml: &Path) -> Result<Self, LoadError> {
        let folder = toml.parent().unwrap_or(Path::new(""));
        let mut files = vec![read(toml, TOML_NAME.into())?];
        let is_file = |path: &str| folder.join(path).is_file();
        let named = (files[0].text().parse())
            .map_or(NamedFiles::default(), |toml| NamedFiles::of(&toml, is_file));
        let mut paths = BTreeSet::new();
        for place in OWN_FOLDERS.into_iter().chain([HANDOUT]) {
            paths.extend(paths_under(folder, place)?);
        }
        for place in named.places() {
            paths.extend(
                paths_under(folder, place)?
                    .into_iter()
                    .filter(|path| named.is_case_file(path) || named.is_checker_file(path)),
            );
        }
        for path in paths {
            files.push(read(&folder.join(&path), path)?);
        }
        Self::from_files(&toml.display().to_string(), files)
    }

    /// Parses the `assignment.toml` among `files`. Error messages use `shown_as` as that file's
    /// path.
    pub fn from_files(shown_as: &str, mut files: Vec<SourceFile>) -> Result<Self, LoadError> {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let toml = files
            .iter()
            .find(|file| file.path == TOML_NAME)
            .ok_or_else(|| unknown(shown_as))?;
        let source = toml.text();
        parse(&source, files)
            .map_err(|mistake| LoadError::Mistake(mistake.render(shown_as, &source)))
    }
}

fn unknown(typed: &str) -> LoadError {
    let names = [built_in_names(), example_names()].concat();
    let advice = match closest(typed, names.iter().copied()) {
        _ if Path::new(typed).is_dir() => format!("That folder has no {TOML_NAME}"),
        Some(name) => format!("Did you mean `{name}`?"),
        None => format!(
            "Give a path to an {TOML_NAME}, or one of: {}",
            names.join(", ")
        ),
    };
    LoadError::Unknown {
        typed: typed.into(),
        advice,
    }
}

/// Returns the paths of the files at or under `place`, skipping anything named `target`. Both
/// `place` and the returned paths are relative to the assignment's `folder`.
fn paths_under(folder: &Path, place: &str) -> Result<Vec<String>, LoadError> {
    let folder = Path::new(".").join(folder);
    let (start, mut paths) = (folder.join(place), Vec::new());
    if !start.exists() {
        return Ok(paths);
    }
    let entries = WalkDir::new(&start).follow_links(true).into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != "target") {
        let entry = entry.map_err(|cause| LoadError::Unreadable {
            path: start.clone(),
            cause: cause.into(),
        })?;
        if entry.file_type().is_file() {
            paths.push(relative(entry.path(), &folder));
        }
    }
    Ok(paths)
}

fn read(path: &Path, known_as: String) -> Result<SourceFile, LoadError> {
    let megabytes = if known_as == TOML_NAME {
        TOML_MEGABYTES
    } else {
        FILE_MEGABYTES
    };
    let bytes = read_within(path, megabytes).map_err(|cause| LoadError::Unreadable {
        path: path.into(),
        cause,
    })?;
    Ok(SourceFile::new(known_as, bytes))
}

fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root)
        .unwrap_or(path)
        .to_string_lossy()
        .replace('\\', "/")
}

fn collect_embedded(folder: &Dir<'_>, root: &Path, files: &mut Vec<SourceFile>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect_embedded(inner, root, files),
            DirEntry::File(file) => {
                files.push(SourceFile::new(
                    relative(file.path(), root),
                    file.contents(),
                ));
            }
        }
    }
}
