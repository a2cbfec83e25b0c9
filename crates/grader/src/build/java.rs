//! Adds to a Java program the class that runs several of its cases in one JVM.
//!
//! Starting a JVM costs many times as much as a small case does. `java/GraderCases.java` gives each
//! case a new class loader, so the student's static variables begin afresh. A program that names
//! anything else which outlives a case does not get the class, and is started for each case.

use super::language::Language;
use super::plan::BuildPlan;
use crate::source::{Family, OURS, Source, words};

pub const CASE_RUNNER: &str = "GraderCases";
/// What the runner prints after each case that ended in the ordinary way.
pub const CASE_ENDED: &[u8] = b"\x1e\x1ecase ended\n";

/// A name that begins with one of these may lead to files, threads, settings of the JVM or reflection.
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
        let path = format!("{OURS}/{CASE_RUNNER}.java");
        sources
            .files
            .push(Source::new(&path, include_str!("java/GraderCases.java")));
        if !sources.needed_units.is_empty() {
            sources.needed_units.push(path.clone());
        }
        sources.units.push(path);
    }
}
