//! The C++ that makes each of a class's calls, by its number.
//!
//! Each is a part, as in any harness, so that one that does not compile costs only itself.

use crate::source::class::{Called, ClassOutline, Method, Parameter, Takes};

/// The part that every call needs.
pub const CLASS_PART: &str = "class";

/// Calls are numbered through the methods, and then through the tables of moves.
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

/// There is none if nothing is known to pass for some parameter.
fn call(method: &Method) -> Option<String> {
    let (mut before, mut after, mut arguments) = (String::new(), String::new(), Vec::new());
    let mut used = 0;
    for (place, parameter) in method.parameters.iter().enumerate() {
        let name = format!("grader_{place}");
        before += &format!("{}; ", variable(parameter, &name, &mut used)?);
        if parameter.takes == Takes::Array {
            after += &format!("grader::keep_filled({name}); ");
        } else if parameter.is_writable
            && matches!(parameter.takes, Takes::Number | Takes::Point | Takes::List)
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

/// `used` counts the numbers that parameters have taken so far.
fn variable(parameter: &Parameter, name: &str, used: &mut usize) -> Option<String> {
    let (kind, first) = (&parameter.type_name, *used);
    Some(match parameter.takes {
        Takes::Number => {
            *used += 1;
            format!("{kind} {name} = static_cast<{kind}>(grader_in[{first}])")
        }
        Takes::Point => {
            *used += 2;
            format!(
                "{kind} {name}{{grader_in[{first}], grader_in[{}]}}",
                first + 1
            )
        }
        Takes::Output => format!("::std::ostream &{name} = ::std::cout"),
        Takes::Input => format!("::std::istream &{name} = ::std::cin"),
        Takes::Board => format!("grader_class &{name} = grader_it"),
        Takes::Array => format!("{kind} {name}[16]; grader::dirty({name}, sizeof {name})"),
        Takes::List => format!("{kind} {name}"),
        Takes::Unknown => return None,
    })
}

fn expression(method: &Method, mut arguments: Vec<String>) -> String {
    let name = &method.name;
    let assigned = arguments
        .pop_if(|_| method.called == Called::Assigned)
        .unwrap_or_default();
    let list = arguments.join(", ");
    match method.called {
        // With empty brackets, a class that has no constructor would be zeroed for the student.
        Called::Constructor if list.is_empty() => {
            "grader::made(new (grader::room()) grader_class)".into()
        }
        Called::Constructor => format!("grader::made(new (grader::room()) grader_class({list}))"),
        Called::Destructor => "grader_it.~grader_class(); grader::made(0)".into(),
        Called::Assigned => format!("grader_it.{name}({list}) = {assigned}"),
        Called::Free if name == "operator<<" || name == "operator>>" => {
            arguments.join(&name["operator".len()..])
        }
        Called::Free => format!("({name}({list}), grader::Keep())"),
        Called::Member if method.is_const => {
            format!("(static_cast<const grader_class &>(grader_it).{name}({list}), grader::Keep())")
        }
        Called::Member => format!("(grader_it.{name}({list}), grader::Keep())"),
    }
}
