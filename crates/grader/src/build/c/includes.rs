//! Makes each `#include` find here what it found on the student's own system.

use crate::build::plan::BuildPlan;
use crate::build::sources::{Link, Sources, Target, harmless};
use crate::source::{Include, OURS, Source, is_standard_header};
use crate::text::path;

/// Headers that only some compilers have, and what stands in for each where it is missing.
const STAND_INS: [(&[&str], &str); 7] = [
    (
        &["stdafx.h", "pch.h", "tchar.h"],
        include_str!("headers/tchar.h"),
    ),
    (
        &[
            "targetver.h",
            "sdkddkver.h",
            "process.h",
            "crtdbg.h",
            "io.h",
            "direct.h",
        ],
        "#include <stdlib.h>\n",
    ),
    (&["conio.h"], include_str!("headers/conio.h")),
    (&["windows.h", "dos.h"], include_str!("headers/windows.h")),
    (
        &["iostream.h", "iomanip.h", "fstream.h"],
        include_str!("headers/iostream.h"),
    ),
    (&["malloc.h", "alloc.h"], "#include <stdlib.h>\n"),
    (&["bits/stdc++.h"], include_str!("headers/everything.h")),
];

/// Rewrites, each on its own line, the includes of `user` that would not be found here.
pub fn redirect(sources: &mut Sources, user: &str, links: &[Link]) {
    let edits = links
        .iter()
        .filter_map(|link| Some((link.include.place.clone(), rewritten(link, user)?)));
    if let Some(source) = sources.get_mut(user) {
        source.edit(edits.collect());
    }
}

/// What the line must say instead, with its quotes or brackets.
fn rewritten(link: &Link, user: &str) -> Option<String> {
    match &link.target {
        Target::AsTyped(_) | Target::OtherFile => None,
        Target::Elsewhere(target) => Some(match target.strip_prefix(path::folder(user)) {
            Some(below) => format!("\"{below}\""),
            None => format!("\"{}{target}\"", "../".repeat(path::depth(user))),
        }),
        Target::System => {
            let wanted = harmless(&link.include.path());
            let lower = wanted.to_lowercase();
            (stand_in(&lower).is_some() || has_wrong_case(&wanted)).then(|| format!("<{lower}>"))
        }
    }
}

/// Adds the notes and the stand-in headers that one file calls for.
pub fn report(plan: &mut BuildPlan, user: &str, links: &[Link]) {
    for Link { include, target } in links {
        match target {
            Target::AsTyped(_) | Target::OtherFile => {}
            Target::Elsewhere(target) => note_misspelling(&mut plan.sources, user, include, target),
            Target::System => provide(plan, include),
        }
    }
}

fn note_misspelling(sources: &mut Sources, user: &str, include: &Include, target: &str) {
    let typed = &include.typed;
    let is_misspelt = path::name(&harmless(typed)) != path::name(target) || typed.contains('\\');
    if is_misspelt && !user.starts_with(OURS) && !target.starts_with(OURS) {
        sources.note(format!(
            "{user} includes \"{typed}\", but the file is {target}. \
             Some systems need the exact name, with / between folders."
        ));
    }
}

fn provide(plan: &mut BuildPlan, include: &Include) {
    let wanted = harmless(&include.path());
    let lower = wanted.to_lowercase();
    if let Some(text) = stand_in(&lower) {
        plan.sources.note(format!(
            "{wanted} is not a standard header, and not every compiler has it. It was allowed here."
        ));
        add_stand_in(plan, &lower, text);
    } else if has_wrong_case(&wanted) {
        let (open, close) = if include.is_quoted {
            ('"', '"')
        } else {
            ('<', '>')
        };
        plan.sources.note(format!(
            "{open}{}{close} should be <{lower}>. Some systems need the exact name.",
            include.typed
        ));
    }
}

fn stand_in(header: &str) -> Option<&'static str> {
    let (_, text) = STAND_INS
        .iter()
        .find(|(names, _)| names.contains(&header))?;
    Some(text)
}

fn add_stand_in(plan: &mut BuildPlan, header: &str, text: &str) {
    // A compiler that has the real header uses it. But the real `getch` would wait for a key on a
    // console that nobody sees.
    let (search, folder) = match header {
        "conio.h" => ("-I", format!("{OURS}/stand-ins/first")),
        _ => ("-idirafter", format!("{OURS}/stand-ins")),
    };
    let path = format!("{folder}/{header}");
    if !plan.flags.contains(&folder) {
        plan.flags.extend([search.into(), folder]);
    }
    if plan.sources.get(&path).is_none() {
        plan.sources.files.push(Source::new(path, text));
    }
}

/// Every standard header is in lower case, which Windows and macOS do not insist on.
fn has_wrong_case(header: &str) -> bool {
    let is_standard = is_standard_header(header) || !header.contains(['.', '/']);
    is_standard && header != header.to_lowercase()
}
