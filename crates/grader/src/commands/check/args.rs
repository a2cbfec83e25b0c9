//! The arguments of `grader check`. This module also turns the arguments back into commands, such
//! as `grader check my-tour --case 5x5@0,0`, which the feedback suggests that the student runs
//! next.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::assignment::handing_out::RECORD_FOLDER;
use crate::report::{Problem, REPLAY_FILE};
use crate::text::shell_word;

#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  grader check
  grader check --watch
  grader check --replay search.html
  grader check knights-tour my-tour --case 5x5@0,0
  grader check knights-path --program knights_tour -- play")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file [default: as given to
    /// `grader init`]
    pub assignment: Option<PathBuf>,
    /// The folder with your code [default: the current one]
    pub dir: Option<PathBuf>,
    /// Run one test case, and show its input and all of its output. For a knight's tour, you can
    /// name any board and starting square, such as 5x6@0,0
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// If you are writing a board class: save the calls that fail as a small `main` function, which
    /// you can run in a debugger
    #[arg(long, value_name = "FILE", conflicts_with_all = ["watch", "program", "list"])]
    pub write_main: Option<PathBuf>,
    /// If you are writing a tour solver: save a web page that replays your program's search, up to
    /// its first wrong move
    #[arg(long, value_name = "FILE", conflicts_with_all = ["program", "list", "case"])]
    pub replay: Option<PathBuf>,
    /// List the test cases without running them
    #[arg(long, alias = "list-cases", conflicts_with_all = ["case", "watch", "json"])]
    pub list: bool,
    /// Check again whenever you save a change, until you press q or Ctrl+C
    #[arg(long)]
    pub watch: bool,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Check a program that is already compiled. It runs outside the sandbox, so you must trust it
    #[arg(long, value_name = "FILE")]
    pub program: Option<PathBuf>,
    /// Run your code outside the sandbox, with only limits such as time and memory
    #[arg(long)]
    pub no_sandbox: bool,
    /// Do not search for the line that has the bug (the check finishes sooner)
    #[arg(long, env = "GRADER_NO_REPAIR")]
    pub no_repair: bool,
    /// The arguments to pass to the program that --program names
    #[arg(last = true, requires = "program")]
    pub args: Vec<OsString>,
}

/// Returns the command that writes a replay page, with the assignment and folder that the student
/// typed.
pub fn replay_command(args: &Args) -> String {
    let mut words: Vec<OsString> = vec!["grader".into(), "check".into()];
    words.extend(args.assignment.iter().chain(&args.dir).map(OsString::from));
    words.extend(["--replay".into(), REPLAY_FILE.into()]);
    words.extend(args.no_sandbox.then(|| "--no-sandbox".into()));
    as_typed(&words)
}

/// Returns the command that runs only `problem`'s example test case, with the assignment, folder
/// and program that the student typed.
pub fn command_for(args: &Args, problem: &Problem) -> String {
    let mut words: Vec<OsString> = vec!["grader".into(), "check".into()];
    let earlier = problem.assignment.as_ref().map(PathBuf::from);
    // If the only argument was the student's folder, keep it after the earlier assignment's name.
    let folder = args
        .assignment
        .as_ref()
        .filter(|typed| earlier.is_some() && typed.join(RECORD_FOLDER).is_dir());
    let named = earlier.as_ref().or(args.assignment.as_ref());
    let dir = args.dir.as_ref().or(folder);
    words.extend(named.into_iter().chain(dir).map(OsString::from));
    words.extend(["--case".into(), problem.case.clone().into()]);
    words.extend(args.no_sandbox.then(|| "--no-sandbox".into()));
    if let Some(program) = &args.program {
        words.extend(["--program".into(), program.into()]);
    }
    words.extend(args.args.first().map(|_| "--".into()));
    words.extend(args.args.iter().cloned());
    as_typed(&words)
}

fn as_typed(words: &[OsString]) -> String {
    let quoted = words.iter().map(|word| shell_word(&word.to_string_lossy()));
    Vec::from_iter(quoted).join(" ")
}
