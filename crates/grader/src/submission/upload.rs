//! From what one student uploaded to their submission.

use std::path::Path;

use super::error::InputError;
use super::kinds::Wanted;
use super::node::{TreeFolder, TreeNode};
use super::renames::NewestCopy;
use super::store::Store;
use super::work::Submission;
use super::{disk, gather, ids, tidy};
use crate::results::HandedIn;
use crate::text::path;

/// A submission whose files have not been read yet.
pub struct Upload {
    pub submission: Submission,
    pub contents: TreeFolder,
}

impl Upload {
    /// One student's folder, file or archive.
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

/// Reads the uploads of one download.
pub struct Unpacker<'a> {
    wanted: Wanted<'a>,
    newest: NewestCopy,
    is_a_class: fn(&TreeFolder) -> bool,
    store: Store,
}

impl<'a> Unpacker<'a> {
    /// `is_a_class` tells an archive that is a whole class's download.
    pub fn new(
        wanted: Wanted<'a>,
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
