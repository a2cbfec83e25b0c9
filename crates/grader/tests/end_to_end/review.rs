//! `grader review`: its page in a browser, what it stores, and whom it lets in.
#![cfg(target_os = "linux")]

mod course;
mod in_a_browser;
mod request_guard;
#[path = "../support/served.rs"]
pub mod served;
mod storage;
