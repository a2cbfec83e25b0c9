//! Runs a compiler or a student's program with limits on its time, memory and output, and types its
//! input. One such run is a [`Job`].
//!
//! No other module of the grader starts a process, and all code that depends on the operating
//! system is here. On Linux a job is also *contained*: it cannot read the user's files, write
//! outside its own folder, or use the network.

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

/// Runs jobs in one of three ways: contained, as another user, or with limits only.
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

/// If this environment variable is set, the portable sandbox does not detect when a program waits
/// for input. Tests use it to get the behaviour of macOS on Linux.
const UNWATCHED_INPUT: &str = "GRADER_UNWATCHED_INPUT";

impl Sandbox {
    /// Returns a sandbox with full containment, or an error that says why this machine cannot
    /// provide one.
    pub fn contained() -> Result<Self, SandboxError> {
        Self::contained_with(contained::own_helper()?)
    }

    /// Does the same as [`Self::contained`] for a caller other than the `grader` binary, such as a
    /// test. `helper` is the path of the `grader` binary, which supervises the jobs.
    pub fn contained_with(helper: impl Into<PathBuf>) -> Result<Self, SandboxError> {
        Ok(Self::of(Kind::Contained(contained::Supervisors::open(
            helper.into(),
        )?)))
    }

    /// Returns a sandbox that runs jobs as an unprivileged user. It is meant for root on a Linux
    /// that has no Landlock. The file permissions of the `private` paths must already keep other
    /// users out, because a job can read everything that all users can read.
    pub fn as_other_user(private: &[PathBuf]) -> Result<Self, SandboxError> {
        contained::try_out_other_user(private)?;
        Ok(Self::of(Kind::OtherUser))
    }

    /// Returns the best sandbox that this machine has, for users who run their own code. They do
    /// not need containment, so a machine without it gets the portable sandbox and no error.
    pub fn for_own_code() -> Self {
        Self::contained().unwrap_or_else(|_| Self::portable())
    }

    /// Returns a sandbox that applies the limits but no containment, and works on every system.
    /// Only on Linux can it detect that a program is waiting for input.
    pub fn portable() -> Self {
        let watches_input = cfg!(target_os = "linux") && env::var_os(UNWATCHED_INPUT).is_none();
        Self::of(Kind::Portable { watches_input })
    }

    /// Returns a portable sandbox that cannot detect when a program waits for input. That is how it
    /// behaves on macOS, so tests on Linux can cover that behaviour.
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

    /// Makes `paths` unreadable to contained jobs, even if they are inside a folder that jobs may
    /// read. A file inside one of them stays readable only to a job that lists it in
    /// `Job::readable`.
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

    /// Returns a one-word name for the kind of sandbox. Two sandboxes that could give different
    /// results have different names.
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

/// If the grader was started as a supervisor of contained jobs, does the supervisor's work and
/// exits. Otherwise returns at once. `main` calls this before anything else.
pub fn take_over_if_helper() {
    contained::take_over_if_helper();
}

/// The function to call before the process ends because of Ctrl+C or a similar signal.
static INTERRUPT_HOOK: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Registers `work` to be called before the process ends because of Ctrl+C or a similar signal.
/// Only the first registration counts.
pub fn before_ending_by_interrupt(work: impl Fn() + Send + Sync + 'static) {
    INTERRUPT_HOOK.get_or_init(|| Box::new(work));
}

fn call_interrupt_hook() {
    INTERRUPT_HOOK.get().inspect(|work| work());
}

/// Installs a handler for Ctrl+C and similar signals. The handler calls the function given to
/// [`before_ending_by_interrupt`], and then removes the temporary folders (except on Windows).
pub fn clear_up_when_interrupted() {
    // An error is ignored: without the handler, the only harm is temporary folders that stay
    // behind.
    #[cfg(unix)]
    let _ = unix::clear_up_when_interrupted(call_interrupt_hook);
    #[cfg(windows)]
    {
        unsafe extern "system" fn handler(_: u32) -> i32 {
            call_interrupt_hook();
            // Returning 0 passes the event on to the default handler of Windows, which ends the
            // process.
            0
        }
        // SAFETY: the handler is a plain function, which the system calls on a thread of its own.
        unsafe { windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(handler), 1) };
    }
}
