//! Makes an edited program count its own work, and skip its sleeps.
//!
//! A limit on time would let an edit pass on an idle machine and fail on a busy one. So each turn of a
//! loop and each call is counted as a step, and the program exits when its steps are used up.

use super::syntax::{arguments, called, is_block};
use crate::source::kinds::LOOPS;
use crate::source::{self, Defines, Family, Node, Source, after_first_includes, definitions};

/// The environment variables that hold the number of the chosen edit, and the steps that are allowed.
pub const CHOICE: &str = "GRADER_EDIT";
pub const STEPS: &str = "GRADER_STEPS";
/// The exit code of a program that has used up its steps.
pub const OUT_OF_STEPS: i32 = 86;

const SLEEPS: [&str; 4] = ["sleep", "usleep", "sleep_for", "Sleep"];

/// The code that one file needs in order to read its choice and to count.
pub struct CountingRuntime {
    /// The offset at which `code` goes.
    pub at: usize,
    pub code: String,
    /// An expression for the number of the chosen edit.
    pub choice: String,
    /// A call that counts one step, and gives false.
    step: String,
}

impl CountingRuntime {
    /// `place` tells the file from the program's other files.
    pub fn of(source: &Source, place: usize) -> Self {
        let (end, class) = (source.text().len(), format!("GraderEdit{place}"));
        let future = source.root().find(&["future_import_statement"]).last();
        let (at, code, choice, step) = match source.syntax().grammar.family() {
            Family::C => (
                after_first_includes(source),
                include_str!("runtime/count.h"),
                "grader_edit",
                "grader_step()",
            ),
            Family::Rust => (
                end,
                include_str!("runtime/count.rs"),
                "grader_edit()",
                "grader_step()",
            ),
            Family::Java => (
                end,
                include_str!("runtime/Count.java"),
                "Count.CHOICE",
                "Count.step()",
            ),
            Family::Python => (
                future.map_or(0, |last| last.range().end),
                include_str!("runtime/count.py"),
                "",
                "grader_step()",
            ),
        };
        let [code, choice, step] = [code, choice, step].map(|text| text.replace("Count", &class));
        Self {
            at,
            code: format!("\n{code}"),
            choice,
            step,
        }
    }

    /// The insertions that count the steps and skip the sleeps, in order.
    pub fn insertions(&self, source: &Source) -> Vec<source::Edit> {
        let functions = definitions(source).filter(|one| one.kind == Defines::Function);
        // A constructor may have to begin with a call of another, and a constant function cannot count.
        let functions = functions.filter(|one| !one.is_constructor() && !is_constant(one.node));
        let loops = source
            .root()
            .find(&LOOPS)
            .filter(|node| !node.ancestors().any(is_constant));
        let bodies = functions
            .map(|one| one.node)
            .chain(loops)
            .filter_map(|node| node.child("body"));
        let (step, text) = (&self.step, source.text());
        let mut insertions = Vec::from_iter(bodies.map(|body| {
            let at = body.range().start;
            let line = text[..at].rsplit('\n').next().unwrap_or_default();
            let (at, new) = match source.syntax().grammar.family() {
                Family::Python if line.trim().is_empty() => (at, format!("{step}\n{line}")),
                Family::Python => (at, format!("{step}; ")),
                _ if is_block(body) => (at + 1, format!(" {step};")),
                _ => (at, format!("if ({step}) ; else ")),
            };
            (at..at, new)
        }));
        insertions.extend(without_sleeps(source));
        if let Some(class) = self.step.strip_suffix(".step()") {
            insertions.extend(for_a_shared_jvm(source, class));
        }
        insertions.sort_by_key(|(range, _)| range.start);
        insertions
    }
}

/// Lets `main` run many edits in turn, and keeps `System.exit` from ending them all.
fn for_a_shared_jvm(source: &Source, class: &str) -> Vec<source::Edit> {
    let mains =
        definitions(source).filter(|one| one.kind == Defines::Function && one.name == "main");
    let starts = mains.filter_map(|main| {
        let at = main.node.child("body")?.range().start + 1;
        let arguments = main.node.child("parameters")?.last_name()?.text();
        Some((
            at..at,
            format!(" if ({class}.runEachEdit({arguments})) return;"),
        ))
    });
    let exits = source
        .code()
        .match_indices("System.exit")
        .map(|(at, _)| (at..at + "System".len(), class.into()));
    starts.chain(exits).collect()
}

fn is_constant(function: Node) -> bool {
    function.text().starts_with("const fn")
        || function.children().any(|part| part.text() == "constexpr")
}

/// The insertions that turn `sleep(2)` into `sleep(0 * (2))`, in order.
pub fn without_sleeps(source: &Source) -> Vec<source::Edit> {
    let calls = source
        .root()
        .all()
        .filter(|call| called(*call).is_some_and(|name| SLEEPS.contains(&name.text())));
    let lengths = calls.filter_map(|call| Some(arguments(call).first()?.range()));
    let around = lengths.flat_map(|range| {
        [
            (range.start..range.start, "0 * (".into()),
            (range.end..range.end, ")".into()),
        ]
    });
    around.collect()
}
