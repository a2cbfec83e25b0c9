//! Calls and what came of them, as the student would write and say them.

use super::harness::{Call, Cell, End};
use super::outcome::Slip;
use crate::source::class::{Called, ClassOutline, Method, Takes};
use crate::text::counted;

/// A longer trace keeps this many calls at each end.
const CALLS_AT_AN_END: usize = 4;

/// `complaint` follows the last of the calls.
pub fn slip(class: &ClassOutline, calls: &[Call], complaint: &str) -> Slip {
    let own = Vec::from_iter(
        calls
            .iter()
            .filter_map(|call| Some((class.methods.get(call.method()?)?, call))),
    );
    let mut lines: Vec<String> = own
        .iter()
        .enumerate()
        .map(|(place, (method, call))| code(method, call, place == 0))
        .collect();
    let message = format!("`{}` {complaint}", lines.last().map_or("", String::as_str));
    for line in &mut lines {
        line.push(';');
    }
    let set = calls.iter().filter(|call| call.sets_a_square()).count();
    if set > 0 {
        lines.insert(
            1,
            format!(
                "/* {} then numbered by the grader */",
                counted(set, "square")
            ),
        );
    }
    if let Some(left_out @ 2..) = lines.len().checked_sub(2 * CALLS_AT_AN_END) {
        lines.splice(
            CALLS_AT_AN_END..CALLS_AT_AN_END + left_out,
            [format!("/* {left_out} more calls, along a tour */")],
        );
    }
    let more = own.last().map(|(method, _)| place_of(method));
    Slip {
        message,
        calls: lines,
        more,
    }
}

pub fn place_of(method: &Method) -> String {
    format!(
        "`{}` is in {}, line {}.",
        method.name, method.file, method.line
    )
}

fn code(method: &Method, call: &Call, is_first: bool) -> String {
    let mut numbers = call.arguments.iter();
    let mut next = || numbers.next().copied().unwrap_or_default();
    let mut arguments: Vec<String> = method
        .parameters
        .iter()
        .map(|parameter| match parameter.takes {
            Takes::Number => next().to_string(),
            Takes::Point => format!("{}({}, {})", parameter.type_name, next(), next()),
            Takes::Output => "cout".into(),
            Takes::Input => "cin".into(),
            Takes::Board => "board".into(),
            Takes::Array | Takes::List | Takes::Unknown => parameter.name.clone(),
        })
        .collect();
    let assigned = arguments
        .pop_if(|_| method.called == Called::Assigned)
        .map(|number| format!(" = {number}"));
    let (name, list) = (&method.name, arguments.join(", "));
    let code = match (method.called, name.strip_prefix("operator")) {
        (Called::Constructor, _) if list.is_empty() => format!("{name} board"),
        (Called::Constructor, _) => {
            format!("{name} {}({list})", if is_first { "board" } else { "copy" })
        }
        (Called::Free, Some(sign)) => arguments.join(&format!(" {sign} ")),
        (Called::Free, None) => format!("{name}({list})"),
        (_, Some("[]")) => format!("board[{list}]"),
        (_, Some("()")) => format!("board({list})"),
        (_, Some("=")) => "copy = board".into(),
        _ => format!("board.{name}({list})"),
    };
    code + &assigned.unwrap_or_default()
}

/// How a call ended, if it did not return.
pub fn ending(end: End) -> Option<&'static str> {
    Some(match end {
        End::Returned => return None,
        End::Threw => "throws an exception",
        End::Exited => "ends the program",
        End::Aborted => "fails an assertion",
        End::Faulted => "uses an index outside its array, or ends without a `return`",
        End::NoBody => "needs a function that is declared and never written",
        End::Endless => "never finishes",
        End::Untried => "could not be tried",
    })
}

pub fn element(place: [i32; 2]) -> String {
    format!("m_board[{}][{}]", place[0], place[1])
}

/// As in "m_board[1][2] to 3".
pub fn settings(cells: &[Cell]) -> String {
    match cells {
        [] => "nothing".into(),
        [cell] => format!("{} to {}", element(cell.place), cell.value),
        [cell, others @ ..] => format!(
            "{} to {}, and {} more",
            element(cell.place),
            cell.value,
            others.len()
        ),
    }
}
