//! What can be read from source code without compiling it: its text, its syntax tree, its includes
//! and its mains.

mod family;
mod file;
mod grammar;
pub mod java;
mod mains;
mod references;
mod syntax;

pub use family::{Family, is_header, is_manifest, is_standard_header};
pub use file::{Edit, OURS, Source, blanked, words};
pub use grammar::{Grammar, MOST_BYTES};
pub use mains::{CMain, c_mains, has_main, rust_mains};
pub use references::{Include, includes, python_imports, references, rust_modules};
pub use syntax::{Node, Syntax};
