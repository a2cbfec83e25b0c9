//! Handles a student's class that lacks something which the instructor's test program (the
//! *driver*) calls.
//!
//! Each part of the driver that does not compile or link is left out. A test case needs a part if
//! the part has the same name as the case's group, or as a word in its input. That test case fails
//! even if its output would be correct by chance, as when a list of one value is not reversed.

use super::case::TextCase;
use crate::build::UnbuiltHarnessPart;
use crate::judges::cases::Case;
use crate::judges::judgement::Judgement;
use crate::source::words;

/// Returns a part of the test program that this test case needs and that did not compile, or `None`
/// if there is no such part. A test case with a missing part is not run.
pub fn missing_part<'p>(
    parts: &'p [UnbuiltHarnessPart],
    case: &Case<TextCase>,
) -> Option<&'p UnbuiltHarnessPart> {
    parts.iter().find(|part| {
        let mut names = words(&case.task.input).chain([case.group.as_str()]);
        names.any(|name| name.eq_ignore_ascii_case(&part.part))
    })
}

/// Adds a note that lists the declarations which the tests could not call. A missing declaration
/// may have caused the other failures too, so no wrong answer counts as certain.
pub fn report_missing_parts(parts: &[UnbuiltHarnessPart], judgement: &mut Judgement) {
    if parts.is_empty() {
        return;
    }
    for judged in &mut judgement.cases {
        judged.result.finding.proven = false;
    }
    let declarations = Vec::from_iter(parts.iter().map(|part| format!("`{}`", part.declaration)));
    judgement.notes.push(format!(
        "The tests could not call these, which are missing or not declared as in the handout: {}.",
        declarations.join("; ")
    ));
}
