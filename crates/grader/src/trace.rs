//! Makes an instrumented copy of a student's program, which reports what it does as it runs, and
//! parses those reports. The tour judge uses the copy to follow a search, but nothing here knows
//! about chess.
//!
//! `instrument` rewrites the source so that each array access, addition to a list, recursive call
//! and loop iteration goes through a small runtime library. The runtime prints one line for each
//! such *event* on standard error, and `events` parses the lines. Each event names its *site*, the
//! place in the source that caused it.
//!
//! The runtime reports an out-of-range index and then makes the access harmless, so that one bug
//! does not hide the others. A run is stopped after [`MOST_EVENTS`] events and not after a fixed
//! time, so it gives the same events on every machine.

mod events;
mod instrument;
mod shapes;
mod site;
mod templates;

pub use events::{
    Access, Arguments, Index, MOST_EVENTS, TURNS_FOR_EACH_EVENT, Trace, TraceEvent, Value,
};
pub use instrument::{InstrumentationScope, TracedSources, instrument};
pub use site::{SiteKind, TraceSite};
