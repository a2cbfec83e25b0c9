//! Defines the limits on an archive's unpacked size and number of files. They protect the grader
//! from a small archive that unpacks to a huge size. The helper functions that the archive formats
//! share are also here.

use std::io::{self, Read};

use crate::submission::node::{FileContent, TreeFile, TreeNode, in_plain_words};
use crate::submission::store::Store;

pub struct ArchiveLimits {
    pub megabytes: u64,
    /// The largest number of files. An ignored folder, such as `.venv`, counts as one file.
    pub files: usize,
}

/// The largest number of entries in any archive, including the entries that will be ignored.
const MOST_ENTRIES: usize = 300_000;

/// The limits for the download of a whole class.
pub const CLASS: ArchiveLimits = ArchiveLimits {
    megabytes: 16_000,
    files: MOST_ENTRIES,
};
/// The limits for all of one student's archives together.
pub const STUDENT: ArchiveLimits = ArchiveLimits {
    megabytes: 250,
    files: 10_000,
};

impl ArchiveLimits {
    pub fn check(&self, bytes: u64, files: usize) -> Result<(), String> {
        if bytes > self.megabytes << 20 {
            Err(format!("unpacks to more than {} MB", self.megabytes))
        } else if files > self.files {
            Err(format!("contains more than {} files", self.files))
        } else {
            Ok(())
        }
    }

    /// Checks the limits while an archive is still being listed. It is not yet known which entries
    /// will be ignored, so [`MOST_ENTRIES`] is used as the limit on files.
    pub(super) fn check_listing(&self, bytes: u64, entries: usize) -> Result<(), String> {
        Self {
            files: MOST_ENTRIES,
            ..*self
        }
        .check(bytes, entries)
    }
}

pub(super) fn damaged(cause: impl Into<io::Error>) -> String {
    format!("is damaged ({})", in_plain_words(cause))
}

/// Copies an entry's bytes into `store`, and returns its node. This is for tar and 7z archives,
/// which can only be read from start to end. Fails if the entry does not have `size` bytes.
pub(super) fn stored(entry: &mut dyn Read, size: u64, store: &Store) -> Result<TreeNode, String> {
    let stored = store
        .keep(entry)
        .map_err(|cause| format!("cannot be unpacked ({})", in_plain_words(cause)))?;
    if stored.size != size {
        return Err(damaged(io::ErrorKind::UnexpectedEof));
    }
    Ok(TreeNode::File(TreeFile {
        size,
        content: FileContent::Stored(stored),
    }))
}
