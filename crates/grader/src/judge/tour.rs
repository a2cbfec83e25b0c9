//! The rules for a whole submission to a tour assignment: how it names squares, what its words
//! mean, and which bug lies behind its wrong answers. One output alone is judged in [`super::answer`].

mod cases;
mod convention;
mod detour;
mod diagnosis;
mod probes;
mod reply;
mod wording;

pub use cases::Judge;
pub use convention::{Convention, Typed};
pub use detour::Detour;
pub use diagnosis::{Answered, conclude};
pub use probes::{Evidence, PROBES, ROOMY_PROBES};
pub use reply::Reply;
pub use wording::{BAD_INPUTS, NO_TOURS, Wording};
