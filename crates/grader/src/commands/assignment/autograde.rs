//! `grader assignment autograde` grades one submission on Gradescope. The `run_autograder` script
//! of a packaged autograder runs this command, which reads the `source` and `submission` folders
//! and writes `results/results.json`.
//!
//! Students see only that results file. Only staff can see what the command prints.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::assignment::Assignment;
use crate::build::Toolchain;
use crate::commands::output::{CommandStatus, print_to_stderr, warn, write_file};
use crate::course;
use crate::examine::{Examiner, KeptOutput};
use crate::marks::{Adjustment, score_in_class};
use crate::pipeline::{Observer, Pipeline};
use crate::report::Feedback;
use crate::report::gradescope::GradescopeReport;
use crate::results::{CoursePlatform, HandedIn, Results};
use crate::sandbox::Sandbox;
use crate::submission::InputError;

/// The paths, inside the autograder's zip file, of the assignment, of the script that starts the
/// grader, and of the [`AutograderSettings`].
pub const ASSIGNMENT_FOLDER: &str = "assignment";
pub const LAUNCHER: &str = "grader";
pub const SETTINGS: &str = "settings.json";

/// The folder to which `setup.sh` copies the grader for an assignment's checker to run. The checker
/// is not allowed to read the package's own folder.
const GRADER_FOR_CHECKERS: &str = "tools/grader";

/// The settings that `grader assignment package` saves in the autograder's zip file.
#[derive(Serialize, Deserialize)]
pub struct AutograderSettings {
    pub seed: u64,
    pub check_as: String,
    /// The timeout, in minutes, after which Gradescope stops the autograder.
    #[serde(default = "usual_minutes")]
    pub minutes: f64,
}

fn usual_minutes() -> f64 {
    10.0
}

/// The share of Gradescope's timeout that grading may use. The rest is for starting up and for
/// writing the results.
const SHARE_FOR_RUNS: f64 = 0.9;

/// The time that must be left for the search for an automatic fix to continue. The search needs
/// this margin because it cannot stop in the middle of compiling.
const TIME_FOR_A_STEP: Duration = Duration::from_secs(30);

/// An observer that stops the search for an automatic fix before Gradescope's timeout.
struct Deadline(Instant);

impl Observer for Deadline {
    fn should_stop(&self) -> bool {
        Instant::now() + TIME_FOR_A_STEP > self.0
    }
}

/// The fields that the grader reads from Gradescope's `submission_metadata.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SubmissionMetadata {
    created_at: Option<jiff::Timestamp>,
}

#[derive(clap::Args)]
pub struct Args {
    /// The folder that contains `source`, `submission` and `results`
    root: PathBuf,
    /// Grade nothing, and only check that each language's compiler or interpreter is installed
    #[arg(long)]
    check_tools: bool,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let root = path::absolute(&args.root)?;
    if args.check_tools {
        // Running without a sandbox is safe here, because no student's code is run. The machine
        // that does the grading may have a sandbox even if this machine has none.
        let sandbox = sandbox(&root).unwrap_or_else(|_| Sandbox::portable());
        return check_tools(&open_assignment(&root)?, &sandbox);
    }
    let report = match grade(&root) {
        Ok(feedback) => GradescopeReport::new(&feedback),
        Err(error) => {
            print_to_stderr(&format!("error: this submission has no score: {error:#}"));
            GradescopeReport::failed()
        }
    };
    let path = root.join("results/results.json");
    write_file(&path, &serde_json::to_vec_pretty(&report)?)?;
    // Exit with success even if grading failed. The results file explains the failure, and
    // Gradescope might not show that file after a non-zero exit code.
    Ok(CommandStatus::Success)
}

fn open_assignment(root: &Path) -> anyhow::Result<Assignment> {
    let folder = root.join("source").join(ASSIGNMENT_FOLDER);
    Ok(Assignment::open(&folder)?)
}

fn check_tools(assignment: &Assignment, sandbox: &Sandbox) -> anyhow::Result<CommandStatus> {
    for language in assignment.needed_languages() {
        let toolchain = Toolchain::find(language, sandbox).map_err(|advice| {
            anyhow!("{advice}. Add a command to setup.sh that installs the missing tool")
        })?;
        print_to_stderr(&format!("{}: {toolchain}", language.name));
    }
    Ok(CommandStatus::Success)
}

fn grade(root: &Path) -> anyhow::Result<Feedback> {
    let assignment = open_assignment(root)?;
    let settings: AutograderSettings = read_json(&root.join("source").join(SETTINGS))?;
    let deadline =
        Instant::now() + Duration::try_from_secs_f64(settings.minutes * 60.0 * SHARE_FOR_RUNS)?;
    let sandbox = sandbox(root)?;
    let mut submission = course::read_one(&root.join("submission"), &assignment)?;
    submission.id = "Your submission".into();
    if assignment.policy.is_some() {
        submission.handed_in = handed_in(root);
    }
    let cases = assignment.drawn_cases(settings.seed);
    let mut examiner = Examiner::new(&assignment, &sandbox, &cases, KeptOutput::Excerpts);
    examiner.deadline = Some(deadline);
    examiner.grader_folder = Some(root.join(GRADER_FOR_CHECKERS));
    let examination = Pipeline::new(&examiner).run(&submission, &Deadline(deadline))?;
    if let Some(error) = &examination.error {
        bail!("{error}");
    }
    let graded = score_in_class(
        &assignment,
        &submission,
        examination,
        &Adjustment::default(),
    );
    print_to_stderr(&format!(
        "Seed {}, sandbox: {}.",
        settings.seed,
        sandbox.describe()
    ));
    // Print the reasons for review, for staff. A group that is marked by hand is not listed as a
    // reason, because Gradescope's own rubric handles those marks.
    let doubts = graded.examination.doubts.iter();
    for doubt in doubts.filter(|doubt| !doubt.is_routine()) {
        print_to_stderr(&format!("Needs review: {doubt}"));
    }
    let results = Results {
        origin: CoursePlatform::Gradescope,
        ..assignment.blank_results(settings.check_as, sandbox.is_contained())
    };
    Ok(Feedback {
        provisional: graded.is_doubtful(),
        ..Feedback::new(&results, &graded)
    })
}

fn sandbox(root: &Path) -> anyhow::Result<Sandbox> {
    // Start the sandbox's helper processes with the launcher script. Like this process, they may
    // need the loader and libraries that were packaged with the grader.
    match Sandbox::contained_with(root.join("source").join(LAUNCHER)) {
        Ok(sandbox) => Ok(sandbox.keeping_private(vec![root.into()])),
        Err(reason) => Sandbox::as_other_user(&[root.join("source"), root.join("results")])
            .with_context(|| {
                format!(
                    "students' code cannot be run safely on this machine. The sandbox is not \
                     available ({reason}). The grader then tried to run the code under a user \
                     account with no permissions, and that failed too"
                )
            }),
    }
}

/// Returns the time of handing in, from Gradescope's metadata. If that cannot be read, returns
/// `HandedIn::Unknown`, and the late policy's `when_unknown` rule applies.
fn handed_in(root: &Path) -> HandedIn {
    let metadata = read_json(&root.join("submission_metadata.json")).unwrap_or_else(|error| {
        warn(&format!("{error:#}"));
        SubmissionMetadata::default()
    });
    metadata.created_at.map_or(HandedIn::Unknown, HandedIn::At)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let bytes = fs::read(path).map_err(|cause| InputError::unreadable(path, cause))?;
    Ok(serde_json::from_slice(&bytes)
        .map_err(|cause| InputError::unreadable(path, cause.into()))?)
}
