//! Adds code that makes an edited program count its own work and skip its sleeps.
//!
//! With a time limit, an edit could pass on an idle machine and fail on a busy one. So each loop
//! iteration and each function call counts as one *step*, and the program exits when it has used
//! all of its steps. The code that is added for each language is in `runtime/`.

use super::syntax::{arguments, called, is_block};
use crate::source::kinds::LOOPS;
use crate::source::{
    self, DefinitionKind, Family, Node, Source, after_first_includes, definitions,
};

/// The environment variable with the number of the edit to run.
pub const CHOICE: &str = "GRADER_EDIT";
/// The environment variable with the number of steps that the run may take.
pub const STEPS: &str = "GRADER_STEPS";
/// The exit code of a program that has used up its steps.
pub const OUT_OF_STEPS: i32 = 86;

const SLEEPS: [&str; 4] = ["sleep", "usleep", "sleep_for", "Sleep"];

/// The support code that is added to one file, to read which edit is selected and to count steps.
pub struct CountingRuntime {
    /// The byte offset in the file at which `code` is inserted.
    pub at: usize,
    pub code: String,
    /// An expression, in the file's language, for the number of the selected edit.
    pub choice: String,
    /// A call that counts one step. In C and Java it returns false, so it can be an `if` condition.
    step: String,
}

impl CountingRuntime {
    /// Returns the support code for `source`. `place` is the file's index in the program, which
    /// gives its Java helper class a unique name.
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

    /// Returns the insertions that count steps and skip sleeps in `source`, in source order.
    pub fn insertions(&self, source: &Source) -> Vec<source::TextEdit> {
        let functions = definitions(source).filter(|one| one.kind == DefinitionKind::Function);
        // Skip constructors, which may have to begin by calling another constructor, and `const` or
        // `constexpr` functions, which cannot change a counter.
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

/// Returns the changes that let one JVM run many edits in turn. `main` starts by calling
/// `runEachEdit`, and `System.exit` is replaced so that it ends only the current edit's run.
fn for_a_shared_jvm(source: &Source, class: &str) -> Vec<source::TextEdit> {
    let mains = definitions(source)
        .filter(|one| one.kind == DefinitionKind::Function && one.name == "main");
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

/// Returns the insertions that turn `sleep(2)` into `sleep(0 * (2))`, in source order.
pub fn without_sleeps(source: &Source) -> Vec<source::TextEdit> {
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
