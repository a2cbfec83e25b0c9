//! Folders, archives and rosters into [`Submission`]s. It never changes its input.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::assignment::Assignment;
use crate::files::SourceFile;
use crate::results::{HandedIn, Ignored, Origin, Student};

#[derive(Debug, thiserror::Error)]
pub enum IntakeError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
}

/// The students of a course.
#[derive(Clone, Debug)]
pub struct Roster(Vec<String>);

impl Roster {
    pub fn read(path: &Path) -> Result<Self, IntakeError> {
        let text = fs::read_to_string(path).map_err(unreadable(path))?;
        Ok(Self(text.lines().skip(1).map(str::to_owned).collect()))
    }
}

/// Everything in a download, accounted for.
#[derive(Debug)]
pub struct Class {
    pub origin: Origin,
    /// Sorted by id.
    pub submissions: Vec<Submission>,
    /// Files that belong to no submission.
    pub ignored: Vec<Ignored>,
    /// On the roster, with nothing handed in.
    pub missing: Vec<Student>,
    /// What the instructor should hear before the run.
    pub warnings: Vec<String>,
}

/// One student's work, or one team's.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub id: String,
    pub students: Vec<Student>,
    pub handed_in: HandedIn,
    pub ignored: Vec<Ignored>,
    /// For the student.
    pub notes: Vec<String>,
    /// For staff: why a person should look.
    pub review: Vec<String>,
    /// Why it cannot be graded at all.
    pub refused: Option<String>,
    files: Vec<(String, PathBuf)>,
}

impl Submission {
    pub fn paths(&self) -> Vec<String> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }

    pub fn files(&self) -> io::Result<Vec<SourceFile>> {
        let load = |(path, on_disk): &(String, PathBuf)| {
            Ok(SourceFile {
                path: path.clone(),
                bytes: fs::read(on_disk)?,
            })
        };
        self.files.iter().map(load).collect()
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> IntakeError {
    |cause| IntakeError::Unreadable {
        path: path.into(),
        cause,
    }
}

/// Reads a whole class. `skip` names the instructor's own files that may lie inside `path`.
pub fn class(
    path: &Path,
    assignment: &Assignment,
    roster: Option<&Roster>,
    skip: &[PathBuf],
) -> Result<Class, IntakeError> {
    let mut submissions = Vec::new();
    for entry in fs::read_dir(path).map_err(unreadable(path))? {
        let folder = entry.map_err(unreadable(path))?.path();
        if folder.is_dir() && !skip.contains(&folder) {
            submissions.push(one(&folder, assignment)?);
        }
    }
    submissions.sort_by(|a, b| a.id.cmp(&b.id));
    let missing = roster
        .into_iter()
        .flat_map(|roster| &roster.0)
        .filter(|name| !submissions.iter().any(|submission| submission.id == **name))
        .map(|name| Student {
            name: Some(name.clone()),
            ..Student::default()
        })
        .collect();
    Ok(Class {
        origin: Origin::Folder,
        submissions,
        ignored: Vec::new(),
        missing,
        warnings: Vec::new(),
    })
}

/// Reads one student's folder or file.
pub fn one(path: &Path, _assignment: &Assignment) -> Result<Submission, IntakeError> {
    let path = &path.canonicalize().map_err(unreadable(path))?;
    let root = if path.is_dir() {
        path
    } else {
        path.parent().unwrap_or(path)
    };
    let mut files = Vec::new();
    let entries = walkdir::WalkDir::new(path).into_iter();
    for entry in
        entries.filter_entry(|entry| entry.file_name() != "target" && entry.file_name() != ".git")
    {
        let entry = entry.map_err(|cause| unreadable(path)(cause.into()))?;
        if entry.file_type().is_file() {
            let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
            files.push((
                relative.to_string_lossy().replace('\\', "/"),
                entry.path().to_owned(),
            ));
        }
    }
    files.sort();
    let id = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into();
    Ok(Submission {
        id,
        files,
        ..Submission::default()
    })
}
