//! The working folder of a job. This module creates the folder, builds the command that starts the
//! job in it, and afterwards measures the folder and reads the files that the job wrote.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};
use walkdir::WalkDir;

use super::job::{Job, Purpose, SandboxError};
use crate::text::{SourceFile, TempFolder};

/// The size that an empty file or folder counts as, so that a program that creates thousands of
/// empty files still reaches the disk limit.
const SMALLEST_ENTRY_BYTES: u64 = 4096;

/// The environment variables that a job inherits from the user. A program needs them to find its
/// interpreter and its libraries.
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

/// The folder in which a job works. A compiler works in the existing build folder. A student's
/// program gets a new temporary folder, which is removed when this value is dropped.
pub struct Folder {
    path: PathBuf,
    _scratch: Option<TempFolder>,
}

impl Folder {
    pub fn of(job: &Job) -> Result<Self, SandboxError> {
        if let Purpose::Build { folder } = &job.purpose {
            return Ok(Self {
                path: folder.clone(),
                _scratch: None,
            });
        }
        let action = format!("make a scratch folder in {}", env::temp_dir().display());
        let scratch = TempFolder::new("grader-run-").map_err(SandboxError::cannot(&action))?;
        for file in &job.files {
            let written = file.write_under_if_possible(scratch.path());
            written.map_err(SandboxError::cannot(&action))?;
        }
        Ok(Self {
            path: scratch.path().to_owned(),
            _scratch: Some(scratch),
        })
    }

    #[cfg(unix)]
    pub fn path(&self) -> &std::path::Path {
        &self.path
    }

    /// Returns the command that starts the job in this folder. The command's environment is empty
    /// apart from [`INHERITED`], a few fixed variables and the job's own.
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

    /// Opens the job's standard input, if that is a file.
    pub fn stdin_file(&self, job: &Job) -> Result<Option<File>, SandboxError> {
        let opened = (job.stdin_file.as_ref()).map(|name| File::open(self.path.join(name)));
        (opened.transpose()).map_err(SandboxError::cannot("open a program's input"))
    }

    /// Reads the job's `files_to_read` from the folder. Names match in any letter case, and each
    /// file is cut at the output limit. Call this only after all of the job's processes have ended.
    /// A symbolic link is not followed, since it could lead to a file that the job may not read.
    pub fn read_files(&self, job: &Job) -> Vec<SourceFile> {
        let read = |name: &String| {
            let entries = fs::read_dir(&self.path).ok()?.flatten();
            let entry = entries
                .filter(|entry| entry.file_name().eq_ignore_ascii_case(name))
                .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
                .max_by_key(|entry| (entry.file_name() == **name, entry.file_name()))?;
            let (file, mut bytes) = (File::open(entry.path()).ok()?, Vec::new());
            let mut file = file.take(job.limits.output_bytes);
            file.read_to_end(&mut bytes).ok()?;
            Some(SourceFile::new(name, bytes))
        };
        job.files_to_read.iter().filter_map(read).collect()
    }

    /// Whether the folder's contents are larger than `limit` bytes. If a part of the folder cannot
    /// be listed, the answer is `true`, because a program could hide its files there.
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

/// Whether `error` means that a part of the folder cannot be listed. This is always `false` on
/// Windows, which also reports "permission denied" for a file that is merely being deleted.
fn hides_contents(error: &io::Error) -> bool {
    cfg!(unix)
        && matches!(
            error.kind(),
            io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename
        )
}
