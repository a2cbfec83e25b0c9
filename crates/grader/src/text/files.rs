//! Reads and writes files. A [`SourceFile`] is a file that is kept in memory. [`write_atomically`]
//! replaces a file on disk in one step, so that a failure leaves the old contents intact.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use super::decode::{decode, with_plain_line_ends};

/// The path and contents of one file of a submission or an assignment.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct SourceFile {
    /// The file's relative path. It uses `/` between its parts, and never has a `..` part.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            bytes: bytes.into(),
        }
    }
    /// Returns the file's name, without its folders.
    pub fn name(&self) -> &str {
        super::path::name(&self.path)
    }

    /// Returns the contents as text, with `\n` as the line ending.
    pub fn text(&self) -> String {
        with_plain_line_ends(&decode(&self.bytes))
    }

    /// Writes the file at its path under `folder`, and creates any missing folders.
    pub fn write_under(&self, folder: &Path) -> io::Result<()> {
        let path = folder.join(&self.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, &self.bytes)
    }

    /// Writes the file as [`Self::write_under`] does, but skips it without an error if this system
    /// cannot use its path. This is for files that are not source code, which are seldom needed.
    pub fn write_under_if_possible(&self, folder: &Path) -> io::Result<()> {
        use io::ErrorKind::{
            AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory,
        };
        self.write_under(folder)
            .or_else(|error| match error.kind() {
                InvalidFilename | InvalidInput | IsADirectory | NotADirectory | AlreadyExists => {
                    Ok(())
                }
                _ => Err(error),
            })
    }
}

/// Reads a whole file, or returns an error if it is larger than `megabytes`. It never reads more
/// than one byte past the limit.
pub fn read_within(path: &Path, megabytes: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), megabytes << 20);
    fs::File::open(path)?
        .take(most + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        let problem = format!("the file is over the limit of {megabytes} MB. Is it the right one?");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, problem));
    }
    Ok(bytes)
}

/// Replaces the file at `path` with `bytes`. A reader sees the old file or the new one, never a
/// partly written file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// Replaces the file at `path` atomically with whatever `write` writes. Use this instead of
/// [`write_atomically`] for contents that are too large to copy in memory.
pub fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    };
    fs::create_dir_all(folder)?;
    // `make_in` gives the file the user's usual permissions. An ordinary temporary file would be
    // readable only by its owner.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| fs::File::create_new(path))?;
    let mut writer = BufWriter::new(draft.as_file_mut());
    write(&mut writer)?;
    writer.into_inner()?;
    draft.persist(path)?;
    Ok(())
}

/// The prefix of the temporary file that an atomic write uses. If the grader is killed, such a file
/// may be left behind.
pub const DRAFT_PREFIX: &str = ".draft-";

/// Whether two paths refer to the same file or folder. This is false if either does not exist.
pub fn is_same_path(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
