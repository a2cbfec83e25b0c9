//! Choosing the handout's folder when a student hands in several, such as both parts of the project.

use std::collections::BTreeSet;

use super::kinds::{self, Wanted};
use super::{Submission, gather, renames};
use crate::results::Doubt;
use crate::text::SourceFile;

/// The files of the handout's folder and what they need from outside it, or else all of `files`.
pub(super) fn prefer_folder(
    files: Vec<SourceFile>,
    wanted: Wanted<'_>,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    let sources = || {
        files
            .iter()
            .map(|file| file.path.as_str())
            .filter(|path| wanted.is_source(path))
    };
    let candidates: BTreeSet<_> = sources()
        .filter_map(|path| handouts_folder(path, wanted))
        .collect();
    let Some((_, folder)) = candidates.first() else {
        return files;
    };
    let is_above =
        |path: &str| !path.starts_with(folder) && folder.starts_with(kinds::parent(path));
    if sources().any(|path| kinds::is_manifest(path) && is_above(path)) {
        // The folder is one part of a larger Cargo project.
        return files;
    }
    let (inside, outside) = files
        .into_iter()
        .partition(|file| file.path.starts_with(folder));
    let mut choice = Choice {
        folder: folder.trim_end_matches('/'),
        inside,
        outside,
        wanted,
        submission,
    };
    choice.borrow_what_is_needed();
    let is_complete = choice.is_complete();
    let is_rival = |file: &&SourceFile| {
        let is_new = !choice.inside.iter().any(|kept| kept.bytes == file.bytes);
        let in_namesake = candidates
            .iter()
            .any(|(_, other)| file.path.starts_with(other) && !folder.starts_with(other));
        wanted.is_source(&file.path)
            && is_new
            && (in_namesake || (is_above(&file.path) && !is_complete))
    };
    if let Some(rival) = choice.outside.iter().find(is_rival) {
        let doubt = Doubt::FileOutsideFolder {
            folder: choice.folder.into(),
            file: rival.path.clone(),
        };
        choice.submission.doubts.push(doubt);
    }
    let reason = format!(
        "outside {}, the folder that this assignment asks for",
        choice.folder
    );
    choice
        .submission
        .leave_out_all(&mut choice.outside, &reason, |_| true);
    choice.inside
}

/// The start of `path` as far as the handout's folder or an archive of that name, after its rank:
/// the lowest is the best.
fn handouts_folder(path: &str, wanted: Wanted<'_>) -> Option<((bool, usize), String)> {
    let parts: Vec<&str> = kinds::parent(path).split_terminator('/').collect();
    let is_its_archive = |part: &&str| {
        let stem = kinds::stem(part);
        let renamed = stem
            .rsplit_once(['-', '('])
            .map_or(stem, |(before, _)| before);
        kinds::is_archive(part) && (wanted.is_folder(stem) || wanted.is_folder(renamed))
    };
    // A folder comes before an archive, since a `Project_1.zip` may hold both parts.
    let depth = parts
        .iter()
        .position(|part| wanted.is_folder(part))
        .or_else(|| parts.iter().position(is_its_archive))?;
    let rank = (kinds::is_archive(parts[depth]), depth);
    Some((rank, parts[..=depth].join("/") + "/"))
}

struct Choice<'a> {
    folder: &'a str,
    inside: Vec<SourceFile>,
    outside: Vec<SourceFile>,
    wanted: Wanted<'a>,
    submission: &'a mut Submission,
}

impl Choice<'_> {
    fn has(&self, path: &str) -> bool {
        self.inside
            .iter()
            .any(|file| kinds::same_name(&file.path, path))
    }

    fn is_complete(&self) -> bool {
        let mut lists = self.wanted.languages().map(|language| &language.hand_in);
        lists.any(|asked| !asked.is_empty() && asked.iter().all(|path| self.has(path)))
    }

    /// Borrowed files may need others in turn, so this reads on as the list grows.
    fn borrow_what_is_needed(&mut self) {
        let mut next = 0;
        while let Some(file) = self
            .inside
            .get(next)
            .filter(|_| !self.outside.is_empty())
            .cloned()
        {
            next += 1;
            for reference in renames::references(&file) {
                self.borrow_reference(kinds::parent(&file.path), &reference);
            }
            if kinds::is_header(&file.path) {
                self.borrow_code_for(&file);
            }
        }
    }

    fn borrow_reference(&mut self, from: &str, reference: &str) {
        // What is reached through `..` stays where it is, so that the path still leads to it.
        if let Some(path) = gather::resolve(from, reference).filter(|_| reference.starts_with(".."))
        {
            let as_folder = format!("{path}/");
            let is_reached =
                |file: &SourceFile| file.path == path || file.path.starts_with(&as_folder);
            while let Some(at) = self.outside.iter().position(is_reached) {
                self.borrow(at, None);
            }
        } else if !self.has(reference)
            && let Some(at) = self
                .outside
                .iter()
                .position(|file| kinds::same_name(&file.path, reference))
        {
            self.borrow(at, gather::resolve(from, reference));
        }
    }

    /// Borrows `tourboard.cpp` only for the very `tourboard.h` that it was written with.
    fn borrow_code_for(&mut self, header: &SourceFile) {
        let wanted = self.wanted;
        let has_its_stem = |file: &SourceFile| {
            kinds::stem(&file.path).eq_ignore_ascii_case(kinds::stem(&header.path))
        };
        let is_its_code = |file: &SourceFile| {
            has_its_stem(file) && wanted.is_source(&file.path) && !kinds::is_header(&file.path)
        };
        let Some(at) = self
            .outside
            .iter()
            .position(is_its_code)
            .filter(|_| !self.inside.iter().any(is_its_code))
        else {
            return;
        };
        let code = &self.outside[at];
        let its_header = format!("{}{}", kinds::parent(&code.path), header.name());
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
                Some(format!("{}{}", kinds::parent(&header.path), code.name())),
            );
        }
    }

    fn borrow(&mut self, at: usize, new_path: Option<String>) {
        let file = self.outside.remove(at);
        self.submission.notes.push(format!(
            "{} has no {}, so {} was used.",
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
