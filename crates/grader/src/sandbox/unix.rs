//! Follows one job from its start to its end, on Linux and macOS.

mod activity;
mod follow;
mod host;
mod interrupt;
mod launch;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod process;
mod running;
mod terminal;
mod typist;
#[cfg(target_os = "linux")]
mod waiting;

pub(super) use self::follow::follow;
pub(super) use self::launch::Launch;

pub use interrupt::clear_up_when_interrupted;
#[cfg(target_os = "linux")]
pub use process::FROM_OUTSIDE;
