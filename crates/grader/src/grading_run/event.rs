//! Defines the progress events that are sent while a class is being graded. The caller receives
//! them through a [`GradingListener`], and decides how to show them.

use std::path::Path;

#[derive(Debug)]
pub enum GradingEvent<'a> {
    Warning(String),
    /// No roster or adjustments file was given, so this file from the last run is used again.
    Reusing {
        flag: &'static str,
        path: &'a Path,
    },
    /// This run is waiting, because another run is writing to the output folder.
    Waiting {
        out: &'a Path,
    },
    Examining {
        total: usize,
    },
    /// One submission has been examined. This event may be sent from any thread.
    Examined {
        id: &'a str,
        freshness: Freshness,
    },
    /// A submission has failed, and the grader is searching for an automatic fix.
    Repairing {
        id: &'a str,
    },
    AllExamined,
}

/// Whether a submission was examined in this run, or its examination came from the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Fresh,
    Cached,
    /// The submission's files were rejected, so nothing was run.
    Refused,
}

/// A callback that receives each [`GradingEvent`]. It may be called from several threads at once.
pub type GradingListener<'a> = &'a (dyn Fn(GradingEvent) + Sync);
