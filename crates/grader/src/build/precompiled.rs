//! One standard header, compiled once for a whole class, or for all of a student's checks.
//!
//! It is put on the include path. It is forced only on units that would have begun by including it
//! anyway, so no program sees a name that it would not have seen.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::c::joined::COMMON_HEADERS;
use super::compiler::{Compiler, new_folder};
use super::plan::BuildPlan;
use super::sources::Sources;
use super::template::Template;
use crate::sandbox::Ending;
use crate::text::TempFolder;
use crate::text::path::beside;
use crate::text::{pattern, write_atomically};

/// Making the header costs about what it saves in this many builds.
const BREAK_EVEN_BUILDS: usize = 4;

pattern!(GUARD = r"^#\s*(ifndef|define)\s+(\w*_(?:H|h|HPP|INCLUDED)_*)$|^#\s*pragma\s+once$");
pattern!(INCLUDE = r#"^\s*#\s*include\s*(?:<([a-z_]+)>|"([^"]+)")"#);

/// GCC uses a header only with the options that it was made with, so each command has its own.
#[derive(Default)]
pub struct PrecompiledHeader {
    builds: AtomicUsize,
    made: OnceLock<HeaderFolder>,
}

enum HeaderFolder {
    Temporary(TempFolder),
    Cached(PathBuf),
}

/// How the header is made.
struct HeaderRecipe<'a> {
    compiler: &'a Compiler<'a>,
    command: &'a Template,
    flags: &'a [String],
    header: &'a str,
    /// What is compiled. It includes the header, and perhaps others after it.
    text: String,
}

impl PrecompiledHeader {
    /// Puts the header on the plan's include path if it is ready, and returns its folder. One build
    /// makes it, and none waits. `flags` are those that every build by this command gets. Unless
    /// the header `is_urgent`, it is made only after a few builds.
    pub fn offer(
        &self,
        compiler: &Compiler,
        command: &Template,
        flags: &[String],
        is_wanted_at_once: bool,
        plan: &mut BuildPlan,
    ) -> Option<PathBuf> {
        let header = compiler.language.precompile.as_ref()?;
        let recipe = HeaderRecipe {
            compiler,
            command,
            flags,
            header,
            text: match plan.is_joined {
                true => COMMON_HEADERS.into(),
                false => format!("#include <{header}>\n"),
            },
        };
        let turn = if is_wanted_at_once {
            0
        } else {
            BREAK_EVEN_BUILDS
        };
        if compiler.toolchain.is_gcc()
            && self.builds.fetch_add(1, Ordering::Relaxed) == turn
            && let Some(made) = recipe.obtain()
        {
            self.made.get_or_init(|| made);
        }
        let folder = match self.made.get()? {
            HeaderFolder::Temporary(folder) => folder.path().to_str()?,
            HeaderFolder::Cached(place) => place.to_str()?,
        };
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
impl HeaderRecipe<'_> {
    fn obtain(&self) -> Option<HeaderFolder> {
        let Some(build_cache) = self.compiler.build_cache else {
            return self.make().map(HeaderFolder::Temporary);
        };
        let key = self
            .compiler
            .fingerprint(self.command, self.flags, self.standard());
        let place = build_cache.place(key.with(&self.text))?;
        // GCC would stop at a damaged header, and the student would get the blame.
        let recorded = place.join("checksum");
        if self
            .checksum_in(&place)
            .is_none_or(|now| fs::read_to_string(&recorded).ok() != Some(now))
        {
            let folder = self.make()?;
            for name in self.files() {
                let bytes = fs::read(folder.path().join(&name)).ok()?;
                write_atomically(&place.join(&name), &bytes).ok()?;
            }
            write_atomically(&recorded, self.checksum_in(&place)?.as_bytes()).ok()?;
        }
        Some(HeaderFolder::Cached(place))
    }

    fn make(&self) -> Option<TempFolder> {
        let (header, folder) = (self.header, new_folder().ok()?);
        let mut plan = BuildPlan::new(Sources::of_one_file("precompiled.h", &self.text));
        plan.flags = [self.flags, &["-x".into(), "c++-header".into()]].concat();
        plan.write_under(folder.path(), None).ok()?;
        let [text, compiled] = self.files();
        let (standard, output) = (self.standard(), Path::new(&compiled));
        let run = (self.compiler)
            .run(self.command, &plan, standard, folder.path(), output)
            .ok()?;
        let forwarding = format!("#include_next <{header}>\n");
        fs::write(folder.path().join(text), forwarding).ok()?;
        (run.ending == Ending::Exited(0)).then_some(folder)
    }

    /// When a file includes the header a second time, GCC looks for its text beside the compiled
    /// one.
    fn files(&self) -> [String; 2] {
        [self.header.into(), format!("{}.gch", self.header)]
    }

    /// A CRC is used because it takes only milliseconds on the header's 20 MB.
    fn checksum_in(&self, place: &Path) -> Option<String> {
        let mut checksum = crc32fast::Hasher::new();
        for name in self.files() {
            let file = fs::File::open(place.join(name)).ok()?;
            let mut reader = BufReader::with_capacity(128 << 10, file);
            while let bytes @ [_, ..] = reader.fill_buf().ok()? {
                checksum.update(bytes);
                let length = bytes.len();
                reader.consume(length);
            }
        }
        Some(checksum.finalize().to_string())
    }

    fn standard(&self) -> &str {
        self.compiler
            .language
            .standards
            .first()
            .map_or("", String::as_str)
    }
}

/// Whether nothing but include guards and other standard headers comes before `header` in a file,
/// or in the first of the student's headers that it includes. `seen` holds the files and guards so
/// far.
fn opens_with(header: &str, path: &str, sources: &Sources, seen: &mut Vec<String>) -> bool {
    let is_new = !seen.iter().any(|known| known == path);
    let Some(source) = sources.get(path).filter(|_| is_new) else {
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
