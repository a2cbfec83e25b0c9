//! Putting a submission's files where its author had them: out of archives and wrapper folders.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::kinds::{self, Wanted};
use super::{Submission, dropbox, renames};
use crate::results::{Doubt, Site};
use crate::text::SourceFile;

/// The files to build, sorted by path.
pub(super) fn arrange(
    files: Vec<SourceFile>,
    wanted: Wanted<'_>,
    origin: Site,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    let files = renames::restore(files, wanted, origin, submission);
    let files = dropbox::prefer_folder(files, wanted, submission);
    let mut files = merge_archives(files, wanted, submission);
    strip_wrappers(&mut files, "", wanted, submission);
    if !files.iter().any(|file| wanted.is_source(&file.path)) {
        submission.doubts.push(Doubt::NoSource);
    }
    without_clashes(files, wanted, submission)
}

/// The innermost archive that a path leads through, with its `/`, or nothing for a loose file.
fn archive_of(path: &str) -> &str {
    let mut folder = kinds::parent(path);
    while let Some(named) = folder
        .strip_suffix('/')
        .filter(|named| !kinds::is_archive(named))
    {
        folder = kinds::parent(named);
    }
    folder
}

/// Unpacks each archive where it lies, unless it is another copy of code that is already there.
fn merge_archives(
    files: Vec<SourceFile>,
    wanted: Wanted<'_>,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    // Loose files come first, and then the archives, the one with the highest copy number first.
    let mut layers: BTreeMap<_, Vec<SourceFile>> = BTreeMap::new();
    for file in files {
        let archive = archive_of(&file.path).to_owned();
        let copy = renames::split_copy_number(kinds::stem(archive.trim_end_matches('/'))).1;
        let nesting = archive
            .split('/')
            .filter(|part| kinds::is_archive(part))
            .count();
        layers
            .entry((nesting, Reverse(copy), archive))
            .or_default()
            .push(file);
    }
    let mut merged: Vec<SourceFile> = Vec::new();
    for ((_, _, archive), mut layer) in layers {
        let sources = || layer.iter().filter(|file| wanted.is_source(&file.path));
        let namesakes = |file: &SourceFile| -> Vec<&SourceFile> {
            merged
                .iter()
                .filter(|kept| kinds::same_name(&kept.path, &file.path))
                .collect()
        };
        if sources().any(|file| !namesakes(file).is_empty()) {
            let shown = archive.trim_end_matches('/');
            submission.leave_out(shown, "another copy of files that were graded");
            if !sources().all(|file| namesakes(file).iter().any(|kept| kept.bytes == file.bytes)) {
                submission.notes.push(format!(
                    "{shown} holds another version of your code, which was not graded."
                ));
                submission.doubts.push(Doubt::VersionInArchive {
                    archive: shown.into(),
                });
            }
            continue;
        }
        if !archive.is_empty() {
            strip_wrappers(&mut layer, &archive, wanted, submission);
            let outside = archive
                .split_inclusive('/')
                .take_while(|part| !kinds::is_archive(part.trim_end_matches('/')));
            let outside: String = outside.collect();
            layer
                .iter_mut()
                .for_each(|file| file.path.insert_str(0, &outside));
        }
        merged.append(&mut layer);
    }
    merged
}

/// Removes `known` from the start of each path, and then the folders that hold all of the code.
fn strip_wrappers(
    files: &mut Vec<SourceFile>,
    known: &str,
    wanted: Wanted<'_>,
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
        .map_or("", |path| &kinds::parent(path)[known.len()..])
        .split_terminator('/')
    {
        let deeper = format!("{wrapper}{part}/");
        if kinds::is_project_part(part) || !sources.iter().all(|path| path.starts_with(&deeper)) {
            break;
        }
        wrapper = deeper;
    }
    submission.leave_out_all(files, "outside the folder that holds the code", |file| {
        !file.path.starts_with(&wrapper)
    });
    files
        .iter_mut()
        .for_each(|file| file.path.replace_range(..wrapper.len(), ""));
}

/// Sorts the files, and leaves out any whose path is already another file's or a folder's.
fn without_clashes(
    files: Vec<SourceFile>,
    wanted: Wanted<'_>,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    let folders: Vec<String> = files
        .iter()
        .map(|file| kinds::parent(&file.path).to_owned())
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
