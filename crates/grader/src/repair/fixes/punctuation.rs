//! Fixes for a mark that is missing or mistaken, by the parser or by the line of the first error.

use super::Fixes;
use crate::repair::edit::{Edit, Problem};
use crate::source::{Family, Node};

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

impl Fixes<'_> {
    /// What the parser had to make up, or to pass over.
    pub(super) fn of_parser(&mut self) {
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

    pub(super) fn on_line(&mut self, number: usize) {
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
}
