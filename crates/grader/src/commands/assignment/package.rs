//! `grader assignment package` writes the zip file from which Gradescope makes an autograder. The
//! zip contains the grader itself, the assignment, the settings, and the shell scripts from the
//! `package` folder. Gradescope runs `setup.sh` once, and `run_autograder` for each submission.

mod binary;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use zip::ZipArchive;

use super::autograde::{ASSIGNMENT_FOLDER, AutograderSettings, LAUNCHER, SETTINGS};
use crate::assignment::{Assignment, new_seed};
use crate::commands::output::{CommandStatus, print, write_file};
use crate::commands::paths::check_as;
use crate::report::gradescope::GradescopeReport;
use crate::source::Family;
use crate::text::{SourceFile, points, printable, zip_with_programs};

const SCRIPTS: [(&str, &str); 3] = [
    ("setup.sh", include_str!("package/setup.sh")),
    ("run_autograder", include_str!("package/run_autograder")),
    (LAUNCHER, include_str!("package/grader")),
];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader assignment package knights-tour -o autograder.zip
  grader assignment package ./my-assignment -o autograder.zip --grader linux/grader")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// The zip file to write. It contains any hidden test cases, so do not give it to students
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The random seed that picks the test cases for the whole class [default: the seed in the zip
    /// file that is being replaced, or else a random seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The autograder's timeout on Gradescope, in minutes. Test cases that would not finish in
    /// time are skipped
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    minutes: u16,
    /// The `grader` program to put in the zip file, compiled for Linux on x86-64 [default: the
    /// program that is running]
    #[arg(long, value_name = "FILE")]
    grader: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let assignment = Assignment::open(&args.assignment)?;
    let earlier = earlier_settings(&args.output);
    ensure!(
        earlier.is_some() || !args.output.exists(),
        "{} already exists and is not an autograder. Remove that file, or give -o another name",
        args.output.display()
    );
    let settings = AutograderSettings {
        seed: args
            .seed
            .or(earlier.map(|settings| settings.seed))
            .unwrap_or_else(new_seed),
        check_as: check_as(&args.assignment, &assignment),
        minutes: args.minutes.into(),
    };
    let mut programs = binary::files(args.grader.as_deref())?;
    // A Git checkout on Windows may have given the scripts CRLF line endings, which bash rejects.
    programs
        .extend(SCRIPTS.map(|(name, script)| SourceFile::new(name, script.replace("\r\n", "\n"))));
    let archive = zip_with_programs(&programs, &data(&assignment, &settings)?)?;
    write_file(&args.output, &archive)?;
    print(&printable(&format!(
        "Wrote {}. Every student gets the same test cases, picked with seed {}.\n\
         On Gradescope, upload this file under Configure Autograder, and set the autograder's \
         points to {}.\n",
        args.output.display(),
        settings.seed,
        points(assignment.automatic_points())
    )))?;
    Ok(CommandStatus::Success)
}

/// Returns the settings in the autograder zip at `path`, or `None` if `path` is not an autograder.
/// The caller reuses the seed, so that packaging again during a course does not give later students
/// different test cases.
fn earlier_settings(path: &Path) -> Option<AutograderSettings> {
    let mut archive = ZipArchive::new(File::open(path).ok()?).ok()?;
    serde_json::from_reader(archive.by_name(SETTINGS).ok()?).ok()
}

fn data(
    assignment: &Assignment,
    settings: &AutograderSettings,
) -> serde_json::Result<Vec<SourceFile>> {
    let mut files = vec![
        SourceFile::new(SETTINGS, serde_json::to_vec_pretty(settings)?),
        SourceFile::new(
            "unfinished.json",
            serde_json::to_vec_pretty(&GradescopeReport::unfinished())?,
        ),
        SourceFile::new("languages", languages(assignment)),
    ];
    for file in &assignment.files {
        let path = format!("{ASSIGNMENT_FOLDER}/{}", file.path);
        files.push(SourceFile::new(path, file.bytes.clone()));
    }
    Ok(files)
}

/// Returns the contents of the `languages` file, which tells `setup.sh` what to install. Each line
/// names one language family.
fn languages(assignment: &Assignment) -> String {
    let families = assignment
        .needed_languages()
        .filter_map(|language| language.family);
    let lines = families.map(|family| match family {
        Family::C => "c\n",
        Family::Java => "java\n",
        Family::Python => "python\n",
        Family::Rust => concat!("rust ", env!("CARGO_PKG_RUST_VERSION"), "\n"),
    });
    BTreeSet::from_iter(lines).into_iter().collect()
}
