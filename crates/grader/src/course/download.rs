//! Provides the entry points for reading students' work from disk. [`read_class`] lists a folder or
//! an archive, splits it by student, reads each student's files and matches the students to the
//! roster. [`read_one`] reads a single student's work, as `grader check` needs.

use std::path::{Path, PathBuf};

use super::class::ClassSubmissions;
use super::roster::Roster;
use super::{layout, sites};
use crate::assignment::Assignment;
use crate::results::CoursePlatform;
use crate::submission::node::TreeNode;
use crate::submission::{
    InputError, Submission, Unpacker, Upload, WantedFiles, archive, disk, ids, kinds,
};

/// Reads every submission in the folder or archive at `path`. `skip` lists the instructor's own
/// files and folders, which are ignored if they are inside `path`.
pub fn read_class(
    path: &Path,
    assignment: &Assignment,
    roster: Option<&Roster>,
    skip: &[PathBuf],
) -> Result<ClassSubmissions, InputError> {
    let wanted = WantedFiles(assignment);
    let split = match disk::list(path, skip)? {
        TreeNode::Folder(mut top) => {
            disk::follow_links(path, &mut top, skip)?;
            layout::split(top, false, wanted)
        }
        TreeNode::File(file) if kinds::is_archive(&disk::file_name(path)) => {
            match archive::list(&file, &archive::CLASS) {
                Ok(top) => layout::split(top, true, wanted),
                Err(problem) => Err(format!("the archive {problem}")),
            }
        }
        _ => Err(NOT_A_CLASS.into()),
    };
    let mut split = split.map_err(|problem| InputError::unusable(path, problem))?;
    let unpacker = unpacker(assignment, split.origin);
    let opened = split
        .uploads
        .into_iter()
        .map(|upload| unpacker.open(upload));
    let mut submissions = opened.collect::<Result<Vec<_>, _>>()?;
    ids::make_unique(&mut submissions);
    split.ignored.sort_by(|a, b| a.path.cmp(&b.path));
    let mut class = ClassSubmissions {
        origin: split.origin,
        submissions,
        ignored: split.ignored,
        has_roster: roster.is_some(),
        missing: Vec::new(),
        warnings: split.warnings,
    };
    if let Some(roster) = roster {
        roster.match_submissions(&mut class, assignment.policy.as_ref())?;
    }
    Ok(class)
}

const NOT_A_CLASS: &str = "this is neither a folder nor an archive, so it cannot contain a \
    class's submissions. To check one student's file, use `grader check`";

/// Reads one student's folder, file or archive.
pub fn read_one(path: &Path, assignment: &Assignment) -> Result<Submission, InputError> {
    unpacker(assignment, CoursePlatform::Folder).open(Upload::at(path)?)
}

fn unpacker(assignment: &Assignment, origin: CoursePlatform) -> Unpacker<'_> {
    let numbers_uploads = sites::of(origin).is_some_and(|site| site.quirks().numbers_uploads);
    Unpacker::new(
        WantedFiles(assignment),
        numbers_uploads,
        sites::is_class_download,
    )
}
