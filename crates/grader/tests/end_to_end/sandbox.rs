//! Tests the sandbox on real compilers, and on the hostile programs in `fixtures/mischief`.
#![cfg(target_os = "linux")]

mod containment;
mod input;
mod kit;
mod languages;
mod leftovers;
mod limits;
mod machine;
