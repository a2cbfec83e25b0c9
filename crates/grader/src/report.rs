//! Turns grading results into text, CSV tables and web pages. The commands, `grading_run` and the
//! marking page call this module, which returns strings or bytes and prints nothing. Everything
//! that a student sees is rendered from a [`Feedback`], which leaves out what the student must not
//! see, such as hidden test cases.

mod class_table;
mod drawing;
mod feedback;
mod findings;
mod grades;
pub mod gradescope;
mod html;
mod project;
mod replay;
mod search_text;
mod student_text;
mod text_layout;
mod watch_text;

pub use class_table::{class_table, main_problem};
pub use drawing::draw;
pub use feedback::{Feedback, Problem, REPLAY_FILE};
pub use findings::findings;
pub use grades::grades_csv;
pub use html::{Pages, STAFF_STYLE, inline};
pub use project::{PartFeedback, ProjectFeedback, project_csv, project_text};
pub use replay::replay_html;
pub use student_text::{Detail, case_text, finding_text, repair_text, student_text};
pub use text_layout::{HEADING, tick_or_cross};
pub use watch_text::{case_list_text, changes_text, first_fix_text, more_help_text};
