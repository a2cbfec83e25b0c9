//! Lists candidate edits for a program that does not compile. The repair search uses these in place
//! of the usual edits. They come from the compiler's suggestions, from tokens that the parser found
//! missing, from the table of fixes in `build`, and from the operators' edits on the line of the
//! first error.

use std::ops::Range;

use super::edit::{CandidateEdit, EditKind, in_order};
use super::{operators, rules};
use crate::build::{Diagnostic, Diagnostics, FIX_TABLE, FixCost};
use crate::source::{self, DefinitionKind, Family, Node, Source, definitions, is_declared, words};
use crate::text::{closest, path, pattern};

/// Collects the edits to one file that might fix one compiler error.
struct CompileFixes<'s> {
    source: &'s Source,
    error: &'s Diagnostic,
    edits: Vec<CandidateEdit>,
}

/// Returns the edits that might fix the first error in the compiler's output, most likely first.
pub fn propose(sources: &[&Source], diagnostics: &Diagnostics) -> Vec<CandidateEdit> {
    let own = diagnostics
        .errors()
        .find(|error| error.is_in_students_file());
    let Some(error) = own.or(diagnostics.errors().next()) else {
        return Vec::new();
    };
    let (mut edits, mut nearby) = (Vec::new(), operators::propose(sources, ""));
    for &source in sources {
        let mut fixes = CompileFixes {
            source,
            error,
            edits: Vec::new(),
        };
        let place = error
            .place
            .as_ref()
            .filter(|place| place.file == source.path);
        fixes.add_compiler_suggestions(diagnostics);
        fixes.add_parser_fixes();
        fixes.add_signature_fixes(sources);
        if let Some(line) = place.map(|place| place.line) {
            fixes.add_fix_table_edits(fixes.offset(line + 1, 1));
            fixes.add_name_fixes(line, sources);
            let is_on_line = |edit: &mut CandidateEdit| {
                edit.file == source.path && edit.rank <= 3 && edit.line_in(source.text()) == line
            };
            for edit in nearby.extract_if(.., is_on_line) {
                fixes.add(edit.changes, edit.rank + 2, EditKind::Syntax);
            }
        }
        edits.extend(fixes.edits);
    }
    // Also try the edits of rank 0 anywhere in the program. The mistakes that they fix, such as a
    // missing `return`, are compile errors in some languages.
    let suspicious = nearby.into_iter().take_while(|edit| edit.rank == 0);
    edits.extend(suspicious.map(|edit| CandidateEdit {
        rank: 3,
        unit: None,
        ..edit
    }));
    in_order(edits)
}

impl CompileFixes<'_> {
    /// Adds an edit, unless `changes` is empty, overlaps itself or is outside the file.
    fn add(&mut self, changes: Vec<source::TextEdit>, rank: u8, kind: EditKind) {
        let text = self.source.text();
        let is_valid = changes
            .iter()
            .all(|(range, _)| text.get(range.clone()).is_some())
            && changes.windows(2).all(|two| two[0].0.end <= two[1].0.start);
        let Some((range, new)) = changes.first().filter(|_| is_valid) else {
            return;
        };
        let explanation = match new.trim() {
            mark @ (";" | ":" | ")" | "]" | "}" | ",") if range.is_empty() => {
                format!("This line needs a `{mark}`.")
            }
            _ => format!(
                "Your program does not compile because of this line. The compiler says: {}",
                self.error.message
            ),
        };
        let file = self.source.path.clone();
        self.edits.push(CandidateEdit {
            file,
            changes,
            rank,
            kind,
            explanation,
            unit: None,
        });
    }

    fn replace(&mut self, range: Range<usize>, new: impl Into<String>, rank: u8, kind: EditKind) {
        self.add(vec![(range, new.into())], rank, kind);
    }

    /// Converts a line and a column, both counted from 1, to a byte offset in the file.
    fn offset(&self, line: usize, column: usize) -> usize {
        let before = self
            .source
            .text()
            .split_inclusive('\n')
            .take(line.saturating_sub(1));
        before.map(str::len).sum::<usize>() + column.saturating_sub(1)
    }

    fn add_compiler_suggestions(&mut self, diagnostics: &Diagnostics) {
        for fix in diagnostics.fixes.iter().take(3) {
            let own = fix
                .iter()
                .filter(|one| path::same_name(&one.file_name, &self.source.path));
            let mut changes = Vec::from_iter(own.map(|one| {
                let [start, end] = [
                    (one.line_start, one.column_start),
                    (one.line_end, one.column_end),
                ]
                .map(|(line, column)| self.offset(line, column));
                (
                    start..end,
                    one.suggested_replacement.clone().unwrap_or_default(),
                )
            }));
            changes.sort_by_key(|(range, _)| range.start);
            self.add(changes, 0, EditKind::Syntax);
        }
    }

    /// Adds edits that insert a token that the parser found missing, such as `;`, or that delete a
    /// stray character that the parser had to skip.
    fn add_parser_fixes(&mut self) {
        let root = self.source.root();
        let is_made_up =
            |node: &Node| node.range().is_empty() && node.is(&[";", ")", "}", "]", ":", ","]);
        for node in root.all().filter(is_made_up).take(3) {
            self.replace(node.range(), node.kind(), 1, EditKind::Syntax);
        }
        for node in root
            .find(&["ERROR"])
            .filter(|node| node.text().len() == 1)
            .take(2)
        {
            self.replace(node.range(), "", 2, EditKind::Syntax);
        }
    }

    /// Adds edits from the entries of `FIX_TABLE` that match the error and cost points.
    ///
    /// Matches nearest to the error's line come first. A cause is usually before its error, so
    /// distance after `end_of_line` counts eight times as much.
    fn add_fix_table_edits(&mut self, end_of_line: usize) {
        let text = self.source.text();
        let language = self.source.syntax().grammar;
        for fix in (FIX_TABLE.fixes.iter()).filter(|fix| fix.languages.contains(&language)) {
            let charged = match &fix.cost {
                FixCost::Charged(charged) if fix.error.is_match(&self.error.text) => charged,
                _ => continue,
            };
            let kind = match charged.is_declaration {
                true => EditKind::Declaration,
                false => EditKind::Syntax,
            };
            let mut matches =
                rules::matches(&charged.find, &charged.replace, "", text, 0..text.len());
            matches.sort_by_key(|found| {
                let at = found.changes[0].0.start;
                at.abs_diff(end_of_line) * if at >= end_of_line { 8 } else { 1 }
            });
            for (found, place) in matches.into_iter().zip(0..3) {
                self.add(found.changes, charged.rank + place, kind);
            }
        }
    }

    /// Adds edits for the names that the error message quotes. Each name may be misspelt where it
    /// is used, declared with different capitals, or (in Java) missing `static`.
    fn add_name_fixes(&mut self, line: usize, all: &[&Source]) {
        pattern!(QUOTED = r"['`](?:\w+::)*(\w+)[('`]|symbol: +\w+ (\w+)|non-static \w+ (\w+)");
        let (root, family) = (self.source.root(), self.source.syntax().grammar.family());
        let named = QUOTED
            .captures_iter(&self.error.text)
            .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
        for name in named.take(3) {
            let known = all
                .iter()
                .flat_map(|source| source.root().all())
                .filter(|node| node.is_name());
            let meant = closest(name, known.map(Node::text).filter(|other| *other != name));
            if let Some(typed) = root
                .all()
                .find(|node| node.text() == name && node.line() == line)
                && let Some(meant) = meant
            {
                self.replace(typed.range(), meant, 2, EditKind::Syntax);
            }
            for declared in root
                .all()
                .filter(|node| {
                    node.is_name() && is_declared(*node) && node.text().eq_ignore_ascii_case(name)
                })
                .take(2)
            {
                let member = declared
                    .ancestors()
                    .take(2)
                    .find(|up| up.is(&["method_declaration", "field_declaration"]));
                match member
                    .and_then(|member| member.child("type"))
                    .map(|kind| kind.range().start)
                {
                    _ if declared.text() != name => {
                        self.replace(declared.range(), name, 3, EditKind::Syntax)
                    }
                    Some(at) if family == Family::Java => {
                        self.replace(at..at, "static ", 1, EditKind::Declaration)
                    }
                    _ => {}
                }
            }
        }
    }

    /// Adds edits for a C++ function definition that does not match its prototype. The definition
    /// either lacks its class name, as in `void undo()` for `void Board::undo()`, or differs in
    /// `const`.
    fn add_signature_fixes(&mut self, all: &[&Source]) {
        let head_of = |node: &Node| node.is(&["function_declarator"]);
        let holders = all.iter().flat_map(|source| definitions(source));
        let outer = holders
            .filter(|holder| matches!(holder.kind, DefinitionKind::File | DefinitionKind::Type));
        let prototypes = Vec::from_iter(outer.flat_map(|holder| {
            holder
                .own_nodes()
                .filter(head_of)
                .map(move |head| (holder.name, head))
        }));
        for function in definitions(self.source).filter(|one| one.kind == DefinitionKind::Function)
        {
            let mut same_name = prototypes
                .iter()
                .filter(|(_, head)| head.declared().text() == function.name);
            let (Some(head), Some(&(class, declared)), None) = (
                function.node.all().find(head_of),
                same_name.next(),
                same_name.next(),
            ) else {
                continue;
            };
            let consts = |head: Node| words(head.text()).filter(|word| *word == "const").count();
            let scope = if class.is_empty() {
                String::new()
            } else {
                format!("{class}::")
            };
            if function.owner.is_none() && !class.is_empty() {
                self.replace(head.range(), scope + head.text(), 1, EditKind::Declaration);
            } else if consts(head) != consts(declared) {
                self.replace(
                    head.range(),
                    scope + declared.text(),
                    1,
                    EditKind::Declaration,
                );
            }
        }
    }
}
