//! Adds a source location to a failed test case's details, after the judge has finished. For a
//! class, it names the method that the failing sequence of calls points to. For a program that
//! stopped without an answer, it names the line that printed the last message.

use crate::build::Sources;
use crate::results::{Bug, CaseResult, Examination, Finding, Verdict};
use crate::source::{Definition, DefinitionKind, Node, Source, definitions, words};

/// The functions that Rust and C++ call to print an object. Their names do not appear in the
/// printing statement.
const PRINTERS: [&str; 2] = ["fmt", "operator<<"];

/// The length of the shortest string literal that is matched against the output. A shorter one
/// could match by chance.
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

/// Returns the file and line of the string literal that the program printed last, if the program
/// rejected valid input or gave no answer. The wrong condition is usually next to that line.
/// Returns `None` unless exactly one literal matches the end of the output.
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

/// Returns the fixed text at the end of a string literal: its last line, after any `{}`
/// placeholder. Returns `None` if that text is very short, or looks like a prompt (such as
/// `"Rows:"`).
fn ending(quoted: Node<'_>) -> Option<&str> {
    let lines = quoted.text().trim_matches(['"', '\'']).rsplit("\\n");
    let last = lines.map(str::trim).find(|line| !line.is_empty())?;
    let words = last.rsplit('}').next()?;
    (words.len() >= SHORTEST_MESSAGE && !words.ends_with([':', '?', '>'])).then_some(words)
}

/// Adds the location of the suspected method to each finding that has a sequence of calls.
fn add_methods(examination: &mut Examination, sources: &Sources) {
    let findings = examination.cases.iter_mut().map(|case| &mut case.finding);
    // Skip crashes, because the debug build finds their exact line.
    let mut with_calls = findings
        .filter(|finding| !finding.calls.is_empty() && finding.verdict != Verdict::Crashed)
        .peekable();
    if with_calls.peek().is_none() {
        return;
    }
    let mut functions = Vec::from_iter(sources.own().flat_map(definitions));
    functions.retain(|one| one.kind == DefinitionKind::Function);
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

/// For a numbering or undo bug, returns the other method of the class that was called most recently
/// before `method`. A correct method can fail because of what that earlier method stored.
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

/// Returns the student's method that most likely causes a finding. This is usually the method in
/// the last call of the finding's sequence.
fn method_behind<'s>(finding: &Finding, functions: &[Definition<'s>]) -> Option<Definition<'s>> {
    let (construction, mut latest_first) = (finding.calls.first()?, finding.calls.iter().rev());
    // A field that the constructor never sets, and a wrong `undo`, cause a failure only in a later
    // call.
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

/// Returns whether `name` is a word before the first `(` in the text of a call. For example,
/// `board.undo()` mentions `board` and `undo`.
fn mentions(call: &str, name: &str) -> bool {
    words(call.split('(').next().unwrap_or_default()).any(|word| word == name)
}
