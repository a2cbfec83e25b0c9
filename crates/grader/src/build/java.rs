//! Adds to a Java program the *case runner*: a class that runs several test cases in one JVM.
//!
//! Starting a JVM takes many times as long as a small test case does. `java/GraderCases.java` gives
//! each test case a new class loader, so the student's static variables are reset. Other state,
//! such as files and threads, would carry over. So a program that may use such state does not get
//! the runner, and is started once for each test case.

use super::language::Language;
use super::plan::BuildPlan;
use crate::source::{Family, GRADER_FOLDER, Source, words};

pub const CASE_RUNNER: &str = "GraderCases";
/// The marker that the Java case runner prints after each test case that ended normally.
pub const CASE_ENDED: &[u8] = b"\x1e\x1ecase ended\n";

/// Prefixes of Java names that suggest the use of files, threads, JVM settings or reflection. Their
/// effects could carry over from one test case to the next.
const SHARED_STATE_NAMES: [&str; 18] = [
    "Class",
    "Console",
    "Executor",
    "File",
    "Locale",
    "Path",
    "Runtime",
    "Thread",
    "Timer",
    "console",
    "getClass",
    "getProperties",
    "invoke",
    "logging",
    "nio",
    "prefs",
    "reflect",
    "setProp",
];

pub fn add_case_runner(plan: &mut BuildPlan, language: &Language) {
    let builds_each_unit =
        (language.build.as_ref()).is_some_and(|build| build.mentions("{sources}"));
    let is_lasting = |word: &str| {
        SHARED_STATE_NAMES
            .iter()
            .any(|start| word.starts_with(start))
    };
    let sources = &mut plan.sources;
    plan.has_case_runner = language.family == Some(Family::Java)
        && builds_each_unit
        && language.run.mentions("{class}")
        && !sources
            .files
            .iter()
            .any(|file| words(file.code()).any(is_lasting));
    if plan.has_case_runner {
        let path = format!("{GRADER_FOLDER}/{CASE_RUNNER}.java");
        sources
            .files
            .push(Source::new(&path, include_str!("java/GraderCases.java")));
        if !sources.needed_units.is_empty() {
            sources.needed_units.push(path.clone());
        }
        sources.units.push(path);
    }
}
