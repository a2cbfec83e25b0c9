//! The types that `results.json` stores: what the grader found in each submission, and the marks
//! that it gave. The judges fill in an `Examination`, `marks` turns that into a `Graded`, and the
//! reports only read them.
//!
//! Every later release must be able to open an old `results.json`. So give each new field
//! `#[serde(default)]`, and never rename a stored field or variant.

mod doubt;
mod examination;
mod finding;
mod graded;
mod method_role;
mod open;
mod people;
mod repair;
mod requirement;
mod search;
mod stored_doubts;
mod verdict;

pub use doubt::{Doubt, DoubtTopic, FailedCases, sentences};
pub use examination::{CaseResult, EarlierPart, Examination};
pub use finding::{Drawing, Exchange, Finding};
pub use graded::{FORMAT, Graded, GroupScore, LineComment, Results, RubricMark, ScoreStep};
pub use method_role::MethodRole;
pub use open::{OpenError, RESULTS_NAME, ResultsOutline};
pub use people::{CoursePlatform, HandedIn, IgnoredFile, Student};
pub use repair::{Repair, RepairEdit};
pub use requirement::RequirementResult;
pub use search::{Replay, ReplayMove, SearchKind, SearchReport, SearchStep, StepResult};
pub use verdict::{Bug, TourFault, Verdict};
