//! Makes each `#include` find the same file here as it did on the student's computer. A wrong path
//! or wrong letter case, as in `#include "Board.H"`, is rewritten in the grader's copy. A header
//! that only some compilers have, such as `<conio.h>`, is replaced by a *stand-in*: a small header
//! of the grader's that declares the same names. The student gets a note about a misspelt name or a
//! stand-in.

use crate::build::fixes::table::{FIX_TABLE, StandIn, stand_in_text};
use crate::build::plan::BuildPlan;
use crate::build::sources::{IncludeTarget, Link, Sources, safe_for_compiler};
use crate::source::{GRADER_FOLDER, Include, Source, is_standard_header};
use crate::text::path;

/// Rewrites each `#include` in the file `user` that the compiler would not find here. Line numbers
/// do not change.
pub fn redirect(sources: &mut Sources, user: &str, links: &[Link]) {
    let edits = links
        .iter()
        .filter_map(|link| Some((link.include.place.clone(), rewritten(link, user)?)));
    if let Some(source) = sources.get_mut(user) {
        source.edit(edits.collect());
    }
}

/// Returns the corrected header name, with its quotes or angle brackets, or `None` if this
/// `#include` in the file `user` needs no change.
fn rewritten(link: &Link, user: &str) -> Option<String> {
    match &link.target {
        IncludeTarget::AsTyped(_) | IncludeTarget::OtherFile => None,
        IncludeTarget::Elsewhere(target) => Some(match target.strip_prefix(path::folder(user)) {
            Some(below) => format!("\"{below}\""),
            None => format!("\"{}{target}\"", "../".repeat(path::depth(user))),
        }),
        IncludeTarget::System => {
            let wanted = safe_for_compiler(&link.include.path());
            let lower = wanted.to_lowercase();
            (stand_in(&lower).is_some() || has_wrong_case(&wanted)).then(|| format!("<{lower}>"))
        }
    }
}

/// Adds the notes for the student, and the stand-in headers, that the `#include` lines of the file
/// `user` need.
pub fn report(plan: &mut BuildPlan, user: &str, links: &[Link]) {
    for Link { include, target } in links {
        match target {
            IncludeTarget::AsTyped(_) | IncludeTarget::OtherFile => {}
            IncludeTarget::Elsewhere(target) => {
                note_misspelling(&mut plan.sources, user, include, target)
            }
            IncludeTarget::System => fix_system_include(plan, include),
        }
    }
}

fn note_misspelling(sources: &mut Sources, user: &str, include: &Include, target: &str) {
    let typed = &include.typed;
    let is_misspelt =
        path::name(&safe_for_compiler(typed)) != path::name(target) || typed.contains('\\');
    if is_misspelt && !user.starts_with(GRADER_FOLDER) && !target.starts_with(GRADER_FOLDER) {
        sources.note(format!(
            "{user} includes \"{typed}\", but the file is called {target}. Write the exact name \
             in the `#include` line, with / between folders, or some computers will not find the \
             file."
        ));
    }
}

fn fix_system_include(plan: &mut BuildPlan, include: &Include) {
    let wanted = safe_for_compiler(&include.path());
    let lower = wanted.to_lowercase();
    if let Some(stand_in) = stand_in(&lower) {
        plan.sources.note(format!(
            "Your program includes {wanted}, which is not a standard header. The grader accepted \
             it, but some compilers do not have it."
        ));
        add_stand_in(plan, &lower, stand_in);
    } else if has_wrong_case(&wanted) {
        let (open, close) = if include.is_quoted {
            ('"', '"')
        } else {
            ('<', '>')
        };
        plan.sources.note(format!(
            "In your `#include` line, {open}{}{close} should be <{lower}>. Some computers find a \
             header only if its name is in lower case.",
            include.typed
        ));
    }
}

fn stand_in(header: &str) -> Option<&'static StandIn> {
    let mut stand_ins = FIX_TABLE.stand_ins.iter();
    stand_ins.find(|stand_in| stand_in.headers.iter().any(|known| known == header))
}

fn add_stand_in(plan: &mut BuildPlan, header: &str, stand_in: &StandIn) {
    let (search, folder) = match stand_in.comes_first {
        true => ("-I", format!("{GRADER_FOLDER}/stand-ins/first")),
        false => ("-idirafter", format!("{GRADER_FOLDER}/stand-ins")),
    };
    let path = format!("{folder}/{header}");
    if !plan.flags.contains(&folder) {
        plan.flags.extend([search.into(), folder]);
    }
    if plan.sources.get(&path).is_none() {
        let text = stand_in_text(&stand_in.file);
        plan.sources.files.push(Source::new(path, text));
    }
}

/// Whether `header` looks like a standard header but has capital letters, as in `<Math.h>`.
/// Standard headers have lower-case names, but Windows and macOS ignore letter case.
fn has_wrong_case(header: &str) -> bool {
    let is_standard = is_standard_header(header) || !header.contains(['.', '/']);
    is_standard && header != header.to_lowercase()
}
