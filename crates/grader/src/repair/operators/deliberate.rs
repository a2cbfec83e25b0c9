//! Removes candidate edits that would disable code that the student wrote on purpose.
//!
//! A program may print "no answer" and return for every input that it cannot handle. An edit that
//! disables that branch can make the program pass. But the branch was not a small mistake, so the
//! edit should earn nothing.

use crate::repair::edit::{CandidateEdit, EditKind, applied};
use crate::repair::syntax::{COMPARISONS, IFS, arguments, is_jump, operator, sides};
use crate::repair::vocabulary::are_partners;
use crate::source::{Definition, Node};

/// Removes the edits that make both sides of a comparison the same, and the edits that disable an
/// `if` branch which contains a string and ends by leaving (with `return`, for example).
pub fn without_disabling_edits(
    mut edits: Vec<CandidateEdit>,
    function: Definition,
) -> Vec<CandidateEdit> {
    let text = function.source.text();
    for node in function.own_nodes() {
        if let Some(both) = sides(node).filter(|_| COMPARISONS.contains(&operator(node))) {
            edits.retain(|edit| {
                let [left, right] = both.map(|side| text_after_edit(edit, side, text));
                left != right || both[0].text() == both[1].text()
            });
        }
        if let (true, Some(test), Some(branch)) = (
            node.is(&IFS),
            node.child("condition"),
            node.child("consequence"),
        ) && branch.all().any(Node::is_quoted)
            && let Some(exit) = branch.parts().last().filter(|last| is_jump(*last))
        {
            edits.retain(|edit| !touches(edit, exit) || edit.kind == EditKind::Token);
            // Allow edits to the arguments of a call in the condition, as in `if (!solve(x, y))`.
            // Such an edit cannot simply switch the branch off, because the called function still
            // decides.
            let is_in_a_call = |edit: &CandidateEdit| {
                test.all().flat_map(arguments).any(|argument| {
                    (edit.changes.iter()).all(|(range, _)| {
                        argument.range().start <= range.start && range.end <= argument.range().end
                    })
                })
            };
            edits.retain(|edit| {
                !touches(edit, test) || is_in_a_call(edit) || keeps_the_condition(edit, text)
            });
        }
    }
    edits
}

fn touches(edit: &CandidateEdit, node: Node) -> bool {
    let mut ranges = edit.changes.iter().map(|(range, _)| range);
    ranges.any(|range| range.start < node.range().end && node.range().start < range.end)
}

fn text_after_edit(edit: &CandidateEdit, node: Node, text: &str) -> String {
    let part = node.range();
    let mut inside = edit.changes.clone();
    inside.retain(|(range, _)| part.start <= range.start && range.end <= part.end);
    applied(text, part, &inside)
}

/// Returns whether an edit to the condition of a branch that prints and leaves is harmless, because
/// the condition still checks the same things.
///
/// A bound may change by one, and a name may become its partner (`x` to `y`). The edit may not
/// narrow the condition with `&&`, or put an unrelated name in it.
fn keeps_the_condition(edit: &CandidateEdit, text: &str) -> bool {
    edit.changes.iter().all(|(range, new)| {
        let old = &text[range.clone()];
        let is_a_name = new.starts_with(char::is_alphabetic) && !new.contains(old);
        match edit.kind {
            EditKind::Token => {
                !["&&", "and"].contains(&new.as_str())
                    && (!is_a_name || are_partners(old, new) || new == "or")
            }
            EditKind::Transplant => new.contains("||") || new.contains(" or "),
            _ => true,
        }
    })
}
