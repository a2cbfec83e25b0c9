//! The two judges of a board class, which has no `main` and so is called through a harness.
//!
//! The `calls` judge is for a handout that names the methods, and the `roles` judge is for one that
//! leaves them to the student. They share the harness's `protocol`, the `call_trace` that shows a
//! student which calls went wrong, and the checks of the table of `moves` and of a printed `picture`.

mod call_trace;
pub mod calls;
mod moves;
mod picture;
mod protocol;
pub mod roles;
