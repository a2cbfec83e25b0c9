//! How much an archive may hold.

use std::io::{self, Read};

use crate::submission::node::{FileContent, TreeFile, TreeNode, in_plain_words};
use crate::submission::store::Store;

pub struct ArchiveLimits {
    pub megabytes: u64,
    /// An ignored folder, such as `.venv`, counts as one.
    pub files: usize,
}

/// Ignored ones included.
const MOST_ENTRIES: usize = 300_000;

pub const CLASS: ArchiveLimits = ArchiveLimits {
    megabytes: 16_000,
    files: MOST_ENTRIES,
};
pub const STUDENT: ArchiveLimits = ArchiveLimits {
    megabytes: 250,
    files: 10_000,
};

impl ArchiveLimits {
    pub fn check(&self, bytes: u64, files: usize) -> Result<(), String> {
        if bytes > self.megabytes << 20 {
            Err(format!("unpacks to more than {} MB", self.megabytes))
        } else if files > self.files {
            Err(format!("holds more than {} files", self.files))
        } else {
            Ok(())
        }
    }

    /// For an archive that is being listed, when it is not yet known what will be ignored.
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

/// A file of an archive that can only be read from end to end.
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
