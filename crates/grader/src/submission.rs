//! Reads one student's files, and chooses which of them to compile. The files on disk are never
//! changed.
//!
//! A folder or an archive is first listed as a tree (`node`). An [`Upload`] is one student's part
//! of that tree: `gather` reads its files, and `tidy` restores their names and layout. `choose`
//! then picks the language, the main file and which copy of each file to use, and later stages keep
//! those choices.

pub mod archive;
mod choose;
mod copies;
pub mod disk;
mod error;
mod folders;
mod gather;
pub mod ids;
pub mod kinds;
pub mod node;
mod renames;
mod store;
mod tidy;
mod tree;
mod upload;
mod work;

pub use error::InputError;
pub use kinds::WantedFiles;
pub use upload::{Unpacker, Upload};
pub use work::Submission;

pub use choose::sources as choose_sources;
