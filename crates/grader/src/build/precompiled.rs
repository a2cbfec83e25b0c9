//! Precompiles one standard header, such as `<iostream>`, to make C++ builds faster. The result is
//! shared by all of a class's submissions, or by all of one student's checks.
//!
//! The precompiled header's folder is added to the include path. The header is forced in with
//! `-include` only if every source file would have begun by including it anyway, so no program sees
//! a name that it would not otherwise see.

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

/// The number of builds in which a precompiled header saves as much time as it takes to create.
const BREAK_EVEN_BUILDS: usize = 4;

pattern!(GUARD = r"^#\s*(ifndef|define)\s+(\w*_(?:H|h|HPP|INCLUDED)_*)$|^#\s*pragma\s+once$");
pattern!(INCLUDE = r#"^\s*#\s*include\s*(?:<([a-z_]+)>|"([^"]+)")"#);

/// The precompiled header for one compile command. GCC uses such a header only with the options
/// that it was created with, so each command needs its own.
#[derive(Default)]
pub struct PrecompiledHeader {
    builds: AtomicUsize,
    made: OnceLock<HeaderFolder>,
}

enum HeaderFolder {
    Temporary(TempFolder),
    Cached(PathBuf),
}

/// Everything that is needed to precompile the header.
struct HeaderRecipe<'a> {
    compiler: &'a Compiler<'a>,
    command: &'a Template,
    flags: &'a [String],
    header: &'a str,
    /// The source text to precompile. It includes `header`, and perhaps other headers after it.
    text: String,
}

impl PrecompiledHeader {
    /// Adds the precompiled header to the plan's include path and returns its folder, or returns
    /// `None` if the header is not ready. One build creates the header, and other builds do not
    /// wait for it. Unless `is_wanted_at_once` is set, that happens only after a few builds.
    /// `flags` are the flags that every build with this command gets.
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
        // GCC uses a precompiled header only for a file's very first `#include`, but students often
        // include `<iostream>` from their own headers. `-include` makes it the first.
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

impl HeaderRecipe<'_> {
    /// Returns the folder of the precompiled header, from the cache if possible. Returns `None` on
    /// any failure, which only makes the builds slower.
    fn obtain(&self) -> Option<HeaderFolder> {
        let Some(build_cache) = self.compiler.build_cache else {
            return self.make().map(HeaderFolder::Temporary);
        };
        let key = self
            .compiler
            .fingerprint(self.command, self.flags, self.standard());
        let place = build_cache.place(key.with(&self.text))?;
        // Verify the cached files. GCC would fail on a damaged header, and the student would get
        // the blame.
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

    /// Returns the names of the plain header and of the precompiled one. Both are needed: when a
    /// file includes the header a second time, GCC looks for the plain header beside the
    /// precompiled one.
    fn files(&self) -> [String; 2] {
        [self.header.into(), format!("{}.gch", self.header)]
    }

    /// Returns a checksum of the header's files in the folder `place`, or `None` if one cannot be
    /// read. A CRC is used because it takes only milliseconds for the header's 20 MB.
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

/// Whether the file at `path` includes `header` before anything except include guards and other
/// standard headers. If it includes one of the student's headers first, that header is checked
/// instead. `seen` collects the files and guard names met so far.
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
                // This guard is already defined, perhaps copied from another header, so the
                // preprocessor skips the whole file.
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
