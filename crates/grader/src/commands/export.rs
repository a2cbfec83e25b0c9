//! `grader export`: a gradebook that a course site can import.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, anyhow, ensure};

use super::output::{Status, forgive_closed_pipe, print, tell, warn};
use super::progress::Progress;
use crate::course::export::{self, Controls, Export, Request};
use crate::course::{sites, table};
use crate::grading_run::{is_written_by_grade, recorded_inputs, results_to_export};
use crate::marks::template;
use crate::results::Site;
use crate::submission::InputError;
use crate::text::{decode, is_same_path, printable, write_atomically};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader export graded/knights-tour --to canvas --gradebook course.csv -o import.csv
  grader export graded/knights-tour --to moodle --gradebook worksheet.csv -o import.csv --feedback feedback.zip
  grader export graded/tourboard --to blackboard --gradebook centre.xls --column 'Project 1' -o upload.xls")]
pub struct Args {
    /// The folder that `grade` wrote
    dir: PathBuf,
    /// The course site
    #[arg(long, value_name = "SITE", ignore_case = true)]
    to: Site,
    /// Your own export from the site. One column is filled in, and every other cell is kept
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The column to fill in [default: the one named like the assignment]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Also export the scores that still need review
    #[arg(long)]
    include_unreviewed: bool,
    /// Where the gradebook goes [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the zip that returns each student's feedback, for Canvas or Moodle
    #[arg(long, value_name = "ZIP")]
    feedback: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let folder = if args.dir.is_dir() {
        &args.dir
    } else {
        args.dir.parent().unwrap_or(&args.dir)
    };
    check_outputs(&args, folder)?;
    let results = results_to_export(&args.dir, folder, &|event| Progress::default().show(event))?;
    let own = args.gradebook.as_deref().map(table::read).transpose()?;
    let request = Request {
        site: sites::of(args.to).with_context(|| format!("{} imports no gradebook", args.to))?,
        gradebook: own.as_deref(),
        column: args.column.as_deref(),
        include_unreviewed: args.include_unreviewed,
        controls: &Controls::FLAGS,
    };
    let gradebook =
        export::gradebook(&results, request).map_err(|problem| match &args.gradebook {
            Some(path) => InputError::unusable(path, problem).into(),
            None => anyhow!(problem),
        })?;
    if let Some(path) = &args.feedback {
        let zip = export::feedback_zip(&results, &folder.join("feedback"), request)
            .map_err(|problem| anyhow!(problem))?;
        deliver(&zip, Some(path))?;
    }
    deliver(&gradebook, args.output.as_deref())?;
    Ok(Status::Fine)
}

fn check_outputs(args: &Args, folder: &Path) -> anyhow::Result<()> {
    let mut inputs = recorded_inputs(folder)?;
    inputs.extend([args.dir.clone(), folder.join(template::NAME)]);
    inputs.extend(args.gradebook.clone());
    for output in args.output.iter().chain(&args.feedback) {
        let is_input = is_written_by_grade(folder, output)
            || inputs.iter().any(|input| is_same_path(input, output));
        ensure!(
            !is_input,
            "{} is one of the inputs, which are never changed. Choose another name",
            output.display()
        );
    }
    if let (Some(output), Some(feedback)) = (&args.output, &args.feedback) {
        ensure!(
            absolute(output)? != absolute(feedback)?,
            "-o and --feedback name the same file. Choose another name"
        );
    }
    Ok(())
}

fn deliver(export: &Export, path: Option<&Path>) -> anyhow::Result<()> {
    match path {
        Some(path) => write_atomically(path, &export.bytes)
            .with_context(|| format!("cannot write {}", path.display()))?,
        None if io::stdout().is_terminal() => print(&printable(&decode(&export.bytes)))?,
        // The bytes may be UTF-16, and `print` would take some of them for control characters.
        None => forgive_closed_pipe(
            io::stdout()
                .write_all(&export.bytes)
                .and_then(|()| io::stdout().flush()),
        )?,
    }
    export.warnings.iter().for_each(|warning| warn(warning));
    tell(&export.summary);
    Ok(())
}
