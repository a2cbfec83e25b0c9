//! Adds a standard header that the student forgot to include.
//!
//! Standard libraries differ in which headers include each other. On a Mac, `<iostream>` is enough
//! for `std::vector`. So a missing standard header never costs marks.
//!
//! An undeclared name can also be the student's own: `count` may be a variable that was never
//! declared. So if the program still does not compile, a header is kept only if it removed an error
//! from some line.

use crate::build::diagnostics::{Diagnostic, Diagnostics, SourceLine};
use crate::build::plan::{AddedHeader, BuildPlan};
use crate::source::{Grammar, includes};

/// The table of standard headers. Each line has a header and then the names that it declares. C's
/// headers end in `.h`.
const STANDARD_NAMES: &str = include_str!("standard_names.txt");

fn header_that_declares(name: &str, language: Grammar) -> Option<&'static str> {
    let lines = STANDARD_NAMES.lines().filter(|line| !line.starts_with('#'));
    let (header, _) = lines
        .filter_map(|line| line.split_once(' '))
        .filter(|(header, _)| header.ends_with(".h") == (language == Grammar::C))
        .find(|(_, names)| names.split(' ').any(|known| known == name))?;
    Some(header)
}

/// Makes the compiler include the standard header that declares `name`. Returns `None` if no
/// standard header declares the name, if the file already includes that header, or if the header
/// was added before.
pub fn add(plan: &mut BuildPlan, name: &str, error: &Diagnostic) -> Option<()> {
    let header = header_that_declares(name, Grammar::of(&plan.sources.main))?;
    // A linker error names no file, so use the main file. In C, a missing `<assert.h>` shows up as
    // a linker error.
    let file = (error.place.as_ref()).map_or(&plan.sources.main, |place| &place.file);
    let included = includes(plan.sources.get(file)?);
    if included.iter().any(|include| include.typed == header) {
        return None;
    }
    if let Some(added) = (plan.added_headers.iter_mut()).find(|added| added.header == header) {
        added.places.extend(error.place.clone());
        return None;
    }
    plan.flags.push(option_for(header));
    plan.added_headers.push(AddedHeader {
        header,
        name: name.into(),
        places: Vec::from_iter(error.place.clone()),
    });
    Some(())
}

/// Removes each added header that fixed no error or does not exist, so that the compiler's errors
/// describe the code as the student wrote it. Returns whether any header was removed.
pub fn remove_useless(plan: &mut BuildPlan, diagnostics: &Diagnostics) -> bool {
    let has_error = |place: &SourceLine| {
        diagnostics
            .errors()
            .any(|one| one.place.as_ref() == Some(place))
    };
    let is_useless = |added: &mut AddedHeader| {
        added.places.iter().all(has_error) || diagnostics.lacks_file(added.header)
    };
    let useless = Vec::from_iter(plan.added_headers.extract_if(.., is_useless));
    for added in &useless {
        plan.flags.retain(|flag| *flag != option_for(added.header));
    }
    !useless.is_empty()
}

pub fn add_notes(plan: &mut BuildPlan) {
    for AddedHeader { header, name, .. } in &plan.added_headers {
        plan.sources.note(format!(
            "`{name}` needs `#include <{header}>`. The grader added that line for you, because \
             some compilers do not need it. Add it to your own code too."
        ));
    }
}

fn option_for(header: &str) -> String {
    format!("-include{header}")
}
