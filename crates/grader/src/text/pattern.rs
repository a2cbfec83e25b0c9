//! Regular expressions that are compiled when they are first used. The patterns are part of the
//! grader and never come from a user, so an invalid pattern causes a panic.

use std::ops::Deref;
use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;

/// Declares a `static` regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident = $pattern:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
    };
}
pub(crate) use pattern;

/// A regular expression in one of the grader's built-in TOML tables. It is compiled when it is
/// first used, because most runs use only a few of a table's entries.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct LazyPattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Deref for LazyPattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.compiled
            .get_or_init(|| Regex::new(&self.text).expect("the pattern is valid"))
    }
}
