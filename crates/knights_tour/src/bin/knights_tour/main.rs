//! The `knights_tour` program: runs the chosen command and turns its outcome into an exit code.

#![forbid(unsafe_code)]

mod backtrack;
mod cli;
mod console;
mod count;
mod dialogue;
mod game;
mod move_counter;
mod output;
mod replay;
mod solve;
mod starts;
mod warnsdorff;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::cli::{Cli, Command};

/// The ways in which a command can end without an error. The values are the exit codes.
#[derive(Clone, Copy)]
enum Outcome {
    Done = 0,
    NoTour = 1,
    GaveUp = 3,
}

const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(outcome) => ExitCode::from(outcome as u8),
        // A program such as `head` closed the pipe because it has read enough, which is not an
        // error.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console::note(format_args!("error: {error:#}"));
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn run(command: Option<Command>) -> anyhow::Result<Outcome> {
    match command {
        None => dialogue::run()?,
        Some(Command::Solve(request)) => return solve::run(&request),
        Some(Command::Starts { size, circuit }) => starts::run(size, circuit)?,
        Some(Command::Count {
            size,
            start,
            circuit,
        }) => count::run(size, start, circuit)?,
        Some(Command::Play { size }) => game::run(size)?,
        Some(Command::Completions { shell }) => {
            // `generate` panics if it cannot write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "knights_tour", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(Outcome::Done)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
