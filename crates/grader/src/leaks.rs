//! Makes a copy of a C or C++ program that reports the memory which it never frees. The examiner
//! runs this copy when it checks a program for leaks. LeakSanitizer cannot be used, because it
//! needs `ptrace`, which the sandbox forbids, and because Windows does not have it.
//!
//! The source is rewritten so that each *site* (a place that allocates memory) has a number. For
//! example, `malloc(8)` becomes `grader_malloc(3, 8)`, and `new Node` becomes `(GraderSite(4), new
//! Node)`. `leaks/runtime.c` keeps a table of the blocks that are not yet freed. After the last
//! destructor has run, it prints the site of the oldest block in the table.

use std::collections::HashSet;

use crate::build::Sources;
use crate::source::{
    DefinitionKind, Family, Node, Source, TextEdit, after_first_includes, definitions, line_at,
};
use crate::text::pattern;

const HEADER: &str = include_str!("leaks/runtime.h");
const RUNTIME: &str = include_str!("leaks/runtime.c");

// Matches a call of a C function that allocates memory. `getline` matches only if its first
// argument starts with `&`, which tells the POSIX function from C++'s `std::getline`.
pattern!(
    ALLOCATION = r"(\.|->)?\s*((?:\bstd)?(?:::)?\b(?:(malloc|calloc|realloc|strdup|strndup)\s*\(|(getline)\s*\(\s*&))"
);
// Matches the name `free`. A student's own variable or method called `free` also matches, but it is
// renamed everywhere, so the program still works.
pattern!(FREE = r"(?:\bstd::)?\bfree\b");
// Matches the keyword `new` before a type's name, as in `new Node`.
pattern!(NEW = r"\bnew\s+[A-Za-z_:]");
pattern!(REPORT = r"\x1eleaks ([0-9]+) ([0-9]+) ([01])\r?\n");

/// The C++ functions that call `new` for the student.
const SMART_POINTER_FUNCTIONS: [&str; 2] = ["make_shared", "make_unique"];

/// A copy of a program's sources that reports leaked memory when it exits.
pub struct InstrumentedCopy {
    pub sources: Sources,
    /// The places in the source that allocate memory. The runtime's site number 1 is index 0 here.
    sites: Vec<AllocationSite>,
    /// The file and line of a `new` that the copy cannot track, such as one inside a macro. If
    /// there is one, the copy may miss a leak.
    pub untracked_new: Option<(String, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AllocationSite {
    pub file: String,
    pub line: usize,
    pub code: String,
    /// The correct way to release this memory: `delete` or `free`. It is `None` for a smart
    /// pointer.
    pub released_by: Option<&'static str>,
}

/// The result of one run of the leak-checking copy.
#[derive(Debug, PartialEq)]
pub enum LeakReport<'a> {
    AllFreed,
    Leaked {
        site: &'a AllocationSite,
        blocks: usize,
        /// Whether the program ended by calling `exit`, which skips the destructors of local
        /// variables.
        has_called_exit: bool,
    },
}

impl InstrumentedCopy {
    pub fn of(sources: &Sources) -> Self {
        let mut copy = Self {
            sources: sources.clone(),
            sites: Vec::new(),
            untracked_new: sources.own_in_use(Family::C).find_map(untracked_new),
        };
        let own_functions = (sources.own_in_use(Family::C).flat_map(definitions))
            .filter(|one| one.kind == DefinitionKind::Function && one.owner.is_none());
        let own_functions = HashSet::from_iter(own_functions.map(|one| one.name));
        // Rewrite the assignment's own files too, because the instructor's test code may `free` or
        // `realloc` a block that the student's code allocated.
        for source in (sources.files.iter()).filter(|file| sources.in_use.contains(&file.path)) {
            let mut edits = copy.c_calls(source, &own_functions);
            if source.is_students() {
                edits.extend(copy.cpp_expressions(source));
            }
            // Put the header after the first `#include` lines, so that a precompiled header still
            // works.
            let place = after_first_includes(source);
            edits.retain(|(range, _)| range.start >= place);
            edits.insert(0, (place..place, format!("\n{HEADER}\n")));
            edits.sort_by_key(|(range, _)| (range.start, range.end));
            let mut rewritten = Source::new(&source.path, source.text());
            rewritten.edit(edits);
            if source.path == sources.main {
                let runtime = RUNTIME.replace("#include \"runtime.h\"", "");
                rewritten.append(&runtime);
            }
            copy.sources.rewrite(&source.path, rewritten.text().into());
        }
        copy
    }

    /// Parses the leak report in a run's standard error. Returns `None` if there is no valid
    /// report, for example because the program crashed.
    pub fn report(&self, errors: &[u8]) -> Option<LeakReport<'_>> {
        let errors = String::from_utf8_lossy(errors);
        let fields = REPORT.captures_iter(&errors).last()?;
        Some(match fields[1].parse::<usize>().ok()?.checked_sub(1) {
            None => LeakReport::AllFreed,
            Some(index) => LeakReport::Leaked {
                site: self.sites.get(index)?,
                blocks: fields[2].parse().ok()?,
                has_called_exit: &fields[3] == "1",
            },
        })
    }

    /// Records a place that allocates memory, and returns its site number. Returns 0 ("do not
    /// track") for a file that the assignment provides, because the student need not free that
    /// memory.
    fn add_site(
        &mut self,
        source: &Source,
        offset: usize,
        released_by: Option<&'static str>,
    ) -> usize {
        if !source.is_students() {
            return 0;
        }
        let text = source.text();
        let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        self.sites.push(AllocationSite {
            file: source.path.clone(),
            line: line_at(text, offset),
            code: text[start..]
                .lines()
                .next()
                .unwrap_or_default()
                .trim()
                .into(),
            released_by,
        });
        self.sites.len()
    }

    /// Returns the edits that redirect `malloc`, `free` and similar calls to the runtime. It
    /// searches the text and not the syntax tree, so that it also finds calls inside macros.
    fn c_calls(&mut self, source: &Source, own_functions: &HashSet<&str>) -> Vec<TextEdit> {
        let frees = FREE.find_iter(source.code());
        let mut edits = Vec::from_iter(frees.map(|found| (found.range(), "grader_free".into())));
        for found in ALLOCATION.captures_iter(source.code()) {
            let (Some(call), Some(name)) = (found.get(2), found.get(3).or(found.get(4))) else {
                continue;
            };
            if found.get(1).is_none() && !own_functions.contains(name.as_str()) {
                let site = self.add_site(source, call.start(), Some("free"));
                let end = name.end() + source.code()[name.end()..].find('(').map_or(0, |at| at + 1);
                edits.push((
                    call.start()..end,
                    format!("grader_{}({site}, ", name.as_str()),
                ));
            }
        }
        edits
    }

    /// Returns the edits that give a site number to each `new`, `make_shared` and `make_unique`,
    /// and that record each call of `exit`.
    fn cpp_expressions(&mut self, source: &Source) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        for node in source.root().find(&["new_expression", "call_expression"]) {
            let (start, end) = (node.range().start, node.range().end);
            let mut site =
                |released_by| format!("GraderSite({})", self.add_site(source, start, released_by));
            let first = match called_name(node) {
                _ if node.is(&["new_expression"]) => site(Some("delete")),
                Some(name) if SMART_POINTER_FUNCTIONS.contains(&name) => site(None),
                Some("exit") => "grader_calls_exit()".into(),
                _ => continue,
            };
            edits.extend([
                (start..start, format!("({first}, ")),
                (end..end, ")".into()),
            ]);
        }
        edits
    }
}

/// Returns the file and line of the first `new` in `source` that is not parsed as an expression.
fn untracked_new(source: &Source) -> Option<(String, usize)> {
    let expressions = source.root().find(&["new_expression"]);
    let tracked = Vec::from_iter(expressions.map(Node::range));
    let mut keywords = NEW.find_iter(source.code()).map(|found| found.start());
    let offset = keywords.find(|offset| !tracked.iter().any(|range| range.contains(offset)))?;
    Some((source.path.clone(), line_at(source.text(), offset)))
}

/// Returns the name of the function that `call` calls, without `std::` or template arguments.
fn called_name(call: Node<'_>) -> Option<&str> {
    let function = call.child("function")?.text().split('<').next()?;
    Some(function.trim_start_matches("std::").trim())
}
