//! `grader hand-in` makes the zip file that the handout asks for. It then runs `grader check` on
//! the zip itself, so that the student sees the results for exactly the files that the instructor
//! will get. The command uploads nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use jiff::Timestamp;

use super::check::{self, CheckTarget};
use super::output::{CommandStatus, print, wrapped};
use crate::assignment::Assignment;
use crate::assignment::policy::{Lateness, Policy};
use crate::submission::{Submission, WantedFiles};
use crate::text::{SourceFile, counted, one_line, write_atomically, zip};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader hand-in
  grader hand-in knights-tour my-tour -o Project_1.zip")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file [default: as given to
    /// `grader init`]
    assignment: Option<PathBuf>,
    /// The folder with your code [default: the current one]
    dir: Option<PathBuf>,
    /// The zip file to write [default: next to your folder, with the name that the handout asks
    /// for]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let target = CheckTarget::find(args.assignment.as_deref(), args.dir.as_deref())?;
    let submission = target.submission()?;
    let path = match args.output {
        Some(path) => path,
        None => default_zip_path(&target)?,
    };
    // Require `.zip`, so that a typing mistake such as `-o main.cpp` cannot overwrite a source
    // file.
    ensure!(
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("zip")),
        "the file name after -o must end in .zip"
    );
    let files = contents(&target.assignment, &submission)?;
    write_atomically(&path, &zip(&files)?).with_context(|| {
        format!(
            "cannot write {}. Choose another place with -o",
            path.display()
        )
    })?;

    let deadline = deadline(target.assignment.policy.as_ref(), Timestamp::now());
    let typed = check::Args {
        assignment: args.assignment,
        dir: args.dir,
        no_repair: true,
        ..Default::default()
    };
    let status = check::run_on(
        &typed,
        CheckTarget {
            folder: path.clone(),
            ..target
        },
    )?;
    print(&wrapped(&format!(
        "\n{}\n{deadline}\n",
        receipt(&path, &files, &submission)
    )))?;
    Ok(status)
}

/// Returns the default path of the zip file, which is next to the student's folder. Inside the
/// folder, the zip would soon be an out-of-date copy of the code around it.
fn default_zip_path(target: &CheckTarget) -> anyhow::Result<PathBuf> {
    let (assignment, folder) = (&target.assignment, std::path::absolute(&target.folder)?);
    let name = assignment.folder.as_ref().unwrap_or(&assignment.name);
    let parent = match folder.file_name() {
        Some(_) => folder.with_file_name(""),
        None => folder.join(".."),
    };
    Ok(parent.join(format!("{name}.zip")))
}

/// Returns the files to put in the zip: every file that the grader reads from the submission,
/// except an unchanged `handout.md` or starter `Makefile`. If the handout asks for a folder, the
/// paths start with that folder.
fn contents(assignment: &Assignment, submission: &Submission) -> anyhow::Result<Vec<SourceFile>> {
    let mut handed_out = assignment.starter(submission.language.as_deref().unwrap_or_default());
    handed_out.retain(|file| file.name() == "Makefile");
    handed_out.extend(assignment.file("handout.md").cloned());
    let mut files = submission.files()?;
    files.retain(|file| {
        WantedFiles(assignment).is_hand_in(&file.path) || !handed_out.contains(file)
    });
    if let Some(folder) = &assignment.folder {
        for file in &mut files {
            file.path = format!("{folder}/{}", file.path);
        }
    }
    Ok(files)
}

fn receipt(path: &Path, files: &[SourceFile], submission: &Submission) -> String {
    let mut text = format!(
        "The results above are for {}, which contains:\n",
        one_line(&path.to_string_lossy())
    );
    for file in files {
        text += &format!("  {}\n", one_line(&file.path));
    }
    let is_hidden = |path: &str| path.split('/').any(|name| name.starts_with('.'));
    for file in &submission.ignored {
        if !is_hidden(&file.path) {
            let (path, reason) = (one_line(&file.path), one_line(&file.reason));
            text += &format!("Left out {path}: {reason}.\n");
        }
    }
    text
}

fn deadline(policy: Option<&Policy>, now: Timestamp) -> String {
    let upload = "Nothing has been sent: upload the zip file yourself.";
    let Some(policy) = policy else {
        return format!("{upload} Ask your instructor if you do not know the deadline.");
    };
    let unless = "unless you have an extension";
    let standing = match policy.lateness(now) {
        Lateness::OnTime => "is due".into(),
        Lateness::WithinGrace => "is late, but still within the grace period. It was due".into(),
        Lateness::Days(days) => format!(
            "is {} late, {unless}. It was due",
            counted(days as usize, "day")
        ),
        Lateness::PastCutOff => format!("is too late to earn marks, {unless}. It was due"),
    };
    format!(
        "{upload} Your work {standing} {}.",
        policy.show_clock(policy.due)
    )
}
