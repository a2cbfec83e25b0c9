//! A method that goes ahead where it should refuse. The test that it lacks is often in another
//! method of the class.

use super::outline::{ProgramOutline, arguments, called, sole_parameter, steps};
use super::statements::if_so;
use crate::repair::edit::{Problem, Proposals};
use crate::source::kinds::NUMBERS;
use crate::source::{Definition, Family, Node, words};

const MOST_TESTS: usize = 3;
const RANK: u8 = 6;
const QUESTIONS: [&str; 5] = ["empty", "isEmpty", "is_empty", "is_none", "is_some"];

pub fn propose(proposals: &mut Proposals, method: Definition, outline: &ProgramOutline) {
    let first = (method.node.child("body")).and_then(|body| body.parts().next());
    let Some(first) = first.filter(|_| method.owner.is_some() && !method.is_constructor()) else {
        return;
    };
    let Some(refusal) = refusal(proposals, method) else {
        return;
    };
    let not = if proposals.is(Family::Python) {
        "not "
    } else {
        "!"
    };
    let own = tests_of_the_class(method, outline).into_iter();
    for test in own
        .map(String::from)
        .chain(tests_of_its_argument(method, outline))
    {
        for test in [test.clone(), format!("{not}({test})")] {
            let guard = if_so(proposals, first, &test, &refusal);
            proposals.insert_before(first, &guard, RANK, Problem::MissingGuard);
        }
    }
}

/// How the method would say no: as it already does, or as its type suggests.
fn refusal(proposals: &Proposals, method: Definition) -> Option<String> {
    let kind = method.node.child("return_type");
    let kind = kind
        .or(method.node.child("type"))
        .map_or("void", Node::text);
    match words(kind).next()? {
        "void" => Some("return".into()),
        "bool" | "boolean" => Some(format!("return {}", proposals.truth(false))),
        "Option" => Some("return None".into()),
        "Result" => {
            let mut calls = method.own_nodes();
            let error = calls.find(|call| called(*call).is_some_and(|name| name.text() == "Err"));
            Some(format!("return {}", error?.text()))
        }
        _ => None,
    }
}

/// Those that ask only about the object itself, as `m_count == 0` and `self.path.is_empty()` do.
fn tests_of_the_class<'s>(method: Definition, outline: &ProgramOutline<'s>) -> Vec<&'s str> {
    let mut tests = Vec::new();
    for other in outline.kin_of(method) {
        let members = outline.shared_with(other);
        let is_a_member = |subject: Node| {
            let mut names = words(subject.text());
            let first = names.next().unwrap_or_default();
            !subject.text().contains('[') && (members.contains(first) || first == "self")
        };
        for test in other.own_nodes() {
            if subject_of(test).is_some_and(is_a_member) && !tests.contains(&test.text()) {
                tests.push(test.text());
            }
        }
    }
    tests.truncate(MOST_TESTS);
    tests
}

/// Those that ask a method about some square or move, as `onBoard(next)` and
/// `visitNumber(next) == 0` do, asked about this method's own argument.
fn tests_of_its_argument(method: Definition, outline: &ProgramOutline) -> Vec<String> {
    let Some(own) = sole_parameter(method) else {
        return Vec::new();
    };
    let mut tests = Vec::new();
    for call in outline.kin_of(method).flat_map(Definition::own_nodes) {
        let callee = outline.callee(call).filter(|callee| {
            callee.owner == method.owner && callee.name != method.name && is_a_question(*callee)
        });
        let (Some(_), [given]) = (callee, &arguments(call)[..]) else {
            continue;
        };
        let compared = (call.parent()).filter(|around| is_a_comparison(*around));
        let test = (compared.unwrap_or(call).text()).replacen(
            &format!("({})", given.text()),
            &format!("({own})"),
            1,
        );
        if !tests.contains(&test) {
            tests.push(test);
        }
    }
    tests.truncate(MOST_TESTS);
    tests
}

/// Whether it gives an answer, and changes nothing.
fn is_a_question(method: Definition) -> bool {
    steps(method).next().is_none()
}

fn is_a_comparison(node: Node) -> bool {
    node.children().any(|sign| sign.is(&["==", "!=", ">", "<"]))
}

fn subject_of(test: Node) -> Option<Node> {
    if called(test).is_some_and(|name| QUESTIONS.contains(&name.text())) {
        return test.parts().next();
    }
    let is_with_a_number = test.parts().last()?.is(&NUMBERS);
    test.parts()
        .next()
        .filter(|_| is_a_comparison(test) && is_with_a_number)
}
