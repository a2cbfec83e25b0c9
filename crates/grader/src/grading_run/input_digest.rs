//! Detects whether the assignment or the download has changed since a class was graded. `grade`
//! stores a SHA-256 digest of each in `inputs.json`. An export computes the digests again, and
//! stops if they differ.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf, absolute};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::assignment::Assignment;
use crate::submission::kinds;
use crate::text::path;

/// Returns the SHA-256 of `bytes`, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The path of an assignment or a download, and the digest that it had when the class was graded.
#[derive(Clone, Serialize, Deserialize)]
pub struct InputDigest {
    pub path: PathBuf,
    #[serde(flatten)]
    kind: InputKind,
    digest: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum InputKind {
    Assignment,
    /// A download. Its digest covers only archives and files whose extension is in `endings`, and
    /// skips the paths in `except`.
    Submissions {
        endings: BTreeSet<String>,
        except: Vec<PathBuf>,
    },
}

impl InputDigest {
    pub fn assignment(path: &Path, assignment: &Assignment) -> io::Result<Self> {
        Ok(Self {
            path: absolute(path)?,
            kind: InputKind::Assignment,
            digest: digest_of_assignment(assignment),
        })
    }

    pub fn submissions(
        path: &Path,
        assignment: &Assignment,
        except: &[PathBuf],
    ) -> io::Result<Self> {
        let languages = assignment.languages.values();
        let endings = languages.flat_map(|language| &language.extensions);
        let endings = endings
            .map(|ending| ending.to_lowercase())
            .chain(["txt".into()])
            .collect();
        let real = except
            .iter()
            .map(|path| path.canonicalize().or_else(|_| absolute(path)));
        let except: Vec<PathBuf> = real.collect::<io::Result<_>>()?;
        Ok(Self {
            path: absolute(path)?,
            digest: digest_of_submissions(path, &endings, &except)?,
            kind: InputKind::Submissions { endings, except },
        })
    }

    /// Returns whether the input's digest differs from the stored one. An assignment that can no
    /// longer be opened counts as changed. Fails if the path no longer exists.
    pub fn has_changed(&self) -> io::Result<bool> {
        fs::metadata(&self.path)?;
        let now = match &self.kind {
            InputKind::Assignment => Assignment::open(&self.path)
                .ok()
                .as_ref()
                .map(digest_of_assignment),
            InputKind::Submissions { endings, except } => {
                Some(digest_of_submissions(&self.path, endings, except)?)
            }
        };
        Ok(now.as_ref() != Some(&self.digest))
    }
}

/// Returns a digest of the assignment's files. The handout is skipped, because it cannot affect a
/// mark.
fn digest_of_assignment(assignment: &Assignment) -> String {
    let files = assignment
        .files
        .iter()
        .filter(|file| file.path != "handout.md");
    let lines = files.map(|file| format!("{} {}\n", digest(&file.bytes), file.path));
    digest(lines.collect::<String>().as_bytes())
}

fn digest_of_submissions(
    top: &Path,
    endings: &BTreeSet<String>,
    except: &[PathBuf],
) -> io::Result<String> {
    let top = top.canonicalize()?;
    let entries = WalkDir::new(&top)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            let junk = kinds::junk_reason(
                &entry.file_name().to_string_lossy(),
                entry.file_type().is_dir(),
            );
            entry.depth() == 0 || (junk.is_none() && !except.iter().any(|own| own == entry.path()))
        });
    let mut hash = Sha256::new();
    // Skip entries that cannot be read. They are reported when their submission is read.
    for entry in entries
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let name = entry.file_name().to_string_lossy();
        if kinds::is_archive(&name) || endings.contains(&path::extension(&name).to_lowercase()) {
            let inside = entry.path().strip_prefix(&top).unwrap_or(entry.path());
            hash.update(inside.as_os_str().as_encoded_bytes());
            hash.update(digest_of_file(entry.path()).unwrap_or_default());
        }
    }
    Ok(hex::encode(hash.finalize()))
}

/// Returns a digest of a file's length and of its first and last 8 MB. That is enough for a large
/// archive, because an archive stores its checksums at the end.
fn digest_of_file(path: &Path) -> io::Result<String> {
    const END_BYTES: u64 = 8 << 20;
    let mut file = fs::File::open(path)?;
    let length = file.metadata()?.len();
    let mut bytes = length.to_le_bytes().to_vec();
    file.by_ref().take(END_BYTES).read_to_end(&mut bytes)?;
    file.seek(io::SeekFrom::Start(
        length.saturating_sub(END_BYTES).max(END_BYTES),
    ))?;
    file.take(END_BYTES).read_to_end(&mut bytes)?;
    Ok(digest(&bytes))
}
