//! Chooses the data files, such as `moves.txt`, that a submitted program may open while it runs.
//! These files are copied into the working folder of every run.

use super::sources::Sources;
use crate::source::{GRADER_FOLDER, Source};
use crate::text::{SourceFile, path};

/// Returns the data files to copy into a run's working folder, with paths relative to that folder.
/// The student may have run the program from the main file's folder or from any folder above it, so
/// a file gets the path that it has from each of those.
pub fn files_for_runs(sources: &Sources) -> Vec<SourceFile> {
    let home = path::folder(&sources.main);
    let below_top = home.rmatch_indices('/').map(|(at, _)| &home[..=at]);
    let texts = sources.files.iter().map(Source::text);
    let mut wanted = Vec::from_iter(&sources.other_files);
    wanted
        .retain(|file| !file.path.starts_with(GRADER_FOLDER) && may_be_opened(file, texts.clone()));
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

/// Whether a program with these source `texts` may open or include `file`. Copying every file, such
/// as a README, for every run would slow down the grading of a class. A program may assemble a file
/// name while it runs, so it is enough that a source file contains the extension, such as `.txt`.
pub fn may_be_opened<'t>(file: &SourceFile, mut texts: impl Iterator<Item = &'t str>) -> bool {
    let name = file.name();
    let ending = &name[name.rfind('.').unwrap_or(0)..];
    texts.any(|text| text.contains(ending))
}
