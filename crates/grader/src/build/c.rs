//! What a C or C++ program needs in order to build as it did at home.

mod includes;
pub mod joined;
mod main_function;

use std::ffi::OsString;

use super::plan::BuildPlan;
use super::toolchain::Toolchain;

pub fn prepare(plan: &mut BuildPlan) {
    let in_use = plan.sources.in_use.clone();
    let links = std::mem::take(&mut plan.sources.links);
    for (user, links) in &links {
        includes::redirect(&mut plan.sources, user, links);
    }
    for path in &in_use {
        includes::report(plan, path, links.get(path).map_or(&[], Vec::as_slice));
        main_function::standardise_main(&mut plan.sources, path);
    }
}

/// This option fills each variable that has no first value with a known pattern.
pub const UNSET_MEMORY_OPTION: &str = "-ftrivial-auto-var-init=pattern";

/// Newer compilers stop a program at a missing `return`, even without optimisation. With this option
/// the program carries on, as it does with older compilers.
pub fn missing_return_option(toolchain: &Toolchain) -> &'static str {
    match toolchain.is_clang() {
        true => "-fno-strict-return",
        false => "-fno-unreachable-traps",
    }
}

/// Report a fault and carry on, so that the run also shows whether the program works unoptimised.
pub fn sanitizer_options() -> (OsString, OsString) {
    let options =
        "halt_on_error=0:detect_leaks=0:handle_abort=1:print_legend=0:quarantine_size_mb=16";
    ("ASAN_OPTIONS".into(), options.into())
}
