//! Generates the C++ source of the harness (the grader's test code) for a student's class. The code
//! is a `switch` with one numbered `case` for each method and each table of moves. `trials.h` runs
//! these by number.
//!
//! Each `case` is marked as a separate harness part (see `build/harness.rs`). If one call does not
//! compile, it is removed and the others still run.

use crate::source::class::{CallForm, ClassOutline, Method, Parameter, ParameterKind};

/// The name of the harness part that surrounds all of the calls. No call works without it.
pub const CLASS_PART: &str = "class";

/// Returns the name of the harness part for a call. The methods are numbered first, and then the
/// tables of moves.
pub fn part_of_call(number: usize) -> String {
    format!("call_{number}")
}

pub fn harness(outline: &ClassOutline, include: &str) -> String {
    let class = &outline.name;
    let methods = outline.methods.iter().map(call);
    let tables = outline.moves.tables.iter().map(|table| {
        let owner = if table.is_member { "grader_it." } else { "::" };
        Some(format!("grader::keep({owner}{});", table.name))
    });
    let mut cases = String::new();
    for (number, code) in methods.chain(tables).enumerate() {
        let part = part_of_call(number);
        if let Some(code) = code {
            cases +=
                &format!("// begin {part}\ncase {number}: {{ {code} break; }}\n// end {part}\n");
        }
    }
    let members = [
        (&outline.rows, "rows"),
        (&outline.cols, "cols"),
        (&outline.board, "squares"),
    ];
    let looks: String = members
        .into_iter()
        .filter_map(|(member, seen)| {
            Some(format!("grader::{seen}(grader_it.{});\n", member.as_ref()?))
        })
        .collect();
    format!(
        "#include <iostream>
#include \"trials.h\"
{include}// begin {CLASS_PART}
struct {class}::grader_access {{
typedef ::{class} grader_class;
static void grader_look() {{
grader_class &grader_it = *static_cast<grader_class *>(grader::board);
{looks}}}
static void grader_call(int grader_which, const int *grader_in) {{
grader_class &grader_it = *static_cast<grader_class *>(grader::board);
switch (grader_which) {{
{cases}}}
}}
}};
static grader::Class grader_class({class}::grader_access::grader_look,
    {class}::grader_access::grader_call, sizeof({class}));
// end {CLASS_PART}
int main() {{ return grader::run(); }}
"
    )
}

/// Returns the C++ statements that call `method` and record its results, or `None` if the grader
/// does not know what to pass for one of its parameters.
fn call(method: &Method) -> Option<String> {
    let (mut before, mut after, mut arguments) = (String::new(), String::new(), Vec::new());
    let mut used = 0;
    for (place, parameter) in method.parameters.iter().enumerate() {
        let name = format!("grader_{place}");
        before += &format!("{}; ", variable(parameter, &name, &mut used)?);
        if parameter.takes == ParameterKind::Array {
            after += &format!("grader::keep_filled({name}); ");
        } else if parameter.is_writable
            && matches!(
                parameter.takes,
                ParameterKind::Number | ParameterKind::Point | ParameterKind::List
            )
        {
            after += &format!("grader::keep({name}); ");
        }
        arguments.push(name);
    }
    Some(format!(
        "{before}grader::type(grader_in + {used}); {}; {after}",
        expression(method, arguments)
    ))
}

/// Returns the C++ declaration of the variable to pass for `parameter`, or `None` if the
/// parameter's type is unknown. `used` counts the values of `grader_in` that earlier parameters
/// have taken.
fn variable(parameter: &Parameter, name: &str, used: &mut usize) -> Option<String> {
    let (kind, first) = (&parameter.type_name, *used);
    Some(match parameter.takes {
        ParameterKind::Number => {
            *used += 1;
            format!("{kind} {name} = static_cast<{kind}>(grader_in[{first}])")
        }
        ParameterKind::Point => {
            *used += 2;
            format!(
                "{kind} {name}{{grader_in[{first}], grader_in[{}]}}",
                first + 1
            )
        }
        ParameterKind::Output => format!("::std::ostream &{name} = ::std::cout"),
        ParameterKind::Input => format!("::std::istream &{name} = ::std::cin"),
        ParameterKind::Board => format!("grader_class &{name} = grader_it"),
        ParameterKind::Array => format!("{kind} {name}[16]; grader::dirty({name}, sizeof {name})"),
        ParameterKind::List => format!("{kind} {name}"),
        ParameterKind::Unknown => return None,
    })
}

/// Returns the C++ expression that calls `method` with these arguments.
fn expression(method: &Method, mut arguments: Vec<String>) -> String {
    let name = &method.name;
    let assigned = arguments
        .pop_if(|_| method.called == CallForm::Assigned)
        .unwrap_or_default();
    let list = arguments.join(", ");
    match method.called {
        // Leave out the brackets. `new T()` would zero a class that has no constructor, and hide
        // that the student never initialised its members.
        CallForm::Constructor if list.is_empty() => {
            "grader::made(new (grader::room()) grader_class)".into()
        }
        CallForm::Constructor => format!("grader::made(new (grader::room()) grader_class({list}))"),
        CallForm::Destructor => "grader_it.~grader_class(); grader::made(0)".into(),
        CallForm::Assigned => format!("grader_it.{name}({list}) = {assigned}"),
        CallForm::Free if name == "operator<<" || name == "operator>>" => {
            arguments.join(&name["operator".len()..])
        }
        CallForm::Free => format!("({name}({list}), grader::Keep())"),
        CallForm::Member if method.is_const => {
            format!("(static_cast<const grader_class &>(grader_it).{name}({list}), grader::Keep())")
        }
        CallForm::Member => format!("(grader_it.{name}({list}), grader::Keep())"),
    }
}
