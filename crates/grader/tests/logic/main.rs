//! Holds the tests that need no compiler. A script imitates each student's program.

mod any_program;
mod assignment;
mod calls;
mod export;
mod formats;
mod game;
mod handouts;
mod judges;
mod layers;
mod layouts;
mod manual;
mod marks;
mod messages_around_boards;
mod players;
mod printing;
mod repair;
mod requirements;
mod roles;
mod scripts;
mod search;
mod similarity;
mod solvers;
mod submissions;
#[path = "../support/mod.rs"]
mod support;
mod tour;
mod traced_solvers;
mod transcripts;
mod verify;
