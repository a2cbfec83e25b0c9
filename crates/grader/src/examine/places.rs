//! Says where the method is that a failed sequence of calls points to.

use crate::build::Sources;
use crate::results::{Bug, Examination, Finding, Verdict};
use crate::source::{Defines, Definition, definitions, words};

/// What a language calls to print an object, which a call need not name.
const PRINTERS: [&str; 2] = ["fmt", "operator<<"];

pub fn add_to(examination: &mut Examination, sources: &Sources) {
    let findings = examination.cases.iter_mut().map(|case| &mut case.finding);
    // A crash is given its very line.
    let mut told = findings
        .filter(|finding| !finding.calls.is_empty() && finding.verdict != Verdict::Crashed)
        .peekable();
    if told.peek().is_none() {
        return;
    }
    let mut functions = Vec::from_iter(sources.own().flat_map(definitions));
    functions.retain(|one| one.kind == Defines::Function);
    for finding in told {
        if let Some(method) = method_behind(finding, &functions) {
            let (first, file) = (method.node.line(), &method.source.path);
            let lines = match method.node.text().matches('\n').count() {
                0 => format!("line {first}"),
                more => format!("lines {first} to {}", first + more),
            };
            let name = match method.owner {
                Some(class) if class == method.name => "The constructor".into(),
                _ => format!("`{}`", method.name),
            };
            finding.add_detail(&format!("{name} is in {file}, {lines}."));
        }
    }
}

fn method_behind<'s>(finding: &Finding, functions: &[Definition<'s>]) -> Option<Definition<'s>> {
    let (making, mut latest_first) = (finding.calls.first()?, finding.calls.iter().rev());
    // These two show only in a later call.
    let call = match finding.bug? {
        Bug::NeverSet => making,
        Bug::WrongUndo => latest_first.find(|call| names(call, "undo"))?,
        _ => latest_first.next()?,
    };
    let mut methods = functions
        .iter()
        .filter(|one| one.owner.is_some_and(|class| names(making, class)));
    let named = methods.clone().find(|one| names(call, one.name));
    let printer = || methods.find(|one| PRINTERS.contains(&one.name));
    named
        .or_else(printer)
        .filter(|_| named.is_some() || finding.bug == Some(Bug::WrongPrinting))
        .copied()
}

/// Whether a name comes before a call's arguments.
fn names(call: &str, name: &str) -> bool {
    words(call.split('(').next().unwrap_or_default()).any(|word| word == name)
}
