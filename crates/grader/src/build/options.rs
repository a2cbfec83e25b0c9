//! Remembers which options and language standards a C or C++ compiler rejects.
//!
//! Many students' editors come with an old MinGW, which stops at any option that it does not know.
//! When a failed build's messages quote one of the grader's options, that option is tested once, on
//! an empty file. The messages alone are not trusted, because a submission can make the compiler
//! print anything. An up-to-date compiler needs no such tests.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The versions of C++, and below of C, from newest to oldest. Draft names such as `2b` are
/// included.
const CPP_VERSIONS: &str = "26 2c 23 2b 20 2a 17 1z 14 1y 11 0x 98";
const C_VERSIONS: &str = "23 2x 17 11 99 89";

/// A record of whether the compiler accepts each option that has been tested.
#[derive(Debug, Default)]
pub struct KnownOptions(Mutex<BTreeMap<String, bool>>);

impl KnownOptions {
    /// Tests each of the `options` that is quoted in the compiler's output (`complaint`) and has
    /// not been tested before. `is_taken` runs the test, and returns whether the compiler accepts
    /// the option.
    pub fn learn(&self, options: &[String], complaint: &str, is_taken: impl Fn(&str) -> bool) {
        for option in options {
            let is_quoted = ["'", "‘"]
                .iter()
                .any(|quote| complaint.contains(&format!("{quote}{option}")));
            if is_quoted {
                let mut known = self.lock();
                (known.entry(option.clone())).or_insert_with(|| is_taken(option));
            }
        }
    }

    pub fn is_refused(&self, option: &str) -> bool {
        self.lock().get(option) == Some(&false)
    }

    /// Returns the `wanted` standard, or the nearest older one if the compiler is known to reject
    /// `wanted`.
    pub fn standard_for(&self, wanted: &str) -> String {
        let at = wanted.find(|c: char| c.is_ascii_digit());
        let (dialect, version) = wanted.split_at(at.unwrap_or_default());
        let versions = match dialect.ends_with("++") {
            true => CPP_VERSIONS,
            false => C_VERSIONS,
        };
        (versions.split(' '))
            .skip_while(|newer| *newer != version)
            .map(|older| format!("{dialect}{older}"))
            .find(|standard| !self.is_refused(&option_for_standard(standard)))
            .unwrap_or_else(|| wanted.into())
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, bool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn option_for_standard(standard: &str) -> String {
    format!("-std={standard}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_standard_gives_way_to_the_nearest_older_one() {
        let known = KnownOptions::default();
        for standard in ["gnu++2b", "gnu++20", "gnu17"] {
            let option = option_for_standard(standard);
            let complaint = format!("g++: error: unrecognized command line option '{option}'");
            known.learn(&[option], &complaint, |_| false);
        }
        let chosen = ["gnu++2b", "gnu++17", "gnu17", "c17", "2021", "latest"];
        assert_eq!(
            chosen.map(|wanted| known.standard_for(wanted)),
            ["gnu++2a", "gnu++17", "gnu11", "c17", "2021", "latest"]
        );
    }

    #[test]
    fn a_complaint_counts_only_if_the_compiler_confirms_it() {
        let known = KnownOptions::default();
        let forged = "a.cpp:1:2: error: #error unrecognized command line option '-O0'";
        known.learn(&["-O0".into()], forged, |_| true);
        assert!(!known.is_refused("-O0"));
    }
}
