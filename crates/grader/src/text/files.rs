//! Files held in memory, and writing files so that a failure leaves the old ones whole.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use super::decode::{decode, with_plain_line_ends};

/// A file of a submission or of an assignment.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct SourceFile {
    /// Relative, with `/` between its parts, none of which is `..`.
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
    /// The last part of the path.
    pub fn name(&self) -> &str {
        super::path::name(&self.path)
    }

    /// The contents, decoded, with `\n` between lines.
    pub fn text(&self) -> String {
        with_plain_line_ends(&decode(&self.bytes))
    }

    /// Writes the file at its path under `folder`, making the folders on the way.
    pub fn write_under(&self, folder: &Path) -> io::Result<()> {
        let path = folder.join(&self.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, &self.bytes)
    }

    /// For a file that is not source, which may have a name that this system refuses, and is seldom
    /// needed.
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

/// Reads a file, and no more of it than shows that it is too large.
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

/// Replaces `path` with `bytes`. A reader sees the old file or the new one, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// As [`write_atomically`], for contents too large to hold in memory twice.
pub fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    };
    fs::create_dir_all(folder)?;
    // `make_in` keeps the user's usual permissions, which a plain temporary file would narrow.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| fs::File::create_new(path))?;
    let mut writer = BufWriter::new(draft.as_file_mut());
    write(&mut writer)?;
    writer.into_inner()?;
    draft.persist(path)?;
    Ok(())
}

/// How the name of a file begins while it is being written. A killed run may leave one behind.
pub const DRAFT_PREFIX: &str = ".draft-";

/// Whether two paths lead to one file or folder that exists.
pub fn is_same_path(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
