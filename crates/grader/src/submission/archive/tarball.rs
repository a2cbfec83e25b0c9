//! Listing a tarball.

use std::cell::Cell;
use std::io::{self, Read};

use super::capacity::{Capacity, damaged, stored};
use crate::submission::node::{Folder, NOT_A_FILE, Node};
use crate::submission::store::Store;
use crate::submission::tree;
use crate::text::decode;

/// Room for the headers of one entry, which the `tar` crate reads into memory.
const HEADER_BYTES: u64 = 1 << 20;

pub fn list(reader: impl Read, capacity: &Capacity) -> Result<Folder, String> {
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
        capacity.check_listing(bytes, count + 1)?;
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
        let size = entry.size();
        stored(entry, size, store)?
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
