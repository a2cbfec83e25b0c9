//! Removes dangerous files from a build folder after the compiler has finished. The grader reads
//! that folder without containment, so a build must not leave a link there that points to the
//! user's files.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use crate::sandbox::job::{Job, Purpose, SandboxError};

/// After a build, removes the symbolic links that lead out of the build folder, and special files
/// such as pipes, on which a reader would wait for ever. Does nothing after a run of a student's
/// program.
pub fn remove_unsafe_files(job: &Job) -> Result<(), SandboxError> {
    match &job.purpose {
        Purpose::Build { folder } => {
            clear(folder).map_err(SandboxError::cannot(format!("tidy {}", folder.display())))
        }
        Purpose::Run { .. } => Ok(()),
    }
}

fn clear(folder: &Path) -> io::Result<()> {
    let folder = folder.canonicalize()?;
    // Errors of the walk are skipped. A build that left a folder that cannot be listed counts as
    // over its disk limit, so its output is not used.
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
