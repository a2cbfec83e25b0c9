//! Defines a *site*: a place in a student's source that reports events, such as one array access.
//! `instrument` lists the sites while it rewrites a program. The feedback uses that list to give
//! the file and line of an event.

use crate::source::Grammar;

/// A place in the student's source that reports events. An event refers to its site by an index
/// into the program's list of sites.
#[derive(Clone, Debug, PartialEq)]
pub struct TraceSite {
    pub file: String,
    pub line: usize,
    pub kind: SiteKind,
}

impl TraceSite {
    /// Returns whether an out-of-range index here raises an error inside a `try` statement. The
    /// student may then be catching the error on purpose, in place of a bounds check.
    pub fn catches(&self, is_negative: bool) -> bool {
        // In Python, a negative index counts from the end of the list and raises no error.
        self.kind == SiteKind::Array { is_in_try: true }
            && !(is_negative && Grammar::of(&self.file) == Grammar::Python)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SiteKind {
    /// An array access. `is_in_try` says whether the access is inside a `try` statement.
    Array {
        is_in_try: bool,
    },
    /// A read of a table of constants, such as `dx[i]`. It reports an event only if the index is
    /// out of range.
    Table,
    /// An addition of an item to the list or set with this name.
    Add {
        name: String,
    },
    /// A recursive function. The site's line is the line of the recursive call.
    Function {
        name: String,
    },
    Return,
    /// The closing brace of a recursive C or C++ function that should return a value before
    /// reaching it.
    EndOfRecursiveFunction,
}
