//! Checks that a program's search is recursive. [`check`] looks in the source for a cycle of
//! function calls that can be reached from `main`. If the program was traced as it ran,
//! [`with_trace`] then confirms or overrides that result.

use super::code::Code;
use super::outcome::CheckOutcome;
use crate::results::{SearchReport, SearchStep};
use crate::source::kinds::{COMPREHENSIONS, LOOPS};
use crate::source::{self, Definition, FunctionCall};
use crate::text::list;

/// Names that read input. A recursive function that uses one is probably asking the user again
/// after bad input, and is not a search.
const READERS: [&str; 8] = [
    "cin",
    "scanf",
    "fgets",
    "getline",
    "input",
    "read_line",
    "nextInt",
    "nextLine",
];

/// A function that calls itself, or a group of functions that call each other.
struct Cycle<'s> {
    /// The calls that form the cycle. Calls that are repeated, as in a loop, come first, because
    /// they are the most likely to be the search.
    calls: Vec<FunctionCall<'s>>,
    /// Whether the cycle looks like a search: one call can lead to several more, and the function
    /// does not read input.
    branches: bool,
    is_reached: bool,
}

pub fn check(code: &Code) -> CheckOutcome {
    let mut calls = code.index.calls.clone();
    let possible = cycles(code, &calls);
    calls.retain(|call| call.is_sure);
    let sure = cycles(code, &calls);
    let is_search = |cycle: &&Cycle| cycle.is_reached && cycle.branches;
    if let Some(cycle) = sure.iter().find(is_search) {
        cycle.shown(code, CheckOutcome::met(cycle.describe(code)))
    } else if let Some(cycle) = possible.iter().find(is_search) {
        let name = cycle.calls[0].mention.name;
        cycle.shown(
            code,
            CheckOutcome::undecided(format!(
                "the grader cannot tell whether this call of `{name}` is recursive, or calls \
                 another function with the same name"
            )),
        )
    } else if let Some(cycle) = sure.iter().find(|cycle| cycle.is_reached) {
        let met = CheckOutcome::met(cycle.describe(code));
        cycle.shown(
            code,
            met.needs_review(
                "this recursion may not be the search, because it does not seem to try several \
                 moves in turn",
            ),
        )
    } else if let Some(cycle) = sure.first() {
        cycle.shown(
            code,
            CheckOutcome::unmet(format!(
                "{}, but the program never runs that code",
                cycle.describe(code)
            )),
        )
    } else {
        no_cycle(code)
    }
}

/// Combines the result from the source with the trace of a run. The source alone cannot distinguish
/// a real search from recursive code that never runs, such as code under `#if 0`.
pub fn with_trace(from_source: CheckOutcome, search: &SearchReport) -> CheckOutcome {
    let step = search.step(SearchStep::Recursion);
    let at_the_step = |outcome| CheckOutcome {
        file: step.and_then(|step| step.file.clone()),
        line: step.and_then(|step| step.line),
        ..outcome
    };
    match (search.is_recursive, from_source.met) {
        (Some(true), Some(true)) => CheckOutcome {
            unsure: None,
            ..from_source
        },
        (Some(true), _) => at_the_step(CheckOutcome::met(
            "the search called itself when the program ran",
        )),
        (Some(false), _) if from_source.met != Some(false) && search.not_followed.is_none() => {
            at_the_step(CheckOutcome::unmet(
                "when the grader ran the program, it saw no recursive call while the knight moved",
            ))
        }
        (Some(false), Some(true)) => CheckOutcome {
            met: None,
            message: format!(
                "{}, but when the grader ran the program, it saw no recursive call while the \
                 knight moved",
                from_source.message
            ),
            unsure: None,
            ..from_source
        },
        _ => from_source,
    }
}

/// Whether the function could be the search. Functions that print the board, and implicitly called
/// functions such as constructors, are excluded because they have long loops too.
fn may_search(function: &Definition) -> bool {
    let name = function.name.to_lowercase();
    let prints = ["print", "show", "display"]
        .iter()
        .any(|word| name.starts_with(word));
    !prints && !function.is_called_implicitly()
}

/// Returns the result for a program with no recursion. It points to the longest loop, which is most
/// likely the search.
fn no_cycle(code: &Code) -> CheckOutcome {
    let unmet =
        CheckOutcome::unmet("no function calls itself, directly or through other functions");
    let searches = code.reached().filter(|item| may_search(&item.definition));
    let loops = searches.flat_map(|item| {
        let own = item.definition.own_nodes();
        own.filter(|node| node.is(&LOOPS) || node.is(&COMPREHENSIONS))
            .map(|node| (item.definition.source, node))
    });
    let start = code.start().map(|start| (start.source, start.node));
    match loops.max_by_key(|(_, node)| node.range().len()).or(start) {
        Some((source, node)) => unmet.at(source, node.line()),
        None => unmet,
    }
}

fn cycles<'s>(code: &Code<'s>, calls: &[FunctionCall<'s>]) -> Vec<Cycle<'s>> {
    let cycles = source::cycles(calls).into_iter();
    cycles.map(|calls| Cycle::new(code, &calls)).collect()
}

impl<'s> Cycle<'s> {
    /// Builds a cycle from its `calls`, which must be sorted by calling function.
    fn new(code: &Code, calls: &[FunctionCall<'s>]) -> Self {
        let forks = calls.windows(2).any(|two| two[0].from == two[1].from);
        let mut calls = calls.to_vec();
        calls.sort_by_key(|call| !call.is_repeated);
        let caller = &code.items[calls[0].from];
        // A loop that is written with a macro does not parse, so assume that a file with a parse
        // error may have a loop.
        let may_loop = calls[0].is_repeated
            || caller
                .definition
                .source
                .syntax()
                .first_unparsed_line
                .is_some();
        let reads = caller
            .mentions
            .iter()
            .any(|mention| READERS.contains(&mention.name));
        Self {
            branches: (forks || may_loop) && !reads,
            is_reached: caller.is_reached,
            calls,
        }
    }

    fn describe(&self, code: &Code) -> String {
        let mut names: Vec<String> = self
            .calls
            .iter()
            .map(|call| format!("`{}`", code.items[call.from].definition.name))
            .collect();
        names.sort();
        names.dedup();
        match &names[..] {
            [name] => format!("{name} calls itself"),
            _ => format!("{} call each other", list(&names)),
        }
    }

    fn shown(&self, code: &Code, outcome: CheckOutcome) -> CheckOutcome {
        let call = &self.calls[0];
        outcome.at(
            code.items[call.from].definition.source,
            call.mention.node.line(),
        )
    }
}
