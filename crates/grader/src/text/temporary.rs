//! Temporary folders that are deleted even if the grader is interrupted. Each [`TempFolder`] is
//! recorded in a global set. After an interruption such as Ctrl-C, [`remove_temp_folders_and`]
//! deletes every folder in the set.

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

/// A temporary folder that only the current user can access. Its path is absolute. Dropping this
/// value deletes the folder.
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
        // Ignore a failure. A leftover temporary folder is no reason to lose a result.
        let _ = remove(&self.0);
        in_use().remove(&self.0);
    }
}

/// Deletes every temporary folder, and then calls `exit`. The lock stays held throughout, so a
/// thread that drops its folder blocks. That stops the thread from storing a result that the
/// deletion spoilt.
pub fn remove_temp_folders_and(exit: impl FnOnce()) {
    const TRIES: usize = 20;
    let in_use = in_use();
    for folder in in_use.iter() {
        // Try several times, because a compiler may still be writing to the folder.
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

/// Restores the owner's permissions on `folder` and its subfolders, so that they can be deleted. A
/// student's program may have removed those permissions.
fn unlock(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            unlock(&entry.path());
        }
    }
}
