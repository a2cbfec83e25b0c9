//! Compiles many candidate edits into one program, so that the repair search need not compile each
//! edit separately.
//!
//! An edit's *unit* is the statement, or run of statements, that contains the edit. Each unit is
//! rewritten as `if (choice == 7) { edited version } else { original }`, where the program reads
//! `choice` from the environment as it starts. An edit with no unit is applied directly, so it must
//! be the only edit in its batch.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;

use super::copy::EditedProgram;
use super::counting::CountingRuntime;
use super::edit::{CandidateEdit, applied};
use crate::build::{Build, Diagnostics, Program, Variant};
use crate::source::{self, DefinitionKind, Family, Source, definitions};
use crate::text::SourceFile;

/// An edit, with the number that selects it when the batch runs.
pub type NumberedEdit<'a> = (usize, &'a CandidateEdit);

/// The limit on the total size of a batch's units. It keeps the file small enough to parse, and
/// within Java's limit on the length of a method.
const MOST_BYTES: usize = 200_000;
/// The most attempts to compile one batch. Each failed attempt removes the edits that caused
/// errors.
const MOST_ROUNDS: usize = 6;

/// Compiles a batch with as many of the `edits` as possible, and removes the other edits from the
/// list. Returns `None` if no attempt compiled.
///
/// `joins_units` says whether the `build` callback joins the C++ source files into one. It is set
/// to `false` when compilation fails with no error inside an edit, since the joining may be the
/// cause.
pub fn build<E>(
    original: &EditedProgram,
    edits: &mut Vec<NumberedEdit>,
    joins_units: &Cell<bool>,
    build: impl Fn(&EditedProgram, Variant) -> Result<Build, E>,
) -> Result<Option<Program>, E> {
    let mut bytes = 0;
    edits.retain(|(_, edit)| {
        bytes += unit(edit).len();
        bytes <= MOST_BYTES
    });
    let variant = match original.family {
        Family::Python => Variant::Unchecked,
        _ => Variant::Draft,
    };
    for round in 1..=MOST_ROUNDS {
        let sources = original.files().into_iter().enumerate();
        let files = Vec::from_iter(sources.map(|(place, file)| BatchFile::new(file, place, edits)));
        let Some(copy) = original.with_files(files.iter().map(BatchFile::to_file).collect()) else {
            break;
        };
        let Build {
            program,
            diagnostics,
            ..
        } = build(&copy, variant)?;
        let is_in_an_edit = |file: &BatchFile| {
            file.origins_of_errors(&diagnostics)
                .any(|origin| matches!(origin, LineOrigin::Edit(_)))
        };
        let is_alone = edits.iter().all(|(_, edit)| edit.unit.is_none());
        // Retry without joining the source files, but not for an edit that is compiled alone. Those
        // edits seldom compile anyway, and an earlier batch has already tested the joining.
        if program.is_err()
            && !is_alone
            && !files.iter().any(is_in_an_edit)
            && joins_units.replace(false)
        {
            continue;
        }
        if program.is_ok() || is_alone {
            return Ok(program.ok());
        }
        let blamed = Vec::from_iter(
            files
                .iter()
                .flat_map(|file| file.uncompilable_edits(&diagnostics)),
        );
        edits.retain(|(number, _)| !blamed.contains(number));
        // A compiler may report only a few errors at a time, so later attempts also drop the less
        // likely half of the edits.
        if blamed.is_empty() || 2 * round > MOST_ROUNDS {
            edits.truncate(edits.len() / 2);
        }
    }
    Ok(None)
}

/// One source file, rewritten to contain every edited version of its statements.
struct BatchFile<'a> {
    source: &'a Source,
    /// This file's edits, sorted by where their units start. An outer unit comes before the units
    /// inside it.
    edits: Vec<NumberedEdit<'a>>,
    /// The changes that every version contains: the step counting, and any edit that has no unit.
    common_changes: Vec<source::TextEdit>,
    choice: String,
    text: String,
    /// Where each line of `text` came from, so that a compiler error can be traced to an edit.
    origins: Vec<LineOrigin>,
}

/// Where a line of a batch file came from: the edit with a given number, or the student.
#[derive(Clone, Copy)]
enum LineOrigin {
    Edit(usize),
    /// The student's own code, near this byte offset in the original file.
    Own(usize),
}

fn unit(edit: &CandidateEdit) -> Range<usize> {
    edit.unit.clone().unwrap_or_default()
}

/// Merges two lists of changes in source order. An insertion is dropped if it is inside text that
/// one of the `changes` replaces.
fn merged(changes: &[source::TextEdit], insertions: &[source::TextEdit]) -> Vec<source::TextEdit> {
    let is_kept = |(at, _): &&source::TextEdit| {
        changes
            .iter()
            .all(|(range, _)| at.end <= range.start || at.start >= range.end)
    };
    let mut all = Vec::from_iter(
        changes
            .iter()
            .chain(insertions.iter().filter(is_kept))
            .cloned(),
    );
    all.sort_by_key(|(range, _)| (range.start, range.end));
    all
}

impl<'a> BatchFile<'a> {
    /// Rewrites `source` to contain those of the `edits` that belong to this file. `place` is the
    /// file's index in the program. In Java, each rewritten file gets an extra class, and the index
    /// makes its name unique.
    fn new(source: &'a Source, place: usize, edits: &[NumberedEdit<'a>]) -> Self {
        let runtime = CountingRuntime::of(source, place);
        let own = edits
            .iter()
            .copied()
            .filter(|(_, edit)| edit.file == source.path);
        let (mut edits, alone): (Vec<_>, Vec<_>) = own.partition(|(_, edit)| edit.unit.is_some());
        edits.sort_by_key(|(_, edit)| {
            (
                unit(edit).start,
                !unit(edit).is_empty(),
                std::cmp::Reverse(unit(edit).end),
            )
        });
        let made = alone.first().map_or(&[][..], |(_, edit)| &edit.changes);
        let common_changes = merged(made, &runtime.insertions(source));
        let mut file = Self {
            source,
            edits,
            common_changes,
            choice: runtime.choice,
            text: String::new(),
            origins: Vec::new(),
        };
        let next = file.write(0..runtime.at, 0);
        file.push(&runtime.code, LineOrigin::Own(0));
        file.write(runtime.at..source.text().len(), next);
        file
    }

    fn to_file(&self) -> SourceFile {
        SourceFile::new(&self.source.path, &*self.text)
    }

    /// Appends a `part` of the source to the output, with an `if` branch for each edit in that
    /// part. Starts at `self.edits[next]`, and returns the index of the first edit that is outside
    /// the part.
    fn write(&mut self, part: Range<usize>, mut next: usize) -> usize {
        let mut done = part.start;
        let is_inside = |unit: &Range<usize>| !part.is_empty() && unit.end <= part.end;
        while let Some(own) = self
            .edits
            .get(next)
            .map(|(_, edit)| unit(edit))
            .filter(is_inside)
        {
            self.push_own(done..own.start);
            self.push("\n", LineOrigin::Own(own.start));
            while let Some(&(number, edit)) =
                self.edits.get(next).filter(|(_, edit)| unit(edit) == own)
            {
                let changes = merged(&edit.changes, &self.common_changes_in(&own));
                let version = applied(self.source.text(), own.clone(), &changes);
                self.push(
                    &format!("if ({} == {number}) {{\n{version}\n}} else\n", self.choice),
                    LineOrigin::Edit(number),
                );
                next += 1;
            }
            self.push("{\n", LineOrigin::Own(own.start));
            next = self.write(own.clone(), next);
            self.push("\n}\n", LineOrigin::Own(own.end));
            done = own.end;
        }
        self.push_own(done..part.end);
        next
    }

    fn common_changes_in(&self, part: &Range<usize>) -> Vec<source::TextEdit> {
        let is_last =
            |range: &Range<usize>| range.start == self.source.text().len() && !part.is_empty();
        let inside = self.common_changes.iter().filter(|(range, _)| {
            range.end <= part.end && (part.contains(&range.start) || is_last(range))
        });
        inside.cloned().collect()
    }

    /// Appends a `part` of the student's own code, with only the common changes applied.
    fn push_own(&mut self, part: Range<usize>) {
        let mut offset = part.start;
        for line in applied(
            self.source.text(),
            part.clone(),
            &self.common_changes_in(&part),
        )
        .split_inclusive('\n')
        {
            offset = (offset + line.len()).min(part.end);
            self.push(line, LineOrigin::Own(offset.saturating_sub(1)));
        }
    }

    fn push(&mut self, text: &str, origin: LineOrigin) {
        self.text += text;
        self.origins.extend(text.matches('\n').map(|_| origin));
    }

    fn origins_of_errors(&self, diagnostics: &Diagnostics) -> impl Iterator<Item = LineOrigin> {
        let places = diagnostics
            .errors()
            .filter_map(|error| error.place.as_ref());
        let lines = places.filter(|place| place.file == self.source.path);
        lines.filter_map(|place| self.origins.get(place.line.checked_sub(1)?).copied())
    }

    /// Returns the numbers of the edits that probably caused the compiler's errors in this file.
    fn uncompilable_edits(&self, diagnostics: &Diagnostics) -> BTreeSet<usize> {
        let (mut blamed, mut suspected) = (BTreeSet::new(), BTreeSet::new());
        for origin in self.origins_of_errors(diagnostics) {
            match origin {
                LineOrigin::Edit(number) => blamed.extend([number]),
                LineOrigin::Own(offset) => suspected.extend(self.suspects_near(offset)),
            }
        }
        // An error in the student's own code is most likely a side effect of an error inside an
        // edit, so prefer the edits that contain an error themselves.
        if blamed.is_empty() { suspected } else { blamed }
    }

    /// Returns the numbers of the edits that may have caused an error at `offset` in the student's
    /// own code. For example, deleting a `return` causes an error at the end of the function.
    ///
    /// These are the function's edits that delete code or, if it has no deletions, the less likely
    /// half of its edits.
    fn suspects_near(&self, offset: usize) -> Vec<usize> {
        let mut functions =
            definitions(self.source).filter(|one| one.kind == DefinitionKind::Function);
        let function = functions
            .find(|one| one.node.range().end >= offset)
            .map(|one| one.node.range());
        let mut inside = self.edits.clone();
        inside.retain(|(_, edit)| {
            function
                .as_ref()
                .is_some_and(|range| range.contains(&unit(edit).start))
        });
        inside.sort_by_key(|(number, _)| *number);
        let deletes = |(_, edit): &&NumberedEdit| {
            edit.changes
                .iter()
                .any(|(range, new)| new.is_empty() && !range.is_empty())
        };
        let deleting = Vec::from_iter(inside.iter().filter(deletes).copied());
        let suspects = if deleting.is_empty() {
            &inside[inside.len() / 2..]
        } else {
            &deleting
        };
        suspects.iter().map(|(number, _)| *number).collect()
    }
}
