//! Lists a zip archive as a tree. Only the zip's directory is read here. Each file is unpacked
//! later, if it is needed.

use std::cell::RefCell;
use std::rc::Rc;

use encoding_rs::{Encoding, IBM866};
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use super::capacity::{ArchiveLimits, damaged};
use crate::submission::node::{FileContent, ReadAndSeek, TreeFile, TreeFolder, TreeNode, ZipEntry};
use crate::submission::tree;
use crate::text::{decode, decode_and_name};

const LONGEST_LINK: u64 = 4096;

pub fn list(
    mut reader: Box<dyn ReadAndSeek>,
    capacity: &ArchiveLimits,
) -> Result<TreeFolder, String> {
    // Count the entries first, because opening a zip loads its whole directory into memory.
    let counted = ZipIterable::try_new(&mut reader, zip::read::Config::default());
    capacity.check_listing(0, counted.map_err(damaged)?.len())?;
    let opened = ZipArchive::new(reader).map_err(damaged)?;
    let directory = opened.metadata();
    let archive = Rc::new(RefCell::new(opened));
    let entries = (0..directory.len()).map(|index| directory.entry(index));
    let entries: Vec<_> = entries.collect::<Result<_, _>>().map_err(damaged)?;
    // Guess one encoding from all the names that are not UTF-8. A single name is too short for a
    // reliable guess, and one machine wrote them all.
    let mut names = Vec::from_iter(entries.iter().map(|entry| entry.name_raw()));
    names.retain(|name| str::from_utf8(name).is_err());
    let encoding = foreign_encoding(&names.join(&b'\n'));
    let mut top = TreeFolder::new();
    for (index, entry) in entries.iter().enumerate() {
        let path = match (str::from_utf8(entry.name_raw()), encoding) {
            (Ok(path), _) => path.into(),
            (Err(_), Some(encoding)) => encoding.decode(entry.name_raw()).0,
            (Err(_), None) => entry.name().map_err(damaged)?,
        };
        let content = FileContent::Zipped(ZipEntry {
            archive: Rc::clone(&archive),
            index,
        });
        let file = TreeFile {
            size: entry.size(),
            content,
        };
        let node = if path.ends_with(['/', '\\']) {
            TreeNode::Folder(TreeFolder::new())
        } else if entry.encrypted() {
            TreeNode::Broken("is locked with a password".into())
        } else if entry.is_symlink() {
            TreeNode::Link(decode(&file.read_within(LONGEST_LINK).unwrap_or_default()).into())
        } else {
            TreeNode::File(file)
        };
        tree::insert(&mut top, &path, node);
    }
    Ok(top)
}

/// Guesses the encoding of file names that are in a non-Latin script, such as Japanese. The guess
/// is returned only if the names have several non-ASCII letters in a row. Single accented letters,
/// as in `Müller`, give `None`: such names are probably in zip's default encoding, code page 437,
/// which the library that guesses encodings does not know.
fn foreign_encoding(names: &[u8]) -> Option<&'static Encoding> {
    let (text, encoding) = decode_and_name(names);
    let mut runs = text.split(|c: char| c.is_ascii());
    let has_words = runs.any(|run| run.chars().count() > 1);
    (has_words && (encoding == IBM866 || !encoding.is_single_byte())).then_some(encoding)
}
