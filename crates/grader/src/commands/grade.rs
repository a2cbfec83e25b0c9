//! `grader grade` grades a whole class, from a folder or from a course site's download.
//! `grading_run` does the grading and writes the results and feedback. This module chooses the
//! sandbox, shows progress, and prints the class table and the instructor's next step.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::anyhow;

use super::output::{CommandStatus, print, print_to_stderr, warn};
use super::paths::{assignment_folder, check_as, out_folder};
use super::progress::ClassProgress;
use crate::assignment::Assignment;
use crate::grading_run;
use crate::report::class_table;
use crate::results::{HandedIn, Results};
use crate::sandbox::Sandbox;
use crate::text::{counted, shell_word};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader grade knights-tour fixtures/class
  grader grade ./my-assignment submissions.zip --roster roster.csv --out marks
  grader grade knights-tour submissions.zip --adjustments mine.csv --adjustments assistant.csv")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// A folder with a folder for each student, or a course site's download
    submissions: PathBuf,
    /// The folder to write the results to [default: graded/ASSIGNMENT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The random seed that picks the test cases [default: the seed of the last run into the --out
    /// folder, or else a random seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many submissions to grade at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// A table of the course's students, or its gradebook [default: the file used by the last run
    /// into the --out folder]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A marker's table of extensions, marks and comments; repeat the option for each table
    /// [default: the files used by the last run into the --out folder]
    #[arg(long, value_name = "FILE")]
    adjustments: Vec<PathBuf>,
    /// Grade even if most submissions in the --out folder's earlier results would be removed
    #[arg(long)]
    replace: bool,
    /// Run students' code outside the sandbox, with only limits such as time and memory. The
    /// results record this
    #[arg(long)]
    no_sandbox: bool,
    /// Do not search failing programs for small bugs, and give no marks for automatic fixes
    #[arg(long, env = "GRADER_NO_REPAIR")]
    no_repair: bool,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let mut assignment = Assignment::open(&args.assignment)?;
    assignment.repair.take_if(|_| args.no_repair);
    let out = out_folder(args.out.as_deref(), &assignment, &args.submissions)?;
    let folder = assignment_folder(&args.assignment);
    let request = grading_run::GradingRequest {
        assignment: &assignment,
        check_as: check_as(&args.assignment, &assignment),
        assignment_path: folder.is_some().then_some(&args.assignment),
        assignment_folder: folder,
        replace: args.replace,
        submissions: &args.submissions,
        out: &out,
        sandbox: sandbox(&args)?,
        seed: args.seed,
        roster: args.roster,
        adjustments: args.adjustments,
        jobs: args.jobs,
    };
    let progress = ClassProgress::default();
    let outcome = grading_run::grade(&request, &|event| progress.show(event))?;
    print(&class_table(&outcome.results))?;
    print(&format!(
        "\nThe results are in {}\n{}",
        out.display(),
        next_step(&outcome, &out)
    ))?;
    report_unknown_times(&assignment, &outcome.results);
    Ok(report_grader_errors(&outcome.results))
}

fn next_step(outcome: &grading_run::GradingOutcome, out: &Path) -> String {
    let template = outcome.template.display();
    if outcome.template_is_filled_in {
        return format!("{template} was not overwritten, because someone has filled it in.\n");
    }
    let waiting = outcome
        .results
        .submissions
        .iter()
        .filter(|graded| graded.needs_review)
        .count();
    if waiting == 0 {
        return String::new();
    }
    let in_use: String = outcome
        .adjustments
        .iter()
        .map(|path| grading_run::adjustments_flag(path) + " ")
        .collect();
    format!(
        "To review {} in the browser: grader review {}\nOr copy {template} to a file of your own \
         outside the results folder, write yes under `reviewed` for each score that you accept, \
         and grade again with {in_use}--adjustments NEW_FILE\n",
        counted(waiting, "submission"),
        shell_word(&out.to_string_lossy())
    )
}

fn report_unknown_times(assignment: &Assignment, results: &Results) {
    let unknown = results
        .submissions
        .iter()
        .filter(|graded| graded.handed_in == HandedIn::Unknown)
        .count();
    if assignment.policy.is_some() && unknown > 0 {
        warn(&format!(
            "the time of handing in is not known for {}, so `when_unknown` in [policy] applies. To \
             give the times, add a `handed_in` column to the roster or to an adjustments file",
            counted(unknown, "submission")
        ));
    }
}

fn sandbox(args: &Args) -> anyhow::Result<Sandbox> {
    if args.no_sandbox {
        warn("with --no-sandbox, students' code can read and change any file that you can.");
        return Ok(Sandbox::portable());
    }
    Sandbox::contained().map_err(|error| {
        anyhow!(
            "students' code cannot be sandboxed on this machine: {error}\nGrade in a Linux \
             virtual machine, or pass --no-sandbox to run the code without the sandbox. For \
             details, run `grader doctor`."
        )
    })
}

fn report_grader_errors(results: &Results) -> CommandStatus {
    let mut errors: Vec<&String> = results
        .submissions
        .iter()
        .filter(|graded| graded.score.is_none())
        .filter_map(|graded| graded.examination.error.as_ref())
        .collect();
    errors.sort();
    errors.dedup();
    for error in &errors {
        print_to_stderr(&format!("error: some submissions have no score: {error}"));
    }
    if errors.is_empty() {
        CommandStatus::Success
    } else {
        CommandStatus::Error
    }
}
