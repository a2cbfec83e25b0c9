//! Holds the tests that use real compilers, real processes and a real browser.

mod browser;
mod bug_locations;
mod case_files;
mod checker;
mod directory;
mod drivers;
mod gradescope;
mod habits;
mod hand_in;
mod handouts;
mod hard_programs;
mod instructor;
mod languages;
mod leaks;
mod lines;
mod pages;
mod project;
mod recheck;
mod regrade;
mod repair;
mod replay;
mod requirements;
mod review;
mod sandbox;
mod search;
mod shortcuts;
mod snapshots;
mod student;
#[path = "../support/mod.rs"]
mod support;
mod tourboard;
mod tourboard_open;
mod watch;
mod watching;
mod windows;
mod work;
