//! Analyses source code without compiling it. A [`Source`] is one file's text and its syntax tree,
//! which tree-sitter parses. The other modules here use that tree to find a file's `#include`
//! lines, its `main`, its definitions and the calls between them, in C, C++, Java, Python and Rust.

mod call_index;
pub mod class;
mod constants;
mod definitions;
mod family;
mod file;
mod grammar;
pub mod java;
pub mod kinds;
mod mains;
mod mentions;
mod references;
mod syntax;

pub use call_index::{CallIndex, FunctionCall, cycles};
pub use constants::Constants;
pub use definitions::{Definition, DefinitionKind, definitions};
pub use family::{Family, is_header, is_manifest, is_standard_header};
pub use file::{GRADER_FOLDER, Source, TextEdit, blanked, line_at, words};
pub use grammar::{Grammar, MOST_BYTES};
pub use mains::{CMain, c_mains, has_main, rust_mains};
pub use mentions::{Mention, Receiver, is_declared};
pub use references::{
    Include, after_first_includes, includes, python_imports, references, rust_modules,
};
pub use syntax::{Node, Syntax};
