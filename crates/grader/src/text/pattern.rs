//! Fixed regular expressions.

use std::ops::Deref;
use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;

/// Declares a pattern that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident = $pattern:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
    };
}
pub(crate) use pattern;

/// A regular expression in one of the grader's own tables. It is compiled when it is first used,
/// because most runs read a table and use few of its entries.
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
