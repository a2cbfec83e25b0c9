//! Undoing the names that course sites and browsers give to files, such as `tourboard-1.h`.

use std::collections::{BTreeMap, HashSet};

use super::copies::without_upload_number;
use super::kinds::Wanted;
use super::work::Submission;
use crate::results::Doubt;
use crate::source::references;
use crate::text::{SourceFile, path};

/// Which of several numbered copies is the student's latest.
#[derive(Clone, Copy, PartialEq)]
pub enum NewestCopy {
    /// The site numbers uploads in order.
    HighestNumber,
    /// The student's own build used that one.
    PlainName,
}

/// A file, and the number in its name, which is 0 if it keeps that name.
struct NumberedCopy {
    file: SourceFile,
    number: u32,
}

/// Gives files their own names back. Of several copies of one file, it keeps one.
pub fn restore(
    files: Vec<SourceFile>,
    wanted: Wanted<'_>,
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
            // They may be `part-1.cpp` and `part-2.cpp`.
            restored.extend(versions.into_iter().map(|version| version.file));
        }
    }
    restored
}

struct OriginalName {
    path: String,
    number: u32,
}

/// The source that a file probably was before it was renamed, if it was.
fn original(path: &str, wanted: Wanted<'_>) -> Option<OriginalName> {
    // Some sites accept only text files, and Notepad adds the ending unasked.
    let bare = path.strip_suffix(".txt").unwrap_or(path);
    // Canvas numbered such a file before its last ending.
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

/// The names of files that the handout or the code itself mentions.
struct MentionedNames<'a> {
    wanted: Wanted<'a>,
    /// In lower case.
    in_code: HashSet<String>,
    /// Whether any file has the name of a source as it stands.
    has_sources: bool,
}

impl<'a> MentionedNames<'a> {
    fn in_files(files: &[SourceFile], wanted: Wanted<'a>) -> Self {
        let named = files.iter().flat_map(references);
        Self {
            wanted,
            in_code: named.map(|path| path::name(&path).to_lowercase()).collect(),
            has_sources: files.iter().any(|file| wanted.is_source(&file.path)),
        }
    }

    /// Whether the student chose the name that a file has now.
    fn is_deliberate(&self, path: &str, original: &str) -> bool {
        let is_disabled_as_txt = self.has_sources
            && !self.wanted.is_source(path)
            && path::extension(path) == "txt"
            && !self.is_expected(original);
        is_disabled_as_txt
            || self.wanted.is_hand_in(path)
            || self.in_code.contains(&path::name(path).to_lowercase())
    }

    /// Whether the program is sure to have one file of this name.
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
            "There are several versions of {path}. {graded} was graded."
        ));
        submission.doubts.push(Doubt::NumberedVersions {
            file: path.clone(),
            graded,
        });
    } else if file.path != path {
        submission
            .notes
            .push(format!("{} was graded as {name}.", file.name()));
    }
    Some(SourceFile::new(path, file.bytes))
}
