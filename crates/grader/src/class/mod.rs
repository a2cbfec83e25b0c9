//! The `class` module.
