//! Leading each `#include` to the file that the student's own system would have found.

use std::collections::BTreeMap;

use crate::compile::choose::nearest;
use crate::compile::plan::{Plan, harmless};
use crate::compile::source::{OURS, Source, beside, distance, folder, is_header, name, stem};
use crate::text::pattern;

pattern!(INCLUDE = r#"(?m)^[ \t]*(#)[ \t]*include[ \t]*("[^"\n]+"|<[^>\n]+>)"#);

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

/// Standard headers that a student's file may be named after, and that `<...>` means all the same.
const STANDARD: [&str; 8] = [
    "math.h", "string.h", "time.h", "stdio.h", "stdlib.h", "limits.h", "assert.h", "memory.h",
];

/// What each source file includes.
pub struct Includes(BTreeMap<String, Vec<Include>>);

#[derive(Default)]
struct Include {
    /// One of the plan's sources.
    target: Option<String>,
    /// What the line must say instead, with its quotes or brackets.
    rewritten: Option<String>,
    stand_in: Option<(String, &'static str)>,
    note: Option<String>,
}

impl Includes {
    /// Rewrites, each on its own line, the includes that would not be found here.
    pub fn resolve(plan: &mut Plan) -> Self {
        let mut all = BTreeMap::new();
        for index in 0..plan.sources.len() {
            let user = &plan.sources[index];
            let (mut includes, mut edits) = (Vec::new(), Vec::new());
            for found in INCLUDE.captures_iter(user.text()) {
                let (Some(hash), Some(written)) = (found.get(1), found.get(2)) else {
                    continue;
                };
                if user.code()[hash.range()] == *"#" {
                    let include = Include::find(written.as_str(), user, plan);
                    edits.extend(
                        include
                            .rewritten
                            .clone()
                            .map(|rewritten| (written.range(), rewritten)),
                    );
                    includes.push(include);
                }
            }
            all.insert(user.path.clone(), includes);
            plan.sources[index].edit(edits);
        }
        Self(all)
    }

    /// The plan's sources that `user` includes.
    pub fn of<'p>(&self, user: &Source, plan: &'p Plan) -> Vec<&'p Source> {
        let includes = self.0.get(&user.path).into_iter().flatten();
        includes
            .filter_map(|include| plan.source(include.target.as_ref()?))
            .collect()
    }

    pub fn is_included(&self, path: &str) -> bool {
        self.0
            .values()
            .flatten()
            .any(|include| include.target.as_deref() == Some(path))
    }

    /// Adds the notes and the stand-in headers that one file calls for.
    pub fn report(&self, path: &str, plan: &mut Plan) {
        for include in self.0.get(path).into_iter().flatten() {
            if let Some(note) = &include.note {
                plan.note(note.clone());
            }
            let Some((header, text)) = &include.stand_in else {
                continue;
            };
            let stand_ins = format!("{OURS}/stand-ins");
            if !plan.flags.contains(&stand_ins) {
                // Searched last, so a compiler that has the real header uses it.
                plan.flags.extend(["-idirafter".into(), stand_ins.clone()]);
            }
            let path = format!("{stand_ins}/{header}");
            if plan.source(&path).is_none() {
                plan.sources.push(Source::new(path, *text));
            }
        }
    }
}

impl Include {
    fn find(written: &str, user: &Source, plan: &Plan) -> Self {
        let is_quoted = written.starts_with('"');
        let typed = &written[1..written.len() - 1];
        let wanted = harmless(&typed.replace("\\\\", "/").replace('\\', "/"));
        let exact = beside(&user.path, &wanted).filter(|_| is_quoted && wanted == typed);
        if let Some(path) = exact {
            if plan.source(&path).is_some() {
                return Self {
                    target: Some(path),
                    ..Self::default()
                };
            } else if plan.other_files.iter().any(|file| file.path == path) {
                return Self::default();
            }
        }
        let may_be_own =
            is_quoted || !(wanted.contains('/') || STANDARD.contains(&&*wanted.to_lowercase()));
        match search(&wanted, user, plan).filter(|_| may_be_own) {
            Some(target) => Self::led_to(target, typed, &wanted, user),
            None => Self::of_the_system(written, &wanted),
        }
    }

    fn led_to(target: &Source, typed: &str, wanted: &str, user: &Source) -> Self {
        let path = match target.path.strip_prefix(folder(&user.path)) {
            Some(below) => below.to_owned(),
            None => format!("{}{}", "../".repeat(distance(&user.path, "")), target.path),
        };
        let is_misspelt = name(wanted) != name(&target.path) || typed.contains('\\');
        let note = (is_misspelt && target.is_students() && user.is_students()).then(|| {
            format!(
                "{} includes \"{typed}\", but the file is {}. \
                 Some systems need the exact name, with / between folders.",
                user.path, target.path
            )
        });
        Self {
            target: Some(target.path.clone()),
            rewritten: Some(format!("\"{path}\"")),
            stand_in: None,
            note,
        }
    }

    fn of_the_system(written: &str, wanted: &str) -> Self {
        let lower = wanted.to_lowercase();
        if let Some((_, text)) = STAND_INS.iter().find(|(names, _)| names.contains(&&*lower)) {
            let note = format!(
                "{wanted} is not a standard header, and not every compiler has it. It was allowed here."
            );
            return Self {
                target: None,
                rewritten: Some(format!("<{lower}>")),
                stand_in: Some((lower, text)),
                note: Some(note),
            };
        }
        // Every standard header is in lower case, which Windows and macOS do not insist on.
        let is_standard = STANDARD.contains(&&*lower) || !lower.contains(['.', '/']);
        if is_standard && lower != wanted {
            let note = format!("{written} should be <{lower}>. Some systems need the exact name.");
            return Self {
                rewritten: Some(format!("<{lower}>")),
                note: Some(note),
                ..Self::default()
            };
        }
        Self::default()
    }
}

/// The student's file of that name in any letter case and any folder, or else a supplied header.
fn search<'p>(wanted: &str, user: &Source, plan: &'p Plan) -> Option<&'p Source> {
    let others = || {
        plan.sources
            .iter()
            .filter(|source| source.path != user.path)
    };
    let named = || others().filter(|source| name(&source.path).eq_ignore_ascii_case(name(wanted)));
    let tail = format!("/{}", wanted.trim_start_matches(['.', '/']).to_lowercase());
    let on_that_path =
        named().filter(|source| format!("/{}", source.path.to_lowercase()).ends_with(&tail));
    // The harness cannot know whether the student's header ends in .h or .hpp, nor the student ours.
    let is_akin = |source: &&Source| {
        wanted.contains('.')
            && is_header(&source.path)
            && stem(&source.path) == stem(wanted)
            && !(source.is_students() && user.is_students())
    };
    nearest(on_that_path, &user.path)
        .or_else(|| nearest(named(), &user.path))
        .or_else(|| nearest(others().filter(is_akin), &user.path))
}
