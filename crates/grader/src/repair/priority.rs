//! Puts first the edits that are near what the grader saw go wrong.
//!
//! A broken step of a watched search names a line, and so does a complaint that the program printed.
//! A failed list of calls names a method. The
//! slip is usually there, or in something that the named code calls or reads.

use std::ops::RangeInclusive;

use super::edit::{Edit, in_order};
use super::scope::Scopes;
use super::syntax::statement_of;
use crate::examine::line_of_last_message;
use crate::results::Examination;
use crate::source::{Definition, Node, Source, words};

/// What is added to the rank of an edit in code that a named line depends on, and of any other edit.
const DEPENDED_ON: u8 = 1;
const UNRELATED: u8 = 2;

/// A file's path, and some of its lines.
type Lines = (String, RangeInclusive<usize>);

fn lines_of(source: &Source, node: Node) -> Lines {
    (
        source.path.clone(),
        node.line()..=node.line() + node.text().matches('\n').count(),
    )
}

pub fn reordered(
    mut edits: Vec<Edit>,
    sources: &[&Source],
    examination: &Examination,
) -> Vec<Edit> {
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
