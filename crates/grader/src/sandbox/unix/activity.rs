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
