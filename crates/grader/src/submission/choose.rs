//! Chooses what to compile from a student's files: the language, the main file, and one copy of
//! each other file. Each family of languages has its own submodule. The assignment's *supplied*
//! files (which students are given) and its *harness* (the grader's test code) are added here. If a
//! submission contains several possible programs, they are ranked so that the grader can try the
//! best few.

mod c;
mod includes;
mod java;
mod language;
mod main_file;
mod python;
mod rust;

use crate::assignment::Assignment;
use crate::build::{Language, Sources, class, safe_for_compiler};
use crate::source::{Family, GRADER_FOLDER, Source, has_main, is_header};
use crate::text::{SourceFile, path};
use main_file::{Handout, paths};

pub use language::{languages, no_language};

/// The largest number of source files in one language. It is far more than any coursework needs,
/// and it bounds the time to find the dependencies between files, which grows faster than their
/// number.
const MOST_SOURCES: usize = 200;

/// The largest number of programs that are tried from one submission. Each one must be compiled and
/// run on every test case.
const MOST_PROGRAMS: usize = 4;

/// Returns the programs that the student may have meant to hand in, the most likely first. The
/// first is in the language `key`, and `other_keys` are the other languages to consider. Fails if
/// there are too many source files in the language `key`.
pub fn programs(
    assignment: &Assignment,
    key: &str,
    other_keys: &[String],
    files: &[SourceFile],
) -> Result<Vec<Sources>, String> {
    let mut programs = vec![sources(assignment, key, files)?];
    let others = other_keys
        .iter()
        .flat_map(|key| sources(assignment, key, files));
    programs.extend(others.filter(|other| may_be_an_answer(other, assignment)));
    let alternatives = programs.iter().flat_map(|likeliest| {
        likeliest.other_mains.iter().flat_map(|main| {
            let mut files = files.to_vec();
            files.retain(|file| {
                let path = safe_for_compiler(&file.path);
                path == *main || likeliest.mains().all(|other| *other != path)
            });
            sources(assignment, &likeliest.language, &files)
        })
    });
    let alternatives = Vec::from_iter(alternatives.take(MOST_PROGRAMS));
    programs.extend(alternatives);
    programs.truncate(MOST_PROGRAMS);
    Ok(programs)
}

/// Returns whether the sources in a second language could be the student's answer. They cannot be
/// if they lack a `main` that they need, like a C file in a C++ program, or if they are the
/// unchanged starter code.
fn may_be_an_answer(sources: &Sources, assignment: &Assignment) -> bool {
    let family = assignment.languages[&sources.language].family;
    let needs_main = matches!(family, Some(Family::C | Family::Rust | Family::Java));
    let starter = assignment.starter(&sources.language);
    let is_starter_file = |own: &Source| starter.iter().any(|file| file.text() == own.text());
    (!needs_main || sources.files.iter().any(|file| has_main(file, family)))
        && !sources.own().all(is_starter_file)
}

/// Returns the most likely program in `files`, in the language `key`. Fails if there are too many
/// source files.
pub fn sources(
    assignment: &Assignment,
    key: &str,
    files: &[SourceFile],
) -> Result<Sources, String> {
    let language = &assignment.languages[key];
    let count = files
        .iter()
        .filter(|file| language.owns(&file.path))
        .count();
    if count > MOST_SOURCES {
        return Err(format!(
            "there are {count} source files, but the limit is {MOST_SOURCES}. Hand in only the \
             files that you wrote"
        ));
    }
    let mut sources = Sources {
        language: key.into(),
        ..Sources::default()
    };
    for file in with_assignment_files(files, assignment, language) {
        if language.owns(&file.path)
            || (language.family == Some(Family::C) && is_header(&file.path))
        {
            sources.files.push(Source::read(&file));
        } else {
            sources.other_files.push(file);
        }
    }
    if let Some(name) = &language.class {
        let harness = class::placeholder(&sources, name, |path| language.asks_for(path));
        sources.files.push(harness);
    }
    sources.files.sort_by(|a, b| a.path.cmp(&b.path));
    let mut supplied = assignment.supplied(language);
    supplied.retain(|ours| {
        !files
            .iter()
            .any(|own| path::same_name(&own.path, &ours.path))
    });
    let handout = Handout {
        language,
        supplied: &supplied,
        folder: assignment.folder.as_deref(),
    };
    match language.family {
        Some(Family::C) => c::choose(&mut sources, handout),
        Some(Family::Rust) => rust::choose(&mut sources, handout),
        Some(Family::Java) => java::choose(&mut sources, handout),
        Some(Family::Python) => python::choose(&mut sources, handout),
        None => use_every_source(&mut sources, handout),
    }
    Ok(sources)
}

/// Returns the student's files, together with the harness and any supplied files that the student
/// did not hand in.
fn with_assignment_files(
    own: &[SourceFile],
    assignment: &Assignment,
    language: &Language,
) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for file in own.iter().filter(|file| !affects_the_build(&file.path)) {
        files.push(SourceFile::new(safe_for_compiler(&file.path), &*file.bytes));
    }
    for mut file in assignment.supplied(language) {
        // In C and C++, a supplied file can be in the grader's own folder, because each `#include`
        // is redirected to it. Other languages look for it beside the main file.
        if language.family == Some(Family::C) {
            file.path = format!("{GRADER_FOLDER}/supplied/{}", file.path);
        }
        if !own.iter().any(|own| path::same_name(&own.path, &file.path)) {
            files.push(file);
        }
    }
    for file in assignment.harness(language) {
        files.push(SourceFile::new(
            format!("{GRADER_FOLDER}/harness/{}", file.path),
            file.bytes,
        ));
    }
    files
}

/// Returns whether a student's file must be dropped because it would configure the compiler, or
/// replace one of the grader's own files.
fn affects_the_build(path: &str) -> bool {
    let path = path.to_lowercase();
    path.starts_with(GRADER_FOLDER)
        || path
            .split('/')
            .any(|part| part == ".cargo" || part.ends_with(".gch") || part.ends_with(".pch"))
        || ["cargo.lock", "rust-toolchain", "rust-toolchain.toml"].contains(&path::name(&path))
}

/// Picks a main file and uses every source file. This is for a language with no special rules,
/// where a second file is as likely to be a module as a second program.
fn use_every_source(sources: &mut Sources, handout: Handout) {
    let all = Vec::from_iter(&sources.files);
    sources.main = handout.main_among(&all, |_| false).path;
    sources.class = path::stem(&sources.main).into();
    sources.units = paths(&all);
}
