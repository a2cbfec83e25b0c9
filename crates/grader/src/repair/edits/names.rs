//! One name for another.

use std::collections::BTreeSet;

use super::outline::ProgramOutline;
use crate::repair::edit::{Problem, Proposals, statement_of};
use crate::source::kinds::{CALLS, SUBSCRIPTS};
use crate::source::{Definition, Family, Node, is_declared};
use crate::text::closest;

/// Names that differ by one of these are easily typed for each other.
const PARTNERS: [(&str, &str); 11] = [
    ("x", "y"),
    ("row", "col"),
    ("row", "column"),
    ("width", "height"),
    ("r", "c"),
    ("i", "j"),
    ("w", "h"),
    ("n", "m"),
    ("a", "b"),
    ("min", "max"),
    ("first", "second"),
];
const LIBRARY: [&str; 13] = [
    "std", "cout", "cin", "cerr", "endl", "System", "out", "self", "io", "sys", "Math", "Integer",
    "String",
];
/// How many unrelated names are tried in each place.
const MOST_OTHERS: usize = 4;

pub fn propose(proposals: &mut Proposals, function: Definition, outline: &ProgramOutline) {
    let names = Vec::from_iter(function.own_nodes().filter(|node| {
        node.is(&["identifier", "field_identifier"]) && !LIBRARY.contains(&node.text())
    }));
    let everywhere = outline
        .definitions
        .iter()
        .flat_map(|one| one.own_nodes())
        .filter(|node| node.is_name());
    let used = everywhere.filter(|name| is_member(*name)).map(Node::text);
    let members: BTreeSet<&str> = used
        .chain(outline.functions().map(|one| one.name))
        .collect();
    let mut variables: Vec<&str> = Vec::new();
    for name in names
        .iter()
        .filter(|name| !is_member(**name) && !is_called(**name) && name.text() != function.name)
        .map(|name| name.text())
        .chain(outline.shared_with(function))
    {
        if !variables.contains(&name) {
            variables.push(name);
        }
    }
    for &name in names
        .iter()
        .filter(|name| !is_declared(**name) || proposals.is(Family::Python))
        .collect::<Vec<_>>()
    {
        let known = if is_member(name) || is_called(name) {
            Vec::from_iter(members.iter().copied())
        } else {
            variables.clone()
        };
        for partner in known
            .iter()
            .filter(|other| are_partners(name.text(), other))
        {
            proposals.replace(name, *partner, 3, Problem::Name);
            exchange_on_line(proposals, name, partner);
        }
        if let Some(comparison) = name.parent().filter(|_| name.field() == "left") {
            mirror(proposals, comparison, &variables);
        }
        if !is_called(name) && !is_declared(name) {
            others(proposals, name, &known, &names);
        }
    }
}

fn is_member(name: Node) -> bool {
    matches!(name.field(), "field" | "attribute")
        || (name.field() == "name"
            && name
                .parent()
                .is_some_and(|call| call.child("object").is_some()))
}

/// Names that are used in one way, as arguments or as indexes, may stand for each other.
fn way_of_use(name: Node) -> Option<&'static str> {
    let parent = name
        .ancestors()
        .find(|around| !around.is(&["reference_expression"]))?;
    let is_index = parent.is(&["subscript_argument_list"])
        || (parent.is(&SUBSCRIPTS) && parent.parts().next() != Some(name));
    if is_index {
        Some("index")
    } else {
        (parent.field() == "arguments").then_some("argument")
    }
}

fn is_called(name: Node) -> bool {
    let mut around = name.ancestors().take(2);
    around.any(|call| super::outline::called(call) == Some(name) && call.is(&CALLS))
        || name.field() == "macro"
}

pub fn are_partners(name: &str, other: &str) -> bool {
    let (name, other) = (name.to_lowercase(), other.to_lowercase());
    let both_ways = PARTNERS.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    both_ways.into_iter().any(|(typed, meant)| {
        let mut places = name.match_indices(typed);
        places
            .any(|(at, _)| other == format!("{}{meant}{}", &name[..at], &name[at + typed.len()..]))
    })
}

/// `x < rows && y < cols` is one slip, and so is `new int[cols][rows]`.
fn exchange_on_line(proposals: &mut Proposals, name: Node, partner: &str) {
    let Some(statement) = statement_of(name).or(name.ancestors().nth(2)) else {
        return;
    };
    let on_line = statement
        .all()
        .filter(|node| node.is_name() && node.line() == name.line());
    let both = Vec::from_iter(on_line.filter(|node| [name.text(), partner].contains(&node.text())));
    let next = both.iter().skip_while(|node| **node != name).nth(1);
    if let Some(&next) = next.filter(|_| both.len() > 2) {
        proposals.swap(name, next, 4);
    }
    if both.first() == Some(&name) && both.len() > 1 {
        let exchanged = both.iter().map(|node| {
            (
                node.range(),
                if node.text() == partner {
                    name.text()
                } else {
                    partner
                }
                .to_owned(),
            )
        });
        proposals.add(name, exchanged.collect(), 3, Problem::Order);
    }
}

/// A chain of tests that has `y < rows` may lack `x < cols`.
fn mirror(proposals: &mut Proposals, comparison: Node, known: &[&str]) {
    let joiner = comparison
        .parent()
        .and_then(|chain| chain.child("operator"))
        .map_or("", Node::text);
    let mut mirrored = comparison.text().to_owned();
    for name in comparison.all().rev().filter(|node| node.is_name()) {
        if let Some(partner) = known.iter().find(|other| are_partners(name.text(), other)) {
            let start = name.range().start - comparison.range().start;
            mirrored.replace_range(start..start + name.text().len(), partner);
        }
    }
    let is_there =
        statement_of(comparison).is_none_or(|statement| statement.text().contains(&mirrored));
    if ["&&", "||", "and", "or"].contains(&joiner) && !is_there {
        proposals.replace(
            comparison,
            format!("{mirrored} {joiner} {}", comparison.text()),
            2,
            Problem::MissingTest,
        );
    }
}

/// `x` for `newX`, a name that is misspelt, and then those that first appear nearest to it.
fn others(proposals: &mut Proposals, name: Node, known: &[&str], uses: &[Node]) {
    let own = name.text().to_lowercase();
    let mut others = known.to_vec();
    others.retain(|other| *other != name.text());
    let is_lone = uses
        .iter()
        .filter(|other| other.text() == name.text())
        .count()
        == 1;
    if proposals.is(Family::Python)
        && is_lone
        && let Some(meant) = closest(name.text(), others.iter().copied())
    {
        proposals.replace(name, meant, 3, Problem::Name);
    }
    let place = known
        .iter()
        .position(|other| *other == name.text())
        .unwrap_or(0);
    others.sort_by_key(|other| {
        known
            .iter()
            .position(|one| one == other)
            .map(|at| at.abs_diff(place))
    });
    for (count, other) in others.into_iter().enumerate() {
        let lower = other.to_lowercase();
        let are_used_alike = way_of_use(name).is_some()
            && uses
                .iter()
                .any(|one| one.text() == other && way_of_use(*one) == way_of_use(name));
        if lower.ends_with(&own) || own.ends_with(&lower) {
            proposals.replace(name, other, 4, Problem::Name);
        } else if count < 2 * MOST_OTHERS && are_used_alike {
            proposals.replace(name, other, 4 + count as u8 / 3, Problem::Name);
        } else if count < MOST_OTHERS {
            proposals.replace(name, other, 7 + count as u8 / 2, Problem::Name);
        }
    }
}
