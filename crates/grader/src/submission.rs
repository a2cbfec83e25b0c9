//! One student's files, unpacked and chosen. It never changes its input.
//!
//! A folder or an archive is listed as a tree of `node`s. An [`Upload`] is one student's part of
//! that, which `gather` reads and `tidy` puts in order. `choose` then settles the language, the
//! main file and the copies to use, and nothing later chooses again.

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
pub use kinds::Wanted;
pub use upload::{Unpacker, Upload};
pub use work::Submission;

pub use choose::sources as choose_sources;
