//! Picks the folder that the handout asks for, when a student hands in several folders, such as
//! both parts of a project. Files outside that folder are left out, unless the code inside needs
//! them. A needed file is *borrowed*: it is added to the chosen files, with a note for the student.

use std::collections::BTreeSet;

use super::copies::{is_set_aside, may_be_later_version};
use super::gather;
use super::kinds::{self, WantedFiles};
use super::work::Submission;
use crate::results::Doubt;
use crate::source::{is_header, is_manifest, references};
use crate::text::{SourceFile, path};

/// Returns the files in the folder that the handout asks for, and any outside files that they need.
/// Returns all the files if there is no such folder.
pub fn prefer_folder(
    files: Vec<SourceFile>,
    wanted: WantedFiles<'_>,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    let sources = files.iter().filter(|file| wanted.is_source(&file.path));
    let candidates: BTreeSet<HandoutFolder> = sources
        .filter_map(|file| handout_folder(&file.path, wanted))
        .collect();
    let Some(HandoutFolder { folder, .. }) = candidates.first() else {
        return files;
    };
    if files
        .iter()
        .any(|file| is_manifest(&file.path) && is_above(&file.path, folder))
    {
        // Keep every file, because the folder is one part of a larger Cargo project.
        return files;
    }
    let (inside, outside) = files
        .into_iter()
        .partition(|file| file.path.starts_with(folder));
    let name = folder.trim_end_matches('/');
    let mut choice = FolderSelection {
        folder: name,
        inside,
        outside,
        wanted,
        submission,
    };
    choice.borrow_what_is_needed();
    if let Some(file) = choice.conflicting_source(folder, &candidates) {
        choice.submission.doubts.push(Doubt::FileOutsideFolder {
            folder: name.into(),
            file,
        });
    }
    let reason = format!("outside {name}, the folder that this assignment asks for");
    choice
        .submission
        .leave_out_all(&mut choice.outside, &reason, |_| true);
    choice.inside
}

/// Returns whether the file at `path` is directly inside one of the folders that enclose `folder`.
fn is_above(path: &str, folder: &str) -> bool {
    !path.starts_with(folder) && folder.starts_with(path::folder(path))
}

/// A folder or an archive with the name that the handout asks for. The best match sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HandoutFolder {
    is_archive: bool,
    depth: usize,
    /// The folder's path, including the final `/`.
    folder: String,
}

/// Returns the folder or archive in `path` that has the name that the handout asks for, or `None`
/// if there is none.
fn handout_folder(path: &str, wanted: WantedFiles<'_>) -> Option<HandoutFolder> {
    let parts: Vec<&str> = path::folder(path).split_terminator('/').collect();
    // Prefer a folder to an archive, because an archive called `Project_1.zip` may contain both
    // parts of the project.
    let folder = parts.iter().position(|part| wanted.is_folder(part));
    let depth = folder.or_else(|| {
        parts
            .iter()
            .position(|part| is_handout_archive(part, wanted))
    })?;
    Some(HandoutFolder {
        is_archive: kinds::is_archive(parts[depth]),
        depth,
        folder: parts[..=depth].join("/") + "/",
    })
}

fn is_handout_archive(name: &str, wanted: WantedFiles<'_>) -> bool {
    let stem = path::stem(name);
    let renamed = stem
        .rsplit_once(['-', '('])
        .map_or(stem, |(before, _)| before);
    kinds::is_archive(name) && (wanted.is_folder(stem) || wanted.is_folder(renamed))
}

/// A submission's files, divided into those inside the chosen folder and those outside it.
struct FolderSelection<'a> {
    folder: &'a str,
    inside: Vec<SourceFile>,
    outside: Vec<SourceFile>,
    wanted: WantedFiles<'a>,
    submission: &'a mut Submission,
}

impl FolderSelection<'_> {
    fn has(&self, path: &str) -> bool {
        self.inside
            .iter()
            .any(|file| path::same_name(&file.path, path))
    }

    /// Returns whether the chosen folder has every file that the handout asks for, in at least one
    /// language.
    fn is_complete(&self) -> bool {
        let mut lists = self.wanted.languages().map(|language| &language.hand_in);
        lists.any(|asked| !asked.is_empty() && asked.iter().all(|path| self.has(path)))
    }

    /// Returns the path of a source file outside `folder` that the student may also have meant to
    /// be graded, or `None` if there is none.
    fn conflicting_source(
        &self,
        folder: &str,
        candidates: &BTreeSet<HandoutFolder>,
    ) -> Option<String> {
        let is_complete = self.is_complete();
        let conflicting_source = self.outside.iter().find(|file| {
            let is_new = !self.inside.iter().any(|kept| kept.bytes == file.bytes);
            let in_other_match = candidates.iter().any(|other| {
                file.path.starts_with(&other.folder) && !folder.starts_with(&other.folder)
            });
            let may_be_missed = is_above(&file.path, folder) && !is_complete;
            let may_be_meant = in_other_match || may_be_missed || self.is_in_second_set(file);
            self.wanted.is_source(&file.path) && is_new && may_be_meant
        });
        conflicting_source.map(|file| file.path.clone())
    }

    /// Returns whether `file` seems to belong to another version of the chosen folder. That is so
    /// if its folder is named like a later copy, such as `Project_1_final`, or if every chosen
    /// source file also exists, by name, in that folder.
    fn is_in_second_set(&self, file: &SourceFile) -> bool {
        let folder = path::folder(&file.path);
        let mut parts = folder.split_terminator('/');
        let mut sources = self
            .inside
            .iter()
            .filter(|own| self.wanted.is_source(&own.path));
        let beside = self
            .outside
            .iter()
            .filter(|other| other.path.starts_with(folder));
        let has_them_all =
            sources.all(|own| beside.clone().any(|other| other.name() == own.name()));
        parts.any(|part| may_be_later_version(part, self.folder))
            || (has_them_all && !is_set_aside(folder) && self.has(&file.path))
    }

    /// Borrows every outside file that the chosen files refer to. A borrowed file may refer to more
    /// files, so the loop also visits the files that it adds.
    fn borrow_what_is_needed(&mut self) {
        let mut next = 0;
        while let Some(file) = self
            .inside
            .get(next)
            .filter(|_| !self.outside.is_empty())
            .cloned()
        {
            next += 1;
            for reference in references(&file) {
                self.borrow_reference(&file.path, &reference);
            }
            if is_header(&file.path) {
                self.borrow_code_for(&file);
            }
        }
    }

    /// Borrows the outside file or folder that `reference` names. `from` is the file that contains
    /// the reference, such as an `#include` line.
    fn borrow_reference(&mut self, from: &str, reference: &str) {
        // A file that is referred to through `..` keeps its path, so that the reference still
        // works.
        if let Some(path) = gather::resolve(from, reference).filter(|_| reference.starts_with(".."))
        {
            let as_folder = format!("{path}/");
            while let Some(at) = self
                .outside
                .iter()
                .position(|file| file.path == path || file.path.starts_with(&as_folder))
            {
                self.borrow(at, None);
            }
        } else if !self.has(reference)
            && let Some(at) = self
                .outside
                .iter()
                .position(|file| path::same_name(&file.path, reference))
        {
            self.borrow(at, gather::resolve(from, reference));
        }
    }

    /// Borrows the source file for a header, such as `tourboard.cpp` for `tourboard.h`, if the
    /// chosen folder lacks it. If that source file is beside a different version of the header,
    /// adds a reason for review instead.
    fn borrow_code_for(&mut self, header: &SourceFile) {
        if self.code_for(header, &self.inside).is_some() {
            return;
        }
        let Some(at) = self.code_for(header, &self.outside) else {
            return;
        };
        let code = &self.outside[at];
        let its_header = format!("{}{}", path::folder(&code.path), header.name());
        if self
            .outside
            .iter()
            .any(|file| file.path == its_header && file.bytes != header.bytes)
        {
            let doubt = Doubt::CodeForAnotherHeader {
                folder: self.folder.into(),
                missing: code.name().into(),
                file: code.path.clone(),
            };
            self.submission.doubts.push(doubt);
        } else {
            self.borrow(
                at,
                Some(format!("{}{}", path::folder(&header.path), code.name())),
            );
        }
    }

    /// Returns the index in `files` of the source file with the same stem as `header`.
    fn code_for(&self, header: &SourceFile, files: &[SourceFile]) -> Option<usize> {
        files.iter().position(|file| {
            path::same_stem(&file.path, &header.path)
                && self.wanted.is_source(&file.path)
                && !is_header(&file.path)
        })
    }

    fn borrow(&mut self, at: usize, new_path: Option<String>) {
        let file = self.outside.remove(at);
        self.submission.notes.push(format!(
            "The folder {} has no {}, so the grader used {} instead.",
            self.folder,
            file.name(),
            file.path
        ));
        self.inside.push(SourceFile {
            path: new_path.unwrap_or(file.path),
            bytes: file.bytes,
        });
    }
}
