//! Runs a command on lines of input, within limits. Nothing else in the grader starts a process,
//! and all code that depends on the operating system is here.

#[cfg(target_os = "linux")]
mod contained;
#[cfg(not(target_os = "linux"))]
#[path = "sandbox/uncontained.rs"]
mod contained;
mod folder;
mod job;
mod limits;
mod meter;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::env;
use std::path::PathBuf;
use std::sync::OnceLock;

pub use job::{AfterInput, Death, Ending, Job, Purpose, Run, SandboxError};
pub use limits::{Amount, Limits};

/// A way of running programs.
#[derive(Clone, Debug)]
pub struct Sandbox {
    kind: Kind,
    private: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
enum Kind {
    Contained(contained::Supervisors),
    OtherUser,
    Portable { watches_input: bool },
}

/// With this set, the portable runner does not look for programs that wait, as it cannot on macOS.
const UNWATCHED_INPUT: &str = "GRADER_UNWATCHED_INPUT";

impl Sandbox {
    /// Full containment, or why this machine cannot give it.
    pub fn contained() -> Result<Self, SandboxError> {
        Self::contained_with(contained::own_helper()?)
    }

    /// As [`Self::contained`], for a caller that is not the `grader` binary, which `helper` is.
    pub fn contained_with(helper: impl Into<PathBuf>) -> Result<Self, SandboxError> {
        Ok(Self::of(Kind::Contained(contained::Supervisors::open(
            helper.into(),
        )?)))
    }

    /// For root on Linux without Landlock: jobs run as another user, to whom the permissions of
    /// these paths must already be closed. Whatever is open to all users stays so.
    pub fn as_other_user(private: &[PathBuf]) -> Result<Self, SandboxError> {
        contained::try_out_other_user(private)?;
        Ok(Self::of(Kind::OtherUser))
    }

    /// For people who run their own code, the want of containment is no reason to refuse.
    pub fn for_own_code() -> Self {
        Self::contained().unwrap_or_else(|_| Self::portable())
    }

    /// Limits but no containment, on any system. Only on Linux does it see a program wait for
    /// input.
    pub fn portable() -> Self {
        let watches_input = cfg!(target_os = "linux") && env::var_os(UNWATCHED_INPUT).is_none();
        Self::of(Kind::Portable { watches_input })
    }

    /// The portable runner as it is on macOS, so that it can be tested on Linux.
    pub fn unwatched() -> Self {
        Self::of(Kind::Portable {
            watches_input: false,
        })
    }

    fn of(kind: Kind) -> Self {
        Self {
            kind,
            private: Vec::new(),
        }
    }

    /// Keeps these paths from contained jobs, even where they lie in a folder that may be read.
    /// Only what a job names as its own inside one of them stays readable.
    pub fn keeping_private(mut self, paths: Vec<PathBuf>) -> Self {
        self.private.extend(
            paths
                .into_iter()
                .map(|path| std::path::absolute(&path).unwrap_or(path)),
        );
        self
    }

    pub fn is_contained(&self) -> bool {
        matches!(self.kind, Kind::Contained(_))
    }

    /// A word that differs between any two sandboxes that could give different results.
    pub fn describe(&self) -> String {
        match self.kind {
            Kind::Contained(_) => "contained",
            Kind::OtherUser => "other-user",
            Kind::Portable {
                watches_input: true,
            } => "portable",
            Kind::Portable {
                watches_input: false,
            } => "unwatched",
        }
        .to_owned()
    }

    /// Runs a job to its end. Many threads may call this at once.
    pub fn run(&self, job: &Job) -> Result<Run, SandboxError> {
        match &self.kind {
            Kind::Contained(supervisors) => supervisors.run(job, &self.private),
            Kind::OtherUser => contained::run_as_other_user(job),
            #[cfg(unix)]
            Kind::Portable { watches_input } => {
                unix::follow(unix::Launch::prepare(job)?.start()?, *watches_input)
            }
            #[cfg(windows)]
            Kind::Portable { .. } => windows::run(job),
        }
    }
}

/// Does a helper's work and exits, if this process was started as one. `main` calls it first.
pub fn take_over_if_helper() {
    contained::take_over_if_helper();
}

/// What is still to be done if the process is interrupted.
static LAST_WORK: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Has Ctrl+C and its like do `work` before the process ends.
pub fn before_ending_by_interrupt(work: impl Fn() + Send + Sync + 'static) {
    LAST_WORK.get_or_init(|| Box::new(work));
}

fn do_last_work() {
    LAST_WORK.get().inspect(|work| work());
}

/// Has Ctrl+C and its like do the last work and then, except on Windows, remove the temporary folders.
pub fn clear_up_when_interrupted() {
    // Leftovers are no reason not to grade.
    #[cfg(unix)]
    let _ = unix::clear_up_when_interrupted(do_last_work);
    #[cfg(windows)]
    {
        unsafe extern "system" fn handler(_: u32) -> i32 {
            do_last_work();
            // The system's own handler comes next, and ends the process.
            0
        }
        // SAFETY: the handler is a plain function, which the system calls on a thread of its own.
        unsafe { windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(handler), 1) };
    }
}
