//! The `knights_tour` crate.
