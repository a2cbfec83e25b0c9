//! An in-memory copy of a student's program, to which the repair search applies edits. Applying an
//! edit returns a new copy, so the student's files are never changed. This module also describes an
//! edit for the feedback, with its line and a diff.

use similar::{ChangeTag, TextDiff};

use super::counting::without_sleeps;
use super::edit::{CandidateEdit, applied};
use crate::assignment::Assignment;
use crate::build::Sources;
use crate::results::RepairEdit;
use crate::source::{Family, GRADER_FOLDER, Source};
use crate::submission::choose_sources;
use crate::text::{SourceFile, one_line, printable};

/// The most bytes of a source line that are quoted in feedback.
const LONGEST_LINE: usize = 200;

pub struct EditedProgram<'a> {
    assignment: &'a Assignment,
    pub family: Family,
    pub sources: Sources,
}

impl<'a> EditedProgram<'a> {
    /// Returns `None` if the grader has no parser for the program's language.
    pub fn new(assignment: &'a Assignment, sources: Sources) -> Option<Self> {
        Some(Self {
            family: assignment.languages[&sources.language].family?,
            assignment,
            sources,
        })
    }

    /// Returns the files that may be edited. An unchanged file that the course supplied, such as
    /// `point.h`, is left out, since it cannot contain the student's mistake.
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

    pub fn edited(&self, edit: &CandidateEdit) -> Option<Self> {
        let text = self.sources.get(&edit.file)?.text();
        self.with_files(vec![SourceFile::new(&edit.file, edit.applied_to(text))])
    }

    /// Returns a copy in which every sleep lasts for zero time, so that the copy runs quickly.
    pub fn without_sleeps(&self) -> Option<Self> {
        let files = self.files().into_iter().map(|file| {
            let text = file.text();
            SourceFile::new(
                &file.path,
                applied(text, 0..text.len(), &without_sleeps(file)),
            )
        });
        self.with_files(files.collect())
    }

    /// Returns whether the program is still the starter code, apart from comments and whitespace.
    pub fn is_the_starter(&self) -> bool {
        let bare = |source: &Source| String::from_iter(source.code().split_whitespace());
        let starter = self.assignment.starter(&self.sources.language);
        let given = Vec::from_iter(starter.iter().map(|file| bare(&Source::read(file))));
        self.files()
            .into_iter()
            .all(|file| given.contains(&bare(file)))
    }

    /// Returns a copy in which `files` replace the files with the same paths. The sources to
    /// compile are chosen again, as for a new submission. Returns `None` if no program can be
    /// chosen.
    pub fn with_files(&self, mut files: Vec<SourceFile>) -> Option<Self> {
        let own = self.sources.own().map(|source| source.to_file(false));
        let others = self
            .sources
            .other_files
            .iter()
            .filter(|file| !file.path.starts_with(GRADER_FOLDER))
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

    /// Describes an edit for the feedback: the line as the student wrote it, the hint, and a diff.
    /// The edit must not have been applied to this copy yet.
    pub fn describe(&self, edit: &CandidateEdit) -> RepairEdit {
        let text = self.sources.get(&edit.file).map_or("", Source::text);
        let (line, edited) = (edit.line_in(text), edit.applied_to(text));
        let mut diff = String::new();
        for change in TextDiff::from_lines(text, &edited)
            .iter_all_changes()
            .filter(|change| change.tag() != ChangeTag::Equal)
        {
            diff += &format!("{} {}\n", change.tag(), shortened(change.value()));
        }
        RepairEdit {
            file: edit.file.clone(),
            line,
            before: one_line(shortened(
                text.lines().nth(line - 1).unwrap_or_default().trim(),
            )),
            problem: one_line(&edit.explanation),
            diff: Some(printable(diff.trim_end())),
        }
    }
}

fn shortened(line: &str) -> &str {
    line[..line.floor_char_boundary(LONGEST_LINE)].trim_end()
}
