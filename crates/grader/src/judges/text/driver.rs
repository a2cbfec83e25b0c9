//! Explains the failures of a class that lacks something which the instructor's driver calls.
//!
//! The build leaves out each part of the driver that does not compile or link. A case needs such a
//! part if the part is named like the case's group, or like a word of its input. That case fails even if
//! its output happens to be right, as it is when a list of one value is not reversed.

use super::case::TextCase;
use crate::build::UnbuiltHarnessPart;
use crate::judges::cases::Case;
use crate::judges::judgement::Judgement;
use crate::source::words;

/// The part that a case needs and that was left out, if there is one. Such a case is not run.
pub fn missing_part<'p>(
    parts: &'p [UnbuiltHarnessPart],
    case: &Case<TextCase>,
) -> Option<&'p UnbuiltHarnessPart> {
    parts.iter().find(|part| {
        let mut names = words(&case.task.input).chain([case.group.as_str()]);
        names.any(|name| name.eq_ignore_ascii_case(&part.part))
    })
}

/// Tells the student which parts were left out. One of them may be behind the other failures too, so no
/// wrong answer counts as proven.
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
