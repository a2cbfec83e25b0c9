//! Undoing the names that course sites and browsers give to files, such as `tourboard-1.h`.

use std::collections::{BTreeMap, HashSet};

use super::Submission;
use super::kinds::{self, Wanted};
use crate::results::{Doubt, Site};
use crate::text::{SourceFile, decode};

const UUID_LENGTH: usize = 36;

/// A stem without the suffixes that mark a copy, and the copy's number: higher is later.
pub(super) fn split_copy_number(stem: &str) -> (&str, u32) {
    let (mut stem, mut copy) = (stem, 0);
    while let Some((shorter, number)) =
        split_suffix(stem).filter(|(shorter, _)| !shorter.is_empty())
    {
        (stem, copy) = (shorter, number.max(copy));
    }
    (stem, copy)
}

fn split_suffix(stem: &str) -> Option<(&str, u32)> {
    let number = |digits: &str| {
        digits
            .parse()
            .ok()
            .filter(|_| digits.len() <= 3 && !digits.starts_with('+'))
    };
    if let Some((rest, uuid)) = stem
        .len()
        .checked_sub(UUID_LENGTH)
        .and_then(|at| stem.split_at_checked(at))
        && uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    {
        return Some((rest.strip_suffix(['-', '_'])?, u32::MAX));
    }
    if let Some((rest, digits)) = stem
        .strip_suffix(')')
        .and_then(|stem| stem.rsplit_once('('))
    {
        return Some((rest.trim_end_matches([' ', '+', '_']), number(digits)?));
    }
    let (rest, digits) = stem.rsplit_once(['-', ' '])?;
    Some((rest, number(digits)?))
}

/// The path that a file probably had, and its copy number.
fn original(path: &str, wanted: Wanted<'_>) -> (String, u32) {
    // Some sites accept only text files, and Notepad adds the ending unasked.
    let bare = path
        .strip_suffix(".txt")
        .filter(|bare| wanted.is_source(bare))
        .unwrap_or(path);
    let (stem, copy) = split_copy_number(kinds::stem(bare));
    (
        format!("{}{stem}.{}", kinds::parent(bare), kinds::extension(bare)),
        copy,
    )
}

/// The paths that a file names in `#include` and `mod` lines, or in a manifest's `path` keys.
pub(super) fn references(file: &SourceFile) -> Vec<String> {
    let reference = |line: &str| {
        let line = line.trim();
        if let Some(rest) = line
            .strip_prefix('#')
            .and_then(|rest| rest.trim_start().strip_prefix("include"))
        {
            return rest
                .split(['"', '<', '>'])
                .nth(1)
                .map(|path| path.replace('\\', "/"));
        }
        if let Some(rest) = line
            .strip_prefix("pub ")
            .unwrap_or(line)
            .strip_prefix("mod ")
        {
            return Some(format!("{}.rs", rest.split_once(';')?.0.trim()));
        }
        let (_, rest) = line
            .split_once("path")
            .filter(|_| line.starts_with("#[") || kinds::is_manifest(&file.path))?;
        rest.split('"').nth(1).map(str::to_owned)
    };
    decode(&file.bytes)
        .split(['\n', '\r'])
        .filter_map(reference)
        .collect()
}

/// Gives files their own names back. Of several copies of one file, it keeps one.
pub(super) fn restore(
    files: Vec<SourceFile>,
    wanted: Wanted<'_>,
    origin: Site,
    submission: &mut Submission,
) -> Vec<SourceFile> {
    let is_suspect = |file: &SourceFile| {
        let (path, _) = original(&file.path, wanted);
        path != file.path && wanted.is_source(&path)
    };
    if !files.iter().any(is_suspect) {
        return files;
    }
    let named: HashSet<String> = files
        .iter()
        .flat_map(references)
        .map(|path| kinds::name(&path).to_lowercase())
        .collect();
    let is_named =
        |path: &str| named.contains(&kinds::name(path).to_lowercase()) || wanted.is_hand_in(path);
    let is_expected = |path: &str| {
        let has_named_header = named
            .iter()
            .any(|name| kinds::stem(name).eq_ignore_ascii_case(kinds::stem(path)));
        has_named_header || wanted.is_project_file(kinds::name(path))
    };
    let mut copies: BTreeMap<String, Vec<(u32, SourceFile)>> = BTreeMap::new();
    for file in files {
        let (path, copy) = original(&file.path, wanted);
        let is_parked = !wanted.is_source(&file.path)
            && kinds::extension(&file.path) == "txt"
            && !is_expected(&path);
        let keeps_name = !is_suspect(&file) || is_named(&file.path) || is_parked;
        let (path, copy) = if keeps_name {
            (file.path.clone(), 0)
        } else {
            (path, copy.max(1))
        };
        copies.entry(path).or_default().push((copy, file));
    }
    let mut restored = Vec::new();
    for (path, mut copies) in copies {
        let are_alike = copies
            .iter()
            .all(|(_, file)| file.bytes == copies[0].1.bytes);
        if !are_alike && !is_expected(&path) {
            // They may be `part-1.cpp` and `part-2.cpp`.
            restored.extend(copies.into_iter().map(|(_, file)| file));
            continue;
        }
        // Canvas numbers uploads in order. Anywhere else, the student's own build used the plain name.
        copies.sort_by_key(|(copy, _)| (origin != Site::Canvas && *copy == 0, *copy));
        let Some((_, file)) = copies.pop() else {
            continue;
        };
        for (_, other) in copies {
            submission.leave_out(
                &other.path,
                format!("another copy of {}", kinds::name(&path)),
            );
        }
        if !are_alike {
            submission.notes.push(format!(
                "There are several versions of {path}. {} was graded.",
                file.path
            ));
            submission.doubts.push(Doubt::NumberedVersions {
                file: path.clone(),
                graded: file.path.clone(),
            });
        } else if file.path != path {
            submission.notes.push(format!(
                "{} was graded as {}.",
                file.name(),
                kinds::name(&path)
            ));
        }
        restored.push(SourceFile {
            path,
            bytes: file.bytes,
        });
    }
    restored
}
