//! A place in the student's source from which events come.

use crate::source::Grammar;

/// An event names its site by the site's place in a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub file: String,
    pub line: usize,
    pub kind: SiteKind,
}

impl Site {
    /// Whether the program may mean to catch the error that an index outside the array raises here.
    pub fn catches(&self, is_negative: bool) -> bool {
        // In Python a negative index raises no error.
        self.kind == SiteKind::Array { is_in_try: true }
            && !(is_negative && Grammar::of(&self.file) == Grammar::Python)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SiteKind {
    /// A use of an array. `is_in_try` is whether it stands in a `try` statement.
    Array {
        is_in_try: bool,
    },
    /// A use of a table of constants. It gives an event only when the index is outside the table.
    Table,
    /// An item is added to the list or set with this name.
    Add {
        name: String,
    },
    /// A function that may call itself. The site's line is that of its recursive call.
    Function {
        name: String,
    },
    Return,
    /// The closing brace of a C or C++ function that calls itself, and should return a value.
    EndOfRecursiveFunction,
}
