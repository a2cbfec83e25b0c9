//! The solver's tests, linked as one binary.

mod common;
mod construction;
mod notation;
mod program;
mod tables;
