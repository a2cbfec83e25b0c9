//! A cycle of calls that the program's start reaches.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::code::Code;
use super::outcome::Outcome;
use crate::source::{Definition, LAMBDAS, Mention, Node, Receiver};
use crate::text::list;

const LOOPS: [&str; 12] = [
    "for_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "while_statement",
    "do_statement",
    "for_expression",
    "while_expression",
    "loop_expression",
    "generator_expression",
    "list_comprehension",
    "set_comprehension",
    "method_reference",
];
/// A function that calls itself after one of these is asking again, and not searching.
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

#[derive(Clone, Copy)]
struct Call<'s> {
    from: usize,
    to: usize,
    mention: Mention<'s>,
    is_sure: bool,
    /// Whether it is in a loop, or in a lambda that a library may call many times.
    is_repeated: bool,
}

/// Functions that all lead to each other.
struct Cycle<'s> {
    /// The likeliest to be the search's first.
    calls: Vec<Call<'s>>,
    /// Whether one call can lead to several more, as in a search.
    branches: bool,
    is_reached: bool,
}

pub fn check(code: &Code) -> Outcome {
    let mut calls = calls(code);
    let possible = cycles(code, &calls);
    calls.retain(|call| call.is_sure);
    let sure = cycles(code, &calls);
    let is_search = |cycle: &&Cycle| cycle.is_reached && cycle.branches;
    if let Some(cycle) = sure.iter().find(is_search) {
        cycle.shown(code, Outcome::met(cycle.describe(code)))
    } else if let Some(cycle) = possible.iter().find(is_search) {
        let name = cycle.calls[0].mention.name;
        cycle.shown(
            code,
            Outcome::untold(format!(
                "this `{name}` may be the function that it stands in, or another"
            )),
        )
    } else if let Some(cycle) = sure.iter().find(|cycle| cycle.is_reached) {
        let met = Outcome::met(cycle.describe(code));
        cycle.shown(
            code,
            met.but(
                "that recursion does not look like a search, which tries several moves in turn",
            ),
        )
    } else if let Some(cycle) = sure.first() {
        cycle.shown(
            code,
            Outcome::unmet(format!(
                "{}, but the program never calls it",
                cycle.describe(code)
            )),
        )
    } else {
        no_cycle(code)
    }
}

/// The loops that clear a board or print it are long too.
fn may_search(function: &Definition) -> bool {
    let name = function.name.to_lowercase();
    let prints = ["print", "show", "display"]
        .iter()
        .any(|word| name.starts_with(word));
    !prints && !function.is_called_unseen()
}

/// Points to the longest loop, which is most likely the search.
fn no_cycle(code: &Code) -> Outcome {
    let unmet = Outcome::unmet("no function calls itself, directly or through others");
    let searches = code.reached().filter(|item| may_search(&item.definition));
    let loops = searches.flat_map(|item| {
        let own = item.definition.own_nodes();
        own.filter(|node| node.is(&LOOPS))
            .map(|node| (item.definition.source, node))
    });
    let start = code.start().map(|start| (start.source, start.node));
    match loops.max_by_key(|(_, node)| node.range().len()).or(start) {
        Some((source, node)) => unmet.at(source, node.line()),
        None => unmet,
    }
}

fn calls<'s>(code: &Code<'s>) -> Vec<Call<'s>> {
    let mut calls = Vec::new();
    for (from, item) in code.items.iter().enumerate() {
        for &mention in &item.mentions {
            for target in code.targets(&item.definition, &mention) {
                let is_repeated = !mention.is_call || is_in_a_loop(mention.node, &item.definition);
                // Of two overloads, one passes a call on to the other once, and not in a loop.
                let is_overload = matches!(mention.receiver, Receiver::None | Receiver::Own);
                let is_sure =
                    target.is_sure || (is_overload && (is_repeated || target.index != from));
                calls.push(Call {
                    from,
                    to: target.index,
                    mention,
                    is_sure,
                    is_repeated,
                });
            }
        }
    }
    calls
}

fn is_in_a_loop(name: Node, user: &Definition) -> bool {
    let mut around = name.ancestors().take_while(|node| *node != user.node);
    around.any(|node| node.is(&LOOPS) || node.is(&LAMBDAS))
}

fn cycles<'s>(code: &Code<'s>, calls: &[Call<'s>]) -> Vec<Cycle<'s>> {
    let graph = DiGraphMap::<usize, ()>::from_edges(calls.iter().map(|call| (call.from, call.to)));
    let mut knot_of = vec![0; code.items.len()];
    let knots = kosaraju_scc(&graph);
    for (number, knot) in knots.iter().enumerate() {
        for &index in knot {
            knot_of[index] = number;
        }
    }
    let mut inside = calls.to_vec();
    inside.retain(|call| knot_of[call.from] == knot_of[call.to]);
    inside.sort_by_key(|call| (knot_of[call.from], call.from));
    let cycles = inside.chunk_by(|a, b| knot_of[a.from] == knot_of[b.from]);
    cycles.map(|calls| Cycle::new(code, calls)).collect()
}

impl<'s> Cycle<'s> {
    /// `calls` are in the order of their callers.
    fn new(code: &Code, calls: &[Call<'s>]) -> Self {
        let forks = calls.windows(2).any(|two| two[0].from == two[1].from);
        let mut calls = calls.to_vec();
        calls.sort_by_key(|call| !call.is_repeated);
        let caller = &code.items[calls[0].from];
        // A loop that is written with a macro does not parse.
        let may_loop = calls[0].is_repeated || caller.definition.source.syntax().flaw.is_some();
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

    fn shown(&self, code: &Code, outcome: Outcome) -> Outcome {
        let call = &self.calls[0];
        outcome.at(
            code.items[call.from].definition.source,
            call.mention.node.line(),
        )
    }
}
