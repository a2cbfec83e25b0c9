//! Many edits in one build. Each statement that has some becomes a choice between its versions,
//! made by a number that the program reads as it starts.

use std::collections::BTreeSet;
use std::ops::Range;

use super::edit::Edit;
use crate::build::Diagnostics;
use crate::source::{Defines, Family, Source, definitions};
use crate::text::SourceFile;

/// The environment variable that holds the number.
pub const CHOICE: &str = "GRADER_EDIT";

const IN_C: &str = "#ifndef GRADER_EDIT
#include <stdlib.h>
#define GRADER_EDIT grader_edit
static int grader_edit;
__attribute__((constructor(101))) static void grader_choose(void) {
    grader_edit = atoi(getenv(\"GRADER_EDIT\"));
}
#endif
";
const IN_RUST: &str = "
fn grader_edit() -> usize {
    static CHOICE: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CHOICE.get_or_init(|| std::env::var(\"GRADER_EDIT\").unwrap().parse().unwrap())
}
";

/// One file with its choices.
pub struct Schema<'a> {
    source: &'a Source,
    /// Each with its number, in the order of their units, and an outer unit before those inside it.
    edits: Vec<(usize, &'a Edit)>,
    choice: String,
    text: String,
    /// For each line that has ended.
    origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
enum Origin {
    Edit(usize),
    /// The student's own code, about this offset.
    Own(usize),
}

fn unit(edit: &Edit) -> Range<usize> {
    edit.unit.clone().unwrap_or_default()
}

impl<'a> Schema<'a> {
    /// `place` tells the file from the program's others.
    pub fn new(
        source: &'a Source,
        place: usize,
        edits: impl Iterator<Item = (usize, &'a Edit)>,
    ) -> Self {
        let mut edits = Vec::from_iter(edits.filter(|(_, edit)| edit.file == source.path));
        edits.sort_by_key(|(_, edit)| (unit(edit).start, std::cmp::Reverse(unit(edit).end)));
        let (choice, before, after) = match source.syntax().grammar.family() {
            Family::C => ("GRADER_EDIT".into(), IN_C, String::new()),
            Family::Rust => ("grader_edit()".into(), "", IN_RUST.into()),
            _ => (
                format!("GraderEdit{place}.CHOICE"),
                "",
                format!(
                    "\nclass GraderEdit{place} {{ static final int CHOICE = \
                     Integer.parseInt(System.getenv(\"{CHOICE}\")); }}\n"
                ),
            ),
        };
        let mut schema = Self {
            source,
            edits,
            choice,
            text: String::new(),
            origins: Vec::new(),
        };
        schema.push(before, Origin::Own(0));
        schema.write(0..source.text().len(), 0);
        schema.push(&after, Origin::Own(0));
        schema
    }

    pub fn file(&self) -> SourceFile {
        SourceFile::new(&self.source.path, &*self.text)
    }

    /// Writes a part of the source, with the choices of the edits from `next` on that lie in it.
    /// Returns the first that does not.
    fn write(&mut self, part: Range<usize>, mut next: usize) -> usize {
        let (text, mut done) = (self.source.text(), part.start);
        while let Some(own) = self
            .edits
            .get(next)
            .map(|(_, edit)| unit(edit))
            .filter(|unit| unit.start < part.end)
        {
            let versions = Vec::from_iter(
                self.edits[next..]
                    .iter()
                    .copied()
                    .take_while(|(_, edit)| unit(edit) == own),
            );
            self.push_own(done..own.start);
            self.push("\n", Origin::Own(own.start));
            for &(number, edit) in &versions {
                let version = format!(
                    "if ({} == {number}) {{\n{}\n}} else\n",
                    self.choice,
                    edit.applied_to(text, own.clone())
                );
                self.push(&version, Origin::Edit(number));
            }
            self.push("{\n", Origin::Own(own.start));
            next = self.write(own.clone(), next + versions.len());
            self.push("\n}\n", Origin::Own(own.end));
            done = own.end;
        }
        self.push_own(done..part.end);
        next
    }

    fn push_own(&mut self, part: Range<usize>) {
        let mut offset = part.start;
        for line in self.source.text()[part].split_inclusive('\n') {
            self.push(line, Origin::Own(offset + line.len() - 1));
            offset += line.len();
        }
    }

    fn push(&mut self, text: &str, origin: Origin) {
        self.text += text;
        self.origins.extend(text.matches('\n').map(|_| origin));
    }

    /// The numbers of the edits that are to blame for a build's errors.
    pub fn uncompilable_edits(&self, said: &Diagnostics) -> BTreeSet<usize> {
        let places = said
            .errors()
            .filter_map(|error| error.place.as_ref())
            .filter(|place| place.file == self.source.path);
        let origins =
            Vec::from_iter(places.filter_map(|place| self.origins.get(place.line.checked_sub(1)?)));
        let mut uncompilable_edits = BTreeSet::new();
        for origin in &origins {
            if let Origin::Edit(number) = origin {
                uncompilable_edits.insert(*number);
            }
        }
        // An error elsewhere is most likely an effect of one of those.
        for origin in origins
            .iter()
            .filter(|_| uncompilable_edits.is_empty())
            .collect::<Vec<_>>()
        {
            if let Origin::Own(offset) = origin {
                uncompilable_edits.extend(self.suspects_near(*offset));
            }
        }
        uncompilable_edits
    }

    /// An edit can make an error away from itself, as when it takes out a `return`. Those that
    /// change whole statements go first, and then the less likely half of the function's others.
    fn suspects_near(&self, offset: usize) -> Vec<usize> {
        let functions = definitions(self.source).filter(|one| one.kind == Defines::Function);
        let Some(function) = functions
            .map(|one| one.node.range())
            .find(|range| (range.start..=range.end).contains(&offset) || range.start > offset)
        else {
            return Vec::new();
        };
        let inside = self
            .edits
            .iter()
            .filter(|(_, edit)| function.contains(&unit(edit).start));
        let removing = inside.clone().filter(|(_, edit)| {
            edit.changes
                .iter()
                .any(|(range, new)| new.is_empty() && !range.is_empty())
        });
        let mut suspects = Vec::from_iter(removing.map(|(number, _)| *number));
        if suspects.is_empty() {
            suspects.extend(inside.map(|(number, _)| *number));
            suspects.sort_unstable();
            suspects.drain(..suspects.len() / 2);
        }
        suspects
    }
}
