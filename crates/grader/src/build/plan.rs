//! One build under way: the sources as they have been fixed so far, and what the compiler is told.

use std::io;

use std::path::Path;

use super::diagnostics::SourceLine;
use super::sources::Sources;
use crate::source::Family;
use crate::source::class::ClassOutline;

#[derive(Debug, Default)]
pub struct BuildPlan {
    pub sources: Sources,
    /// `{manifest}`: the `Cargo.toml` of a Cargo project.
    pub manifest: Option<String>,
    /// Crates that the project asks for and that cannot be fetched.
    pub unavailable: Vec<String>,
    /// Arguments that go to the compiler before the units.
    pub flags: Vec<String>,
    /// The standard headers that the student left out, and that the flags include.
    pub added_headers: Vec<AddedHeader>,
    /// Whether errors are expected, so that no other standard is worth trying.
    pub is_draft: bool,
    /// Whether the units have been joined into one. No other standard is tried then either.
    pub is_joined: bool,
    /// Whether the class that runs several cases in one JVM is among the units.
    pub has_case_runner: bool,
    /// Whether the flags turn optimisation off, which Cargo must be told as well.
    pub is_quick: bool,
    /// The parts that have been taken out of the harness.
    pub unbuilt_parts: Vec<UnbuiltHarnessPart>,
    /// What the harness was written for, if it was written for this submission.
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
    /// The first undeclared name that called for the header.
    pub name: String,
    /// The lines whose errors the header should remove.
    pub places: Vec<SourceLine>,
}

/// A part of the harness that did not compile or link with the student's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnbuiltHarnessPart {
    pub part: String,
    /// What the part needs of the class.
    pub declaration: String,
    /// The compiler's complaint, on one line.
    pub reason: String,
}
