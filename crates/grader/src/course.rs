//! A course site's downloads, rosters and gradebooks. All that is particular to one site, in and
//! out, is in its file under `sites`.

pub mod across_parts;
mod attempts;
mod class;
pub mod clock;
mod download;
pub mod export;
pub mod label;
mod layout;
mod listing;
pub mod matching;
pub mod people;
mod roster;
mod site;
pub mod sites;
pub mod table;

pub use class::Class;
pub use download::{read_class, read_one};
pub use roster::Roster;
pub use site::CourseSite;
