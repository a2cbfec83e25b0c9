//! What can be read from source code without compiling it: its text, its syntax tree, its includes,
//! its mains, and what it defines and uses.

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

pub use call_index::{Call, CallIndex, cycles};
pub use constants::Constants;
pub use definitions::{Defines, Definition, definitions};
pub use family::{Family, is_header, is_manifest, is_standard_header};
pub use file::{Edit, OURS, Source, blanked, words};
pub use grammar::{Grammar, MOST_BYTES};
pub use mains::{CMain, c_mains, has_main, rust_mains};
pub use mentions::{Mention, Receiver, is_declared};
pub use references::{
    Include, after_first_includes, includes, python_imports, references, rust_modules,
};
pub use syntax::{Node, Syntax};
