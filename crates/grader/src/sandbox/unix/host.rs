//! Re-exports the Linux or the macOS version of the functions that inspect a job's processes, so
//! that the other modules need no conditional code.

#[cfg(target_os = "linux")]
pub use super::linux::{deleted_file_bytes, members, memory_kills, prepare_child, usage};
#[cfg(target_os = "macos")]
pub use super::macos::{activity, deleted_file_bytes, members, memory_kills, prepare_child, usage};
#[cfg(target_os = "linux")]
pub use super::waiting::activity;
