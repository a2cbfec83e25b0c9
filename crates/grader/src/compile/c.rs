//! Which files make up a C or C++ program, and what it needs in order to build as it did at home.

mod dialect;
mod includes;

use std::ffi::OsString;

use super::choose::{Handout, is_asked_for, list, nearest, reachable};
use super::plan::Plan;
use super::source::{OURS, Source, folder, is_header, name, stem};
use super::toolchain::Toolchain;
use crate::results::Doubt;
use crate::text::pattern;
use includes::Includes;

pub use dialect::mend;

// What file managers, course sites and careful students add to the name of a copy.
pattern!(COPY_MARK = r"(?:[ _.-]*(?:\([0-9]+\)|copy|old|backup|bak|orig)|[ -]+[0-9]+)+$");

pub fn arrange(plan: &mut Plan, handout: Handout) {
    let includes = Includes::resolve(plan);
    match plan.harness() {
        Some(harness) => plan.main = harness.path.clone(),
        None => choose_main(plan, handout, &includes),
    }
    let mut units = Units::of(plan, handout, &includes);
    if units.read.iter().all(|path| path.starts_with(OURS)) {
        units.add_unreached(plan);
    }
    for path in &units.read {
        includes.report(path, plan);
        dialect::settle_main(plan, path);
    }
    if let Some(copies) = list(&units.copies) {
        plan.note(format!(
            "These look like spare copies, and were left out: {copies}."
        ));
    }
    plan.doubts.extend(units.doubts);
    (plan.units, plan.needed_units) = (units.all, units.needed);
}

fn choose_main(plan: &mut Plan, handout: Handout, includes: &Includes) {
    let own = || {
        plan.sources
            .iter()
            .filter(|source| source.is_students() && !is_header(&source.path))
    };
    let mut candidates: Vec<&Source> = own().filter(|source| dialect::has_main(source)).collect();
    let has_main = !candidates.is_empty();
    if !has_main {
        candidates = own().collect();
    }
    // The class that the handout asks for may have a `main` left over from testing it.
    let is_a_class = |source: &Source| {
        let is_its_header = |asked: &String| is_header(asked) && stem(asked) == stem(&source.path);
        handout.language.hand_in.iter().any(is_its_header) || includes.is_included(&source.path)
    };
    let choice = handout.main_among(&candidates, is_a_class);
    if has_main {
        plan.begin_at(choice);
    } else {
        plan.main = choice.map(|choice| choice.path).unwrap_or_default();
    }
}

/// The files to give to the compiler.
#[derive(Default)]
struct Units {
    /// The main file, and the source file that goes with each header that it leads to.
    needed: Vec<String>,
    /// Those, and any other that is neither a second program nor a copy.
    all: Vec<String>,
    /// Those, and all that they include.
    read: Vec<String>,
    copies: Vec<String>,
    doubts: Vec<Doubt>,
}

impl Units {
    fn of(plan: &Plan, handout: Handout, includes: &Includes) -> Self {
        let mut units = Self::default();
        let Some(main) = plan.source(&plan.main) else {
            return units;
        };
        let bodies = || {
            plan.sources
                .iter()
                .filter(|source| !is_header(&source.path))
        };
        let body_of = |header: &Source| {
            let fits = |body: &&Source| {
                stem(&body.path) == stem(&header.path) && body.is_students() == header.is_students()
            };
            nearest(bodies().filter(fits), &header.path)
                .filter(|_| is_header(&header.path) && stem(&header.path) != stem(&main.path))
        };
        let leads_to = |source| {
            includes
                .of(source, plan)
                .into_iter()
                .chain(body_of(source))
                .collect()
        };
        let needed = reachable(main, leads_to);
        let mut used = needed.clone();
        let mut others: Vec<&Source> = bodies()
            .filter(|body| body.is_students() && !dialect::has_main(body))
            .collect();
        others.sort_by_key(|other| {
            (
                !is_asked_for(handout.language, &other.path),
                other.path.len(),
            )
        });
        for other in others {
            match used
                .iter()
                .find(|kept| !is_header(&kept.path) && original_name(kept) == original_name(other))
            {
                Some(kept) if kept.text() == other.text() => {}
                Some(kept) => units.leave_out(other, kept, plan),
                None => used.extend(reachable(other, leads_to)),
            }
        }
        let to_compile = |sources: &[&Source]| {
            let included: Vec<&Source> = sources
                .iter()
                .flat_map(|source| includes.of(source, plan))
                .collect();
            let is_unit = |source: &&&Source| {
                source.path == main.path
                    || !(is_header(&source.path)
                        || included.iter().any(|other| other.path == source.path))
            };
            paths(sources.iter().filter(is_unit).copied())
        };
        (units.needed, units.all, units.read) =
            (to_compile(&needed), to_compile(&used), paths(used));
        units
    }

    /// For a class that the harness never reaches, which must still be shown to compile.
    fn add_unreached(&mut self, plan: &mut Plan) {
        let own = paths(plan.sources.iter().filter(|source| source.is_students()));
        let (headers, bodies): (Vec<_>, Vec<_>) =
            own.iter().cloned().partition(|path| is_header(path));
        if bodies.is_empty() {
            let text: String = headers
                .iter()
                .map(|path| format!("#include \"../{path}\"\n"))
                .collect();
            let path = format!("{OURS}/all-{}", name(&plan.main));
            plan.sources.push(Source::new(&path, text));
            self.all.push(path);
        }
        self.all.extend(bodies);
        self.read.extend(own);
        self.needed.clear();
    }

    /// A copy is no guess when the one that is kept stands beside the main file, under the plain name.
    fn leave_out(&mut self, copy: &Source, kept: &Source, plan: &Plan) {
        let is_plain = stem(&kept.path) == original_name(kept);
        let is_beside_main = folder(&kept.path) == folder(&plan.main);
        let has_better_name = name(&kept.path) != name(&copy.path);
        let is_clear = nearest([copy, kept], "").is_some_and(|nearer| nearer.path == kept.path)
            && folder(&kept.path).is_empty();
        if !(is_plain && (is_beside_main || has_better_name || is_clear)) {
            self.doubts.push(Doubt::TwoCopies {
                used: kept.path.clone(),
                other: copy.path.clone(),
            });
        }
        self.copies.push(copy.path.clone());
    }
}

fn original_name(source: &Source) -> String {
    let stem = stem(&source.path);
    match COPY_MARK.find(&stem) {
        Some(mark) if mark.start() > 0 => stem[..mark.start()].into(),
        _ => stem.strip_prefix("copy of ").unwrap_or(&stem).into(),
    }
}

fn paths<'s>(sources: impl IntoIterator<Item = &'s Source>) -> Vec<String> {
    let mut paths: Vec<String> = sources
        .into_iter()
        .map(|source| source.path.clone())
        .collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Newer compilers stop a program at a missing `return` even unoptimised, where older ones carry on.
pub fn flag_to_survive_a_missing_return(toolchain: &Toolchain) -> Option<String> {
    if toolchain.is_clang() {
        Some("-fno-strict-return".into())
    } else {
        toolchain
            .gcc_release()
            .filter(|release| *release >= 13)
            .map(|_| "-fno-unreachable-traps".into())
    }
}

/// Report a fault and carry on, so that the run also shows whether the program works unoptimised.
pub fn sanitizer_options() -> Vec<(OsString, OsString)> {
    let address =
        "halt_on_error=0:detect_leaks=0:handle_abort=1:print_legend=0:quarantine_size_mb=16";
    vec![("ASAN_OPTIONS".into(), address.into())]
}
