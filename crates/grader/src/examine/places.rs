//! Says where in the source a failure shows: the method that a sequence of calls points to, or the
//! line that printed a program's last words.

use crate::build::Sources;
use crate::results::{Bug, CaseResult, Examination, Finding, Verdict};
use crate::source::{Defines, Definition, Node, Source, definitions, words};

/// What a language calls to print an object, which a call need not name.
const PRINTERS: [&str; 2] = ["fmt", "operator<<"];

/// Fewer letters than this may be part of anything.
const SHORTEST_MESSAGE: usize = 4;

pub fn add_to(examination: &mut Examination, sources: &Sources) {
    add_methods(examination, sources);
    add_last_message(examination, sources);
}

fn add_last_message(examination: &mut Examination, sources: &Sources) {
    let own = Vec::from_iter(sources.own());
    for case in &mut examination.cases {
        if let Some((file, line)) = line_of_last_message(case, &own) {
            case.finding.add_detail(&format!(
                "The last message that your program printed comes from {file}, line {line}."
            ));
        }
    }
}

/// Where a program stops with a complaint or with no answer, the test or the line at fault is
/// usually beside what it printed last. This finds that file and line, if only one fits.
pub fn line_of_last_message(case: &CaseResult, sources: &[&Source]) -> Option<(String, usize)> {
    let has_stopped = matches!(
        case.finding.bug,
        Some(Bug::RefusesGoodInput | Bug::NoAnswer)
    );
    let output = case
        .exchange
        .as_ref()
        .filter(|_| has_stopped)?
        .output
        .trim();
    let mut fitting = sources.iter().flat_map(|source| {
        let quoted = source.root().all().filter(|node| node.is_quoted());
        let last = quoted.filter(|text| ending(*text).is_some_and(|words| output.ends_with(words)));
        last.map(|text| (source.path.clone(), text.line()))
    });
    fitting.next().filter(|_| fitting.next().is_none())
}

/// The plain words that a text ends with, unless it is a prompt.
fn ending(quoted: Node<'_>) -> Option<&str> {
    let lines = quoted.text().trim_matches(['"', '\'']).rsplit("\\n");
    let last = lines.map(str::trim).find(|line| !line.is_empty())?;
    let words = last.rsplit('}').next()?;
    (words.len() >= SHORTEST_MESSAGE && !words.ends_with([':', '?', '>'])).then_some(words)
}

fn add_methods(examination: &mut Examination, sources: &Sources) {
    let findings = examination.cases.iter_mut().map(|case| &mut case.finding);
    // A crash is given its very line.
    let mut with_calls = findings
        .filter(|finding| !finding.calls.is_empty() && finding.verdict != Verdict::Crashed)
        .peekable();
    if with_calls.peek().is_none() {
        return;
    }
    let mut functions = Vec::from_iter(sources.own().flat_map(definitions));
    functions.retain(|one| one.kind == Defines::Function);
    for finding in with_calls {
        if let Some(method) = method_behind(finding, &functions) {
            let name = match method.owner {
                Some(class) if class == method.name => "The constructor".into(),
                _ => format!("`{}`", method.name),
            };
            let mut places = format!("{name} is in {}.", place_of(method));
            if let Some(earlier) = method_before(finding, method, &functions) {
                places += &format!(
                    " If that code is correct, check the values that the earlier call of `{}` \
                     stored. Its code is in {}.",
                    earlier.name,
                    place_of(earlier)
                );
            }
            finding.add_detail(&places);
        }
    }
}

fn place_of(method: Definition) -> String {
    let (first, file) = (method.node.line(), &method.source.path);
    match method.node.text().matches('\n').count() {
        0 => format!("{file}, line {first}"),
        more => format!("{file}, lines {first} to {}", first + more),
    }
}

/// A method can be right, and go wrong on what the latest other one stored.
fn method_before<'s>(
    finding: &Finding,
    method: Definition,
    functions: &[Definition<'s>],
) -> Option<Definition<'s>> {
    if !matches!(finding.bug?, Bug::WrongNumbering | Bug::WrongUndo) {
        return None;
    }
    let from_it = finding.calls[1..].iter().rev();
    let mut before = from_it.skip_while(|call| !mentions(call, method.name));
    let call = before.find(|call| !mentions(call, method.name))?;
    let mut same_class = functions.iter().filter(|one| one.owner == method.owner);
    same_class.find(|one| mentions(call, one.name)).copied()
}

fn method_behind<'s>(finding: &Finding, functions: &[Definition<'s>]) -> Option<Definition<'s>> {
    let (construction, mut latest_first) = (finding.calls.first()?, finding.calls.iter().rev());
    // These two show only in a later call.
    let call = match finding.bug? {
        Bug::NeverSet => construction,
        Bug::WrongUndo => latest_first.find(|call| mentions(call, "undo"))?,
        _ => latest_first.next()?,
    };
    let mut methods = functions
        .iter()
        .filter(|one| one.owner.is_some_and(|class| mentions(construction, class)));
    let named = methods.clone().find(|one| mentions(call, one.name));
    let printer = || methods.find(|one| PRINTERS.contains(&one.name));
    named
        .or_else(printer)
        .filter(|_| named.is_some() || finding.bug == Some(Bug::WrongPrinting))
        .copied()
}

/// Whether a name comes before a call's arguments.
fn mentions(call: &str, name: &str) -> bool {
    words(call.split('(').next().unwrap_or_default()).any(|word| word == name)
}
