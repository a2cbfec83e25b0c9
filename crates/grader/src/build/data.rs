//! The files that a program was handed in with, and may open as it runs.

use super::sources::Sources;
use crate::source::{OURS, Source};
use crate::text::{SourceFile, path};

/// Each by its path from where the program is run. At home that was its main file's folder or one
/// above it, so a file is there as it looks from each of those.
pub fn files_for_runs(sources: &Sources) -> Vec<SourceFile> {
    let home = path::folder(&sources.main);
    let below_top = home.rmatch_indices('/').map(|(at, _)| &home[..=at]);
    let texts = sources.files.iter().map(Source::text);
    let mut wanted = Vec::from_iter(&sources.other_files);
    wanted.retain(|file| !file.path.starts_with(OURS) && may_be_opened(file, texts.clone()));
    let mut files: Vec<SourceFile> = Vec::new();
    for folder in below_top.chain([""]) {
        for file in &wanted {
            if let Some(path) = file.path.strip_prefix(folder)
                && !files.iter().any(|nearer| nearer.path == path)
            {
                files.push(SourceFile::new(path, &*file.bytes));
            }
        }
    }
    files
}

/// Whether a program with these source `texts` may open or include the file. Copying a README for
/// every run would slow a whole class. A program may put a name together as it runs, so it is enough
/// that a source mentions the name's ending.
pub fn may_be_opened<'t>(file: &SourceFile, mut texts: impl Iterator<Item = &'t str>) -> bool {
    let name = file.name();
    let ending = &name[name.rfind('.').unwrap_or(0)..];
    texts.any(|text| text.contains(ending))
}
