//! A statement that was left out. It is made only from what the student wrote elsewhere, such as
//! the opposite of a step.

use std::iter::successors;

use super::outline::{
    ProgramOutline, arguments, before_name, called, counted_back, expression_of, parameters, steps,
};
use super::start;
use super::statements::if_so_succeed;
use crate::repair::edit::{Problem, Proposals, following, is_block, statement_of};
use crate::source::kinds::{LOOPS, SUBSCRIPTS};
use crate::source::{Defines, Definition, Family, Node, words};

/// A call of a library's that adds to a list or a set, and those that take that back. `_` stands
/// for the first argument.
const OPPOSITES: [(&str, &str); 14] = [
    ("push_back", "pop_back()"),
    ("emplace_back", "pop_back()"),
    ("push", "pop()"),
    ("append", "pop()"),
    ("add", "remove(_)"),
    ("put", "remove(_)"),
    ("insert", "erase(_)"),
    ("insert", "remove(&_)"),
    ("addLast", "removeLast()"),
    ("remove", "add(_)"),
    ("erase", "insert(_)"),
    ("discard", "add(_)"),
    ("pop_back", "push_back(_)"),
    ("pop", "append(_)"),
];
/// A function with more statements than this is no `mark` or `undo`.
const SHORT: usize = 4;

pub fn propose(proposals: &mut Proposals, function: Definition, outline: &ProgramOutline) {
    let statements = Vec::from_iter(
        function
            .node
            .child("body")
            .into_iter()
            .flat_map(Node::parts),
    );
    for call in function.own_nodes() {
        let Some((callee, statement)) = outline.callee(call).zip(statement_of(call)) else {
            continue;
        };
        if outline.calls.is_recursive(callee) && outline.calls.is_recursive(function) {
            around_recursion(proposals, function, outline, statement, &statements);
            unheeded(proposals, call, statement);
        } else if outline.calls.is_recursive(callee) {
            start::propose(proposals, call, function, callee, outline);
        } else if !outline.calls.is_recursive(function) && steps(callee).next().is_some() {
            after_a_trial(proposals, call, function, outline);
        }
    }
    let Some(&last) = statements
        .last()
        .filter(|_| function.kind == Defines::Function)
    else {
        return;
    };
    let is_a_value = proposals.is(Family::Rust) && !last.text().ends_with([';', '}']);
    let is_open_ended = !last.text().starts_with("return") && !is_a_value;
    if is_open_ended
        && function.own_nodes().any(|node| {
            node.is(&["return_statement", "return_expression"]) && node.parts().next().is_some()
        })
    {
        for truth in [false, true] {
            proposals.insert_after(
                last,
                &format!("return {}", proposals.truth(truth)),
                0,
                Problem::Result,
            );
        }
    }
    if function.is_constructor() {
        for field in outline
            .shared_with(function)
            .into_iter()
            .filter(|field| !words(function.node.text()).any(|word| word == *field))
        {
            proposals.insert_after(last, &format!("{field} = 0"), 2, Problem::Missing);
        }
    } else if statements.len() <= SHORT && steps(function).next().is_some() {
        in_a_helper(proposals, function, outline, &statements);
    }
}

/// Whatever is done before the call should be undone after it, and the other way round.
fn around_recursion(
    proposals: &mut Proposals,
    function: Definition,
    outline: &ProgramOutline,
    statement: Node,
    body: &[Node],
) {
    // A move may be made inside a test, or have its result unwrapped.
    let inner_steps = function.own_nodes().filter(|call| {
        let callee = outline.callee(*call);
        callee.is_some_and(|callee| steps(callee).next().is_some())
            && steps(function).all(|step| step != *call)
    });
    for step in steps(function).chain(inner_steps).filter(|step| {
        outline
            .callee(*step)
            .is_none_or(|callee| !outline.calls.is_recursive(callee))
    }) {
        let is_outermost = statement_of(step).is_some_and(|own| body.contains(&own));
        for opposite in opposites(proposals, step, function, outline) {
            match (step.range().start < statement.range().start, is_outermost) {
                (true, false) => {
                    // A result that is kept in a variable is looked at before the move is undone.
                    let later = successors(Some(statement), |last| following(*last));
                    for place in later.take(2) {
                        proposals.insert_after(place, &opposite, 2, Problem::Missing);
                        if let Some(on_failure) =
                            first_in_branch(place).filter(|_| place != statement)
                        {
                            proposals.insert_before(on_failure, &opposite, 3, Problem::Missing);
                        }
                        if let Some(exit) = following(place).filter(|next| gives_up(*next)) {
                            let undoing = proposals.ended(&opposite);
                            proposals.replace(exit, undoing, 2, Problem::GivesUp);
                        }
                    }
                }
                (true, true) => at_the_end(proposals, body, &opposite),
                (false, false) => {
                    proposals.insert_before(statement, &opposite, 4, Problem::Missing)
                }
                (false, true) => body.iter().take(3).for_each(|first| {
                    proposals.insert_before(*first, &opposite, 4, Problem::Missing)
                }),
            }
        }
    }
}

/// A loop that makes each move in turn only to look, as for Warnsdorff's rule, must take it back.
fn after_a_trial(
    proposals: &mut Proposals,
    call: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    let turn = call.ancestors().find(|around| around.is(&LOOPS));
    let Some(body) = turn.and_then(|turn| turn.child("body")) else {
        return;
    };
    let blocks = call.ancestors().filter(|around| is_block(*around));
    let inside = blocks.filter(|block| block.range().start >= body.range().start);
    let mut lacking = of_call(proposals, call, function, outline);
    lacking.retain(|opposite| opposite.ends_with("()") && !body.text().contains(opposite));
    for last in inside.filter_map(|block| block.parts().last()) {
        for opposite in &lacking {
            proposals.insert_after(last, opposite, 4, Problem::Missing);
        }
    }
}

/// The search's result is kept, and the move is taken back whatever it was.
fn unheeded(proposals: &mut Proposals, call: Node, statement: Node) {
    let holder = call.parent().and_then(|parent| {
        let mut sides = ["left", "declarator", "pattern", "name"].into_iter();
        sides.find_map(|side| parent.child(side))?.last_name()
    });
    if let Some((result, next)) = holder.zip(following(statement))
        && !words(next.text()).any(|word| word == result.text())
    {
        let test = if_so_succeed(proposals, next, result.text());
        proposals.insert_before(next, &test, 2, Problem::Unheeded);
    }
}

/// Where an `if` with a block of its own begins to act.
fn first_in_branch(statement: Node) -> Option<Node> {
    let choice = expression_of(statement).unwrap_or(statement);
    let branch = choice.child("consequence").filter(|one| is_block(*one))?;
    branch.parts().next()
}

fn gives_up(statement: Node) -> bool {
    words(statement.text())
        .next()
        .is_some_and(|word| ["return", "break"].contains(&word))
}

/// Before the result, if there is one.
fn at_the_end(proposals: &mut Proposals, body: &[Node], statement: &str) {
    let Some(&last) = body.last() else { return };
    if last.text().starts_with("return")
        || (proposals.is(Family::Rust) && !last.text().ends_with([';', '}']))
    {
        proposals.insert_before(last, statement, 2, Problem::Missing);
    } else {
        proposals.insert_after(last, statement, 2, Problem::Missing);
    }
}

/// `undo` may lack the opposite of one of `mark`'s steps.
fn in_a_helper(
    proposals: &mut Proposals,
    function: Definition,
    outline: &ProgramOutline,
    body: &[Node],
) {
    let others = outline.functions().filter(|other| {
        other.owner == function.owner
            && other.name != function.name
            && other.name != "main"
            && !other.is_constructor()
            // What `mark` calls is part of the marking.
            && outline.calls.callees(*other).all(|callee| callee.name != function.name)
    });
    for other in others {
        for step in steps(other)
            .filter(|step| outline.callee(*step).is_none())
            .take(SHORT + 2)
        {
            for opposite in opposites(proposals, step, function, outline)
                .into_iter()
                .take(3)
            {
                if !function.node.text().contains(&opposite) {
                    at_the_end(proposals, body, &opposite);
                    proposals.insert_before(body[0], &opposite, 6, Problem::Missing);
                }
            }
        }
    }
}

/// `within` is where it is to stand.
fn opposites(
    proposals: &Proposals,
    step: Node,
    within: Definition,
    outline: &ProgramOutline,
) -> Vec<String> {
    if let Some(opposite) = counted_back(step) {
        return vec![opposite];
    }
    match (step.child("left"), step.child("right")) {
        (Some(place), Some(value)) => {
            let mut all = of_assignment(proposals, place, value, within);
            all.extend(
                value
                    .find(&["update_expression"])
                    .flat_map(|inner| opposites(proposals, inner, within, outline)),
            );
            all.rotate_right(usize::from(value.is(&["update_expression"])));
            all
        }
        _ => of_call(proposals, step, within, outline),
    }
}

fn of_assignment(
    proposals: &Proposals,
    place: Node,
    value: Node,
    within: Definition,
) -> Vec<String> {
    let [yes, no] = [true, false].map(|truth| proposals.truth(truth));
    let mut values: Vec<String> = match value.text() {
        _ if !place.is(&SUBSCRIPTS) && !place.text().contains('.') => return Vec::new(),
        "true" | "True" => vec![no.into()],
        "false" | "False" => vec![yes.into()],
        "0" | "-1" => parameters(within)
            .into_iter()
            .rev()
            .take(3)
            .flat_map(|name| [name.into(), format!("{name} + 1")])
            .collect(),
        _ => vec!["0".into(), "-1".into()],
    };
    if proposals.is(Family::Python) || value.text().starts_with("Some") {
        values.push("None".into());
    }
    let mut all = Vec::from_iter(
        values
            .iter()
            .map(|value| format!("{} = {value}", place.text())),
    );
    all.extend(
        proposals
            .is(Family::Python)
            .then(|| format!("del {}", place.text())),
    );
    all
}

fn of_call(
    proposals: &Proposals,
    call: Node,
    within: Definition,
    outline: &ProgramOutline,
) -> Vec<String> {
    let (receiver, given) = (
        before_name(call),
        Vec::from_iter(arguments(call).into_iter().map(Node::text)),
    );
    let Some(callee) = outline.callee(call) else {
        let name = called(call).map_or("", Node::text);
        let subjects = if given.is_empty() {
            parameters(within)
        } else {
            vec![given[0]]
        };
        let opposites = OPPOSITES.iter().filter(|(adds, _)| *adds == name);
        let mut all = Vec::from_iter(opposites.flat_map(|(_, opposite)| {
            subjects.iter().map(move |subject| {
                format!(
                    "{receiver}{}",
                    opposite.replace("_)", &format!("{subject})"))
                )
            })
        }));
        all.extend(
            (name == "add" && proposals.is(Family::Java))
                .then(|| format!("{receiver}remove({receiver}size() - 1)")),
        );
        return all;
    };
    // The student's own `undo`, with as many of the same arguments as it takes.
    let others = outline.functions().filter(|other| {
        other.owner == callee.owner
            && other.name != "main"
            && !other.is_constructor()
            && steps(*other).next().is_some()
            && !outline.calls.is_recursive(*other)
    });
    let calls = others.flat_map(|other| {
        let count = parameters(other).len();
        let lists = match count.checked_sub(given.len()) {
            _ if other.name == callee.name => {
                vec![[&given[..count.min(given.len()).saturating_sub(1)], &["0"]].concat()]
            }
            None | Some(0) => vec![given[..count].to_vec()],
            Some(_) => parameters(within)
                .into_iter()
                .rev()
                .take(2)
                .map(|number| [&given[..], &[number]].concat())
                .collect(),
        };
        lists
            .into_iter()
            .map(move |list| format!("{receiver}{}({})", other.name, list.join(", ")))
    });
    calls.collect()
}
