//! Which files make up a Java program, and what its main class is called.

use std::collections::HashSet;

use super::choose::{Handout, nearest, reachable};
use super::plan::Plan;
use super::source::{Source, folder, name, words};
use crate::results::Doubt;
use crate::text::pattern;

pattern!(MAIN = r"\bvoid\s+main\s*\(");
pattern!(PACKAGE = r"\bpackage\s+([^\s;]+)\s*;");
pattern!(TYPE = r"\b(public\s+(?:[a-z]+\s+)*?)?(?:class|interface|enum|record)\s+([^\s<({]+)");

pub fn arrange(plan: &mut Plan, handout: Handout) {
    let mut candidates: Vec<&Source> = plan
        .sources
        .iter()
        .filter(|source| MAIN.is_match(source.code()))
        .collect();
    if candidates.is_empty() {
        plan.doubts.push(Doubt::NoMain);
        candidates = plan.sources.iter().collect();
    }
    let used: Vec<&Source> = candidates
        .iter()
        .flat_map(|user| needs(user, &plan.sources))
        .collect();
    let is_used = |source: &Source| used.iter().any(|used| used.path == source.path);
    let choice = handout.main_among(&candidates, is_used);
    plan.begin_at(choice);
    let Some(main) = plan.source(&plan.main) else {
        return;
    };
    let class = main_class(main);
    let used = reachable(main, |source| needs(source, &plan.sources));
    let used: Vec<String> = used.into_iter().map(|source| source.path.clone()).collect();
    plan.class = class;
    plan.units = used
        .into_iter()
        .map(|path| name_for_its_class(plan, path))
        .collect();
}

fn types(source: &Source) -> Vec<&str> {
    source
        .at_top_level(&TYPE)
        .iter()
        .filter_map(|found| Some(found.get(2)?.as_str()))
        .collect()
}

/// The files that declare the types that `user` mentions, one copy of each.
fn needs<'s>(user: &Source, sources: &'s [Source]) -> Vec<&'s Source> {
    let own = types(user);
    let mentioned: HashSet<&str> = words(user.code())
        .filter(|word| !own.contains(word))
        .collect();
    let declared: Vec<(&str, &Source)> = sources
        .iter()
        .flat_map(|source| types(source).into_iter().map(move |name| (name, source)))
        .collect();
    let declarer = |wanted: &str| {
        let copies = || {
            declared
                .iter()
                .filter(|(name, _)| *name == wanted)
                .map(|(_, source)| *source)
        };
        let well_named = copies().filter(|copy| name(&copy.path) == format!("{wanted}.java"));
        nearest(well_named, &user.path).or_else(|| nearest(copies(), &user.path))
    };
    declared
        .iter()
        .filter(|(name, _)| mentioned.contains(name))
        .filter_map(|(name, _)| declarer(name))
        .collect()
}

/// The full name of the class that holds `main`.
fn main_class(source: &Source) -> String {
    let main = MAIN.find(source.code()).map_or(0, |found| found.start());
    let holds_main =
        |start: usize| start < main && source.end_of_block(start).is_none_or(|end| end > main);
    let around = TYPE
        .captures_iter(source.code())
        .filter(|found| holds_main(found.get_match().start()));
    let mut class = around
        .map(|found| found[2].to_owned())
        .collect::<Vec<_>>()
        .join("$");
    if class.is_empty() {
        class = name(&source.path)
            .split('.')
            .next()
            .unwrap_or_default()
            .into();
    }
    match PACKAGE.captures(source.code()) {
        Some(package) => format!("{}.{class}", &package[1]),
        None => class,
    }
}

/// javac insists that a file is named for its public class, but course sites rename what is uploaded.
fn name_for_its_class(plan: &mut Plan, path: String) -> String {
    let Some(source) = plan.source(&path) else {
        return path;
    };
    let public = source
        .at_top_level(&TYPE)
        .into_iter()
        .find(|found| found.get(1).is_some());
    let is_a_name = |class: &String| words(class).eq([class.as_str()]);
    let Some(class) = public.map(|found| found[2].to_owned()).filter(is_a_name) else {
        return path;
    };
    let proper = format!("{}{class}.java", folder(&path));
    if proper != path {
        plan.sources
            .retain(|other| other.path == path || !other.path.eq_ignore_ascii_case(&proper));
        plan.note(format!(
            "{path} holds the public class {class}, so it was built as {class}.java."
        ));
        if let Some(source) = plan.source_mut(&path) {
            source.path.clone_from(&proper);
        }
    }
    proper
}
