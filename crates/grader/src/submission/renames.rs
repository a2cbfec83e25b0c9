//! Restores the names of files that a course site or a browser has renamed. For example,
//! `tourboard-1.h` and `tourboard.h.txt` both become `tourboard.h`, so that `#include` lines work.
//! If there are several numbered copies of one file, only the newest is kept. A name that the
//! handout or the code itself uses is never changed.

use std::collections::{BTreeMap, HashSet};

use super::copies::without_upload_number;
use super::kinds::WantedFiles;
use super::work::Submission;
use crate::results::Doubt;
use crate::source::references;
use crate::text::{SourceFile, path};

/// The rule for deciding which of several numbered copies is the student's latest.
#[derive(Clone, Copy, PartialEq)]
pub enum NewestCopy {
    /// The copy with the highest number is the latest, because the course site numbers uploads in
    /// order.
    HighestNumber,
    /// The copy with no number is preferred, because it is the one that the student's own compiler
    /// used.
    PlainName,
}

/// A file, and the copy number in its name. The number is 0 if the file keeps its name.
struct NumberedCopy {
    file: SourceFile,
    number: u32,
}

/// Restores the files' original names. If there are several copies of one file, keeps only the
/// newest.
pub fn restore(
    files: Vec<SourceFile>,
    wanted: WantedFiles<'_>,
    newest: NewestCopy,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    if !files
        .iter()
        .any(|file| original(&file.path, wanted).is_some())
    {
        return files;
    }
    let names = MentionedNames::in_files(&files, wanted);
    let mut by_original: BTreeMap<String, Vec<NumberedCopy>> = BTreeMap::new();
    for file in files {
        let OriginalName { path, number } = original(&file.path, wanted)
            .filter(|original| !names.is_deliberate(&file.path, &original.path))
            .unwrap_or_else(|| OriginalName {
                path: file.path.clone(),
                number: 0,
            });
        by_original
            .entry(path)
            .or_default()
            .push(NumberedCopy { file, number });
    }
    let mut restored = Vec::new();
    for (path, versions) in by_original {
        if are_alike(&versions) || names.is_expected(&path) {
            restored.extend(keep_newest(path, versions, newest, submission));
        } else {
            // Keep every file under its own name, because they may be separate files such as
            // `part-1.cpp` and `part-2.cpp`.
            restored.extend(versions.into_iter().map(|version| version.file));
        }
    }
    restored
}

struct OriginalName {
    path: String,
    number: u32,
}

/// Returns the path that a source file probably had before it was renamed, and its copy number.
/// Returns `None` if the file does not seem to be a renamed source file.
fn original(path: &str, wanted: WantedFiles<'_>) -> Option<OriginalName> {
    // Remove `.txt`. Some sites accept only text files, and Notepad adds that extension by itself.
    let bare = path.strip_suffix(".txt").unwrap_or(path);
    // Canvas puts its number before the last extension, as in `main.cpp-1.txt`.
    let unnumbered = without_upload_number(bare);
    if bare != path && !wanted.is_source(bare) && wanted.is_source(unnumbered.stem) {
        return Some(OriginalName {
            path: unnumbered.stem.to_string(),
            number: unnumbered.number.max(1),
        });
    }
    let bare = if wanted.is_source(bare) { bare } else { path };
    let plain = without_upload_number(path::stem(bare));
    let original = format!(
        "{}{}.{}",
        path::folder(bare),
        plain.stem,
        path::extension(bare)
    );
    (original != path && wanted.is_source(&original)).then(|| OriginalName {
        path: original,
        number: plain.number.max(1),
    })
}

/// The file names that the handout or the student's code mentions.
struct MentionedNames<'a> {
    wanted: WantedFiles<'a>,
    /// The names that the code mentions, as in `#include` lines, in lower case.
    in_code: HashSet<String>,
    /// Whether any file already has the name of a source file, before names are restored.
    has_sources: bool,
}

impl<'a> MentionedNames<'a> {
    fn in_files(files: &[SourceFile], wanted: WantedFiles<'a>) -> Self {
        let named = files.iter().flat_map(references);
        Self {
            wanted,
            in_code: named.map(|path| path::name(&path).to_lowercase()).collect(),
            has_sources: files.iter().any(|file| wanted.is_source(&file.path)),
        }
    }

    /// Returns whether the student seems to have chosen the file's current name on purpose, so that
    /// it must not be changed to `original`.
    fn is_deliberate(&self, path: &str, original: &str) -> bool {
        let is_disabled_as_txt = self.has_sources
            && !self.wanted.is_source(path)
            && path::extension(path) == "txt"
            && !self.is_expected(original);
        is_disabled_as_txt
            || self.wanted.is_hand_in(path)
            || self.in_code.contains(&path::name(path).to_lowercase())
    }

    /// Returns whether the program is expected to have exactly one file with this name, because the
    /// name is standard or the code mentions it.
    fn is_expected(&self, path: &str) -> bool {
        self.wanted.is_project_file(path::name(path))
            || self.in_code.iter().any(|name| path::same_stem(name, path))
    }
}

fn are_alike(versions: &[NumberedCopy]) -> bool {
    versions
        .windows(2)
        .all(|pair| pair[0].file.bytes == pair[1].file.bytes)
}

/// Returns the newest of several copies, renamed to `path`, and records the others as left out.
/// Adds a reason for review if the copies differ.
fn keep_newest(
    path: String,
    mut versions: Vec<NumberedCopy>,
    newest: NewestCopy,
    submission: &mut Submission,
) -> Option<SourceFile> {
    let are_alike = are_alike(&versions);
    versions.sort_by_key(|version| {
        (
            newest == NewestCopy::PlainName && version.number == 0,
            version.number,
        )
    });
    let file = versions.pop()?.file;
    let name = path::name(&path);
    for other in versions {
        submission.leave_out(&other.file.path, format!("another copy of {name}"));
    }
    if !are_alike {
        let graded = file.path;
        submission.notes.push(format!(
            "You handed in several versions of {path}. The grader used {graded}."
        ));
        submission.doubts.push(Doubt::NumberedVersions {
            file: path.clone(),
            graded,
        });
    } else if file.path != path {
        submission.notes.push(format!(
            "The grader treated your file {} as if it were named {name}.",
            file.name()
        ));
    }
    Some(SourceFile::new(path, file.bytes))
}
