//! Proposes adding a statement that the student left out, such as the one that undoes a move.
//!
//! A *step* here is a statement that changes something, such as `board[y][x] = n` or
//! `path.push(p)`. The new statement is a copy of a step from elsewhere, the opposite of a step, a
//! call of one of the student's functions, an increment of a loop counter, or a final `return`.

use super::fitting::{CodeFragment, InsertionPoint, WORST_RANK};
use crate::repair::proposals::Proposals;
use crate::repair::scope::{ValueKind, is_boolean_literal};
use crate::repair::syntax::{
    MEMBERS, RETURNS, arguments, called, changed_name, inner, is_jump, operator, receiver, sides,
    statements, steps,
};
use crate::repair::vocabulary::VOCABULARY;
use crate::source::kinds::{ASSIGNMENTS, NUMBERS, SUBSCRIPTS};
use crate::source::{Definition, Family, Node};
use crate::text::pattern;

pub fn propose(proposals: &mut Proposals, gaps: &[InsertionPoint]) {
    let function = proposals.function;
    let fragments = [
        from_steps(proposals),
        from_functions(proposals),
        from_loops(function),
    ];
    for fragment in fragments.iter().flatten() {
        for &gap in gaps
            .iter()
            .filter(|gap| gap.rank + fragment.rank <= WORST_RANK)
        {
            let block = gap.beside.parent().map_or("", Node::text);
            for (code, rank) in proposals.fitted(fragment, gap.offset(), gap.beside) {
                let rank = rank + gap.rank + if block.contains(&code) { 4 } else { 0 };
                if rank <= WORST_RANK {
                    proposals.insert(gap.beside, gap.is_after, &code, rank, &fragment.says);
                }
            }
        }
    }
    add_last_return(proposals);
}

/// Proposes adding a `return` of a boolean to a function that should return a value but does not
/// end with a `return`.
fn add_last_return(proposals: &mut Proposals) {
    let function = proposals.function;
    let last = function
        .node
        .child("body")
        .and_then(|body| statements(body).last());
    let results = function
        .own_nodes()
        .filter(|node| node.is(&RETURNS))
        .filter_map(|one| one.parts().next());
    let results = Vec::from_iter(results.map(Node::text));
    let truths = proposals
        .scopes
        .locals(function)
        .filter(|one| one.value_kind == ValueKind::Boolean);
    let values = Vec::from_iter(
        truths
            .map(|one| one.name)
            .chain([false, true].map(|truth| proposals.truth(truth))),
    );
    let gives_a_truth = function
        .node
        .child("type")
        .is_some_and(|kind| kind.text().starts_with("bool"));
    if let Some(last) = last.filter(|last| {
        !is_jump(*last) && (gives_a_truth || !results.is_empty()) && !proposals.is(Family::Rust)
    }) {
        let says = format!("`{}` can reach its end without a `return`.", function.name);
        for value in values {
            proposals.insert(last, true, &format!("return {value}"), 0, &says);
        }
    }
}

/// Returns a step's text without indexes, arguments, spaces or `self`, so that similar steps
/// compare equal. For example, `++count[i]` and `self.count[j] += 1` both become `count++`.
fn shape(code: &str) -> String {
    pattern!(DETAILS = r"\[.*\]|\(.*\)|\s|self\.|this(?:->|\.)");
    let code = DETAILS
        .replace_all(code, "")
        .replace("+=1", "++")
        .replace("-=1", "--");
    let prefix = ["++", "--"].into_iter().find(|sign| code.starts_with(sign));
    prefix.map_or(code.clone(), |sign| format!("{}{sign}", &code[2..]))
}

/// Returns statements to insert that are based on the program's steps: the opposite of each step,
/// and copies of other functions' steps. An opposite gets a better rank if the program has no step
/// like it anywhere.
fn from_steps<'s>(proposals: &Proposals<'_, 's>) -> Vec<CodeFragment<'s>> {
    let (scopes, function) = (proposals.scopes, proposals.function);
    let all = Vec::from_iter(
        scopes
            .functions()
            .flat_map(|one| steps(one).map(move |step| (one, step))),
    );
    let in_use = all
        .iter()
        .filter(|(one, _)| !one.is_constructor() || function.is_constructor());
    let shapes = Vec::from_iter(in_use.map(|(_, step)| shape(step.text())));

    let mut fragments = Vec::new();
    for (origin, step) in all
        .into_iter()
        .filter(|(_, step)| scopes.callee(*step).is_none())
    {
        let starts_the_search =
            scopes.calls.is_recursive(origin) && scopes.calls_directly(function, origin);
        let is_local = scopes.is_local(step, origin);
        // Detects a pair such as `undo` and `mark`: the current function changes some of the same
        // variables as `origin`, and is not a helper that `origin` calls.
        let is_its_counterpart = origin.node != function.node
            && !scopes.calls_directly(origin, function)
            && steps(function)
                .any(|own| steps(origin).any(|other| changed_name(own) == changed_name(other)));
        let is_same_class = origin.owner == function.owner
            && steps(function).next().is_some()
            && function.name != "main";
        let distance = match () {
            () if is_local && origin.node != function.node
                || origin.is_constructor() && origin.owner != function.owner =>
            {
                continue;
            }
            () if starts_the_search
                || is_its_counterpart
                || (function.is_constructor() && origin.owner == function.owner) =>
            {
                u8::from(origin.is_constructor())
            }
            () if is_same_class && !is_local => 2,
            () => 5,
        };
        let (text, name, own) = (step.text(), origin.name, function.name);

        let opposite_steps = opposite_steps(proposals, step);
        let has_its_opposite = opposite_steps.iter().any(|(code, _)| {
            !code.ends_with(" = 1") && shape(code) != shape(text) && shapes.contains(&shape(code))
        });
        for (code, rank) in opposite_steps {
            // A square that the search clears somewhere may still need an initial value from the
            // function that starts the search.
            let is_a_first_value =
                starts_the_search && origin.node != function.node && code.contains(" = ");
            let rank = rank
                + distance
                + 3 * u8::from(
                    (has_its_opposite || shapes.contains(&shape(&code))) && !is_a_first_value,
                );
            let says = match name == own {
                true => format!(
                    "`{name}` runs `{text}`, but nothing near this line undoes that change."
                ),
                false => {
                    format!(
                        "`{name}` runs `{text}`, but no statement near this line prepares for \
                     that change or undoes it."
                    )
                }
            };
            fragments.push(CodeFragment {
                code,
                origin,
                rank,
                says,
            });
        }
        if origin.node != function.node {
            let says = format!(
                "`{name}` runs `{text}`, but there is no similar statement near this line."
            );
            fragments.push(CodeFragment {
                code: text.into(),
                origin,
                rank: distance + 5 - 2 * u8::from(starts_the_search),
                says,
            });
        }
    }
    fragments
}

/// Returns statements that would undo `step`, or initialise what it changes, each with a rank. For
/// example, `n++` leads to `n--`, `path.push(p)` to `path.pop()`, and `board[y][x] = n` to
/// `board[y][x] = 0`.
fn opposite_steps(proposals: &Proposals, step: Node) -> Vec<(String, u8)> {
    let text = step.text();
    if let Some(name) = called(step) {
        let item = arguments(step).first().map(|item| item.text());
        let locals = proposals
            .scopes
            .locals(proposals.function)
            .map(|one| one.name);
        let items = item.map_or_else(|| locals.take(3).collect(), |item| vec![item]);
        let opposites = VOCABULARY
            .opposites
            .iter()
            .filter(|[call, _]| call == name.text());
        let all = opposites.flat_map(|[_, opposite]| {
            items
                .iter()
                .map(move |item| opposite.replace("_)", &format!("{item})")))
        });
        return all
            .map(|call| (format!("@{call}").replace('@', receiver(step)), 2))
            .collect();
    }
    let Some([place, value]) = sides(step) else {
        return Vec::new();
    };
    let is_a_count = value.is(&NUMBERS)
        || step.is(&["update_expression"])
        || text.starts_with(&format!("{0} = {0} ", place.text()));
    let signs = [
        ("++", "--"),
        ("--", "++"),
        ("+=", "-="),
        ("-=", "+="),
        (" + ", " - "),
        (" - ", " + "),
    ];
    let counting = signs.into_iter().find(|(sign, _)| {
        text.replacen(place.text(), "", 1)
            .trim_start()
            .starts_with(sign.trim())
            || (is_a_count
                && operator(value) == sign.trim()
                && sides(value).is_some_and(|[_, by]| by.is(&NUMBERS)))
    });
    let mut values = match value.text() {
        _ if counting.is_some() && proposals.function.is_constructor() => vec![("0", 1)],
        _ if let Some((sign, opposite)) = counting => {
            return vec![(text.replacen(sign, opposite, 1), 2)];
        }
        _ if is_boolean_literal(value) => {
            vec![(proposals.truth(false), 2), (proposals.truth(true), 2)]
        }
        _ if value.text().starts_with("Some") => vec![("None", 2), ("Some(1)", 3)],
        _ if place.is(&SUBSCRIPTS)
            || (place.is(&MEMBERS) && proposals.scopes.calls.is_recursive(proposals.function)) =>
        {
            vec![("0", 2), ("1", 3), ("-1", 4)]
        }
        _ if !value.is(&NUMBERS)
            && !value.text().starts_with("new")
            && !proposals.scopes.is_local(step, proposals.function)
            && step.is(&ASSIGNMENTS) =>
        {
            let parameters = proposals
                .scopes
                .locals(proposals.function)
                .filter(|one| one.is_parameter);
            parameters.map(|one| (one.name, 3)).collect()
        }
        _ => Vec::new(),
    };
    values.extend((proposals.is(Family::Python) && !values.is_empty()).then_some(("None", 4)));
    let mut all = Vec::from_iter(
        values
            .iter()
            .map(|(value, rank)| (format!("{} = {value}", place.text()), *rank)),
    );
    all.extend(
        (proposals.is(Family::Python) && place.is(&SUBSCRIPTS))
            .then(|| (format!("del {}", place.text()), 4)),
    );
    all
}

/// Returns calls to insert, of the student's non-recursive functions that change or print
/// something. A function that is never called gets the best rank.
fn from_functions<'s>(proposals: &Proposals<'_, 's>) -> Vec<CodeFragment<'s>> {
    let (scopes, function) = (proposals.scopes, proposals.function);
    let mut fragments = Vec::new();
    for origin in scopes.functions() {
        let acts = steps(origin).any(|step| !scopes.is_local(step, origin))
            || origin.node.all().any(Node::is_quoted);
        if !acts
            || origin.name == "main"
            || origin.is_called_implicitly()
            || origin.is_constructor()
            || origin.node == function.node
            || scopes.calls.is_recursive(origin)
        {
            continue;
        }
        let is_same_class = function.owner.is_some()
            && function.owner == origin.owner
            && !scopes.calls.is_recursive(function);
        let calls_it = |caller| scopes.calls_directly(caller, origin);
        let is_expected = calls_it(function)
            || scopes
                .calls
                .callees(function)
                .any(|one| scopes.calls.is_recursive(one) && calls_it(one));
        let (rank, says) = match scopes.is_unused(origin) {
            true => (
                1 + 3 * u8::from(is_same_class),
                format!("Your program never calls the function `{}`.", origin.name),
            ),
            false => (
                if is_expected { 3 } else { 4 } + 2 * u8::from(is_same_class),
                format!(
                    "A call of `{}` may be missing just before or after this line.",
                    origin.name
                ),
            ),
        };
        let calls = proposals.calls_of(origin).into_iter();
        fragments.extend(calls.map(|code| CodeFragment {
            code,
            origin,
            rank,
            says: says.clone(),
        }));
    }
    fragments
}

/// Returns `i += 1` for each `while (i < n)` loop whose counter the function never changes.
fn from_loops(function: Definition) -> Vec<CodeFragment> {
    let loops = function
        .own_nodes()
        .filter(|node| node.is(&["while_statement", "while_expression"]));
    let tests = loops
        .filter_map(|one| one.child("condition"))
        .flat_map(Node::all);
    let counters = tests
        .filter(|test| ["<", "<="].contains(&operator(*test)))
        .filter_map(|test| sides(test).map(|[left, _]| inner(left).text()));
    let unchanged = counters.filter(|name| steps(function).all(|step| changed_name(step) != *name));
    let fragment = |name| CodeFragment {
        code: format!("{name} += 1"),
        origin: function,
        rank: 0,
        says: format!("Nothing in this loop changes `{name}`."),
    };
    unchanged.map(fragment).collect()
}
