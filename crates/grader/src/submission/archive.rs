//! Lists the contents of a zip, 7z, tar or tar.gz archive as a tree, within limits on size and
//! number of files. An archive may come from a student, so it is not trusted. In particular, no
//! file is ever written to disk under a name that came from an archive.

mod capacity;
mod seven_zip;
mod tarball;
mod zipfile;

use std::io::{Read, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};

use flate2::read::MultiGzDecoder;

use super::node::{ReadAndSeek, TreeFile, TreeFolder};
use capacity::damaged;

pub use capacity::{ArchiveLimits, CLASS, STUDENT};

/// The first bytes of each archive format that is recognised but cannot be opened, with the
/// format's name for the error message.
const UNSUPPORTED: [(&[u8], &str); 4] = [
    (b"Rar!\x1a\x07", "a RAR"),
    (b"\xfd7zXZ\0", "an xz"),
    (b"BZh", "a bzip2"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard"),
];

/// Lists an archive, whose format is detected from its first bytes. An error is the end of a
/// sentence that begins with the archive's name, such as "is locked with a password".
pub fn list(file: &TreeFile, capacity: &ArchiveLimits) -> Result<TreeFolder, String> {
    capacity.check(file.size, 0)?;
    let reader = file
        .open()
        .map_err(|cause| format!("cannot be read ({cause})"))?;
    // Catch any panic in an archive library, so that one student's archive cannot stop the grading
    // of a whole class.
    catch_unwind(AssertUnwindSafe(|| list_from(reader, capacity)))
        .unwrap_or_else(|_| Err("could not be opened by the grader".into()))
}

fn list_from(
    mut reader: Box<dyn ReadAndSeek>,
    capacity: &ArchiveLimits,
) -> Result<TreeFolder, String> {
    let start = first_block(&mut reader)?;
    reader.rewind().map_err(damaged)?;
    if start.starts_with(b"PK") {
        zipfile::list(reader, capacity)
    } else if start.starts_with(b"7z\xbc\xaf\x27\x1c") {
        seven_zip::list(reader, capacity)
    } else if start.starts_with(&[0x1f, 0x8b]) {
        let mut unpacked = MultiGzDecoder::new(reader);
        let start = first_block(&mut unpacked)?;
        // Tell a tar from a gzipped text file: every tar header contains zero bytes, and text does
        // not.
        if !start.contains(&0) {
            return Err(
                "is a single compressed file and not a tar.gz archive, so it cannot be opened"
                    .into(),
            );
        }
        tarball::list(start.chain(unpacked), capacity)
    } else if start.get(257..262) == Some(b"ustar") {
        tarball::list(reader, capacity)
    } else if let Some((_, kind)) = UNSUPPORTED.iter().find(|(mark, _)| start.starts_with(mark)) {
        Err(format!(
            "is {kind} archive, which cannot be opened; unpack it, or make a zip file instead"
        ))
    } else {
        Err("is damaged, or is not a zip, 7z, tar or tar.gz file".into())
    }
}

fn first_block(reader: &mut impl Read) -> Result<Vec<u8>, String> {
    let mut start = Vec::new();
    reader.take(512).read_to_end(&mut start).map_err(damaged)?;
    Ok(start)
}
