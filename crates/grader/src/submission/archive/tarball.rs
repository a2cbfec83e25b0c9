//! Lists a tar archive as a tree. The archive can only be read from start to end, so each file is
//! unpacked into a [`Store`] as it is listed.

use std::cell::Cell;
use std::io::{self, Read};

use super::capacity::{ArchiveLimits, damaged, stored};
use crate::submission::node::{NOT_A_FILE, TreeFolder, TreeNode};
use crate::submission::store::Store;
use crate::submission::tree;
use crate::text::decode;

/// The size limit for the headers of one entry, which the `tar` crate reads into memory.
const HEADER_BYTES: u64 = 1 << 20;

pub fn list(reader: impl Read, capacity: &ArchiveLimits) -> Result<TreeFolder, String> {
    let bytes_left = Cell::new(HEADER_BYTES);
    let mut archive = tar::Archive::new(LimitedReader {
        reader,
        bytes_left: &bytes_left,
    });
    let (mut top, store, mut bytes) = (TreeFolder::new(), Store::default(), 0u64);
    for (count, entry) in archive.entries().map_err(damaged)?.enumerate() {
        let mut entry = entry.map_err(damaged)?;
        let path = decode(&entry.path_bytes()).into_owned();
        bytes = bytes
            .saturating_add(entry.size())
            .saturating_add(path.len() as u64);
        capacity.check_listing(bytes, count + 1)?;
        bytes_left.set(entry.size() + HEADER_BYTES);
        if !entry.header().entry_type().is_pax_global_extensions() {
            tree::insert(&mut top, &path, tar_node(&mut entry, &path, &store)?);
        }
    }
    // Read past the last entry, so that the checksum at the end of a gzip file is verified.
    io::copy(
        &mut archive.into_inner().reader.take(HEADER_BYTES),
        &mut io::sink(),
    )
    .map_err(damaged)?;
    Ok(top)
}

fn tar_node(
    entry: &mut tar::Entry<impl Read>,
    path: &str,
    store: &Store,
) -> Result<TreeNode, String> {
    let (kind, parts) = (entry.header().entry_type(), tree::parts(path));
    let target = decode(&entry.link_name_bytes().unwrap_or_default()).into_owned();
    Ok(if kind.is_dir() {
        TreeNode::Folder(TreeFolder::new())
    } else if let Some((_, reason)) = tree::first_junk(&parts, false) {
        TreeNode::Junk(reason)
    } else if kind.is_symlink() {
        TreeNode::Link(target)
    } else if kind.is_hard_link() {
        // A hard link's target is relative to the top of the archive, so make it relative to the
        // link's folder.
        TreeNode::Link("../".repeat(parts.len().saturating_sub(1)) + &target)
    } else if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
        let size = entry.size();
        stored(entry, size, store)?
    } else {
        TreeNode::Junk(NOT_A_FILE)
    })
}

/// A reader that fails if more than `bytes_left` bytes are read. The caller resets the limit for
/// each entry.
struct LimitedReader<'a, R> {
    reader: R,
    bytes_left: &'a Cell<u64>,
}

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let left = self.bytes_left.get().checked_sub(count as u64);
        self.bytes_left
            .set(left.ok_or_else(|| io::Error::other("a header is too long"))?);
        Ok(count)
    }
}
