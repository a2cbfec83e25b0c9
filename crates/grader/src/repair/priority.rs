//! Reorders candidate edits so that those near the observed failure are tried first.
//!
//! Three clues point at code. A failed step of a traced search names a line, an error message that
//! the program printed leads to the line that printed it, and a failed sequence of calls names a
//! method. The mistake is usually in that code, or in something that the code calls or reads.

use std::ops::RangeInclusive;

use super::edit::{CandidateEdit, in_order};
use super::scope::Scopes;
use super::syntax::statement_of;
use crate::examine::line_of_last_message;
use crate::results::Examination;
use crate::source::{Definition, Node, Source, words};

/// The rank penalty for an edit in code that the suspected code calls or reads.
const DEPENDED_ON: u8 = 1;
/// The rank penalty for an edit that has no link to the suspected code.
const UNRELATED: u8 = 2;

/// A file's path, and a range of line numbers in that file.
type Lines = (String, RangeInclusive<usize>);

fn lines_of(source: &Source, node: Node) -> Lines {
    (
        source.path.clone(),
        node.line()..=node.line() + node.text().matches('\n').count(),
    )
}

/// Sorts the edits again, after adding a rank penalty to those outside the code that `examination`
/// points at. If it points at no code, the ranks are unchanged.
pub fn reordered(
    mut edits: Vec<CandidateEdit>,
    sources: &[&Source],
    examination: &Examination,
) -> Vec<CandidateEdit> {
    let scopes = Scopes::of(sources);
    let whole = |function: Definition<'_>| lines_of(function.source, function.node);
    let (mut named, mut depended_on) = (Vec::new(), Vec::new());
    let steps = examination.search.iter().flat_map(|search| search.faults());
    let last_message = examination
        .failures()
        .find_map(|case| line_of_last_message(case, sources));
    for (file, line) in steps
        .filter_map(|step| step.file.clone().zip(step.line))
        .chain(last_message)
    {
        let holds_it = |one: &Definition| one.source.path == file && whole(*one).1.contains(&line);
        for function in scopes.functions().filter(holds_it) {
            depended_on.extend(
                [function]
                    .into_iter()
                    .chain(scopes.calls.reached_from(function))
                    .map(whole),
            );
            let names = Vec::from_iter(
                function
                    .own_nodes()
                    .filter(|node| node.line() == line && node.is_name())
                    .map(Node::text),
            );
            let read = scopes
                .variables
                .iter()
                .filter(|one| names.contains(&one.name));
            depended_on.extend(read.map(|one| {
                let declaration = statement_of(one.node)
                    .or(one.node.ancestors().nth(2))
                    .unwrap_or(one.node);
                lines_of(one.declared_in.source, declaration)
            }));
        }
        named.push((file, line.saturating_sub(1)..=line + 1));
    }
    for call in examination
        .failures()
        .filter_map(|case| case.finding.calls.last())
    {
        for method in scopes
            .functions()
            .filter(|one| words(call).any(|word| word == one.name))
        {
            named.push(whole(method));
            depended_on.extend(scopes.calls.reached_from(method).into_iter().map(whole));
        }
    }
    for edit in edits.iter_mut().filter(|_| !named.is_empty()) {
        let source = sources.iter().find(|source| source.path == edit.file);
        let line = source.map_or(0, |source| edit.line_in(source.text()));
        let is_in = |places: &[Lines]| {
            places
                .iter()
                .any(|(file, lines)| *file == edit.file && lines.contains(&line))
        };
        edit.rank += if is_in(&named) {
            0
        } else if is_in(&depended_on) {
            DEPENDED_ON
        } else {
            UNRELATED
        };
    }
    in_order(edits)
}
