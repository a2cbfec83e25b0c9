//! Arranges a submission's files as they were on the student's own computer. It restores renamed
//! files, picks the folder that the handout asks for, and merges the contents of archives with the
//! other files. It also removes *wrapper* folders, which only enclose the code: `ada/work/main.cpp`
//! becomes `main.cpp`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::copies::without_upload_number;
use super::folders;
use super::kinds::{self, WantedFiles};
use super::renames::{self, NewestCopy};
use super::work::Submission;
use crate::results::Doubt;
use crate::text::{SourceFile, path};

/// Returns the files to grade, with their final paths and sorted by path. Files that are left out,
/// notes and reasons for review are recorded in `submission`.
pub fn arrange(
    files: Vec<SourceFile>,
    wanted: WantedFiles<'_>,
    newest: NewestCopy,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    let files = renames::restore(files, wanted, newest, submission);
    let files = folders::prefer_folder(files, wanted, submission);
    let mut files = merge_archives(files, wanted, submission);
    strip_wrappers(&mut files, "", wanted, submission);
    if !files.iter().any(|file| wanted.is_source(&file.path)) {
        submission.doubts.push(Doubt::NoSource);
    }
    without_clashes(files, wanted, submission)
}

/// Returns the start of `path`, up to and including the innermost archive and its `/`. Returns an
/// empty string if the file is not in an archive.
fn archive_of(path: &str) -> &str {
    let mut folder = path::folder(path);
    while let Some(named) = folder
        .strip_suffix('/')
        .filter(|named| !kinds::is_archive(named))
    {
        folder = path::folder(named);
    }
    folder
}

/// Moves each archive's files into the folder that contains the archive. An archive is left out if
/// one of its source files has the same name as a file that is already kept.
fn merge_archives(
    files: Vec<SourceFile>,
    wanted: WantedFiles<'_>,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    let mut layers: BTreeMap<ArchiveLayer, Vec<SourceFile>> = BTreeMap::new();
    for file in files {
        layers
            .entry(ArchiveLayer::of(&file.path))
            .or_default()
            .push(file);
    }
    let mut merged: Vec<SourceFile> = Vec::new();
    for (ArchiveLayer { archive, .. }, mut files) in layers {
        let sources: Vec<&SourceFile> = files
            .iter()
            .filter(|file| wanted.is_source(&file.path))
            .collect();
        if sources
            .iter()
            .any(|file| with_same_name(file, &merged).next().is_some())
        {
            let is_same = sources
                .iter()
                .all(|file| with_same_name(file, &merged).any(|kept| kept.bytes == file.bytes));
            leave_out_archive(archive.trim_end_matches('/'), is_same, submission);
            continue;
        }
        if !archive.is_empty() {
            strip_wrappers(&mut files, &archive, wanted, submission);
            let folders = archive.split_inclusive('/');
            let outside: String = folders
                .take_while(|part| !kinds::is_archive(part.trim_end_matches('/')))
                .collect();
            files
                .iter_mut()
                .for_each(|file| file.path.insert_str(0, &outside));
        }
        merged.append(&mut files);
    }
    merged
}

/// The archive that a file came from, as a sort key. Files outside any archive sort first, and
/// nested archives last. At the same depth, the archive with the highest copy number is first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ArchiveLayer {
    nesting: usize,
    copy: Reverse<u32>,
    archive: String,
}

impl ArchiveLayer {
    fn of(path: &str) -> Self {
        let archive = archive_of(path);
        let stem = path::stem(archive.trim_end_matches('/'));
        Self {
            nesting: archive
                .split('/')
                .filter(|part| kinds::is_archive(part))
                .count(),
            copy: Reverse(without_upload_number(stem).number),
            archive: archive.to_owned(),
        }
    }
}

fn with_same_name<'a>(
    file: &SourceFile,
    others: &'a [SourceFile],
) -> impl Iterator<Item = &'a SourceFile> {
    others
        .iter()
        .filter(|other| path::same_name(&other.path, &file.path))
}

/// Records that an archive is left out as a duplicate. Unless its source files are the same as
/// those that are graded (`is_same`), also adds a note and a reason for review.
fn leave_out_archive(archive: &str, is_same: bool, submission: &mut Submission) {
    submission.leave_out(archive, "another copy of files that were graded");
    if !is_same {
        submission.notes.push(format!(
            "{archive} contains another version of your code, which was not graded."
        ));
        submission.doubts.push(Doubt::VersionInArchive {
            archive: archive.into(),
        });
    }
}

/// Removes the prefix `known` from each path, and then any wrapper folders that enclose all of the
/// source code. Files outside those folders are left out.
fn strip_wrappers(
    files: &mut Vec<SourceFile>,
    known: &str,
    wanted: WantedFiles<'_>,
    submission: &mut Submission,
) {
    let sources: Vec<&str> = files
        .iter()
        .map(|file| file.path.as_str())
        .filter(|path| wanted.is_source(path))
        .collect();
    let mut wrapper = known.to_owned();
    for part in sources
        .first()
        .map_or("", |path| &path::folder(path)[known.len()..])
        .split_terminator('/')
    {
        let deeper = format!("{wrapper}{part}/");
        if kinds::is_project_part(part) || !sources.iter().all(|path| path.starts_with(&deeper)) {
            break;
        }
        wrapper = deeper;
    }
    submission.leave_out_all(files, "outside the folder that contains the code", |file| {
        !file.path.starts_with(&wrapper)
    });
    files
        .iter_mut()
        .for_each(|file| file.path.replace_range(..wrapper.len(), ""));
}

/// Sorts the files by path, and leaves out each file that has the same path as an earlier file or a
/// folder.
fn without_clashes(
    files: Vec<SourceFile>,
    wanted: WantedFiles<'_>,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    let folders: Vec<String> = files
        .iter()
        .map(|file| path::folder(&file.path).to_owned())
        .collect();
    let mut kept: BTreeMap<String, SourceFile> = BTreeMap::new();
    for file in files {
        let as_folder = format!("{}/", file.path);
        let earlier = kept.get(&file.path);
        if earlier.is_none() && !folders.iter().any(|folder| folder.starts_with(&as_folder)) {
            kept.insert(file.path.clone(), file);
            continue;
        }
        submission.leave_out(&file.path, "another file or folder has the same path");
        if wanted.is_source(&file.path) && earlier != Some(&file) {
            submission.doubts.push(Doubt::SamePath { file: file.path });
        }
    }
    kept.into_values().collect()
}
