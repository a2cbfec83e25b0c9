//! What a C or C++ program needs in order to build as it did at home.

mod dialect;
mod includes;
mod indirect;
pub mod joined;

use std::ffi::OsString;

use super::language::Language;
use super::plan::BuildPlan;
use super::toolchain::Toolchain;
use crate::source::Family;

pub use dialect::mend;

pub fn prepare(plan: &mut BuildPlan) {
    let in_use = plan.sources.in_use.clone();
    let links = std::mem::take(&mut plan.sources.links);
    for (user, links) in &links {
        includes::redirect(&mut plan.sources, user, links);
    }
    for path in &in_use {
        includes::report(plan, path, links.get(path).map_or(&[], Vec::as_slice));
        dialect::settle_main(&mut plan.sources, path);
    }
}

/// Newer compilers stop a program at a missing `return` even unoptimised, where older ones carry
/// on.
pub fn debug_flag(language: &Language, toolchain: &Toolchain) -> Option<String> {
    if language.family != Some(Family::C) {
        None
    } else if toolchain.is_clang() {
        Some("-fno-strict-return".into())
    } else {
        (toolchain.gcc_release()? >= 13).then(|| "-fno-unreachable-traps".into())
    }
}

/// Fills each variable that has no first value with a known pattern, where the compiler can.
pub fn unset_memory_flag(language: &Language, toolchain: &Toolchain) -> Option<String> {
    let is_able =
        toolchain.is_clang() || toolchain.gcc_release().is_some_and(|release| release >= 12);
    (language.family == Some(Family::C) && is_able)
        .then(|| "-ftrivial-auto-var-init=pattern".into())
}

/// Report a fault and carry on, so that the run also shows whether the program works unoptimised.
pub fn sanitizer_options() -> (OsString, OsString) {
    let options =
        "halt_on_error=0:detect_leaks=0:handle_abort=1:print_legend=0:quarantine_size_mb=16";
    ("ASAN_OPTIONS".into(), options.into())
}
