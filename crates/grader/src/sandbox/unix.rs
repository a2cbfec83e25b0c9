//! Runs one job on Linux or macOS. `launch` starts the job on a pseudo-terminal, and `follow` types
//! its input, collects its output and enforces its limits until it ends.

mod activity;
mod follow;
mod host;
mod input_feeder;
mod interrupt;
mod launch;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod process;
mod running;
mod terminal;
#[cfg(target_os = "linux")]
mod waiting;

pub(super) use self::follow::follow;
pub(super) use self::launch::Launch;

pub use interrupt::clear_up_when_interrupted;
#[cfg(target_os = "linux")]
pub use process::EXTERNAL_SIGNALS;
