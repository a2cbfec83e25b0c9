//! What a caller hears while a class is being graded.

use std::path::Path;

#[derive(Debug)]
pub enum Event<'a> {
    Warning(String),
    /// A roster or adjustments file that was not given is taken from the last run.
    Reusing {
        flag: &'static str,
        path: &'a Path,
    },
    /// Another run is writing to the output folder.
    Waiting {
        out: &'a Path,
    },
    Examining {
        total: usize,
    },
    /// It may come from any thread.
    Examined {
        id: &'a str,
        freshness: Freshness,
    },
    /// A submission has failed, and its slip is being looked for.
    Repairing {
        id: &'a str,
    },
    AllExamined,
}

/// How an examination was come by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Fresh,
    Cached,
    /// There was nothing to run.
    Refused,
}

pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);
