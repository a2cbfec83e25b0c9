//! Folders, archives and rosters into [`Submission`]s. It never changes its input.
//!
//! A download is listed as a `tree`, split by `layout` into a parcel for each student, and each
//! parcel is then read by `gather` and put in order by `tidy`.

mod archive;
pub mod clock;
mod dropbox;
mod gather;
mod ids;
mod kinds;
mod layout;
pub mod matching;
mod renames;
pub mod roster;
pub mod sites;
mod store;
pub mod table;
mod tidy;
mod tree;

use std::io;
use std::path::{Path, PathBuf};

use crate::assignment::Assignment;
use crate::results::{Doubt, HandedIn, Ignored, Site, Student};
use crate::text::SourceFile;
use kinds::Wanted;
use store::{Store, Stored};
use tree::{Folder, Node};

pub use roster::Roster;

#[derive(Debug, thiserror::Error)]
pub enum IntakeError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}: {problem}", path.display())]
    Unusable { path: PathBuf, problem: String },
    #[error("cannot keep submissions in the temporary folder: {0}. Free some space, or set TMPDIR")]
    NoRoom(io::Error),
}

impl IntakeError {
    pub fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::Unreadable {
            path: path.into(),
            cause,
        }
    }

    pub fn unusable(path: &Path, problem: impl ToString) -> Self {
        Self::Unusable {
            path: path.into(),
            problem: problem.to_string(),
        }
    }
}

/// Everything in a download, accounted for.
#[derive(Debug)]
pub struct Class {
    pub origin: Site,
    /// Sorted by id.
    pub submissions: Vec<Submission>,
    /// Files that belong to no submission.
    pub ignored: Vec<Ignored>,
    pub has_roster: bool,
    /// On the roster, with nothing handed in.
    pub missing: Vec<Student>,
    /// What the instructor should hear before the run.
    pub warnings: Vec<String>,
}

/// One student's work, or one team's.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// Unique in the class whatever its letter case, and safe as a file name.
    pub id: String,
    pub students: Vec<Student>,
    pub handed_in: HandedIn,
    pub ignored: Vec<Ignored>,
    /// For the student.
    pub notes: Vec<String>,
    /// For staff: why a person should look.
    pub doubts: Vec<Doubt>,
    /// Why it cannot be graded at all.
    pub refused: Option<String>,
    files: Vec<(String, Stored)>,
}

impl Submission {
    /// The paths of [`Self::files`], sorted.
    pub fn paths(&self) -> Vec<String> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }

    /// The files to build, as they were when the submission was read.
    pub fn files(&self) -> io::Result<Vec<SourceFile>> {
        let load = |(path, stored): &(String, Stored)| {
            Ok(SourceFile {
                path: path.clone(),
                bytes: stored.read()?,
            })
        };
        self.files.iter().map(load).collect()
    }

    fn leave_out(&mut self, path: &str, reason: impl Into<String>) {
        self.ignored.push(Ignored {
            path: path.into(),
            reason: reason.into(),
        });
    }

    /// Leaves out each of `files` that is `unwanted`.
    fn leave_out_all(
        &mut self,
        files: &mut Vec<SourceFile>,
        reason: &str,
        unwanted: impl Fn(&SourceFile) -> bool,
    ) {
        for file in files.extract_if(.., |file| unwanted(file)) {
            self.leave_out(&file.path, reason);
        }
    }
}

/// A submission whose files have not been read yet.
#[derive(Default)]
struct Parcel {
    submission: Submission,
    contents: Folder,
}

impl Parcel {
    fn open(
        self,
        wanted: Wanted<'_>,
        origin: Site,
        store: &Store,
    ) -> Result<Submission, IntakeError> {
        let mut submission = self.submission;
        match gather::files(&self.contents, wanted, &mut submission) {
            Ok(files) => {
                for file in tidy::arrange(files, wanted, origin, &mut submission) {
                    let stored = store
                        .keep(&mut &file.bytes[..])
                        .map_err(IntakeError::NoRoom)?;
                    submission.files.push((file.path, stored));
                }
            }
            Err(reason) => submission.refused = Some(reason),
        }
        Ok(submission)
    }
}

/// Reads a whole class. `skip` names the instructor's own files that may lie inside `path`.
pub fn class(
    path: &Path,
    assignment: &Assignment,
    roster: Option<&Roster>,
    skip: &[PathBuf],
) -> Result<Class, IntakeError> {
    let wanted = Wanted(assignment);
    let (top, is_archive) = match tree::list(path, skip)? {
        Node::Folder(mut top) => {
            tree::follow_links(path, &mut top, skip)?;
            (top, false)
        }
        Node::File(file) if kinds::is_archive(&file_name(path)) => {
            let top = archive::list(&file, &archive::CLASS);
            (
                top.map_err(|problem| {
                    IntakeError::unusable(path, format!("the archive {problem}"))
                })?,
                true,
            )
        }
        _ => {
            let advice = "this is neither a folder nor an archive. For one student's file, use `grader check`";
            return Err(IntakeError::unusable(path, advice));
        }
    };
    let mut split = layout::split(top, is_archive, wanted)
        .map_err(|problem| IntakeError::unusable(path, problem))?;
    let store = Store::default();
    let opened = split
        .parcels
        .into_iter()
        .map(|parcel| parcel.open(wanted, split.origin, &store));
    let mut submissions = opened.collect::<Result<Vec<_>, _>>()?;
    ids::settle(&mut submissions);
    split.ignored.sort_by(|a, b| a.path.cmp(&b.path));
    let mut class = Class {
        origin: split.origin,
        submissions,
        ignored: split.ignored,
        has_roster: roster.is_some(),
        missing: Vec::new(),
        warnings: split.warnings,
    };
    if let Some(roster) = roster {
        roster.call(&mut class, assignment.policy.as_ref());
    }
    Ok(class)
}

/// Reads one student's folder, file or archive.
pub fn one(path: &Path, assignment: &Assignment) -> Result<Submission, IntakeError> {
    let real = path
        .canonicalize()
        .map_err(|cause| IntakeError::unreadable(path, cause))?;
    let (name, contents) = match tree::list(path, &[])? {
        Node::Folder(contents) => (file_name(&real), contents),
        other => {
            let name = file_name(path);
            (kinds::stem(&name).to_owned(), Folder::from([(name, other)]))
        }
    };
    let submission = Submission {
        id: ids::safe(&name),
        ..Submission::default()
    };
    Parcel {
        submission,
        contents,
    }
    .open(Wanted(assignment), Site::Folder, &Store::default())
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
