//! The folder that `grade` writes: its lock, its seed, and what earlier runs left there.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::assignment::new_seed;
use crate::results::{OpenError, RESULTS_NAME, ResultsOutline};
use crate::text::{DRAFT_PREFIX, write_atomically};

pub const GRADES: &str = "grades.csv";
/// Of that file as it was written.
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

/// An output folder, locked until this is dropped or the process ends.
pub struct OutFolder {
    path: PathBuf,
    earlier: Option<ResultsOutline>,
    _lock: File,
}

impl OutFolder {
    /// Makes the folder if need be. If another run has it, calls `waiting` and waits for that to
    /// end.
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

    /// Whether a run has ever taken the lock of this folder.
    pub fn is_in_use(path: &Path) -> bool {
        path.join("cache").exists()
    }

    pub fn earlier(&self) -> Option<&ResultsOutline> {
        self.earlier.as_ref()
    }

    pub(super) fn cache(&self) -> PathBuf {
        self.path.join("cache")
    }

    /// The seed to grade with: the one asked for, or else the one used here before, or else a new
    /// one. It is stored at once, so that a run that is cut short carries on with the same cases.
    pub fn seed(&self, asked_for: Option<u64>) -> Result<u64, OutFolderError> {
        let file = self.cache().join("seed");
        let seed = asked_for
            .or(self.earlier.as_ref().map(|earlier| earlier.seed))
            .or_else(|| fs::read_to_string(&file).ok()?.parse().ok())
            .unwrap_or_else(new_seed);
        write_atomically(&file, seed.to_string().as_bytes()).map_err(unwritable(&file))?;
        Ok(seed)
    }

    /// Replaces one file, by its path within the folder. One that would not change is left alone.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), OutFolderError> {
        let path = self.path.join(name);
        let same_length = fs::metadata(&path).is_ok_and(|file| file.len() == bytes.len() as u64);
        if same_length && fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        write_atomically(&path, bytes).map_err(unwritable(&path))
    }

    /// Removes what earlier runs wrote for submissions that have since left the class.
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

    fn remove_drafts(&self) {
        for folder in SUBFOLDERS.into_iter().chain([".", "marking"]) {
            self.remove_files(folder, |name| name.starts_with(DRAFT_PREFIX));
        }
    }

    fn remove_files(&self, folder: &str, unwanted: impl Fn(&str) -> bool) {
        let entries = fs::read_dir(self.path.join(folder));
        for entry in entries.into_iter().flatten().flatten() {
            if entry.file_name().to_str().is_some_and(&unwanted) {
                // A leftover that will not go does no harm to the new results.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// The folders that hold a file for each submission, named by its id.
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
