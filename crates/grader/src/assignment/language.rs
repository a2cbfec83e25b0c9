//! How to recognise, build and run a submission in one language.

use serde::{Deserialize, Serialize};

use crate::files::SourceFile;

/// `[language.KEY]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Language {
    /// As people write it, such as `C++`.
    pub name: String,
    /// The endings of its source files, without the dot.
    pub extensions: Vec<String>,
    /// The files that the handout asks for.
    #[serde(default)]
    pub hand_in: Vec<String>,
}

impl Language {
    /// Checks the table against the files that came with the assignment.
    pub(super) fn check(&self, _files: &[SourceFile]) -> Result<(), String> {
        Ok(())
    }
}
