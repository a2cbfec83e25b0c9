//! Defines the tree that lists the contents of a folder or an archive. The same tree is used for
//! both, so later code does not need to know where a file came from. A file's bytes are read only
//! when they are needed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::PathBuf;
use std::rc::Rc;

use zip::ZipArchive;

use super::store::{self, StoredBytes};

pub const NOT_A_FILE: &str = "a pipe or a device, not a file";

/// The entries of one folder, keyed by name.
pub type TreeFolder = BTreeMap<String, TreeNode>;

pub enum TreeNode {
    Folder(TreeFolder),
    File(TreeFile),
    /// A symbolic link, with the path of its target. The link is never followed on disk.
    Link(String),
    /// A file or folder that is ignored without being read. The string is the reason.
    Junk(&'static str),
    /// An archive entry whose path is absolute or contains `..`.
    UnsafePath,
    /// An entry that may be a student's work, but cannot be read. The string is the end of a
    /// sentence that begins with the entry's name, such as "is locked with a password".
    Broken(String),
}

pub struct TreeFile {
    pub size: u64,
    pub content: FileContent,
}

pub enum FileContent {
    OnDisk(PathBuf),
    Zipped(ZipEntry),
    Stored(StoredBytes),
}

pub trait ReadAndSeek: Read + Seek {}

impl<T: Read + Seek> ReadAndSeek for T {}

impl TreeFile {
    /// Copies the file's bytes to `sink`. The copy stops at about `size` bytes, even if an archive
    /// really contains more.
    fn copy_to(&self, sink: &mut dyn Write) -> io::Result<u64> {
        match &self.content {
            FileContent::OnDisk(path) => io::copy(&mut fs::File::open(path)?.take(self.size), sink),
            FileContent::Zipped(zipped) => zipped.copy_to(self.size, sink),
            FileContent::Stored(stored) => stored.copy_to(sink),
        }
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes)?;
        Ok(bytes)
    }

    /// Returns the file's bytes, or `None` if there are more than `most` or they cannot be read.
    pub fn read_within(&self, most: u64) -> Option<Vec<u8>> {
        if self.size > most {
            None
        } else {
            self.read().ok()
        }
    }

    /// Opens the file for reading and seeking. A file inside an archive is first copied to a
    /// temporary file.
    pub fn open(&self) -> io::Result<Box<dyn ReadAndSeek>> {
        if let FileContent::OnDisk(path) = &self.content {
            return Ok(Box::new(BufReader::new(fs::File::open(path)?)));
        }
        let mut copy = store::scratch();
        self.copy_to(&mut copy)?;
        copy.rewind()?;
        Ok(Box::new(copy))
    }
}

/// A reference to one file inside an open zip archive.
pub struct ZipEntry {
    pub(super) archive: Rc<RefCell<ZipArchive<Box<dyn ReadAndSeek>>>>,
    pub(super) index: usize,
}

impl ZipEntry {
    pub fn copy_to(&self, size: u64, sink: &mut dyn Write) -> io::Result<u64> {
        let mut archive = self.archive.borrow_mut();
        // Ask for one extra byte, so that the reader reaches the end of the entry and verifies its
        // checksum.
        let mut entry = archive
            .by_index(self.index)
            .map_err(in_plain_words)?
            .take(size.saturating_add(1));
        let copied = io::copy(&mut entry, sink).map_err(in_plain_words)?;
        if copied == size {
            Ok(copied)
        } else {
            Err(io::Error::other("its size is not what the archive says"))
        }
    }
}

/// Replaces an archive library's error, such as "could not find EOCD", with words that a student
/// can understand. An error from the operating system is returned unchanged.
pub fn in_plain_words(cause: impl Into<io::Error>) -> io::Error {
    match cause.into() {
        cause if cause.raw_os_error().is_some() => cause,
        cause if cause.kind() == io::ErrorKind::Unsupported => io::Error::other(
            "the archive uses a kind of compression that the grader cannot read; make an ordinary \
             zip file",
        ),
        _ => io::Error::other("part of it is missing or garbled"),
    }
}
