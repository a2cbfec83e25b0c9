//! Manages the output folder that `grade` writes. [`OutFolder`] locks the folder, so that two runs
//! cannot write to it at once. It also remembers the random seed, replaces files atomically, and
//! removes files that earlier runs left behind.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::assignment::new_seed;
use crate::results::{OpenError, RESULTS_NAME, ResultsOutline};
use crate::text::{DRAFT_PREFIX, write_atomically};

pub const GRADES: &str = "grades.csv";
/// The file that stores the digest of `grades.csv` as the grader wrote it, so that edits can be
/// detected.
pub const GRADES_DIGEST: &str = "cache/grades-digest";
pub const INDEX: &str = "index.html";
pub const INPUTS: &str = "inputs.json";

pub const SOURCES: &str = "marking/sources";

#[derive(Debug, thiserror::Error)]
pub enum OutFolderError {
    #[error(
        "cannot write to {}: {cause}. Free some space, or choose another --out",
        path.display()
    )]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error(
        "{} contains the results of another assignment, `{assignment}`. Choose another --out, so \
         that those results are kept",
        path.display()
    )]
    OtherAssignment { path: PathBuf, assignment: String },
    #[error(transparent)]
    Newer(OpenError),
}

/// An output folder that is locked until this value is dropped or the process ends.
pub struct OutFolder {
    path: PathBuf,
    earlier: Option<ResultsOutline>,
    _lock: File,
}

impl OutFolder {
    /// Creates the folder if necessary, and locks it. If another run has the lock, calls `waiting`
    /// and then waits for that run to end. Fails if the folder has results for another assignment,
    /// or from a newer grader.
    pub fn lock(
        path: &Path,
        assignment: &str,
        waiting: impl FnOnce(),
    ) -> Result<Self, OutFolderError> {
        let lock = take_lock(&path.join("cache"), waiting).map_err(unwritable(path))?;
        let earlier = match ResultsOutline::open(&path.join(RESULTS_NAME)) {
            Ok(earlier) if earlier.assignment != assignment => {
                return Err(OutFolderError::OtherAssignment {
                    path: path.into(),
                    assignment: earlier.assignment,
                });
            }
            Err(newer @ OpenError::Newer { .. }) => return Err(OutFolderError::Newer(newer)),
            earlier => earlier.ok(),
        };
        let out = Self {
            path: path.into(),
            earlier,
            _lock: lock,
        };
        out.remove_drafts();
        Ok(out)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns whether any run, finished or not, has used this folder.
    pub fn is_in_use(path: &Path) -> bool {
        path.join("cache").exists()
    }

    /// Returns an outline of the last run's results, or `None` if the folder has no readable
    /// results.
    pub fn earlier(&self) -> Option<&ResultsOutline> {
        self.earlier.as_ref()
    }

    pub(super) fn cache(&self) -> PathBuf {
        self.path.join("cache")
    }

    /// Returns the seed to grade with: `asked_for`, or else this folder's earlier seed, or else a
    /// new seed. The seed is saved at once, so that an interrupted run resumes with the same test
    /// cases.
    pub fn seed(&self, asked_for: Option<u64>) -> Result<u64, OutFolderError> {
        let file = self.cache().join("seed");
        let seed = asked_for
            .or(self.earlier.as_ref().map(|earlier| earlier.seed))
            .or_else(|| fs::read_to_string(&file).ok()?.parse().ok())
            .unwrap_or_else(new_seed);
        write_atomically(&file, seed.to_string().as_bytes()).map_err(unwritable(&file))?;
        Ok(seed)
    }

    /// Writes the file `name`, which is relative to the folder. A file that already has these bytes
    /// is not touched.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), OutFolderError> {
        let path = self.path.join(name);
        let same_length = fs::metadata(&path).is_ok_and(|file| file.len() == bytes.len() as u64);
        if same_length && fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        write_atomically(&path, bytes).map_err(unwritable(&path))
    }

    /// Removes the files that earlier runs wrote for submissions whose ids `is_current` rejects.
    pub fn remove_all_but(&self, is_current: impl Fn(&str) -> bool) {
        let earlier = self.earlier.iter().flat_map(ResultsOutline::ids);
        let gone: HashSet<&str> = earlier.filter(|id| !is_current(id)).collect();
        for folder in SUBFOLDERS {
            self.remove_files(folder, |name| {
                name.rsplit_once('.')
                    .is_some_and(|(id, _)| gone.contains(&id))
            });
        }
    }

    /// Removes the temporary files that an interrupted run left behind.
    fn remove_drafts(&self) {
        for folder in SUBFOLDERS.into_iter().chain([".", "marking"]) {
            self.remove_files(folder, |name| name.starts_with(DRAFT_PREFIX));
        }
    }

    fn remove_files(&self, folder: &str, unwanted: impl Fn(&str) -> bool) {
        let entries = fs::read_dir(self.path.join(folder));
        for entry in entries.into_iter().flatten().flatten() {
            if entry.file_name().to_str().is_some_and(&unwanted) {
                // Ignore a failure, because a leftover file does not affect the new results.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// The subfolders that contain a file for each submission, named after the submission's id.
pub const SUBFOLDERS: [&str; 3] = ["cache", "feedback", SOURCES];

fn take_lock(folder: &Path, waiting: impl FnOnce()) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(folder.join("lock"))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            waiting();
            lock.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(lock)
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> OutFolderError {
    |cause| OutFolderError::Unwritable {
        path: path.into(),
        cause,
    }
}
