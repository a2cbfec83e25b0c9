//! The `tourboard` crate.
