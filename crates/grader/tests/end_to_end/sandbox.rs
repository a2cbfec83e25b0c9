//! The sandbox, on real programs: those in `fixtures/mischief`, and real compilers.
#![cfg(target_os = "linux")]

mod containment;
mod input;
mod kit;
mod languages;
mod leftovers;
mod limits;
mod machine;
