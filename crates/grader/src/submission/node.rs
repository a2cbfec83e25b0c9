//! The listing of a folder or an archive, whose files are read only when they are wanted.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::PathBuf;
use std::rc::Rc;

use zip::ZipArchive;

use super::store::{self, StoredBytes};

pub const NOT_A_FILE: &str = "a pipe or a device, not a file";

pub type TreeFolder = BTreeMap<String, TreeNode>;

pub enum TreeNode {
    Folder(TreeFolder),
    File(TreeFile),
    /// A symbolic link and where it points. The disk is never asked to follow it.
    Link(String),
    /// Left out for this reason, unread.
    Junk(&'static str),
    /// An archive's entry whose path leaves its folder.
    UnsafePath,
    /// It may be a student's work, but cannot be read. This ends a sentence that begins with its
    /// name.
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
    /// Copies no more than `size` bytes, whatever an archive really holds.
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

    /// The contents, unless there are more than `most` bytes or they cannot be read.
    pub fn read_within(&self, most: u64) -> Option<Vec<u8>> {
        if self.size > most {
            None
        } else {
            self.read().ok()
        }
    }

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

/// An entry of an open zip.
pub struct ZipEntry {
    pub(super) archive: Rc<RefCell<ZipArchive<Box<dyn ReadAndSeek>>>>,
    pub(super) index: usize,
}

impl ZipEntry {
    pub fn copy_to(&self, size: u64, sink: &mut dyn Write) -> io::Result<u64> {
        let mut archive = self.archive.borrow_mut();
        // Asking for one byte more reaches the end, where the checksum is compared.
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

/// The libraries' own words, such as "could not find EOCD", mean nothing to a student. The system's
/// are kept.
pub fn in_plain_words(cause: impl Into<io::Error>) -> io::Error {
    match cause.into() {
        cause if cause.raw_os_error().is_some() => cause,
        cause if cause.kind() == io::ErrorKind::Unsupported => {
            io::Error::other("it is packed in an unusual way")
        }
        _ => io::Error::other("part of it is missing or garbled"),
    }
}
