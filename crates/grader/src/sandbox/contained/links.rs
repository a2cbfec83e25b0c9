//! Clears a finished build's folder of what would mislead the grader, which is not contained.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use crate::sandbox::job::{Job, Purpose, SandboxError};

/// Removes links that lead out of the folder, and pipes, on which a reader would wait for ever.
pub fn defuse(job: &Job) -> Result<(), SandboxError> {
    match &job.purpose {
        Purpose::Build { folder } => {
            clear(folder).map_err(SandboxError::cannot(format!("tidy {}", folder.display())))
        }
        Purpose::Run { .. } => Ok(()),
    }
}

fn clear(folder: &Path) -> io::Result<()> {
    let folder = folder.canonicalize()?;
    // A build that left something unlistable has passed its limit on the disk, and is not used.
    for entry in WalkDir::new(&folder).into_iter().flatten() {
        let is_plain = entry.file_type().is_file() || entry.file_type().is_dir();
        if is_plain {
            continue;
        }
        let end = entry.path().canonicalize();
        if !(entry.path_is_symlink() && end.is_ok_and(|end| end.starts_with(&folder))) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
