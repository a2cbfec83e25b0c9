//! `grader assignment copy` writes an assignment's files into a new folder. An instructor uses the
//! plain copy as the start of their own assignment. With `--for-students`, the copy leaves out the
//! hidden test groups, so that it can be handed out.

use std::path::{Path, PathBuf};

use crate::assignment::{Assignment, TOML_NAME};
use crate::commands::init::write_new;
use crate::commands::output::{CommandStatus, print, warn};
use crate::text::{counted, one_line, shell_word};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader assignment copy knights-tour my-tour
  grader assignment copy chessboard my-chessboard
  grader assignment copy ./my-tour to-hand-out --for-students")]
pub struct Args {
    /// A name from `grader list`, or a path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// The folder to copy the assignment into. No existing file is overwritten
    dir: PathBuf,
    /// Make a copy to give to students, without the hidden test groups or the TOML file's comments
    #[arg(long)]
    for_students: bool,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let assignment = match args.for_students {
        true => Assignment::open(&args.assignment)?,
        false => Assignment::open_without_answers(&args.assignment)?,
    };
    // Put `./` before the folder in the suggested commands, so that it cannot be mistaken for the
    // name of a built-in assignment.
    let path = if args.dir.starts_with(".") {
        args.dir.clone()
    } else {
        Path::new(".").join(&args.dir)
    };
    let dir = one_line(&path.to_string_lossy());
    let word = shell_word(&dir);
    if args.for_students {
        let public = assignment.for_students()?;
        write_new(&args.dir, &public.files)?;
        if let Some(warning) = assignment.handout_points_warning() {
            warn(&warning);
        }
        let hidden = counted(
            assignment.groups.len() - public.groups.len(),
            "hidden test group",
        );
        print(&format!(
            "Wrote {dir}, leaving out {hidden}. Give this folder to your students, who begin \
             with:\n  \
             grader init {word} FOLDER --lang LANGUAGE\n"
        ))?;
    } else {
        write_new(&args.dir, &assignment.files)?;
        print(&format!(
            "Wrote {dir}. Edit its {TOML_NAME}, handout and starter code. Put your model answer \
             in its solutions/mine folder, and then test the assignment:\n  \
             grader assignment validate {word}\n"
        ))?;
    }
    Ok(CommandStatus::Success)
}
