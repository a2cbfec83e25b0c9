//! What can be seen of a job's wish for input.

/// What a job is doing about its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_os = "macos", expect(dead_code, reason = "macOS never says"))]
pub enum Activity {
    /// Anything but waiting for input.
    Other,
    /// One thread waits for input, while another is at work.
    Listening,
    /// It waits for input, and does nothing else.
    Waiting,
    /// The system does not say.
    Unknown,
}

/// Which thread ends a look at a job's threads. A JVM has some twenty, and reading each takes time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopAt {
    /// The first that waits for input, which gives [`Activity::Listening`].
    Waiting,
    /// The first that is at work, which gives [`Activity::Other`].
    Working,
    /// The first that does either. This may miss a waiting thread that comes after a working one.
    Either,
}
