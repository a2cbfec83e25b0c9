//! Edits for a program that does not build: the compiler's own, and then those that its first error
//! suggests.

mod names;
mod offered;
mod punctuation;

use std::ops::Range;

use super::edit::{Edit, Problem, Proposals, in_order};
use super::{edits, rewrites};
use crate::build::Diagnostics;
use crate::source::{Family, Source};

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
            let mut proposals = Proposals::new(source);
            rewrites::propose_fixes(&mut proposals, fixes.line(place.line).end);
            fixes.edits.extend(proposals.edits);
        }
        fixes.of_parser();
        edits.extend(fixes.edits);
    }
    // Code that can hardly be meant as it is written, such as a path with no `return`, is an
    // error in some languages.
    let suspicious = edits::propose(sources)
        .into_iter()
        .take_while(|edit| edit.rank == 0);
    edits.extend(suspicious.map(|edit| Edit { rank: 3, ..edit }));
    in_order(edits)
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
}
