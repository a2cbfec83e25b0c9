//! Runs into verdicts. Nothing here touches a file or a process.

pub mod answer;
pub mod calls;
pub mod diff;
pub mod ending;
pub mod game;
pub mod text;
pub mod tour;
