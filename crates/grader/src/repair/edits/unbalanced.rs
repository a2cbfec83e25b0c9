//! A method that leaves out its part in keeping a member, which the class's other methods show.

use super::outline::{
    ProgramOutline, before_name, called, counted_back, sole_parameter, stands_alone, steps,
};
use crate::repair::edit::{Problem, Proposals};
use crate::source::kinds::{ASSIGNMENTS, NUMBERS, SUBSCRIPTS};
use crate::source::{Definition, Node};

/// A call that takes the last item off a list, and the one that puts it on.
const STACKS: [(&str, &str); 2] = [("pop", "push"), ("pop_back", "push_back")];
const MOST_STATEMENTS: usize = 4;

pub fn propose(proposals: &mut Proposals, method: Definition, outline: &ProgramOutline) {
    // A later step is more often under a test that has nothing to do with this one.
    let Some(first) = steps(method).next().and_then(Node::parent) else {
        return;
    };
    if method.owner.is_none() || method.is_constructor() {
        return;
    }
    let class = Vec::from_iter(outline.kin_of(method).filter(|one| !one.is_constructor()));
    let is_written = |code: &str| class.iter().any(|one| one.node.text().contains(code));
    let others = class.iter().filter(|one| one.name != method.name);
    let mut lacking = Vec::new();
    for node in others.flat_map(|one| one.own_nodes()) {
        let opposites = counting_back(node).into_iter().chain(pushing(node, method));
        let unwritten = opposites.filter(|step| !is_written(before_arguments(step)));
        let ranked = unwritten.map(|step| (step, 3));
        for step in ranked.chain(keeping(node, method).map(|step| (step, 4))) {
            if !lacking.contains(&step) {
                lacking.push(step);
            }
        }
    }
    lacking.sort_by_key(|(_, rank)| *rank);
    for (step, rank) in lacking.into_iter().take(MOST_STATEMENTS) {
        proposals.insert_after(first, &step, rank, Problem::Missing);
    }
}

fn before_arguments(step: &str) -> &str {
    step.split('(').next().unwrap_or(step)
}

/// The opposite of `count += 1` or `count = count + 1`, unless that is in the head of a loop.
fn counting_back(step: Node) -> Option<String> {
    if !stands_alone(step) {
        return None;
    }
    let spelt_out = step.child("right").filter(|sum| {
        let [old, new] = [*sum, step].map(|node| node.child("left").map(Node::text));
        old == new && sum.child("right").is_some_and(|by| by.is(&NUMBERS))
    });
    let counting = spelt_out.unwrap_or(step);
    let opposite = counted_back(counting)?;
    Some(step.text().replacen(counting.text(), &opposite, 1))
}

/// What is taken off a list may be this method's argument.
fn pushing(call: Node, method: Definition) -> Option<String> {
    let name = called(call)?.text();
    let (_, push) = STACKS.into_iter().find(|(pop, _)| *pop == name)?;
    let argument = sole_parameter(method)?;
    Some(format!("{}{push}({argument})", before_name(call)))
}

/// A member that another method sets may have been meant to keep this one's argument.
fn keeping(step: Node, method: Definition) -> Option<String> {
    let member = step
        .child("left")
        .filter(|place| step.is(&ASSIGNMENTS) && !place.is(&SUBSCRIPTS))?;
    let is_set_here =
        steps(method).any(|own| own.parts().next().map(Node::text) == Some(member.text()));
    let argument = sole_parameter(method).filter(|_| !is_set_here)?;
    Some(format!("{} = {argument}", member.text()))
}
