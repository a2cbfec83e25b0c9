//! Temporary folders that go even when the grader is interrupted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

use super::short_name::with_short_name;

static IN_USE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn in_use() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that only this user can enter, by an absolute path. It is removed when it is dropped.
#[derive(Debug)]
pub struct TempFolder(PathBuf);

impl TempFolder {
    pub fn new(prefix: &str) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut in_use = in_use();
        let path = with_short_name(builder.prefix(prefix).tempdir()?.keep());
        in_use.insert(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        // A leftover among the temporary files is no reason to lose a result.
        let _ = remove(&self.0);
        in_use().remove(&self.0);
    }
}

/// Removes every temporary folder, and then calls `exit`. Meanwhile a thread that is done with its
/// folder waits, so that no result which the removal spoilt can be stored.
pub fn remove_temp_folders_and(exit: impl FnOnce()) {
    const TRIES: usize = 20;
    let in_use = in_use();
    for folder in in_use.iter() {
        // A compiler may still be writing there.
        for _ in 0..TRIES {
            if remove(folder).is_ok() || !folder.exists() {
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
    exit();
}

fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        unlock(folder);
        fs::remove_dir_all(folder)
    })
}

/// Gives back the permissions that a program took from its folders.
fn unlock(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            unlock(&entry.path());
        }
    }
}
