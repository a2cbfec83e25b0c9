//! Writes the harness's calls as C++ statements, such as `board.mark(1, 2);`. Feedback uses them to
//! show a student which calls go wrong.

use super::harness::{CallEnd, HarnessCall};
use crate::judges::board_class::call_trace;
use crate::results::Finding;
use crate::source::class::{CallForm, ClassOutline, Method, ParameterKind};

/// Puts the last call in front of the finding's message, and lists all of the calls in its detail.
/// `finding.calls` is left empty if a student's own `main` could not make the calls, because a
/// method is private or the grader set a square directly.
pub fn with_calls(class: &ClassOutline, calls: &[HarnessCall], mut finding: Finding) -> Finding {
    let mut statements = Vec::new();
    let mut can_be_compiled = true;
    for call in calls {
        if let Some(method) = call.method().and_then(|index| class.methods.get(index)) {
            can_be_compiled &= method.is_public;
            statements.push(code(method, call) + ";");
        } else if call.sets_a_square() {
            let [first, second, value, ..] = call.arguments;
            can_be_compiled = false;
            statements.push(format!(
                "// the grader sets {} to {value}",
                element([first, second])
            ));
        }
    }
    let last = statements
        .last()
        .map_or("", |last| last.trim_end_matches(';'));
    finding.message = format!("`{last}` {}", finding.message);
    finding = call_trace::add_to(finding, statements);
    if !can_be_compiled {
        finding.calls.clear();
    }
    finding
}

pub fn place_of(method: &Method) -> String {
    format!(
        "`{}` is in {}, line {}.",
        method.name, method.file, method.line
    )
}

fn code(method: &Method, call: &HarnessCall) -> String {
    let mut numbers = call.arguments.iter();
    let mut next = || numbers.next().copied().unwrap_or_default();
    let mut arguments: Vec<String> = method
        .parameters
        .iter()
        .map(|parameter| match parameter.takes {
            ParameterKind::Number => next().to_string(),
            ParameterKind::Point => format!("{}({}, {})", parameter.type_name, next(), next()),
            ParameterKind::Output => "cout".into(),
            ParameterKind::Input => "cin".into(),
            ParameterKind::Board => "board".into(),
            ParameterKind::Array | ParameterKind::List | ParameterKind::Unknown => {
                parameter.name.clone()
            }
        })
        .collect();
    let assigned = arguments
        .pop_if(|_| method.called == CallForm::Assigned)
        .map(|number| format!(" = {number}"));
    let (name, list) = (&method.name, arguments.join(", "));
    let code = match (method.called, name.strip_prefix("operator")) {
        (CallForm::Constructor, _) if list.is_empty() => format!("{name} board"),
        (CallForm::Constructor, _) => format!("{name} board({list})"),
        (CallForm::Free, Some(sign)) => arguments.join(&format!(" {sign} ")),
        (CallForm::Free, None) => format!("{name}({list})"),
        (_, Some("[]")) => format!("board[{list}]"),
        (_, Some("()")) => format!("board({list})"),
        _ => format!("board.{name}({list})"),
    };
    code + &assigned.unwrap_or_default()
}

/// Describes how a call ended, in words that follow the call. Returns `None` if the call returned
/// normally.
pub fn ending(end: CallEnd) -> Option<&'static str> {
    Some(match end {
        CallEnd::Returned => return None,
        CallEnd::Threw => "throws an exception",
        CallEnd::Exited => "ends the program",
        CallEnd::Aborted => "fails an assertion",
        CallEnd::Faulted => "uses an index outside its array, or ends without a `return`",
        CallEnd::NoBody => "calls a function that is declared but never defined",
        CallEnd::Endless => "never finishes",
        CallEnd::Untried => "could not be tested",
    })
}

pub fn element(place: [i32; 2]) -> String {
    format!("m_board[{}][{}]", place[0], place[1])
}
