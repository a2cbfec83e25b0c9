//! The mistakes that each language invites.

use super::outline::{ProgramOutline, arguments, before_name, called, expression_of};
use crate::repair::edit::{Problem, Proposals, is_statement, statement_of};
use crate::source::kinds::{ASSIGNMENTS, LOOPS};
use crate::source::{Defines, Definition, Family, Grammar, Node, is_declared};
use crate::text::{pattern, squash};

pattern!(COUNTING_UP = r"^for *\(((?:int )?)(\w+) *= *0; *\w+ *< *([\w.()]+); *[\w+]+\)");

pub fn propose(
    proposals: &mut Proposals,
    node: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    equals_signs(proposals, node);
    hidden_variable(proposals, node, function, outline);
    // `setUp;` names a function, and does not call it.
    if let Some(name) = expression_of(node).filter(|name| name.is_name()) {
        proposals.replace(name, format!("{}()", name.text()), 0, Problem::NoEffect);
    }
    if let Some(name) = called(node) {
        of_library_call(proposals, node, name);
    }
    if node.is(&LOOPS) && node.text().contains(['"', '\''])
        || node.is(&LOOPS) && node.text().contains("cout")
    {
        end_of_row(proposals, node);
        upside_down(proposals, node);
    }
    if node.field() == "name" && node.text() == function.name {
        misspelt_override(proposals, node);
    }
    match proposals.grammar() {
        Grammar::Rust if node.is(&["range_expression"]) => backwards(proposals, node),
        Grammar::Cpp
            if node.is(&[","])
                && node.parent().is_some_and(|list| {
                    list.is(&["comma_expression"]) && list.text().contains(">>")
                }) =>
        {
            proposals.replace(node, " >>", 0, Problem::Input)
        }
        Grammar::C | Grammar::Cpp if node.is(&["binary_expression"]) => chained(proposals, node),
        Grammar::Python => in_python(proposals, node, function, outline),
        Grammar::Cpp => by_value(proposals, node, function, outline),
        _ => {}
    }
}

fn equals_signs(proposals: &mut Proposals, node: Node) {
    let Some(holder) = node.parent().and_then(Node::parent) else {
        return;
    };
    if node.is(&["=="]) && holder.is(&["expression_statement"]) {
        proposals.replace(node, "=", 0, Problem::NoEffect);
    } else if node.is(&["="])
        && node.parent().is_some_and(|parent| parent.is(&ASSIGNMENTS))
        && !holder.is(&["expression_statement", "for_statement"])
    {
        proposals.replace(node, "==", 0, Problem::Assigns);
    } else if node.is(&["+", "-"]) && holder.is(&["expression_statement"]) {
        proposals.replace(node, format!("{}=", node.text()), 0, Problem::NoEffect);
    } else if node.is(&["="])
        && let Some(value) = node.next().filter(|value| {
            value.text().starts_with(['+', '-']) && value.range().start == node.range().end
        })
    {
        let (sign, end) = (&value.text()[..1], value.range().start + 1);
        proposals.add(
            node,
            vec![(node.range().start..end, format!("{sign}="))],
            0,
            Problem::Operator,
        );
    }
}

/// The language calls these by their exact names.
fn misspelt_override(proposals: &mut Proposals, name: Node) {
    let special = ["toString", "hashCode", "__init__", "__str__", "__eq__"].into_iter();
    for meant in
        special.filter(|meant| *meant != name.text() && squash(meant) == squash(name.text()))
    {
        proposals.replace(name, meant, 0, Problem::Name);
    }
}

/// A range in Rust never counts down.
fn backwards(proposals: &mut Proposals, range: Node) {
    if let [from, to] = Vec::from_iter(range.parts())[..] {
        let rank = if to.text() == "0" { 0 } else { 7 };
        let [low, high] = if rank == 0 { [to, from] } else { [from, to] }.map(Node::text);
        for sign in ["..", "..="] {
            proposals.replace(
                range,
                format!("({low}{sign}{high}).rev()"),
                rank,
                Problem::Order,
            );
        }
    }
}

/// `0 <= x < n` is always true in C.
fn chained(proposals: &mut Proposals, outer: Node) {
    let is_comparison = |node: &Node| {
        node.child("operator")
            .is_some_and(|sign| ["<", "<=", ">", ">="].contains(&sign.text()))
    };
    let inner = outer
        .child("left")
        .filter(is_comparison)
        .filter(|_| is_comparison(&outer));
    if let Some(middle) = inner.and_then(|inner| inner.child("right")) {
        proposals.replace(
            middle,
            format!("{0} && {0}", middle.text()),
            0,
            Problem::NoEffect,
        );
    }
}

/// `rows = rows`, or `int rows = 5` where there is a field of that name.
fn hidden_variable(
    proposals: &mut Proposals,
    node: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    let own = match proposals.grammar().family() {
        Family::C => "this->",
        Family::Java => "this.",
        Family::Python | Family::Rust => "self.",
    };
    if let (true, Some(left), Some(right)) = (
        node.is(&ASSIGNMENTS),
        node.child("left"),
        node.child("right"),
    ) && left.is_name()
    {
        let is_a_field = proposals
            .source
            .text()
            .contains(&format!("{own}{}", left.text()));
        if left.text() == right.text() || (proposals.is(Family::Python) && is_a_field) {
            proposals.replace(
                left,
                format!("{own}{}", left.text()),
                0,
                Problem::WrongVariable,
            );
        } else if right.is_name() {
            proposals.swap(left, right, if function.is_constructor() { 2 } else { 4 });
        }
    }
    if node.is(&[
        "declaration",
        "local_variable_declaration",
        "let_declaration",
    ]) && is_statement(node)
        && node.text().contains('=')
        && let Some(name) = node.all().find(|name| name.is_name() && is_declared(*name))
    {
        let mut earlier = function.own_nodes().take_while(|other| *other != node);
        if outline.shared_with(function).contains(name.text())
            || earlier.any(|other| other.text() == name.text() && is_declared(other))
        {
            proposals.add(
                node,
                vec![(node.range().start..name.range().start, String::new())],
                1,
                Problem::WrongVariable,
            );
        }
    }
}

fn of_library_call(proposals: &mut Proposals, call: Node, name: Node) {
    let (receiver, given) = (before_name(call), arguments(call));
    let statement = statement_of(call).unwrap_or(call);
    match (name.text(), &given[..]) {
        ("scanf", [format, places @ ..]) => {
            proposals.replace(
                *format,
                format.text().replacen('"', "\" ", 1),
                2,
                Problem::Input,
            );
            for place in places.iter().filter(|place| !place.text().starts_with('&')) {
                proposals.replace(*place, format!("&{}", place.text()), 0, Problem::Input);
            }
        }
        ("malloc", [size]) => proposals.replace(
            call,
            format!("calloc({}, sizeof(int))", size.text()),
            2,
            Problem::Number,
        ),
        ("memset", [_, _, size]) => proposals.replace(
            *size,
            format!("{} * sizeof(int)", size.text()),
            2,
            Problem::Number,
        ),
        ("getline", _) => {
            proposals.insert_before(statement, "std::cin.ignore()", 2, Problem::Input)
        }
        ("nextLine", _) => proposals.insert_before(statement, call.text(), 2, Problem::Input),
        ("read_line", [buffer]) => proposals.insert_before(
            statement,
            &format!("{}.clear()", buffer.text().trim_start_matches("&mut ")),
            2,
            Problem::Input,
        ),
        ("parseInt", [text]) => {
            proposals.replace(*text, format!("{}.trim()", text.text()), 2, Problem::Input)
        }
        ("rev", []) => proposals.replace(call, receiver.trim_end_matches('.'), 5, Problem::Order),
        ("input", _) => proposals.replace(call, format!("int({})", call.text()), 2, Problem::Input),

        ("print", [.., last]) if proposals.is(Family::Python) && !call.text().contains("end") => {
            proposals.replace(
                *last,
                format!("{}, end=\" \"", last.text()),
                5,
                Problem::Output,
            )
        }
        ("clone" | "copy", []) => {
            proposals.replace(call, receiver.trim_end_matches('.'), 1, Problem::Copy)
        }
        ("abs", [inner]) => proposals.replace(call, inner.text(), 7, Problem::Operator),
        _ => {}
    }
}

/// After a loop that prints a row, the line may never be ended.
fn end_of_row(proposals: &mut Proposals, node: Node) {
    let newline = match proposals.grammar() {
        Grammar::C => "printf(\"\\n\")",
        Grammar::Cpp => "std::cout << '\\n'",
        Grammar::Java => "System.out.println()",
        Grammar::Python => "print()",
        Grammar::Rust => concat!("println", "!()"),
    };
    if let Some(statement) =
        statement_of(node).filter(|_| node.ancestors().any(|around| around.is(&LOOPS)))
    {
        proposals.insert_after(statement, newline, 4, Problem::Output);
    }
}

/// The loop that prints the rows may count up where it should count down.
fn upside_down(proposals: &mut Proposals, rows: Node) {
    if let Some(head) = COUNTING_UP.captures(rows.text()) {
        let (kind, row, count) = (&head[1], &head[2], &head[3]);
        let down = format!("for ({kind}{row} = {count} - 1; {row} >= 0; {row}--)");
        let start = rows.range().start;
        proposals.add(
            rows,
            vec![(start..start + head[0].len(), down)],
            4,
            Problem::Order,
        );
    }
}

fn in_python(
    proposals: &mut Proposals,
    node: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    let (left, right) = (node.child("left"), node.child("right"));
    match (node.kind(), left, right) {
        ("binary_operator", Some(left), Some(right))
            if left.is(&["list"])
                && let Some(row) = left.parts().next().filter(|row| {
                    row.is(&[
                        "binary_operator",
                        "list",
                        "list_comprehension",
                        "identifier",
                    ])
                }) =>
        {
            let copy = if row.is_name() { "[:]" } else { "" };
            proposals.replace(
                node,
                format!("[{}{copy} for _ in range({})]", row.text(), right.text()),
                0,
                Problem::Shared,
            );
        }
        ("generator_expression" | "list_comprehension", ..)
            if node.text().contains("split")
                && let Some(piece) = node.child("body") =>
        {
            proposals.replace(piece, format!("int({})", piece.text()), 2, Problem::Input)
        }
        ("subscript", ..) if node.field() == "right" => {
            proposals.replace(node, format!("int({})", node.text()), 3, Problem::Input)
        }
        ("assignment", _, Some(call))
            if called(call).is_some_and(|name| {
                ["sort", "append", "reverse", "add"].contains(&name.text())
            }) =>
        {
            proposals.replace(node, call.text(), 0, Problem::Assigns)
        }
        ("assignment" | "augmented_assignment", Some(name), _)
            if name.is_name() && function.kind == Defines::Function =>
        {
            let scope = if function.is_nested() {
                "nonlocal"
            } else {
                "global"
            };
            let is_outside =
                function.is_nested() || outline.shared_with(function).contains(name.text());
            if let Some(first) = function
                .node
                .child("body")
                .and_then(|body| body.parts().next())
                .filter(|_| is_outside)
            {
                proposals.insert_before(
                    first,
                    &format!("{scope} {}", name.text()),
                    3,
                    Problem::WrongVariable,
                );
            }
        }

        _ => {}
    }
    if is_statement(node)
        && let Some(line) = node.text().lines().next().filter(|line| line.contains('^'))
    {
        let start = node.range().start;
        proposals.add(
            node,
            vec![(start..start + line.len(), line.replace('^', "**"))],
            0,
            Problem::Operator,
        );
    }
    let is_uncalled = node.is_name()
        && !is_declared(node)
        && !proposals.source.text()[node.range().end..].starts_with('(');
    if is_uncalled
        && (outline.functions().any(|own| own.name == node.text())
            || (node.field() == "attribute" && ["pop", "split", "strip"].contains(&node.text())))
    {
        proposals.replace(node, format!("{}()", node.text()), 0, Problem::NoEffect);
    }
    if node.is(&["identifier"])
        && node.field() != "attribute"
        && !is_declared(node)
        && function.owner.is_some()
    {
        let as_member = format!("self.{}", node.text());
        if proposals.source.text().contains(&as_member)
            || outline.shared_with(function).contains(node.text())
            || outline.functions().any(|own| own.name == node.text())
        {
            proposals.replace(node, as_member, 3, Problem::WrongVariable);
        }
    }
    if let Some(value) =
        expression_of(node).filter(|_| function.kind == Defines::Function && node.next().is_none())
    {
        proposals.replace(
            value,
            format!("return {}", value.text()),
            4,
            Problem::Result,
        );
    }
}

/// A board that is passed by value. Its prototype, if it is in the same file, changes with it.
fn by_value(proposals: &mut Proposals, node: Node, function: Definition, outline: &ProgramOutline) {
    let Some(kind) = node.child("type").filter(|_| {
        node.is(&["parameter_declaration", "for_range_loop"]) && function.kind == Defines::Function
    }) else {
        return;
    };
    let is_own = outline
        .definitions
        .iter()
        .any(|one| one.kind == Defines::Type && one.name == kind.text());
    let is_large = is_own || kind.text().contains('<') || kind.text() == "auto";
    let is_plain = node.child("declarator").is_some_and(Node::is_name);
    if is_plain
        && (is_large || node.is(&["parameter_declaration"]) && function.node.text().contains("cin"))
    {
        let heads = proposals
            .source
            .root()
            .find(&["function_declarator"])
            .filter(|head| head.last_name().is_some() && head.declared().text() == function.name);
        let twins = heads
            .flat_map(|head| head.find(&["parameter_declaration"]))
            .filter(|twin| twin.text() == node.text());
        let mut kinds = Vec::from_iter(twins.filter_map(|twin| twin.child("type")));
        if !kinds.contains(&kind) {
            kinds = vec![kind];
        }
        let changes = kinds
            .iter()
            .map(|kind| (kind.range(), format!("{} &", kind.text())));
        let is_a_point = ["Point", "Move"].contains(&kind.text());
        proposals.add(
            kinds[0],
            changes.collect(),
            if is_a_point { 7 } else { 1 },
            Problem::Copy,
        );
    }
}
