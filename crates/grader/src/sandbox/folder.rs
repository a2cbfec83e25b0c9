//! The folder that a job works in, and the command that starts it there.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};
use walkdir::WalkDir;

use super::job::{Job, Purpose, SandboxError};
use crate::text::{SourceFile, TempFolder};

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

    /// Opens the job's standard input, if that is a file.
    pub fn stdin_file(&self, job: &Job) -> Result<Option<File>, SandboxError> {
        let opened = (job.stdin_file.as_ref()).map(|name| File::open(self.path.join(name)));
        (opened.transpose()).map_err(SandboxError::cannot("open a program's input"))
    }

    /// Reads the job's `files_to_read`, in any letter case and up to the limit on output. Call this only
    /// after all of its processes have ended. A link is not followed, since it could lead to a file
    /// that the job may not read.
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
