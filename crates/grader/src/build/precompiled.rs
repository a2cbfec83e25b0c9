//! One standard header, compiled once for a whole class.
//!
//! It is put on the include path. It is forced only on units that would have begun by including it
//! anyway, so no program sees a name that it would not have seen.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::compiler::{Compiler, new_folder};
use super::plan::Plan;
use super::sources::Sources;
use crate::sandbox::Ending;
use crate::text::TempFolder;
use crate::text::path::beside;
use crate::text::pattern;

/// Making the header costs about what it saves in this many builds.
const BUILDS_TO_REPAY: usize = 4;

pattern!(GUARD = r"^#\s*(ifndef|define)\s+(\w*_(?:H|h|HPP|INCLUDED)_*)$|^#\s*pragma\s+once$");
pattern!(INCLUDE = r#"^\s*#\s*include\s*(?:<([a-z_]+)>|"([^"]+)")"#);

#[derive(Default)]
pub struct Precompiled {
    builds: AtomicUsize,
    folder: OnceLock<TempFolder>,
}

impl Precompiled {
    /// Puts the header on the plan's include path if it is ready, and returns its folder. One build
    /// makes it, and none waits.
    pub fn offer(&self, compiler: &Compiler, plan: &mut Plan) -> Option<PathBuf> {
        let header = compiler.language.precompile.as_ref()?;
        if compiler.toolchain.gcc_release().is_some()
            && self.builds.fetch_add(1, Ordering::Relaxed) == BUILDS_TO_REPAY
            && let Some(folder) = make(compiler, header)
        {
            self.folder.get_or_init(|| folder);
        }
        let folder = self.folder.get()?.path().to_str()?;
        plan.flags.extend(["-isystem".into(), folder.into()]);
        // GCC takes it only as a unit's very first include, and students reach it through their own
        // headers.
        let sources = &plan.sources;
        if sources
            .units
            .iter()
            .all(|unit| opens_with(header, unit, sources, &mut Vec::new()))
        {
            plan.flags.extend(["-include".into(), header.clone()]);
        }
        Some(folder.into())
    }
}

/// A failure here only makes the builds slower.
fn make(compiler: &Compiler, header: &str) -> Option<TempFolder> {
    let (language, folder) = (compiler.language, new_folder().ok()?);
    let mut plan = Plan::new(Sources::of_one_file(
        "precompiled.h",
        &format!("#include <{header}>\n"),
    ));
    plan.flags = vec!["-x".into(), "c++-header".into()];
    plan.write_under(folder.path(), None).ok()?;
    let standard = language.standards.first().map_or("", String::as_str);
    let output = format!("{header}.gch");
    let run = compiler
        .run(
            language.build.as_ref()?,
            &plan,
            standard,
            folder.path(),
            Path::new(&output),
        )
        .ok()?;
    // When a file includes the header a second time, GCC looks for its text beside the compiled
    // one.
    fs::write(
        folder.path().join(header),
        format!("#include_next <{header}>\n"),
    )
    .ok()?;
    (run.ending == Ending::Exited(0)).then_some(folder)
}

/// Whether nothing but include guards and other standard headers comes before `header` in a file,
/// or in the first of the student's headers that it includes. `seen` holds the files and guards so
/// far.
fn opens_with(header: &str, path: &str, sources: &Sources, seen: &mut Vec<String>) -> bool {
    let Some(source) = sources
        .get(path)
        .filter(|_| !seen.iter().any(|known| known == path))
    else {
        return false;
    };
    seen.push(path.into());
    let lines = source
        .code()
        .lines()
        .map(str::trim)
        .zip(source.text().lines());
    for (code, text) in lines.filter(|(code, _)| !code.is_empty()) {
        if let Some(guard) = GUARD.captures(code) {
            let name = guard.get(2).map_or("", |name| name.as_str()).to_owned();
            match guard.get(1).map(|word| word.as_str()) {
                // A header that was given another's guard is skipped whole.
                Some("ifndef") if seen.contains(&name) => return false,
                _ => seen.push(name),
            }
            continue;
        }
        let Some(include) = INCLUDE.captures(text).filter(|_| code.starts_with('#')) else {
            return false;
        };
        match include.get(2) {
            Some(own) => {
                return beside(path, own.as_str())
                    .is_some_and(|own| opens_with(header, &own, sources, seen));
            }
            None if include[1] == *header => return true,
            None => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn only_a_file_that_includes_the_header_before_any_code_opens_with_it() {
        let header =
            "// Mine.\n#ifndef A_H\n#define A_H\n#include <vector>\n#include <iostream>\n#endif";
        for (unit, opens) in [
            ("#include \"a.h\"", true),
            ("int clog;\n#include \"a.h\"", false),
            ("#define A_H\n#include \"a.h\"", false),
            ("#define _GLIBCXX_DEBUG\n#include <iostream>", false),
            ("#if 0\n#include <iostream>\n#endif", false),
            ("// #include <iostream>", false),
            ("#include \"a.cpp\"", false),
        ] {
            let mut sources = Sources::of_one_file("a.cpp", unit);
            sources.files.push(Source::new("a.h", header));
            assert_eq!(
                opens_with("iostream", "a.cpp", &sources, &mut Vec::new()),
                opens,
                "{unit}"
            );
        }
    }
}
