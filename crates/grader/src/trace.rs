//! Makes a copy of a program that reports what it does, and reads those reports back.
//!
//! `instrument` rewrites the source so that each use of an array, each item added to a list, each
//! call of a recursive function and each turn of a loop goes through a small runtime. The runtime
//! prints one line for each *event* on standard error, and `events` reads those lines. Nothing here
//! knows about chess.
//!
//! An index outside an array is reported and then made harmless, so that one fault does not hide
//! the rest. A run is stopped after [`MOST_EVENTS`] events, so it gives the same events on any
//! machine.

mod events;
mod instrument;
mod shapes;
mod site;
mod templates;

pub use events::{
    Access, Arguments, Event, Index, MOST_EVENTS, TURNS_FOR_EACH_EVENT, Trace, Value,
};
pub use instrument::{Reach, TracedSources, instrument};
pub use site::{Site, SiteKind};
