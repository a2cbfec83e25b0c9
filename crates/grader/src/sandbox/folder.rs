//! The folder that a job works in, and the command that starts it there.

#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::job::{Job, Purpose, SandboxError};

/// What every file and folder counts for at least, so that a flood of empty ones meets the limit.
const SMALLEST_ENTRY_BYTES: u64 = 4096;

/// What a program needs of the user's environment to find its interpreter and its libraries.
const INHERITED: &[&str] = if cfg!(windows) {
    &[
        "PATH",
        "PATHEXT",
        "SystemRoot",
        "SystemDrive",
        "ComSpec",
        "ProgramData",
        "ProgramFiles",
        "ProgramFiles(x86)",
    ]
} else {
    &["PATH", "DEVELOPER_DIR", "SDKROOT"]
};

/// A build's own folder, or a run's scratch folder, which is removed afterwards.
pub struct Folder {
    path: PathBuf,
    scratch: Option<TempDir>,
}

impl Folder {
    pub fn of(job: &Job) -> Result<Self, SandboxError> {
        if let Purpose::Build { folder } = &job.purpose {
            return Ok(Self {
                path: folder.clone(),
                scratch: None,
            });
        }
        let action = format!("make a scratch folder in {}", env::temp_dir().display());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(PermissionsExt::from_mode(0o700));
        let scratch = builder
            .prefix("grader-run-")
            .tempdir()
            .map_err(SandboxError::cannot(action))?;
        Ok(Self {
            path: scratch.path().to_owned(),
            scratch: Some(scratch),
        })
    }

    #[cfg(unix)]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The job's command, to run in this folder with next to nothing of the user's environment.
    pub fn command(&self, job: &Job) -> Command {
        let mut command = Command::new(&job.program);
        command.args(&job.args).current_dir(&self.path).env_clear();
        command.envs(
            INHERITED
                .iter()
                .filter_map(|name| Some((name, env::var_os(name)?))),
        );
        let homes: &[&str] = if cfg!(windows) {
            &["HOME", "TMPDIR", "TEMP", "TMP"]
        } else {
            &["HOME", "TMPDIR"]
        };
        command.envs(homes.iter().map(|name| (name, &self.path)));
        let locale = if cfg!(target_os = "macos") {
            "en_US.UTF-8"
        } else {
            "C.UTF-8"
        };
        command.env("LANG", locale).env("TERM", "dumb");
        command.envs(job.env.iter().cloned());
        command
    }

    /// Whether the contents pass `limit` bytes. Contents that cannot be measured are taken to.
    pub fn holds_more_than(&self, limit: u64) -> bool {
        let mut total = 0;
        for entry in WalkDir::new(&self.path).min_depth(1) {
            match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) => total += metadata.len().max(SMALLEST_ENTRY_BYTES),
                Err(error) if error.io_error().is_some_and(hides_contents) => return true,
                Err(_) => {}
            }
            if total > limit {
                return true;
            }
        }
        false
    }
}

/// On Windows a file is refused in the same way while it is being deleted.
fn hides_contents(error: &io::Error) -> bool {
    cfg!(unix)
        && matches!(
            error.kind(),
            io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename
        )
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self
            .scratch
            .take()
            .is_some_and(|scratch| scratch.close().is_err())
        {
            unlock(&self.path);
            // A leftover among the temporary files is no reason to lose a result.
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

/// Gives back the permissions that a program took from its folders.
fn unlock(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, PermissionsExt::from_mode(0o700));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            unlock(&entry.path());
        }
    }
}
