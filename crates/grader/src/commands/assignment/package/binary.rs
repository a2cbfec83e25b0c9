//! Collects the `grader` executable for an autograder's zip file. Gradescope's machines may have an
//! older C library than the grader needs. So when the running grader packages itself, the shared
//! libraries that it has loaded are packaged too.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, ensure};

use crate::text::{self, SourceFile};

/// The first bytes of a little-endian 64-bit ELF file. `X86_64` is the machine number for x86-64,
/// which such a file has at offset 18.
const ELF: &[u8] = b"\x7fELF\x02\x01";
const X86_64: &[u8] = &[0x3e, 0];

/// The paths in the zip at which the `grader` launcher script looks for the executable and for the
/// dynamic loader.
const BINARY: &str = "bin/grader";
const LOADER: &str = "lib/ld.so";

/// Returns the files to package: the `given` executable alone, or else the running executable and
/// its libraries. Fails if the executable is not for Linux on x86-64.
pub fn files(given: Option<&Path>) -> anyhow::Result<Vec<SourceFile>> {
    let path = match given {
        Some(path) => path.to_owned(),
        None => env::current_exe().context("cannot find the running `grader` program's file")?,
    };
    let binary = read(&path, BINARY.into())?;
    ensure!(
        binary.bytes.starts_with(ELF) && binary.bytes.get(18..20) == Some(X86_64),
        "Gradescope runs Linux on x86-64, and {} is not compiled for that system. Download \
         this release of the grader for Linux, and give its path with --grader FILE",
        path.display()
    );
    let mut files = vec![binary];
    if given.is_none() {
        files.extend(own_libraries()?);
    }
    Ok(files)
}

/// Returns the shared libraries that this process has loaded. Each is named as the dynamic loader
/// will look for it.
fn own_libraries() -> anyhow::Result<Vec<SourceFile>> {
    let maps = fs::read("/proc/self/maps").context("cannot list the grader's libraries")?;
    let maps = String::from_utf8_lossy(&maps);
    let mut paths: Vec<&str> = maps
        .lines()
        .filter_map(|line| Some(&line[line.find('/')?..]))
        .collect();
    paths.dedup();
    let mut libraries = Vec::new();
    for path in paths {
        if let Some(name) = packaged_name(text::path::name(path)) {
            libraries.push(read(Path::new(path), name)?);
        }
    }
    Ok(libraries)
}

/// Returns the path in the zip for a library's file name, or `None` if the file is not a library
/// that can be named. A file name may have a longer version than the loader asks for, before or
/// after the `.so`: `libc-2.31.so` becomes `lib/libc.so.6`, and `libz.so.1.2.13` becomes
/// `lib/libz.so.1`.
fn packaged_name(file: &str) -> Option<String> {
    let (stem, version) = file.split_once(".so")?;
    let major = version.split('.').nth(1);
    match (stem.split('-').next()?, major) {
        ("ld", _) => Some(LOADER.into()),
        ("libgcc_s", _) => Some("lib/libgcc_s.so.1".into()),
        (name @ ("libc" | "libm"), None) => Some(format!("lib/{name}.so.6")),
        ("libpthread", None) => Some("lib/libpthread.so.0".into()),
        ("libdl", None) => Some("lib/libdl.so.2".into()),
        (_, Some(major)) => Some(format!("lib/{stem}.so.{major}")),
        (_, None) => None,
    }
}

fn read(path: &Path, packaged_as: String) -> anyhow::Result<SourceFile> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(SourceFile::new(packaged_as, bytes))
}

#[cfg(test)]
mod tests {
    use super::packaged_name;

    #[test]
    fn libraries_go_by_the_names_that_the_loader_asks_for() {
        for (file, name) in [
            ("ld-linux-x86-64.so.2", Some("lib/ld.so")),
            ("ld-2.31.so", Some("lib/ld.so")),
            ("libc.so.6", Some("lib/libc.so.6")),
            ("libc-2.31.so", Some("lib/libc.so.6")),
            ("libgcc_s-14-20240801.so.1", Some("lib/libgcc_s.so.1")),
            ("libz.so.1.2.13", Some("lib/libz.so.1")),
            ("grader", None),
        ] {
            assert_eq!(packaged_name(file).as_deref(), name);
        }
    }
}
