//! Turns what one student uploaded into a [`Submission`]. An [`Upload`] is a listing of the
//! student's files, which have not been read yet. An [`Unpacker`] reads the files, tidies them and
//! stores them for grading.

use std::path::Path;

use super::error::InputError;
use super::kinds::WantedFiles;
use super::node::{TreeFolder, TreeNode};
use super::renames::NewestCopy;
use super::store::Store;
use super::work::Submission;
use super::{disk, gather, ids, tidy};
use crate::results::HandedIn;
use crate::text::path;

/// A submission whose files have been listed but not read yet.
pub struct Upload {
    pub submission: Submission,
    pub contents: TreeFolder,
}

impl Upload {
    /// Lists one student's folder, file or archive at `path`.
    pub fn at(path: &Path) -> Result<Self, InputError> {
        let real = path
            .canonicalize()
            .map_err(|cause| InputError::unreadable(path, cause))?;
        let (name, contents) = match disk::list(path, &[])? {
            TreeNode::Folder(contents) => (disk::file_name(&real), contents),
            other => {
                let name = disk::file_name(path);
                (
                    path::stem(&name).to_owned(),
                    TreeFolder::from([(name, other)]),
                )
            }
        };
        let submission = Submission::new(ids::safe(&name), Vec::new(), HandedIn::Unknown);
        Ok(Self {
            submission,
            contents,
        })
    }
}

/// Reads the files of uploads. All the uploads of one download share an unpacker and its store.
pub struct Unpacker<'a> {
    wanted: WantedFiles<'a>,
    newest: NewestCopy,
    is_a_class: fn(&TreeFolder) -> bool,
    store: Store,
}

impl<'a> Unpacker<'a> {
    /// Creates an unpacker. `is_a_class` says whether an archive's contents are a whole class's
    /// download, which is rejected inside a submission.
    pub fn new(
        wanted: WantedFiles<'a>,
        site_numbers_uploads: bool,
        is_a_class: fn(&TreeFolder) -> bool,
    ) -> Self {
        let newest = if site_numbers_uploads {
            NewestCopy::HighestNumber
        } else {
            NewestCopy::PlainName
        };
        Self {
            wanted,
            newest,
            is_a_class,
            store: Store::default(),
        }
    }

    /// Reads an upload's files, and returns the submission. A problem with the student's files is
    /// recorded in `Submission::refused`. An error means that there was no room to store the files.
    pub fn open(&self, upload: Upload) -> Result<Submission, InputError> {
        let Upload {
            mut submission,
            contents,
        } = upload;
        match gather::files(&contents, self.wanted, self.is_a_class, &mut submission) {
            Ok(files) => {
                let files = tidy::arrange(files, self.wanted, self.newest, &mut submission);
                submission
                    .keep(files, self.wanted.0, &self.store)
                    .map_err(InputError::NoRoom)?;
            }
            Err(reason) => submission.refused = Some(reason),
        }
        Ok(submission)
    }
}
