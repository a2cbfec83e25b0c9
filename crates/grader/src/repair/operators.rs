//! Lists the small edits that might fix a program, most likely first, using only its syntax tree.
//!
//! An *operator* is a function that proposes one kind of edit. The five operators change a `token`,
//! `swap` two things, `delete` code, move a statement (`moving`), and `transplant` code that the
//! student wrote elsewhere. The `rules` add edits for common mistakes with a language or library.
//! No compiler is used here, so some of the edits will not compile.

mod delete;
mod deliberate;
mod moving;
mod swap;
mod token;
mod transplant;

use std::collections::HashSet;

use super::edit::{CandidateEdit, EditKind, in_order};
use super::proposals::Proposals;
use super::rules;
use super::scope::Scopes;
use crate::source::{Definition, DefinitionKind, Node, Source};
use crate::text::Fingerprint;

type Operator = fn(&mut Proposals, Node);

/// Returns every candidate edit for `sources`, most likely first and without duplicates.
/// `course_rules` is the text of the judge's extra rules, in the format of `rules.toml`.
pub fn propose(sources: &[&Source], course_rules: &str) -> Vec<CandidateEdit> {
    let (scopes, course_rules) = (Scopes::of(sources), rules::read(course_rules));
    let mut edits = Vec::new();
    for &function in scopes
        .calls
        .definitions
        .iter()
        .filter(|one| !is_stub(**one))
    {
        let mut proposals = Proposals {
            scopes: &scopes,
            function,
            kind: EditKind::Token,
            edits: Vec::new(),
        };
        let operators: [(EditKind, Operator); 5] = [
            (EditKind::Token, token::propose),
            (EditKind::Swap, swap::propose),
            (EditKind::Delete, delete::propose),
            (EditKind::Move, moving::propose),
            (EditKind::Transplant, transplant::propose),
        ];
        for (kind, propose) in operators {
            proposals.kind = kind;
            function
                .own_nodes()
                .for_each(|node| propose(&mut proposals, node));
        }
        for rule in rules::BUILT_IN.iter().chain(&course_rules) {
            proposals.apply(rule);
        }
        edits.extend(deliberate::without_disabling_edits(
            proposals.edits,
            function,
        ));
    }
    // Remove edits that give the same file as an earlier edit. Two operators can reach the same
    // text by different changes.
    let (mut edits, mut seen) = (in_order(edits), HashSet::new());
    edits.retain(|edit| {
        let source = sources.iter().find(|source| source.path == edit.file);
        source.is_some_and(|source| {
            seen.insert(
                Fingerprint::default()
                    .with(edit.applied_to(source.text()))
                    .hex(),
            )
        })
    });
    edits
}

/// Returns whether a function is an unwritten stub, whose body uses no names, such as `{ return
/// false; }`. Stubs are never edited, since filling one in would do the assignment for the student.
fn is_stub(definition: Definition) -> bool {
    let mut body = definition
        .node
        .child("body")
        .into_iter()
        .flat_map(Node::all);
    definition.kind == DefinitionKind::Function
        && !definition.is_constructor()
        && !body.any(Node::is_name)
}
