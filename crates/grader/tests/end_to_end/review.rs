//! Tests `grader review`: its page in a browser, the marks that it stores, and the requests that it
//! rejects.
#![cfg(target_os = "linux")]

mod accepting;
mod course;
mod in_a_browser;
mod lost_work;
mod queue;
mod random_actions;
mod request_guard;
mod rubric;
#[path = "../support/served.rs"]
pub mod served;
mod storage;
