//! The compiler flags for the grader's own edited or instrumented copies of a program. They turn
//! off optimisation and warnings so that compiling is quick, and they make the compiler report
//! every error.

use super::language::Language;
use super::toolchain::Toolchain;
use crate::source::Family;

pub fn flags(language: &Language, toolchain: &Toolchain) -> Vec<String> {
    let flags = match language.family {
        Some(Family::C) if toolchain.is_clang() => {
            "-O0 -w -fdiagnostics-parseable-fixits -ferror-limit=0"
        }
        Some(Family::C) => "-O0 -w -fdiagnostics-parseable-fixits",
        Some(Family::Rust) => "-Copt-level=0 -Cdebug-assertions=off --cap-lints=allow",
        Some(Family::Java) => "-Xmaxerrs 10000",
        Some(Family::Python) | None => "",
    };
    flags.split_whitespace().map(str::to_owned).collect()
}
