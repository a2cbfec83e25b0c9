//! Explains the failures of a class that lacks something which the instructor's driver calls.
//!
//! The build leaves out each part of the driver that does not compile or link. A case needs such a
//! part if the part is named like the case's group, or like a word of its input. That case fails even if
//! its output happens to be right, as it is when a list of one value is not reversed.

use super::case::TextCase;
use crate::build::UnbuiltHarnessPart;
use crate::judges::cases::Case;
use crate::judges::ending::missing_method;
use crate::judges::judgement::Judgement;
use crate::source::words;

/// The judgement's cases are in the order of `cases`.
pub fn explain_missing_parts(
    parts: &[UnbuiltHarnessPart],
    cases: &[Case<TextCase>],
    judgement: &mut Judgement,
) {
    if parts.is_empty() {
        return;
    }
    for (case, judged) in cases.iter().zip(&mut judgement.cases) {
        let result = &mut judged.result;
        match parts.iter().find(|part| is_used_by(part, case)) {
            Some(part) => {
                (*result, judged.input) = (case.result(missing_method(part)), None);
            }
            // The missing part may be the cause here too, so a person is asked.
            None => result.finding.proven = false,
        }
    }
    let declarations = Vec::from_iter(parts.iter().map(|part| format!("`{}`", part.declaration)));
    judgement.notes.push(format!(
        "The tests could not call these, which are missing or not declared as in the handout: {}.",
        declarations.join("; ")
    ));
}

fn is_used_by(part: &UnbuiltHarnessPart, case: &Case<TextCase>) -> bool {
    let mut names = words(&case.task.input).chain([case.group.as_str()]);
    names.any(|name| name.eq_ignore_ascii_case(&part.part))
}
