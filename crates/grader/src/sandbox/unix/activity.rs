//! The types with which the sandbox describes whether a job is waiting for input.

/// Whether a job is waiting for input at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_os = "macos", expect(dead_code, reason = "macOS never says"))]
pub enum Activity {
    /// The job is not waiting for input.
    Other,
    /// One thread waits for input, but another thread may still be working.
    Listening,
    /// The job waits for input, and none of its threads is working.
    Waiting,
    /// The operating system does not reveal what the job is doing.
    Unknown,
}

/// Says when the scan of a job's threads may stop early. A Java program has about twenty threads,
/// and reading the state of each takes time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopAt {
    /// Stop at the first thread that waits for input, and report [`Activity::Listening`].
    Waiting,
    /// Stop at the first thread that is working, and report [`Activity::Other`].
    Working,
    /// Stop at the first thread that is waiting or working. This can miss a waiting thread that
    /// comes after a working one.
    Either,
}
