//! Makes a copy of a C or C++ program that reports the memory which it never frees.
//!
//! LeakSanitizer needs `ptrace`, which the sandbox forbids, and Windows has no such tool. So the source
//! is rewritten. Each place that allocates gets a number, and `leaks/runtime.c` keeps a table of the
//! blocks that are not yet freed. For example, `malloc(8)` becomes `grader_malloc(3, 8)`, and `new Node`
//! becomes `(GraderSite(4), new Node)`. After the last destructor has run, the program prints the
//! number of the place that allocated the oldest block in the table.

use std::collections::HashSet;

use crate::build::Sources;
use crate::source::{Defines, Edit, Family, Node, Source, after_first_includes, definitions};
use crate::text::pattern;

const HEADER: &str = include_str!("leaks/runtime.h");
const RUNTIME: &str = include_str!("leaks/runtime.c");

// A C function that allocates. `getline` is the one of POSIX only if its first argument is an address.
pattern!(
    ALLOCATION = r"(\.|->)?\s*((?:\bstd)?(?:::)?\b(?:(malloc|calloc|realloc|strdup|strndup)\s*\(|(getline)\s*\(\s*&))"
);
// A student's own variable or method of this name is renamed everywhere, and so still works.
pattern!(FREE = r"(?:\bstd::)?\bfree\b");
pattern!(REPORT = r"\x1eleaks ([0-9]+) ([0-9]+) ([01])\r?\n");

/// The C++ functions that call `new` for the student.
const SMART_POINTER_FUNCTIONS: [&str; 2] = ["make_shared", "make_unique"];

pub struct InstrumentedCopy {
    pub sources: Sources,
    /// The places that allocate. The runtime numbers them from 1.
    sites: Vec<AllocationSite>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AllocationSite {
    pub file: String,
    pub line: usize,
    pub code: String,
    /// `delete` or `free`, whichever releases what is allocated here. A smart pointer needs neither.
    pub released_by: Option<&'static str>,
}

/// What one run of the copy reported.
#[derive(Debug, PartialEq)]
pub enum LeakReport<'a> {
    AllFreed,
    Leaked {
        site: &'a AllocationSite,
        blocks: usize,
        /// Whether the program ended by calling `exit`, which skips the destructors of local variables.
        has_called_exit: bool,
    },
}

impl InstrumentedCopy {
    pub fn of(sources: &Sources) -> Self {
        let mut copy = Self {
            sources: sources.clone(),
            sites: Vec::new(),
        };
        let own_functions = (sources.own_in_use(Family::C).flat_map(definitions))
            .filter(|one| one.kind == Defines::Function && one.owner.is_none());
        let own_functions = HashSet::from_iter(own_functions.map(|one| one.name));
        // A driver may free or enlarge a block of the student's, so the assignment's files are rewritten too.
        for source in (sources.files.iter()).filter(|file| sources.in_use.contains(&file.path)) {
            let mut edits = copy.c_calls(source, &own_functions);
            if source.is_students() {
                edits.extend(copy.cpp_expressions(source));
            }
            // The header follows the first includes, so that a precompiled header can still be used.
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

    /// Reads the report from what a run printed as errors. Returns `None` if the run made no report.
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

    /// Records a place that allocates, and returns its number. What the assignment's own files allocate
    /// is not the student's to free, and gets the number 0.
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
            line: text[..start].matches('\n').count() + 1,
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

    /// These edits go by the text and not by the syntax tree, so that they reach into macros.
    fn c_calls(&mut self, source: &Source, own_functions: &HashSet<&str>) -> Vec<Edit> {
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

    fn cpp_expressions(&mut self, source: &Source) -> Vec<Edit> {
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

/// The name of the plain function that a call calls, without `std::` or template arguments.
fn called_name(call: Node<'_>) -> Option<&str> {
    let function = call.child("function")?.text().split('<').next()?;
    Some(function.trim_start_matches("std::").trim())
}
