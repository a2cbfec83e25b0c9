//! A copy of a student's program, which edits are made in.

use similar::{ChangeTag, TextDiff};

use super::edit::{Edit, Problem};
use crate::assignment::Assignment;
use crate::build::Sources;
use crate::results::RepairEdit;
use crate::source::{Defines, Family, OURS, Source, definitions};
use crate::submission::choose_sources;
use crate::text::{SourceFile, one_line, printable};

/// A line is quoted up to this many characters.
const LONGEST_LINE: usize = 200;
/// From this rank on there is nothing odd about the line itself, so its edit may only make up for a
/// slip in another.
const UNLIKELY: u8 = 4;

pub struct EditedProgram<'a> {
    assignment: &'a Assignment,
    pub family: Family,
    pub sources: Sources,
}

impl<'a> EditedProgram<'a> {
    /// There is none in a language that cannot be parsed.
    pub fn new(assignment: &'a Assignment, sources: Sources) -> Option<Self> {
        Some(Self {
            family: assignment.languages[&sources.language].family?,
            assignment,
            sources,
        })
    }

    /// The files that edits may be made in. The course's own `point.h` holds no slip.
    pub fn files(&self) -> Vec<&Source> {
        let language = &self.assignment.languages[&self.sources.language];
        let is_the_courses = |source: &Source| {
            let mut given = self.assignment.files.iter();
            !language.asks_for(&source.path)
                && given.any(|file| file.bytes == source.text().as_bytes())
        };
        let own = self.sources.own_in_use(self.family);
        own.filter(|source| !is_the_courses(source)).collect()
    }

    pub fn edited(&self, edit: &Edit) -> Option<Self> {
        let text = self.sources.get(&edit.file)?.text();
        self.with_files(vec![SourceFile::new(
            &edit.file,
            edit.applied_to(text, 0..text.len()),
        )])
    }

    /// The files are chosen afresh, as if it had been handed in so.
    pub fn with_files(&self, mut files: Vec<SourceFile>) -> Option<Self> {
        let own = self.sources.own().map(|source| source.to_file(false));
        let others = self
            .sources
            .other_files
            .iter()
            .filter(|file| !file.path.starts_with(OURS))
            .cloned();
        let kept = Vec::from_iter(
            own.chain(others)
                .filter(|file| files.iter().all(|new| new.path != file.path)),
        );
        files.extend(kept);
        Self::new(
            self.assignment,
            choose_sources(self.assignment, &self.sources.language, &files).ok()?,
        )
    }

    /// An edit that is yet to be made, as it is reported.
    pub fn describe(&self, edit: &Edit) -> RepairEdit {
        let text = self.sources.get(&edit.file).map_or("", Source::text);
        let (first, _) = &edit.changes[0];
        let start = first.end - text[first.clone()].trim_start().len();
        let line = text[..start].matches('\n').count();
        let edited = edit.applied_to(text, 0..text.len());
        let mut diff = String::new();
        for change in TextDiff::from_lines(text, &edited)
            .iter_all_changes()
            .filter(|change| change.tag() != ChangeTag::Equal)
        {
            diff += &format!("{} {}\n", change.tag(), shortened(change.value()));
        }
        RepairEdit {
            file: edit.file.clone(),
            line: line + 1,
            before: one_line(shortened(text.lines().nth(line).unwrap_or_default().trim())),
            problem: self.problem(edit),
            diff: Some(printable(diff.trim_end())),
        }
    }

    fn problem(&self, edit: &Edit) -> String {
        let (sentence, at) = (edit.problem.sentence(), edit.changes[0].0.start);
        let around = (self.sources.get(&edit.file).into_iter())
            .flat_map(definitions)
            .filter(|one| one.kind == Defines::Function && one.node.range().contains(&at));
        match (edit.problem, around.last()) {
            // The line is only one of those where the step could go, and may be a lone brace.
            (Problem::Missing, Some(function)) => {
                sentence.replace("about here", &format!("from `{}`", function.name))
            }
            (Problem::Number | Problem::Operator, _) if edit.rank >= UNLIKELY => format!(
                "{sentence} If it is as you mean it, look at the lines that use what it works out."
            ),
            _ => sentence.into(),
        }
    }
}

fn shortened(line: &str) -> &str {
    line[..line.floor_char_boundary(LONGEST_LINE)].trim_end()
}
