//! What building and running a program showed, which some checks need beside its source.

use crate::results::SearchReport;

pub struct Behaviour {
    pub builds: bool,
    pub passes_every_case: bool,
    /// What went wrong on a board that the assignment does not list, though most of those that it
    /// lists went right.
    pub unlisted_failure: Option<String>,
    /// Whether the assignment gives a program nothing, so that one stored answer is enough.
    pub has_no_input: bool,
    /// What was seen of its search as it ran.
    pub search: Option<SearchReport>,
}
