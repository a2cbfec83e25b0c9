//! What the system tells of a job's processes, under one name for Linux and macOS.

#[cfg(target_os = "linux")]
pub use super::linux::{members, memory_kills, nameless_file_bytes, settle_child, usage};
#[cfg(target_os = "macos")]
pub use super::macos::{activity, members, memory_kills, nameless_file_bytes, settle_child, usage};
#[cfg(target_os = "linux")]
pub use super::waiting::activity;
