//! Compiles a submission. A [`Builder`] takes the submission's [`Sources`], runs the commands of
//! its [`Language`] in the sandbox, and produces a [`Program`] that is ready to run.
//!
//! If the student's code does not compile, the reason is stored in the returned [`Build`]. A
//! [`BuildError`] always means a problem with the computer or with the grader.

mod build_cache;
mod builder;
mod c;
mod cargo;
pub mod class;
mod command;
mod compiler;
mod data;
mod diagnostics;
mod draft;
mod error;
mod fixes;
mod harness;
mod incremental;
mod java;
mod language;
mod newer_features;
mod options;
mod plan;
mod precompiled;
mod program;
mod python;
mod retries;
mod rust;
mod sanitizer;
mod sources;
mod template;
mod toolchain;
mod version;
mod warnings;

pub use build_cache::BuildCache;
pub use builder::{Build, Builder, Variant};
pub use data::may_be_opened;
pub use diagnostics::{Diagnostic, Diagnostics};
pub use error::BuildError;
pub use fixes::table::{ChargedFix, FIX_TABLE, FixCost};
pub use harness::mentions_all_harness_names;
pub use java::CASE_ENDED;
pub use language::Language;
pub use plan::UnbuiltHarnessPart;
pub use program::Program;
pub use sources::{IncludeTarget, Link, Sources, safe_for_compiler};
pub use template::Template;
pub use toolchain::Toolchain;
