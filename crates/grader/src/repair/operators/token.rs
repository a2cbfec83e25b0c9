//! The operator that proposes changing one token: a symbol such as `<`, a keyword, a number or a
//! name. It also proposes very small additions, such as `!`, `- 1` or `self.`. The replacements for
//! symbols and keywords are listed in `vocabulary.toml`.

mod table;

use crate::repair::proposals::{Proposals, is_in_a_table, is_member};
use crate::repair::scope::ValueKind;
use crate::repair::syntax::{
    COMPARISONS, IFS, LOGICAL_OPERATORS, MEMBERS, called, inner, is_table, is_test, operator,
    sides, statement_of, steps,
};
use crate::repair::vocabulary::{VOCABULARY, are_partners};
use crate::source::kinds::{ASSIGNMENTS, CALLS, NUMBERS, SUBSCRIPTS};
use crate::source::{DefinitionKind, Family, Grammar, Node, is_declared};
use crate::text::closest;

/// How many unrelated variables from the same function are tried early in place of each name. Up to
/// twice this many variables are tried in all.
const MOST_OTHER_NAMES: usize = 4;

pub fn propose(proposals: &mut Proposals, node: Node) {
    let Some(parent) = node.parent().filter(|_| !is_in_a_table(node)) else {
        return;
    };
    let text = node.text();
    if is_table(node) {
        table::propose(proposals, node);
    } else if node.is(&NUMBERS) {
        number(proposals, node);
    } else if node.is_name() && (!is_declared(node) || proposals.is(Family::Python)) {
        name(proposals, node);
        qualifier(proposals, node, parent);
    } else if node.is(&["update_expression"])
        && !parent.is(&["expression_statement", "for_statement"])
    {
        let (name, sign) = (
            text.trim_matches(['+', '-']),
            if text.contains('+') { "+" } else { "-" },
        );
        let (other, when) = match text.starts_with(sign) {
            true => (format!("{name}{sign}{sign}"), "after"),
            false => (format!("{sign}{sign}{name}"), "before"),
        };
        let says = format!(
            "`{text}` changes `{name}`, and the rest of this line uses the value that `{name}` \
             has {when} the change."
        );
        proposals.replace(node, other, 1, &says);
        proposals.replace(node, format!("{name} {sign} 1"), 2, &says);
    } else if node.is(&["parameter_declaration"]) && proposals.grammar() == Grammar::Cpp {
        add_reference(proposals, node);
    }
    if node.is_leaf() || node.is(&["not in", "is not"]) {
        sign(proposals, node, parent);
    }
    let is_no_number = || {
        proposals
            .visible(node)
            .iter()
            .any(|one| one.name == text && !one.value_kind.fits(ValueKind::Number))
    };
    if may_be_off_by_one(node, parent) && !is_no_number() {
        let says = format!(
            "The value of `{text}` may not be the one that this line needs. Work out the value \
             by hand, for the first time and the last time that the line runs."
        );
        // A size, a product or a non-local variable is more likely to be off by one than a local
        // variable is.
        let is_local = proposals
            .scopes
            .locals(proposals.function)
            .any(|one| one.name == text);
        let is_a_size =
            called(node).is_some_and(|name| ["size", "len", "length"].contains(&name.text()));
        let rank = if is_a_size || operator(node) == "*" || (node.is_name() && !is_local) {
            4
        } else {
            5
        };
        proposals.replace(node, format!("{text} - 1"), rank, &says);
        proposals.replace(
            node,
            format!("{text} + 1"),
            rank + u8::from(!is_a_size),
            &says,
        );
    }
    if is_test(node)
        && operator(node).is_empty()
        && !text.starts_with('!')
        && !node.is(&["let_condition"])
    {
        let says = format!(
            "This condition passes when `{text}` is true. Check what should happen when `{text}` \
             is true, and when it is false."
        );
        proposals.replace(
            node,
            format!("{}{text}", proposals.spelling("!", "not ")),
            3,
            &says,
        );
    }
}

/// Proposes replacements for a symbol or a keyword, such as `<` for `<=`, or `==` for `=`.
fn sign(proposals: &mut Proposals, sign: Node, parent: Node) {
    let [left, right] = sides(parent).map_or([""; 2], |both| both.map(Node::text));
    let is_alone = (parent.parent()).is_some_and(|up| up.is(&["expression_statement"]));
    let is_in_loop_header = (parent.parent()).is_some_and(|up| up.is(&["for_statement"]));
    let is_binary = !operator(parent).is_empty() || parent.is(&["range_expression"]);
    let changes = parent.is(&ASSIGNMENTS) || parent.is(&["update_expression"]);
    let unused = format!(
        "`{}` calculates a value, but the value is never stored or used. This line does not \
         change `{left}`.",
        parent.text()
    );
    match sign.text() {
        "==" if is_alone => proposals.replace(sign, "=", 0, &unused),
        "+" | "-" if is_alone => proposals.replace(sign, format!("{}=", sign.text()), 0, &unused),
        "=" if changes && !is_alone && !is_in_loop_header => {
            let says = format!(
                "`{}` stores `{right}` in `{left}`. It does not compare them.",
                parent.text()
            );
            proposals.replace(sign, "==", 0, &says);
        }
        "if" if parent.is(&IFS) && parent.child("alternative").is_none() => {
            let mut inside = parent.child("consequence").into_iter().flat_map(Node::all);
            if inside.any(|call| proposals.scopes.calls_a_recursive_function(call)) {
                proposals.replace(
                    sign,
                    "while",
                    4,
                    "The code inside this `if` runs at most once, even when there are more \
                     choices left to try.",
                );
            }
        }
        _ => {}
    }
    let is_word = sign.text().starts_with(char::is_alphabetic) && sign.text() != "in";
    let fitting = VOCABULARY.token.iter().filter(|token| {
        token.typed == sign.text() && token.only_in.is_none_or(|only| only == proposals.grammar())
    });
    for token in Vec::from_iter(fitting.filter(|_| is_word || is_binary || changes)) {
        let says = (token.says.replace("{whole}", parent.text()))
            .replace("{left}", left)
            .replace("{right}", right);
        for (meant, &rank) in &token.meant {
            proposals.replace(sign, meant, rank, &says);
            if rank <= 3 && !LOGICAL_OPERATORS.contains(&sign.text()) {
                replace_all_on_line(proposals, sign, meant, rank + 1, &says);
            }
        }
    }
}

/// Proposes replacing every copy of `token` on its line with `meant`, as one edit. In `rows >= 15
/// || cols >= 15`, the same mistake is typed twice.
fn replace_all_on_line(proposals: &mut Proposals, token: Node, meant: &str, rank: u8, says: &str) {
    let nodes = statement_of(token).into_iter().flat_map(Node::all);
    let all =
        Vec::from_iter(nodes.filter(|one| {
            one.is_leaf() && one.line() == token.line() && one.text() == token.text()
        }));
    if all.len() > 1 && all[0] == token {
        let changes = all.iter().map(|one| (one.range(), meant.into()));
        proposals.add(token, changes.collect(), rank, says);
    }
}

/// Proposes making an integer literal larger or smaller by one.
fn number(proposals: &mut Proposals, node: Node) {
    let Ok(value) = node.text().parse::<i64>() else {
        return;
    };
    let says = format!(
        "The number {value} on this line may be wrong. Work out by hand which number the line \
         needs."
    );
    // A 7 or a 9 is probably a wrong bound for the eight moves or an 8x8 board. Other small numbers
    // are less suspicious, and a large number is probably a limit from the handout.
    let rank = match value.abs() {
        7 | 9 => 1,
        0..=8 => 4,
        _ => 6,
    };
    proposals.replace(node, value.saturating_add(1).to_string(), rank, &says);
    proposals.replace(
        node,
        (value - 1).to_string(),
        rank + u8::from(value == 0 && !proposals.is(Family::Python)),
        &says,
    );

    if value == 0 && node.field() == "right" && proposals.is(Family::Python) {
        proposals.replace(node, "None", 5, &says);
    }
}

/// Proposes other names in place of this one: its partner (`y` for `x`), other variables in scope,
/// or in Python a similar spelling.
fn name(proposals: &mut Proposals, node: Node) {
    let (text, scopes) = (node.text(), proposals.scopes);
    let says = format!(
        "`{text}` may be the wrong name to use on this line. Check what `{text}` means at this \
         point in your program, and which value the line needs."
    );
    if is_member(node)
        || node
            .ancestors()
            .take(3)
            .any(|call| called(call) == Some(node))
    {
        let used = scopes
            .calls
            .definitions
            .iter()
            .flat_map(|one| one.own_nodes());
        let members = used.filter(|name| is_member(*name)).map(Node::text);
        let library = ["min", "max", "first", "last", "front", "back"];
        let known = members
            .chain(scopes.functions().map(|one| one.name))
            .chain(library);
        for other in Vec::from_iter(known.filter(|other| are_partners(text, other))) {
            proposals.replace(node, other, 3, &says);
        }
        return;
    }
    let mut visible = proposals.visible(node);
    let Some(place) = visible.iter().position(|one| one.name == text) else {
        let meant = closest(text, visible.iter().map(|one| one.name));
        if let Some(meant) = meant.filter(|_| proposals.is(Family::Python)) {
            proposals.replace(node, meant, 3, &says);
        }
        return;
    };
    let own = visible.remove(place);
    // A name that is used as an argument or an index is easily confused with another name that is
    // used in that way nearby.
    let is_passed = |name: Node| {
        name.field() == "index"
            || name
                .ancestors()
                .take(2)
                .any(|up| ["arguments", "indices"].contains(&up.field()))
    };
    let nearby = proposals
        .function
        .own_nodes()
        .filter(|one| one.line().abs_diff(node.line()) <= 4 && one.line() != node.line());
    let passed = Vec::from_iter(nearby.filter(|one| is_passed(*one)).map(Node::text));
    // Try first the variables that are declared nearest to this variable.
    let mut others = Vec::from_iter(visible.into_iter().enumerate());
    others.sort_by_key(|(at, _)| (2 * at + 1).abs_diff(2 * place));
    others.retain(|(_, other)| other.value_kind.fits(own.value_kind));
    for (count, (_, other)) in others.into_iter().enumerate() {
        let [typed, meant] = [text, other.name].map(str::to_lowercase);
        let rank = match count {
            _ if are_partners(text, other.name) => 3,
            _ if is_declared(node) => continue,
            _ if typed.ends_with(&meant) || meant.ends_with(&typed) => 4,
            0..8 if is_passed(node) && passed.contains(&other.name) => 4,
            0..MOST_OTHER_NAMES if other.declared_in.node == own.declared_in.node => {
                5 + count as u8 / 2
            }
            _ if count < 2 * MOST_OTHER_NAMES => 7,
            _ => continue,
        };
        proposals.replace(node, other.name, rank, &says);
        if rank == 3 {
            replace_all_on_line(proposals, node, other.name, 4, &says);
        }
    }
}

/// Proposes adding a missing `self.` or `this` before a name, or a missing `()` after it.
fn qualifier(proposals: &mut Proposals, name: Node, parent: Node) {
    let (text, function) = (name.text(), proposals.function);
    let after = &function.source.text()[name.range().end..];
    let own = match proposals.grammar().family() {
        Family::C => format!("this->{text}"),
        Family::Java => format!("this.{text}"),
        Family::Python | Family::Rust => format!("self.{text}"),
    };
    let is_its_own_value =
        parent.is(&ASSIGNMENTS) && parent.parts().all(|side| side.text() == text);
    let is_a_member = function.source.text().contains(&own) || proposals.scopes.calls.defines(text);
    let may_lack_self = proposals.is(Family::Python) && is_a_member && function.owner.is_some();
    if (is_its_own_value && name.field() == "left")
        || (may_lack_self && !is_member(name) && !is_declared(name) | parent.is(&ASSIGNMENTS))
    {
        let says = format!(
            "On this line, `{text}` does not mean the `{text}` that belongs to the object, even \
             though the name is the same."
        );
        proposals.replace(name, own, if is_its_own_value { 0 } else { 3 }, &says);
    }
    let whole = if parent.is(&MEMBERS) { parent } else { name };
    let is_unused = statement_of(name).is_some_and(|statement| inner(statement) == whole);
    let is_function = proposals
        .scopes
        .functions()
        .any(|one| one.name == text && !one.is_constructor())
        && (is_member(name) || proposals.visible(name).iter().all(|one| one.name != text));
    let is_called = after.starts_with(['(', '.', '!']) || after.starts_with("::");
    if !is_called && !is_declared(name) && (is_function || (is_unused && is_member(name))) {
        let says = format!(
            "`{text}` is a function, but this line only writes its name. The function is not \
             called."
        );
        proposals.replace(
            name,
            format!("{text}()"),
            if is_unused || is_test(whole) { 0 } else { 4 },
            &says,
        );
    }
}

/// Proposes adding `&` to a C++ parameter that the function changes. A prototype in the same file
/// gets the `&` too.
fn add_reference(proposals: &mut Proposals, parameter: Node) {
    let function = proposals.function;
    let (Some(kind), Some(name)) = (parameter.child("type"), parameter.child("declarator")) else {
        return;
    };
    let mut steps = steps(function).map(Node::text);
    let is_changed = steps.any(|step| step.starts_with(name.text()))
        || function
            .node
            .text()
            .contains(&format!(">> {}", name.text()));
    if function.kind != DefinitionKind::Function || !name.is_name() || !is_changed {
        return;
    }
    let heads = function.source.root().find(&["function_declarator"]);
    let twins = (heads.filter(|head| {
        head.declared()
            .last_name()
            .is_some_and(|one| one.text() == function.name)
    }))
    .flat_map(|head| head.find(&["parameter_declaration"]))
    .filter(|twin| twin.text() == parameter.text());
    let kinds = twins.filter_map(|twin| twin.child("type"));
    let changes = Vec::from_iter(kinds.map(|kind| (kind.range(), format!("{} &", kind.text()))));
    let says = format!(
        "`{}` is only a copy of the variable that the caller passed, so changes to the copy are \
         lost when `{}` returns.",
        name.text(),
        function.name
    );
    if !changes.is_empty() {
        let is_large =
            ValueKind::of_type(kind.text(), &proposals.scopes.calls) != ValueKind::Number;
        proposals.add(parameter, changes, if is_large { 1 } else { 4 }, &says);
    }
}

/// Returns whether the node is a value to which it is worth adding or subtracting 1: a bound, an
/// index, the last argument of a call (or either of two), or a value that is assigned to a
/// variable.
fn may_be_off_by_one(node: Node, parent: Node) -> bool {
    let is_plain = (node.is_name()
        || node.is(&MEMBERS)
        || node.is(&CALLS)
        || node.is(&["type_cast_expression"]))
        && !node.text().contains(['"', '\''])
        && !node.text().contains("parse")
        || matches!(operator(node), "*" | "+" | "-");
    let is_a_list = parent.is(&[
        "argument_list",
        "arguments",
        "subscript_argument_list",
        "range_expression",
    ]);
    let is_last = (parent.parts().last() == Some(node)
        || (is_a_list && parent.parts().count() == 2))
        && (is_a_list || parent.is(&SUBSCRIPTS) || COMPARISONS.contains(&operator(parent)));
    let is_given = (node.field() == "right" && parent.is(&ASSIGNMENTS))
        || (node.field() == "value"
            && !parent.is(&SUBSCRIPTS)
            && !parent.is(&MEMBERS)
            && !parent.is(&["type_cast_expression"]));
    is_plain && (is_last || is_given)
}
