//! `grader review`: its page in a browser, what it stores, and whom it lets in.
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
