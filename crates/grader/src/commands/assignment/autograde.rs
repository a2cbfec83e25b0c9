//! `grader assignment autograde`, which the scripts of a packaged autograder run on Gradescope.
//!
//! Students read only the results file. Whatever is printed is for staff.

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
use crate::examine::{Examiner, Keep};
use crate::marks::{Adjustment, score_in_class};
use crate::pipeline::{Observer, Pipeline};
use crate::report::Feedback;
use crate::report::gradescope::GradescopeReport;
use crate::results::{HandedIn, Results, Site};
use crate::sandbox::Sandbox;
use crate::submission::InputError;

/// What a package holds, by its path in the zip.
pub const ASSIGNMENT_FOLDER: &str = "assignment";
pub const LAUNCHER: &str = "grader";
pub const SETTINGS: &str = "settings.json";

/// `setup.sh` copies the grader here, since a checker may not read the package's own folder.
const GRADER_FOR_CHECKERS: &str = "tools/grader";

/// What is fixed when an assignment is packaged.
#[derive(Serialize, Deserialize)]
pub struct AutograderSettings {
    pub seed: u64,
    pub check_as: String,
    /// After how long Gradescope stops the autograder.
    #[serde(default = "usual_minutes")]
    pub minutes: f64,
}

fn usual_minutes() -> f64 {
    10.0
}

/// The rest of the time is for starting up and for writing the results.
const SHARE_FOR_RUNS: f64 = 0.9;

/// The search for a slip stops when less is left, since it cannot stop in the middle of a build.
const TIME_FOR_A_STEP: Duration = Duration::from_secs(30);

/// Stops the search for a slip before Gradescope stops the autograder.
struct Deadline(Instant);

impl Observer for Deadline {
    fn should_stop(&self) -> bool {
        Instant::now() + TIME_FOR_A_STEP > self.0
    }
}

/// What we use of `submission_metadata.json`.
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
        // No student's code is run yet, and the machine that grades may have other means than this.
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
    // The results say what happened. After a failing exit, Gradescope might not show them.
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
    let mut examiner = Examiner::new(&assignment, &sandbox, &cases, Keep::Excerpts);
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
    // The groups that a person marks are left to Gradescope's rubric.
    let doubts = graded.examination.doubts.iter();
    for doubt in doubts.filter(|doubt| !doubt.is_routine()) {
        print_to_stderr(&format!("Needs review: {doubt}"));
    }
    let results = Results {
        origin: Site::Gradescope,
        ..assignment.blank_results(settings.check_as, sandbox.is_contained())
    };
    Ok(Feedback {
        provisional: graded.is_doubtful(),
        ..Feedback::new(&results, &graded)
    })
}

fn sandbox(root: &Path) -> anyhow::Result<Sandbox> {
    // This process may have been started through a packaged loader, and so must its helpers be.
    match Sandbox::contained_with(root.join("source").join(LAUNCHER)) {
        Ok(sandbox) => Ok(sandbox.keeping_private(vec![root.into()])),
        Err(reason) => Sandbox::as_other_user(&[root.join("source"), root.join("results")])
            .with_context(|| {
                format!(
                    "students' code cannot be run safely: the sandbox is not available ({reason}), \
                     and running the code as another user failed too"
                )
            }),
    }
}

/// If the time cannot be read, the assignment's rule for an unknown one applies.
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
