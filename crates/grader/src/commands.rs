//! The `grader` command line. `main` parses the arguments with clap, runs one subcommand, and turns
//! the outcome into an exit code. Each subcommand has its own file, in which the doc comments on
//! `Args` are the `--help` text. The rest of the crate returns values, and leaves printing to this
//! module.

mod assignment;
mod check;
mod doctor;
mod export;
mod grade;
mod hand_in;
mod init;
mod list;
mod model_answers;
mod output;
mod paths;
mod progress;
mod review;
mod similarity;
mod spinner;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use output::{CommandStatus, print, print_to_stderr};

const EXAMPLES: &str = "\
Examples for students:
  grader init knights-tour my-tour --lang cpp
  grader check knights-tour my-tour --watch
  grader hand-in knights-tour my-tour
  ./my-program | grader verify --size 5x5 --start 0,0

Examples for instructors:
  grader grade knights-tour submissions.zip
  grader review graded/knights-tour
  grader export graded/knights-tour --to canvas --gradebook course.csv -o import.csv";

/// Compiles, runs and grades Knight's Tour coursework
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the built-in assignments
    List(list::Args),
    /// Write an assignment's handout and starter code into a folder
    Init(init::Args),
    /// Compile and test your code, and show what to fix first
    Check(check::Args),
    /// Make the zip file to hand in, and test the code in it
    HandIn(hand_in::Args),
    /// Check whether a program's printed output is a correct knight's tour
    Verify(verify::Args),
    /// Grade a class from a folder or a course site's download
    Grade(grade::Args),
    /// Finish the marking of a graded class in a browser
    Review(review::Args),
    /// Write a gradebook that a course site can import
    Export(export::Args),
    /// List the pairs of submissions whose code is most similar
    Similarity(similarity::Args),
    /// Copy, validate or package an assignment, or record its expected outputs
    #[command(subcommand)]
    Assignment(assignment::AssignmentCommand),
    /// Show which compilers are installed, and whether the sandbox works on this machine
    Doctor(doctor::Args),
    /// Print a script that adds tab completion for `grader` to your shell
    #[command(after_help = "Example:\n  source <(grader completions bash)")]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let status = run(Cli::parse().command).unwrap_or_else(|error| {
        print_to_stderr(&format!("error: {error:#}"));
        CommandStatus::Error
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> anyhow::Result<CommandStatus> {
    match command {
        Command::List(args) => list::run(args),
        Command::Init(args) => init::run(args),
        Command::Check(args) => check::run(args),
        Command::HandIn(args) => hand_in::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Review(args) => review::run(args),
        Command::Export(args) => export::run(args),
        Command::Similarity(args) => similarity::run(args),
        Command::Assignment(command) => assignment::run(command),
        Command::Doctor(args) => doctor::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "grader", &mut script);
            print(&String::from_utf8_lossy(&script))?;
            Ok(CommandStatus::Success)
        }
    }
}
