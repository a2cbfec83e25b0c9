//! `grader export` writes a gradebook that a course site, such as Canvas, can import. The scores
//! come from the output folder of `grader grade`, or from a *project*: a TOML file that combines
//! the results of several assignments. `course::export` makes the files, and this module checks the
//! arguments and saves the files.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, anyhow, ensure};

use super::output::{CommandStatus, ignore_broken_pipe, print, print_to_stderr, warn, write_file};
use super::progress::ClassProgress;
use crate::course::export::{self, Export, ExportOptionNames, ExportRequest};
use crate::course::{Roster, sites, table};
use crate::grading_run::{is_written_by_grade, recorded_inputs, results_to_export};
use crate::marks::template;
use crate::project::Project;
use crate::report::project_csv;
use crate::results::{CoursePlatform, Results};
use crate::submission::InputError;
use crate::text::{counted, decode, is_same_path, path, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader export graded/knights-tour --to canvas --gradebook course.csv -o import.csv
  grader export graded/knights-tour --to moodle --gradebook worksheet.csv -o import.csv --feedback feedback.zip
  grader export graded/tourboard --to blackboard --gradebook centre.xls --column 'Project 1' -o upload.xls
  grader export project.toml --to canvas --gradebook course.csv -o import.csv")]
pub struct Args {
    /// The folder that `grade` wrote, or a project's TOML file that names several such folders
    dir: PathBuf,
    /// The course site that will import the gradebook. For a project, leave this out to get a plain
    /// CSV table
    #[arg(long, value_name = "SITE", ignore_case = true)]
    to: Option<CoursePlatform>,
    /// The gradebook that you exported from the course site. One column is filled in, and every
    /// other cell is kept
    #[arg(long, value_name = "FILE", requires = "to")]
    gradebook: Option<PathBuf>,
    /// The column to fill in [default: the column whose name matches the assignment]
    #[arg(long, value_name = "NAME", requires = "to")]
    column: Option<String>,
    /// Also export the scores that still need review
    #[arg(long)]
    include_unreviewed: bool,
    /// The file to write the gradebook to [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a zip file of every student's feedback, to upload to Canvas or Moodle
    #[arg(long, value_name = "ZIP", requires = "to")]
    feedback: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    if path::has_extension(&args.dir.to_string_lossy(), &["toml"]) && !args.dir.is_dir() {
        return export_project(&args);
    }
    let folder = if args.dir.is_dir() {
        &args.dir
    } else {
        args.dir.parent().unwrap_or(&args.dir)
    };
    let site = args
        .to
        .context("choose a course site with --to: canvas, moodle, blackboard or brightspace")?;
    check_outputs(&args, folder)?;
    let results = results_to_export(&args.dir, folder, &|event| {
        ClassProgress::default().show(event)
    })?;
    export_to_site(&args, site, &results, &folder.join("feedback"))
}

fn export_project(args: &Args) -> anyhow::Result<CommandStatus> {
    let project = Project::open(&args.dir, &|event| ClassProgress::default().show(event))?;
    for part in &project.parts {
        check_outputs(args, &part.folder)?;
    }
    // Ignore a gradebook that cannot be read. `export_to_site` reads it again and reports the
    // error.
    let roster = args
        .gradebook
        .as_deref()
        .and_then(|path| Roster::read(path).ok());
    let marks = project.marks(roster.as_ref().zip(args.to.and_then(sites::of)))?;
    marks.warnings().iter().for_each(|warning| warn(warning));
    project.write_feedback(&marks.students)?;
    let folder = project.feedback_folder();
    print_to_stderr(&format!(
        "Wrote each student's feedback into {}.",
        folder.display()
    ));
    if let Some(site) = args.to {
        return export_to_site(args, site, &marks.results, &folder);
    }
    let table = Export {
        bytes: project_csv(&marks.students, args.include_unreviewed)?,
        summary: format!(
            "Listed {} for \"{}\". For a gradebook that a course site can import, add --to SITE.",
            counted(marks.students.len(), "student"),
            project.name
        ),
        warnings: Vec::new(),
    };
    deliver(&table, args.output.as_deref())?;
    Ok(CommandStatus::Success)
}

/// Writes the gradebook for `site`, and the feedback zip if one was asked for. `feedback` is the
/// folder with each submission's feedback files.
fn export_to_site(
    args: &Args,
    site: CoursePlatform,
    results: &Results,
    feedback: &Path,
) -> anyhow::Result<CommandStatus> {
    let own = args.gradebook.as_deref().map(table::read).transpose()?;
    let request = ExportRequest {
        site: sites::of(site)
            .with_context(|| format!("a gradebook cannot be exported to {site}"))?,
        gradebook: own.as_deref(),
        column: args.column.as_deref(),
        include_unreviewed: args.include_unreviewed,
        controls: &ExportOptionNames::FLAGS,
    };
    let gradebook =
        export::gradebook(results, request).map_err(|problem| match &args.gradebook {
            Some(path) => InputError::unusable(path, problem).into(),
            None => anyhow!(problem),
        })?;
    if let Some(path) = &args.feedback {
        let zip =
            export::feedback_zip(results, feedback, request).map_err(|problem| anyhow!(problem))?;
        deliver(&zip, Some(path))?;
    }
    deliver(&gradebook, args.output.as_deref())?;
    Ok(CommandStatus::Success)
}

/// Fails if `-o` or `--feedback` would overwrite an input file, or each other.
fn check_outputs(args: &Args, folder: &Path) -> anyhow::Result<()> {
    let mut inputs = recorded_inputs(folder)?;
    inputs.extend([args.dir.clone(), folder.join(template::NAME)]);
    inputs.extend(args.gradebook.clone());
    for output in args.output.iter().chain(&args.feedback) {
        let is_input = is_written_by_grade(folder, output)
            || inputs.iter().any(|input| is_same_path(input, output));
        ensure!(
            !is_input,
            "{} is an input to this export, so it cannot be overwritten. Choose another file name",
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
        Some(path) => write_file(path, &export.bytes)?,
        None if io::stdout().is_terminal() => print(&printable(&decode(&export.bytes)))?,
        // Write the raw bytes. They may be UTF-16, and `print` would remove some of them as control
        // characters.
        None => ignore_broken_pipe(
            io::stdout()
                .write_all(&export.bytes)
                .and_then(|()| io::stdout().flush()),
        )?,
    }
    export.warnings.iter().for_each(|warning| warn(warning));
    print_to_stderr(&export.summary);
    Ok(())
}
