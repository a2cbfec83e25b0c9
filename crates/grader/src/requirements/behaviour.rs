//! Defines the facts that come from compiling and running a program. The examiner collects them,
//! because some requirements cannot be checked from the source alone.

use crate::results::SearchReport;

pub struct Behaviour {
    pub builds: bool,
    pub passes_every_case: bool,
    /// A description of the program's failure on an extra board that is not among the assignment's
    /// test cases. Extra boards are tried only if the program passes at least half of its test
    /// cases.
    pub unlisted_failure: Option<String>,
    /// Whether the assignment gives the program no input, so that one stored answer would pass.
    pub has_no_input: bool,
    /// The report from tracing the program's search as it ran, or `None` if it was not traced.
    pub search: Option<SearchReport>,
}
