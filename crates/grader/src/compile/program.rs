//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Misfit;
use super::diagnostics::without_folder;
use super::explain::Clues;
use crate::sandbox::{AfterInput, Job, Limits, Purpose, Run};

/// A built submission. Its files are removed when it is dropped.
#[derive(Debug)]
pub struct Program {
    pub(super) path: PathBuf,
    pub(super) args: Vec<OsString>,
    pub(super) env: Vec<(OsString, OsString)>,
    pub(super) readable: Vec<PathBuf>,
    pub(super) sanitized: bool,
    pub(super) time_scale: f64,
    /// Only a debug build has these.
    pub(super) clues: Option<Clues>,
    pub(super) misfits: Vec<Misfit>,
    pub(super) folder: Option<TempDir>,
}

impl Program {
    /// A program that the user has built already.
    pub fn ready(path: PathBuf, args: Vec<OsString>) -> Self {
        Self {
            path: std::path::absolute(&path).unwrap_or(path),
            args,
            env: Vec::new(),
            readable: Vec::new(),
            sanitized: false,
            time_scale: 1.0,
            clues: None,
            misfits: Vec::new(),
            folder: None,
        }
    }

    /// One run of the program. The limits are used as they are: see [`Self::time_scale`].
    pub fn job(&self, input: Vec<String>, after_input: AfterInput, limits: Limits) -> Job {
        Job {
            program: self.path.clone(),
            args: self.args.clone(),
            env: self.env.clone(),
            readable: self.readable.clone(),
            purpose: Purpose::Run { input, after_input },
            limits,
            sanitized: self.sanitized,
        }
    }

    /// How many times the usual time a program in this language may take.
    pub fn time_scale(&self) -> f64 {
        self.time_scale
    }

    /// The parts of the harness that had to be left out of this program.
    pub fn misfits(&self) -> &[Misfit] {
        &self.misfits
    }

    /// For a run of a debug build, a sentence on what went wrong and at which of the student's lines.
    pub fn explain(&self, run: &Run) -> Option<String> {
        self.clues.as_ref()?.explain(&self.tidy(&run.stderr))
    }

    /// Takes the temporary folder out of a run's errors, so that a traceback names files as the student does.
    pub fn hide_folder(&self, run: &mut Run) {
        run.stderr = self.tidy(&run.stderr).into();
    }

    fn tidy(&self, errors: &[u8]) -> String {
        let errors = String::from_utf8_lossy(errors);
        match self.folder.as_ref().map(AsRef::<Path>::as_ref) {
            Some(folder) => without_folder(&errors, folder),
            None => errors.into(),
        }
    }
}
