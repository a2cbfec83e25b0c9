//! Chooses the files that make up a C or C++ program. It starts from the main file and follows the
//! `#include` lines, pairing each header with the source file of the same name. Other source files
//! are added too, unless they have their own `main` or look like spare copies. In this module a
//! *body* is a source file that is not a header, and a *unit* is a file that is passed to the
//! compiler.

use super::includes;
use super::main_file::{Handout, filter_or_all, is_among, paths, reachable};
use crate::build::{Language, Sources};
use crate::results::Doubt;
use crate::source::{Family, GRADER_FOLDER, Source, has_main, is_header};
use crate::submission::copies::{nearest, original_stem};
use crate::text::{list, path};

pub fn choose(sources: &mut Sources, handout: Handout) {
    sources.links = includes::links(sources);
    match sources.harness() {
        Some(harness) => sources.main = harness.path.clone(),
        None => choose_main(sources, handout),
    }
    let units = CompileUnits::of(sources, handout.language);
    sources.units = units.all;
    sources.needed_units = units.needed;
    sources.in_use = units.in_use;
    sources.doubts.extend(units.doubts);
    if !units.copies.is_empty() {
        sources.note(format!(
            "These files look like extra copies of your other files, so the grader did not use \
             them: {}.",
            list(&units.copies)
        ));
    }
    if sources
        .in_use
        .iter()
        .all(|path| path.starts_with(GRADER_FOLDER))
    {
        add_unreached(sources);
    }
}

fn choose_main(sources: &mut Sources, handout: Handout) {
    let bodies: Vec<&Source> = own_bodies(sources).collect();
    let has_program = bodies.iter().any(|body| is_program(body));
    let main = handout.main_among(&filter_or_all(bodies, is_program), |source| {
        is_a_class(source, sources, handout.language)
    });
    if has_program {
        main.record_in(sources);
    } else {
        // No file has a `main`, so the choice does not matter: compiling will report that `main` is
        // missing.
        sources.main = main.path;
    }
}

/// Returns the student's source files that are not headers.
fn own_bodies(sources: &Sources) -> impl Iterator<Item = &Source> {
    sources.own().filter(|source| !is_header(&source.path))
}

fn is_program(source: &Source) -> bool {
    has_main(source, Some(Family::C))
}

/// Returns whether `source` seems to implement a class: the handout asks for its header, or another
/// file includes it. Such a file may have a `main` that is left over from testing.
fn is_a_class(source: &Source, sources: &Sources, language: &Language) -> bool {
    let mut asked_for = language.hand_in.iter();
    let mut links = sources.links.values().flatten();
    asked_for.any(|asked| is_header(asked) && path::same_stem(asked, &source.path))
        || links.any(|link| link.source() == Some(&source.path))
}

/// The files that are chosen for compiling a program.
#[derive(Default)]
struct CompileUnits {
    /// The units that are certainly needed: the main file, and the source file for each header that
    /// it includes directly or indirectly.
    needed: Vec<String>,
    /// The `needed` units, and every other source file that is neither a second program nor a spare
    /// copy.
    all: Vec<String>,
    /// The files in `all`, and every file that they include.
    in_use: Vec<String>,
    copies: Vec<String>,
    doubts: Vec<Doubt>,
}

impl CompileUnits {
    fn of(sources: &Sources, language: &Language) -> Self {
        let mut units = Self::default();
        let Some(main) = sources.get(&sources.main) else {
            return units;
        };
        let needed = reachable(main, |source| needs(source, sources));
        let mut used = needed.clone();
        let mut others: Vec<&Source> = own_bodies(sources)
            .filter(|body| !is_program(body))
            .collect();
        others.sort_by_key(|other| (!language.asks_for(&other.path), other.path.len()));
        for other in others {
            let original = original_stem(&other.path);
            match used
                .iter()
                .find(|kept| !is_header(&kept.path) && original_stem(&kept.path) == original)
            {
                Some(kept) if kept.text() == other.text() => {}
                Some(kept) => units.leave_out(other, kept, &sources.main),
                None => used.extend(reachable(other, |source| needs(source, sources))),
            }
        }
        units.needed = to_compile(&needed, sources);
        units.all = to_compile(&used, sources);
        units.in_use = sorted(paths(&used));
        units
    }

    /// Records that `copy` is left out in favour of `kept`. Adds a reason for review unless the
    /// choice is clear. It is clear if `kept` has no suffix such as `-2` or `_old`, and is beside
    /// the main file, at the top of the submission, or named differently from `copy`.
    fn leave_out(&mut self, copy: &Source, kept: &Source, main: &str) {
        let is_plain = path::stem(&kept.path).to_lowercase() == original_stem(&kept.path);
        let is_beside_main = path::folder(&kept.path) == path::folder(main);
        let has_better_name = path::name(&kept.path) != path::name(&copy.path);
        let is_at_the_top = path::depth(&kept.path) == 0
            && nearest([copy, kept], "").is_some_and(|nearer| nearer.path == kept.path);
        if !(is_plain && (is_beside_main || has_better_name || is_at_the_top)) {
            self.doubts.push(Doubt::TwoCopies {
                used: kept.path.clone(),
                other: copy.path.clone(),
            });
        }
        self.copies.push(copy.path.clone());
    }
}

fn included_by<'s>(user: &Source, sources: &'s Sources) -> Vec<&'s Source> {
    let links = sources.links.get(&user.path).into_iter().flatten();
    links
        .filter_map(|link| sources.get(link.source()?))
        .collect()
}

/// Returns the files that `user` includes. For a header, also returns the source file with the same
/// name, such as `board.cpp` for `board.h`.
fn needs<'s>(user: &Source, sources: &'s Sources) -> Vec<&'s Source> {
    let mut needed = included_by(user, sources);
    if is_header(&user.path) && !path::same_stem(&user.path, &sources.main) {
        let bodies = sources.files.iter().filter(|body| {
            !is_header(&body.path)
                && path::same_stem(&body.path, &user.path)
                && body.is_students() == user.is_students()
        });
        needed.extend(nearest(bodies, &user.path));
    }
    needed
}

/// Returns the paths in `used` to pass to the compiler: the main file, and each other source file
/// that no file in `used` includes.
fn to_compile(used: &[&Source], sources: &Sources) -> Vec<String> {
    let included: Vec<&Source> = used
        .iter()
        .flat_map(|user| included_by(user, sources))
        .collect();
    let mut units = used.to_vec();
    units.retain(|source| {
        source.path == sources.main || !(is_header(&source.path) || is_among(source, &included))
    });
    sorted(paths(&units))
}

fn sorted(mut paths: Vec<String>) -> Vec<String> {
    paths.sort();
    paths.dedup();
    paths
}

/// Adds all of the student's files to the compilation. This is for when the harness includes none
/// of them, because the grader must still check that the student's class compiles.
fn add_unreached(sources: &mut Sources) {
    let own = paths(&Vec::from_iter(sources.own()));
    let (headers, bodies): (Vec<String>, Vec<String>) =
        own.iter().cloned().partition(|path| is_header(path));
    if bodies.is_empty() {
        let text: String = headers
            .iter()
            .map(|path| format!("#include \"../{path}\"\n"))
            .collect();
        let path = format!("{GRADER_FOLDER}/all-{}", path::name(&sources.main));
        sources.files.push(Source::new(&path, text));
        sources.units.push(path);
    }
    sources.units.extend(bodies);
    sources.in_use.extend(own);
    sources.needed_units.clear();
}
