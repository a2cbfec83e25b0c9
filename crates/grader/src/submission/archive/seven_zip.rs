//! Lists a 7z archive as a tree. The archive can only be read from start to end, so each file is
//! unpacked into a [`Store`] as it is listed.

use std::io::{self, Read};

use sevenz_rust2::{ArchiveEntry, ArchiveReader, Error, Password};

use super::capacity::{ArchiveLimits, damaged, stored};
use crate::submission::node::{ReadAndSeek, TreeFolder, TreeNode};
use crate::submission::store::Store;
use crate::submission::tree;

/// The memory limit for unpacking. It is more than the largest dictionary that 7-Zip's standard
/// compression levels use.
const MEMORY_KB: usize = 300 << 10;

pub fn list(reader: Box<dyn ReadAndSeek>, capacity: &ArchiveLimits) -> Result<TreeFolder, String> {
    let opened = ArchiveReader::new_with_memory_limit(reader, Password::empty(), MEMORY_KB);
    let mut archive = opened.map_err(problem)?;
    archive.set_thread_count(1);
    let entries = &archive.archive().files;
    let bytes = entries
        .iter()
        .map(|entry| entry.size)
        .fold(0, u64::saturating_add);
    capacity.check_listing(bytes, entries.len())?;
    let (mut top, store, mut failure) = (TreeFolder::new(), Store::default(), None);
    let listed = archive.for_each_entries(|entry, contents| {
        let node = node(entry, contents, &store).map_err(|cause| {
            failure = Some(cause);
            io::Error::from(io::ErrorKind::InvalidData)
        })?;
        tree::insert(&mut top, &entry.name, node);
        Ok(true)
    });
    listed.map_err(|cause| failure.unwrap_or_else(|| problem(cause)))?;
    Ok(top)
}

fn node(entry: &ArchiveEntry, contents: &mut dyn Read, store: &Store) -> Result<TreeNode, String> {
    if entry.is_directory {
        Ok(TreeNode::Folder(TreeFolder::new()))
    } else if let Some((_, reason)) = tree::first_junk(&tree::parts(&entry.name), false) {
        Ok(TreeNode::Junk(reason))
    } else {
        stored(contents, entry.size, store)
    }
}

fn problem(cause: Error) -> String {
    match cause {
        Error::PasswordRequired | Error::MaybeBadPassword(_) => "is locked with a password".into(),
        Error::UnsupportedCompressionMethod(_)
        | Error::Unsupported(_)
        | Error::MaxMemLimited { .. } => {
            "is a 7z archive that has a password or an unusual kind of compression; unpack it, or \
             make a zip file instead"
                .into()
        }
        _ => damaged(io::ErrorKind::InvalidData),
    }
}
