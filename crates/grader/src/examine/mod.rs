//! The `examine` module.
