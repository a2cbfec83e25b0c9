//! Every small edit that a program's syntax suggests, the likeliest first.
//!
//! Ranks run from 0, for code that can hardly be meant as it is written, to 9. No types are known
//! here: the compiler weeds out what does not fit.

mod borrowings;
mod clearing;
mod expressions;
mod guards;
mod habits;
mod insertions;
mod meanings;
mod names;
mod omissions;
mod outline;
mod start;
mod statements;
mod tables;
mod unasked;
mod unbalanced;
mod uncalled;

use super::edit::{Edit, Proposals, in_order};
use super::rewrites;
use crate::source::{Defines, Definition, Family, Source};
use outline::ProgramOutline;

/// A larger program is not searched.
const MOST_BYTES: usize = 40_000;

pub fn propose(sources: &[&Source]) -> Vec<Edit> {
    if sources
        .iter()
        .map(|source| source.text().len())
        .sum::<usize>()
        > MOST_BYTES
    {
        return Vec::new();
    }
    let outline = ProgramOutline::of(sources);
    let mut edits = Vec::new();
    for &definition in outline
        .definitions
        .iter()
        .filter(|definition| !is_stub(**definition))
    {
        let mut proposals = Proposals::new(definition.source);
        tables::propose(&mut proposals, definition);
        for node in definition
            .own_nodes()
            .filter(|node| !tables::is_in_a_table(*node))
        {
            habits::propose(&mut proposals, node, definition, &outline);
            expressions::propose(&mut proposals, node);
            omissions::propose(&mut proposals, node, definition, &outline);
            statements::propose(&mut proposals, node, definition, &outline);
        }
        rewrites::propose(&mut proposals, definition);
        borrowings::propose(&mut proposals, definition);
        names::propose(&mut proposals, definition, &outline);
        insertions::propose(&mut proposals, definition, &outline);
        clearing::propose(&mut proposals, definition, &outline);
        guards::propose(&mut proposals, definition, &outline);
        unasked::propose(&mut proposals, definition, &outline);
        unbalanced::propose(&mut proposals, definition, &outline);
        uncalled::propose(&mut proposals, definition, &outline);
        if !proposals.is(Family::Python) {
            proposals
                .edits
                .retain(|edit| outline.is_in_scope(edit, definition));
        }
        edits.extend(proposals.edits);
    }
    in_order(edits)
}

/// To fill in a function that the student has not written would be to do the assignment.
fn is_stub(definition: Definition) -> bool {
    let mut body = definition
        .node
        .child("body")
        .into_iter()
        .flat_map(|body| body.all());
    definition.kind == Defines::Function
        && !definition.is_constructor()
        && !body.any(|node| node.is_name())
}
