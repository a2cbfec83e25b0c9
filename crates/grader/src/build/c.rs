//! Prepares a C or C++ program so that it compiles here as it did on the student's computer. Before
//! the first compile, [`prepare`] corrects `#include` lines and makes `main` standard. This module
//! also has the compiler options that only C and C++ use.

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

/// The compiler option that fills every uninitialised variable with a fixed pattern of bytes.
pub const UNSET_MEMORY_OPTION: &str = "-ftrivial-auto-var-init=pattern";

/// Returns the compiler option that lets a program continue after a function ends without a
/// `return`, as it does with older compilers. Newer compilers make the program crash there, even
/// without optimisation.
pub fn missing_return_option(toolchain: &Toolchain) -> &'static str {
    match toolchain.is_clang() {
        true => "-fno-strict-return",
        false => "-fno-unreachable-traps",
    }
}

/// Returns the environment variable that configures AddressSanitizer. The sanitizer reports an
/// error and lets the program continue, so that the run also shows whether the program works
/// without optimisation.
pub fn sanitizer_options() -> (OsString, OsString) {
    let options =
        "halt_on_error=0:detect_leaks=0:handle_abort=1:print_legend=0:quarantine_size_mb=16";
    ("ASAN_OPTIONS".into(), options.into())
}
