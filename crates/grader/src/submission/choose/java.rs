//! Chooses the files that make up a Java program. It starts from the harness, or else from a file
//! with a `main` method. It then adds each file that declares a type that is mentioned in a file
//! already chosen.

use std::collections::HashSet;

use super::main_file::{Handout, filter_or_all, is_among, paths, reachable};
use crate::build::Sources;
use crate::source::{Family, Source, has_main, java, words};
use crate::submission::copies::nearest;
use crate::text::path;

pub fn choose(sources: &mut Sources, handout: Handout) {
    let candidates = match sources.harness() {
        Some(harness) => vec![harness],
        None => filter_or_all(Vec::from_iter(&sources.files), is_program),
    };
    let used: Vec<&Source> = candidates
        .iter()
        .flat_map(|user| needs(user, &sources.files))
        .collect();
    let main = handout.main_among(&candidates, |source| is_among(source, &used));
    main.record_in(sources);
    let Some(main) = sources.get(&sources.main) else {
        return;
    };
    let units = paths(&reachable(main, |user| needs(user, &sources.files)));
    sources.class = java::main_class(main);
    sources.units = units
        .into_iter()
        .map(|path| name_for_its_class(sources, path))
        .collect();
}

fn is_program(source: &Source) -> bool {
    has_main(source, Some(Family::Java))
}

/// Returns the files that declare the types that `user` mentions. If several files declare a type,
/// only the best copy is returned.
fn needs<'s>(user: &Source, sources: &'s [Source]) -> Vec<&'s Source> {
    let own = java::types(user);
    let mentioned: HashSet<&str> = words(user.code())
        .filter(|word| !own.contains(word))
        .collect();
    let mut declared: Vec<(&str, &Source)> = Vec::new();
    for source in sources {
        let types = java::types(source).into_iter();
        declared.extend(
            types
                .filter(|name| mentioned.contains(name))
                .map(|name| (name, source)),
        );
    }
    let mut needed = Vec::new();
    for (wanted, _) in &declared {
        let copies = declared
            .iter()
            .filter(|(name, _)| name == wanted)
            .map(|(_, copy)| *copy);
        let copies = filter_or_all(copies.collect(), |copy| {
            path::name(&copy.path) == format!("{wanted}.java")
        });
        needed.extend(nearest(copies, &user.path));
    }
    needed
}

/// Renames a file to match its public class, and returns the file's new path. javac requires the
/// names to match, but course sites rename uploaded files.
fn name_for_its_class(sources: &mut Sources, path: String) -> String {
    let Some(class) = sources.get(&path).and_then(java::public_class) else {
        return path;
    };
    let proper = format!("{}{class}.java", path::folder(&path));
    if proper != path {
        sources
            .files
            .retain(|other| other.path == path || !other.path.eq_ignore_ascii_case(&proper));
        sources.note(format!(
            "{path} contains the public class {class}, so the grader compiled it under the name \
             {class}.java."
        ));
        if let Some(source) = sources.get_mut(&path) {
            source.path.clone_from(&proper);
        }
    }
    proper
}
