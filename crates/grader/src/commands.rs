//! The command line, with a file for each subcommand. Nothing else prints or exits.

mod assignment;
mod check;
mod doctor;
mod export;
mod grade;
mod init;
mod list;
mod model_answers;
mod progress;
mod publish;
mod similarity;
mod verify;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use clap::{CommandFactory, Parser, Subcommand};

use crate::assignment::Assignment;
use crate::text::{is_same_path, printable, wrap};

const EXAMPLES: &str = "\
Examples for students:
  grader init knights-tour my-tour --lang cpp
  grader check knights-tour my-tour --watch
  ./my-program | grader verify --size 5x5 --start 0,0

Examples for instructors:
  grader grade knights-tour submissions.zip
  grader export graded/knights-tour --to canvas --gradebook course.csv -o import.csv";

/// Builds, runs and grades Knight's Tour coursework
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
    /// Build and check one submission, or check a ready program
    Check(check::Args),
    /// Judge one printed output
    Verify(verify::Args),
    /// Grade a class from a folder or a course site's download
    Grade(grade::Args),
    /// Write a gradebook that a course site can import
    Export(export::Args),
    /// Rank pairs of submissions that are worth a look
    Similarity(similarity::Args),
    /// Copy, validate or package an assignment
    #[command(subcommand)]
    Assignment(assignment::Command),
    /// Show the compilers and the containment that this machine has
    Doctor(doctor::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(grader completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// How a command ended, which is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Fine = 0,
    /// The student's work has a fault, or no answer could be read.
    FaultFound = 1,
    /// Bad usage or input, or a failure of the grader or the machine.
    Trouble = 2,
}

pub fn main() -> ExitCode {
    let status = run(Cli::parse().command).unwrap_or_else(|error| {
        tell(&format!("error: {error:#}"));
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::List(args) => list::run(args),
        Command::Init(args) => init::run(args),
        Command::Check(args) => check::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Export(args) => export::run(args),
        Command::Similarity(args) => similarity::run(args),
        Command::Assignment(command) => assignment::run(command),
        Command::Doctor(args) => doctor::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "grader", &mut script);
            print(&String::from_utf8_lossy(&script))?;
            Ok(Status::Fine)
        }
    }
}

/// Where results go: `--out` or its default, but never the folder of submissions.
fn out_folder(
    asked: Option<&Path>,
    assignment: &Assignment,
    submissions: &Path,
) -> anyhow::Result<PathBuf> {
    let out = asked.map_or_else(
        || Path::new("graded").join(&assignment.name),
        Path::to_owned,
    );
    ensure!(
        !is_same_path(&out, submissions),
        "--out is the folder of submissions, which is never changed. Choose another"
    );
    Ok(out)
}

/// Breaks long lines between words, if stdout is a terminal.
fn wrapped(text: &str) -> String {
    if io::stdout().is_terminal() {
        wrap(text, textwrap::termwidth())
    } else {
        text.to_owned()
    }
}

/// Writes results to stdout, with their colours only where those are wanted.
fn print(text: &str) -> io::Result<()> {
    forgive_closed_pipe(anstream::stdout().write_all(text.as_bytes()))
}

/// A reader that stops early, as `head` does, is no error.
fn forgive_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line of progress, warning or error to stderr. It may quote anyone's text.
fn tell(line: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", printable(line));
}
