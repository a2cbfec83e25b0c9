//! Reads and writes the files of course sites, such as Canvas and Moodle. `grader grade` uses this
//! module to split a *download* (the site's archive of every student's work) into submissions, and
//! to match those to a *roster* (a table of the course's students). `grader export` uses it to
//! write the marks into a *gradebook* (a table of grades that the site can import). The code for
//! each site is in that site's file under `sites`.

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

pub use class::ClassSubmissions;
pub use download::{read_class, read_one};
pub use roster::Roster;
pub use site::CourseSite;
