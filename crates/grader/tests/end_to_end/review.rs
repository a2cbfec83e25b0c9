//! `grader review`: its page in a browser, what it stores, and whom it lets in.
#![cfg(target_os = "linux")]

mod course;
mod door;
mod in_a_browser;
#[path = "../support/served.rs"]
mod served;
mod storage;
