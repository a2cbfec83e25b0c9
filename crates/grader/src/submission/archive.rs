//! Listing zips and tarballs within limits. Nothing is ever written under a name that an archive
//! chose.

use std::cell::{Cell, RefCell};
use std::io::{self, Read, Seek};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use super::node::{Content, File, Folder, NOT_A_FILE, Node, ReadAndSeek, Zipped, in_plain_words};
use super::store::Store;
use super::tree;
use crate::text::decode;

/// How much an archive may hold, litter included.
pub struct Capacity {
    pub megabytes: u64,
    pub entries: usize,
}

pub const CLASS: Capacity = Capacity {
    megabytes: 16_000,
    entries: 300_000,
};
pub const STUDENT: Capacity = Capacity {
    megabytes: 250,
    entries: 10_000,
};

/// Room for the headers of one entry of a tarball, which the `tar` crate reads into memory.
const HEADER_BYTES: u64 = 1 << 20;
const LONGEST_LINK: u64 = 4096;

impl Capacity {
    pub fn check(&self, bytes: u64, entries: usize) -> Result<(), String> {
        if bytes > self.megabytes << 20 {
            Err(format!("unpacks to more than {} MB", self.megabytes))
        } else if entries > self.entries {
            Err(format!("holds more than {} files", self.entries))
        } else {
            Ok(())
        }
    }
}

/// Lists an archive, known by its contents. An error ends a sentence that begins with its name.
pub fn list(file: &File, capacity: &Capacity) -> Result<Folder, String> {
    capacity.check(file.size, 0)?;
    let mut reader = file
        .open()
        .map_err(|cause| format!("cannot be read ({cause})"))?;
    let mut start = Vec::new();
    reader
        .by_ref()
        .take(512)
        .read_to_end(&mut start)
        .map_err(damaged)?;
    reader.rewind().map_err(damaged)?;
    if start.starts_with(b"PK") {
        list_zip(reader, capacity)
    } else if start.starts_with(&[0x1f, 0x8b]) {
        list_tar(MultiGzDecoder::new(reader), capacity)
    } else if start.get(257..262) == Some(b"ustar") {
        list_tar(reader, capacity)
    } else {
        Err("is damaged, or is not a zip, tar or tar.gz file".into())
    }
}

fn damaged(cause: impl Into<io::Error>) -> String {
    format!("is damaged ({})", in_plain_words(cause))
}

fn list_zip(mut reader: Box<dyn ReadAndSeek>, capacity: &Capacity) -> Result<Folder, String> {
    // Counted first, since opening a zip loads its whole directory.
    let entries = ZipIterable::try_new(&mut reader, zip::read::Config::default())
        .map_err(damaged)?
        .len();
    capacity.check(0, entries)?;
    let opened = ZipArchive::new(reader).map_err(damaged)?;
    let directory = opened.metadata();
    let archive = Rc::new(RefCell::new(opened));
    let mut top = Folder::new();
    for index in 0..directory.len() {
        let entry = directory.entry(index).map_err(damaged)?;
        // macOS writes UTF-8 without saying so.
        let path = match str::from_utf8(entry.name_raw()) {
            Ok(path) => path.into(),
            Err(_) => entry.name().map_err(damaged)?,
        };
        let content = Content::Zipped(Zipped {
            archive: Rc::clone(&archive),
            index,
        });
        let file = File {
            size: entry.size(),
            content,
        };
        let node = if path.ends_with(['/', '\\']) {
            Node::Folder(Folder::new())
        } else if entry.encrypted() {
            Node::Broken("is locked with a password".into())
        } else if entry.is_symlink() {
            Node::Link(decode(&file.read_within(LONGEST_LINK).unwrap_or_default()).into())
        } else {
            Node::File(file)
        };
        tree::insert(&mut top, &path, node);
    }
    Ok(top)
}

fn list_tar(reader: impl Read, capacity: &Capacity) -> Result<Folder, String> {
    let ration = Cell::new(HEADER_BYTES);
    let mut archive = tar::Archive::new(Rationed {
        reader,
        ration: &ration,
    });
    let (mut top, store, mut bytes) = (Folder::new(), Store::default(), 0u64);
    for (count, entry) in archive.entries().map_err(damaged)?.enumerate() {
        let mut entry = entry.map_err(damaged)?;
        let path = decode(&entry.path_bytes()).into_owned();
        bytes = bytes
            .saturating_add(entry.size())
            .saturating_add(path.len() as u64);
        capacity.check(bytes, count + 1)?;
        ration.set(entry.size() + HEADER_BYTES);
        if !entry.header().entry_type().is_pax_global_extensions() {
            tree::insert(&mut top, &path, tar_node(&mut entry, &path, &store)?);
        }
    }
    // A gzip's checksum comes after the last entry.
    io::copy(
        &mut archive.into_inner().reader.take(HEADER_BYTES),
        &mut io::sink(),
    )
    .map_err(damaged)?;
    Ok(top)
}

fn tar_node(entry: &mut tar::Entry<impl Read>, path: &str, store: &Store) -> Result<Node, String> {
    let (kind, parts) = (entry.header().entry_type(), tree::parts(path));
    let target = decode(&entry.link_name_bytes().unwrap_or_default()).into_owned();
    Ok(if kind.is_dir() {
        Node::Folder(Folder::new())
    } else if let Some((_, reason)) = tree::first_litter(&parts, false) {
        Node::Litter(reason)
    } else if kind.is_symlink() {
        Node::Link(target)
    } else if kind.is_hard_link() {
        // Its target is written from the top of the archive.
        Node::Link("../".repeat(parts.len().saturating_sub(1)) + &target)
    } else if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
        let stored = store
            .keep(entry)
            .map_err(|cause| format!("cannot be unpacked ({})", in_plain_words(cause)))?;
        if stored.size != entry.size() {
            return Err(damaged(io::ErrorKind::UnexpectedEof));
        }
        Node::File(File {
            size: stored.size,
            content: Content::Stored(stored),
        })
    } else {
        Node::Litter(NOT_A_FILE)
    })
}

/// A reader that fails once it has given out its ration.
struct Rationed<'a, R> {
    reader: R,
    ration: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let left = self.ration.get().checked_sub(count as u64);
        self.ration
            .set(left.ok_or_else(|| io::Error::other("a header is too long"))?);
        Ok(count)
    }
}
