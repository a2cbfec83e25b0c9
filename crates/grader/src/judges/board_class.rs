//! The two judges for assignments in which the student writes a board class. A class has no `main`,
//! so the grader compiles it with a harness: test code that calls the class's methods and prints
//! the results.
//!
//! The `calls` judge is for a handout that names the methods, and the `roles` judge is for a
//! handout that lets the student choose the names. Both use `protocol` to parse the harness's
//! output, `call_trace` to show a student which calls went wrong, `moves` to check the table of
//! knight's moves, and `picture` to check a printed board.

mod call_trace;
pub mod calls;
mod moves;
mod picture;
mod protocol;
pub mod roles;
