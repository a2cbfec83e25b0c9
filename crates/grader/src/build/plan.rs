//! The state of one build while it is in progress. A [`BuildPlan`] has the source files and the
//! extra compiler flags. Each automatic fix changes the plan, and the plan is then written to disk
//! and compiled again.

use std::io;

use std::path::Path;

use super::diagnostics::SourceLine;
use super::sources::Sources;
use crate::source::Family;
use crate::source::class::ClassOutline;

#[derive(Debug, Default)]
pub struct BuildPlan {
    pub sources: Sources,
    /// The value of `{manifest}`: the path of `Cargo.toml`, or `None` if this is not a Cargo
    /// project.
    pub manifest: Option<String>,
    /// The crates that a Cargo project depends on but that cannot be downloaded.
    pub unavailable: Vec<String>,
    /// The extra arguments for the compiler, which go before the source files.
    pub flags: Vec<String>,
    /// The standard headers that the student forgot, and that `flags` makes the compiler include.
    pub added_headers: Vec<AddedHeader>,
    /// Whether this build tries automatic fixes. Errors are then expected, so no other language
    /// standard is tried.
    pub is_draft: bool,
    /// Whether the source files have been joined into one. If so, no other language standard is
    /// tried.
    pub is_joined: bool,
    /// Whether `GraderCases.java`, which runs several test cases in one JVM, is compiled with the
    /// program.
    pub has_case_runner: bool,
    /// Whether `flags` turns optimisation off. Cargo then needs those flags in `RUSTFLAGS`.
    pub is_quick: bool,
    /// The parts of the grader's test code that were removed because they did not compile or link.
    pub unbuilt_parts: Vec<UnbuiltHarnessPart>,
    /// The outline of the student's C++ class, if test code was generated for that class.
    pub class: Option<ClassOutline>,
}

impl BuildPlan {
    pub fn new(sources: Sources) -> Self {
        Self {
            sources,
            ..Self::default()
        }
    }

    pub fn write_under(&self, folder: &Path, family: Option<Family>) -> io::Result<()> {
        for source in &self.sources.files {
            source
                .to_file(family == Some(Family::C))
                .write_under(folder)?;
        }
        for file in &self.sources.other_files {
            file.write_under_if_possible(folder)?;
        }
        Ok(())
    }
}

#[derive(Debug)]
pub struct AddedHeader {
    pub header: &'static str,
    /// The first undeclared name that needed the header.
    pub name: String,
    /// The lines with errors that adding the header should remove.
    pub places: Vec<SourceLine>,
}

/// A part of the grader's test code that did not compile or link with the student's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnbuiltHarnessPart {
    pub part: String,
    /// The declaration that this part needs the student's code to have, such as `void undo()`.
    pub declaration: String,
    /// The compiler's error message, on one line.
    pub reason: String,
}
