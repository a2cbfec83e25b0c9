//! Edits for a program that does not build: the compiler's own, and then those that its first error
//! suggests.

use std::ops::Range;

use super::edit::{Edit, Problem};
use crate::build::{Diagnostic, Diagnostics};
use crate::source::{Family, Node, Source, definitions, is_declared};
use crate::text::{closest, path, pattern};

pattern!(FIX_IT = r#"(?m)^fix-it:"(.*)":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$"#);
// rustc shows the whole of a mended line, or one that is to be added, or else underlines a part.
pattern!(MENDED_LINE = r"(?m)^ *(\d+) ([|~+]) (.*)$");
pattern!(UNDERLINED = r"(?m)^ *(\d+) \| .*\n(?: *\| .*\n)*? *\| ( *)([\^-]+) help: .*: `(.*)`$");
pattern!(QUOTED = r"['`](?:\w+::)*(\w+)[('`]|symbol: +\w+ (\w+)|non-static \w+ (\w+)");

/// Typed on the line of the error, and what may have been meant.
const SWAPS: [(&str, &str); 14] = [
    ("<<", ">>"),
    (">>", "<<"),
    (".", "->"),
    ("->", "."),
    (" = ", " == "),
    (",", ";"),
    (";", ","),
    ("()", ""),
    (".length()", ".length"),
    (".length", ".size()"),
    (".length", ".length()"),
    ("else if", "elif"),
    ("&&", "and"),
    ("++", " += 1"),
];

struct Fixes<'s> {
    source: &'s Source,
    edits: Vec<Edit>,
}

pub fn propose(sources: &[&Source], said: &Diagnostics) -> Vec<Edit> {
    let Some(error) = said
        .errors()
        .find(|error| error.is_in_students_file())
        .or(said.errors().next())
    else {
        return Vec::new();
    };
    let mut edits = Vec::new();
    for &source in sources {
        let mut fixes = Fixes {
            source,
            edits: Vec::new(),
        };
        fixes.of_gcc(said.text());
        fixes.of_names(error, said.text(), sources);
        if let Some(place) = error
            .place
            .as_ref()
            .filter(|place| place.file == source.path)
        {
            fixes.of_rustc(&error.text);
            fixes.on_line(place.line);
        }
        fixes.of_parser();
        edits.extend(fixes.edits);
    }
    edits.sort_by_key(|edit| edit.rank);
    let mut seen = std::collections::HashSet::new();
    edits.retain(|edit| seen.insert((edit.file.clone(), edit.changes.clone())));
    edits
}

impl Fixes<'_> {
    fn add(&mut self, range: Range<usize>, new: impl Into<String>, rank: u8, problem: Problem) {
        let (text, new) = (self.source.text(), new.into());
        if text.get(range.clone()).is_some_and(|old| old != new) {
            self.edits.push(Edit {
                file: self.source.path.clone(),
                changes: vec![(range, new)],
                rank,
                problem,
                unit: None,
            });
        }
    }

    fn is(&self, family: Family) -> bool {
        self.source.syntax().grammar.family() == family
    }

    /// Without its line break. Lines count from 1.
    fn line(&self, number: usize) -> Range<usize> {
        let mut lines = self.source.text().split('\n');
        let start: usize = lines
            .by_ref()
            .take(number.saturating_sub(1))
            .map(|line| line.len() + 1)
            .sum();
        let start = start.min(self.source.text().len());
        start..start + lines.next().map_or(0, str::len)
    }

    /// Where a line's code ends, before any comment.
    fn end_of_code(&self, number: usize) -> Option<usize> {
        let leaves = self
            .source
            .root()
            .all()
            .filter(|node| node.is_leaf() && !node.is_comment() && !node.range().is_empty());
        leaves
            .filter(|leaf| leaf.line() == number)
            .map(|leaf| leaf.range().end)
            .max()
    }

    fn of_gcc(&mut self, said: &str) {
        for found in FIX_IT
            .captures_iter(said)
            .take(3)
            .filter(|found| path::name(&found[1]) == path::name(&self.source.path))
        {
            let [start, end] = [2, 4].map(|at| {
                let [line, column] = [at, at + 1].map(|at| found[at].parse::<usize>().unwrap_or(1));
                self.line(line).start + column.saturating_sub(1)
            });
            let problem = if found[6].contains(char::is_alphabetic) {
                Problem::Name
            } else {
                Problem::Syntax
            };
            self.add(
                start..end.max(start),
                found[6].replace("\\012", "\n").replace("\\n", "\n"),
                0,
                problem,
            );
        }
    }

    fn of_rustc(&mut self, error: &str) {
        for help in error.split("\nhelp: ").skip(1) {
            let replaces = help.contains(" - ");
            for found in MENDED_LINE.captures_iter(help).take(2) {
                let line = self.line(found[1].parse().unwrap_or(1));
                match &found[2] {
                    "+" if !replaces => self.add(
                        line.start..line.start,
                        format!("{}\n", &found[3]),
                        0,
                        Problem::Declaration,
                    ),
                    _ => self.add(line, &found[3], 0, Problem::Declaration),
                }
            }
        }
        for found in UNDERLINED.captures_iter(error) {
            let start = self.line(found[1].parse().unwrap_or(1)).start + found[2].len();
            self.add(
                start..start + found[3].len(),
                &found[4],
                0,
                Problem::Declaration,
            );
            self.add(start..start, &found[4], 1, Problem::Syntax);
        }
    }

    /// What the parser had to make up, or to pass over.
    fn of_parser(&mut self) {
        let is_made_up =
            |node: &Node| node.range().is_empty() && node.is(&[";", ")", "}", "]", ":", ","]);
        for node in self.source.root().all().filter(is_made_up).take(3) {
            self.add(
                node.range(),
                node.kind(),
                if node.is(&["}"]) { 3 } else { 1 },
                Problem::Syntax,
            );
        }
        for node in self
            .source
            .root()
            .find(&["ERROR"])
            .filter(|node| node.text().len() == 1)
            .take(2)
        {
            self.add(node.range(), "", 2, Problem::Syntax);
        }
        self.of_braces();
    }

    /// A lost `}` is reported at the end of the file, but the indentation shows where it was.
    fn of_braces(&mut self) {
        let (code, mut open, mut offset) = (self.source.code(), Vec::new(), 0);
        if code.matches('{').count() <= code.matches('}').count() {
            return;
        }
        let mut end_of_code = 0;
        for line in code.split_inclusive('\n') {
            let (words, depth) = (line.trim(), line.len() - line.trim_start().len());
            let is_label = words.ends_with(':') || words.starts_with('#') || words.is_empty();
            if !is_label
                && open.last().is_some_and(|&opened| {
                    depth < opened || (depth == opened && !words.starts_with('}'))
                })
            {
                break;
            }
            for brace in words.chars() {
                match brace {
                    '{' => open.push(depth),
                    '}' => drop(open.pop()),
                    _ => {}
                }
            }
            if !words.is_empty() {
                end_of_code = offset + line.trim_end().len();
            }
            offset += line.len();
        }
        self.add(end_of_code..end_of_code, "\n}", 1, Problem::Syntax);
    }

    fn on_line(&mut self, number: usize) {
        let ending = if self.is(Family::Python) { ":" } else { ";" };
        let before = (1..number)
            .rev()
            .take(8)
            .find_map(|earlier| self.end_of_code(earlier));
        for end in [self.end_of_code(number), before].into_iter().flatten() {
            let last = self.source.text()[..end]
                .chars()
                .next_back()
                .map_or(0, |last| if ";:{".contains(last) { 1 } else { 0 });
            if last == 0 {
                self.add(end..end, ending, 1, Problem::Syntax);
            } else if self.is(Family::Rust) {
                self.add(end - 1..end, "", 4, Problem::Syntax);
            }
        }
        let line = self.line(number);
        let code = &self.source.code()[line.clone()];
        self.of_brackets(line.start, code);
        // A lambda's error is where it uses what it did not capture.
        let above = self.line(number.saturating_sub(3).max(1)).start;
        if let Some(at) = self.source.code()[above..line.end].rfind("[](") {
            self.add(above + at..above + at + 2, "[&]", 1, Problem::Declaration);
        }
        for (typed, meant) in SWAPS {
            for (at, _) in code.match_indices(typed).take(3) {
                self.add(
                    line.start + at..line.start + at + typed.len(),
                    meant,
                    3,
                    Problem::Syntax,
                );
            }
        }
        if self.is(Family::Python) {
            let depth = code.len() - code.trim_start().len();
            for other in [depth / 4 * 4, depth / 4 * 4 + 4, depth.saturating_sub(4)] {
                self.add(
                    line.start..line.start + depth,
                    " ".repeat(other),
                    4,
                    Problem::Body,
                );
            }
        }
        if self.is(Family::Rust) {
            self.of_casts(number);
        }
        let passed = self.source.root().all().filter(|node| {
            node.line() == number
                && node.is_name()
                && node
                    .parent()
                    .is_some_and(|list| list.is(&["argument_list"]))
        });
        for name in Vec::from_iter(passed.filter(|_| self.is(Family::C)).take(4)) {
            self.add(
                name.range(),
                format!("&{}", name.text()),
                4,
                Problem::Syntax,
            );
        }
    }

    /// An index must be a `usize`, and both sides of a comparison of one type.
    fn of_casts(&mut self, line: usize) {
        let on_line = self.source.root().all().filter(|node| node.line() == line);
        let indexes = on_line
            .clone()
            .filter(|node| node.is(&["index_expression"]))
            .filter_map(|node| node.parts().last());
        let mut casts = Vec::from_iter(
            indexes
                .filter(|index| !index.text().contains("usize"))
                .map(|index| {
                    let text = if index.is(&["binary_expression"]) {
                        format!("({})", index.text())
                    } else {
                        index.text().into()
                    };
                    (index.range(), format!("{text} as usize"))
                }),
        );
        casts.sort_by_key(|(range, _)| range.start);
        if !casts.is_empty() && casts.windows(2).all(|two| two[0].0.end <= two[1].0.start) {
            self.edits.push(Edit {
                file: self.source.path.clone(),
                changes: casts,
                rank: 1,
                problem: Problem::Declaration,
                unit: None,
            });
        }
        for name in Vec::from_iter(on_line.filter(|node| node.is(&["identifier"])).take(5)) {
            for kind in ["usize", "i32"] {
                self.add(
                    name.range(),
                    format!("{} as {kind}", name.text()),
                    5,
                    Problem::Declaration,
                );
            }
        }
    }

    fn of_brackets(&mut self, start: usize, code: &str) {
        for (opening, closing) in [('(', ')'), ('[', ']')] {
            let surplus =
                code.matches(opening).count() as isize - code.matches(closing).count() as isize;
            let end = code.trim_end().trim_end_matches([';', ':', '{', ' ']).len();
            let places = code.match_indices([closing, ';']).map(|(at, _)| at);
            for at in Vec::from_iter([end].into_iter().chain(places.rev()).take(5)) {
                if surplus > 0 {
                    self.add(start + at..start + at, closing, 1, Problem::Syntax);
                } else if surplus < 0 && code[at..].starts_with(closing) {
                    self.add(start + at..start + at + 1, "", 1, Problem::Syntax);
                }
            }
        }
    }

    /// A name that the error speaks of is misspelt, is not imported, or is declared with a word too
    /// few or too many.
    fn of_names(&mut self, error: &Diagnostic, said: &str, all: &[&Source]) {
        let rest = said
            .find(&error.message)
            .map_or(&*error.text, |at| &said[at..]);
        let about = Vec::from_iter(rest.lines().take(6)).join("\n");
        let named = QUOTED
            .captures_iter(&about)
            .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
        let known = all
            .iter()
            .flat_map(|source| source.root().all())
            .filter(|node| node.is_name());
        for name in Vec::from_iter(named.take(4)) {
            let on_line = error
                .place
                .as_ref()
                .filter(|place| place.file == self.source.path)
                .map(|place| place.line);
            let typed = self
                .source
                .root()
                .all()
                .find(|node| node.text() == name && Some(node.line()) == on_line);
            if let Some((typed, meant)) = typed.zip(closest(
                name,
                known.clone().map(Node::text).filter(|other| *other != name),
            )) {
                self.add(typed.range(), meant, 2, Problem::Name);
            }
            if let Some(typed) =
                typed.filter(|_| !self.is(Family::Rust) && !self.is(Family::Python))
            {
                self.add(
                    typed.range(),
                    format!("int {name}"),
                    4,
                    Problem::Declaration,
                );
                self.add(typed.range(), format!("std::{name}"), 4, Problem::Name);
            }
            let mut declared = self
                .source
                .root()
                .all()
                .filter(|node| node.is_name() && is_declared(*node));
            if let Some(misspelt) = declared
                .find(|other| other.text() != name && other.text().eq_ignore_ascii_case(name))
            {
                self.add(misspelt.range(), name, 3, Problem::Name);
            }
            self.of_declarations(name);
        }
        if self.is(Family::Java) && error.message.contains("cannot find symbol") {
            let first = self
                .source
                .root()
                .parts()
                .find(|part| !part.is(&["package_declaration"]))
                .map_or(0, |part| part.range().start);
            for package in ["util", "io"] {
                self.add(
                    first..first,
                    format!("import java.{package}.*;\n"),
                    1,
                    Problem::Declaration,
                );
            }
        }
    }

    fn of_declarations(&mut self, name: &str) {
        let declared = self
            .source
            .root()
            .all()
            .filter(|node| node.text() == name && node.is_name() && is_declared(*node));
        for node in Vec::from_iter(declared.take(3)) {
            let member = node
                .ancestors()
                .find(|around| around.is(&["method_declaration", "field_declaration"]));
            if let Some(kind) = member
                .and_then(|member| member.child("type"))
                .filter(|_| self.is(Family::Java))
            {
                self.add(
                    kind.range().start..kind.range().start,
                    "static ",
                    1,
                    Problem::Declaration,
                );
            }
            if let Some(head) = node
                .ancestors()
                .take(2)
                .find(|around| around.is(&["function_declarator"]))
            {
                let other = head
                    .text()
                    .strip_suffix("const")
                    .map_or(format!("{} const", head.text()), |plain| {
                        plain.trim_end().into()
                    });
                self.add(head.range(), other, 2, Problem::Declaration);
            }
        }
        // A function that is called above where it is defined.
        let function = definitions(self.source)
            .find(|one| one.name == name && one.owner.is_none() && self.is(Family::C));
        let first = definitions(self.source)
            .find(|one| one.node.is(&["function_definition"]) && one.owner.is_none());
        if let Some((function, first)) = function.zip(first)
            && let Some(body) = function.node.child("body")
        {
            let head =
                self.source.text()[function.node.range().start..body.range().start].trim_end();
            self.add(
                first.node.range().start..first.node.range().start,
                format!("{head};\n"),
                2,
                Problem::Declaration,
            );
        }
    }
}
