//! `grader grade`: a whole class, from a folder or an archive to results and feedback.

mod inputs;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::anyhow;

use super::progress::Progress;
use super::{Status, out_folder, print, publish, tell};
use crate::assignment::{Assignment, TOML_NAME, built_in_names};
use crate::class::{self, Cache, OutFolder};
use crate::course::{self, Class, Roster};
use crate::examine::{Examiner, Keep};
use crate::marks::score_in_class;
use crate::report::class_table;
use crate::results::{Examination, HandedIn, Results};
use crate::sandbox::Sandbox;
use crate::text::counted;
use inputs::Inputs;
pub(super) use inputs::ensure_applied;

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
    /// Where the results go [default: graded/ASSIGNMENT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Which cases to draw [default: as in the last run into DIR, or else at random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many submissions to grade at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// A CSV of the students in the course, or its gradebook [default: as in the last run into DIR]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A marker's CSV of extensions, marks and comments; repeat for each [default: as in the last run into DIR]
    #[arg(long, value_name = "FILE")]
    adjustments: Vec<PathBuf>,
    /// Run students' code with limits but no containment. The results record this
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let assignment = Assignment::open(&args.assignment)?;
    let out_path = out_folder(args.out.as_deref(), &assignment, &args.submissions)?;
    let given = Inputs::new(args.roster.clone(), args.adjustments.clone());
    let inputs = given.or_as_before(&out_path)?;
    let own_files: Vec<PathBuf> = inputs
        .paths()
        .chain([out_path.clone()])
        .chain(assignment_folder(&args.assignment))
        .collect();
    let private = own_files
        .iter()
        .chain([&args.submissions])
        .cloned()
        .collect();
    let sandbox = sandbox(&args)?.keeping_private(private);

    let roster = inputs.roster.as_deref().map(Roster::read).transpose()?;
    let class = course::read_class(&args.submissions, &assignment, roster.as_ref(), &own_files)?;
    let (adjustments, digests) = inputs.read_adjustments(&assignment, &class)?;
    for warning in class.warnings.iter().chain(&adjustments.warnings) {
        tell(&format!("warning: {warning}"));
    }

    let waiting = || {
        tell(&format!(
            "Waiting for another run that is writing to {}...",
            out_path.display()
        ))
    };
    let out = OutFolder::lock(&out_path, &assignment.name, waiting)?;
    inputs.remember(&out)?;
    let seed = out.seed(args.seed)?;
    let cases = assignment.drawn_cases(seed);
    let examiner = Examiner::new(&assignment, &sandbox, &cases, Keep::Excerpts);
    let examinations = examine(&examiner, &class, &out, args.jobs)?;

    let examined = class
        .submissions
        .iter()
        .zip(examinations)
        .zip(&adjustments.each);
    let results = Results {
        seed,
        origin: class.origin,
        submissions: examined
            .map(|((submission, examination), adjustment)| {
                score_in_class(&assignment, submission, examination, adjustment)
            })
            .collect(),
        missing: class.missing.clone(),
        ignored: class.ignored.clone(),
        ..assignment.blank_results(
            check_as(&args.assignment, &assignment),
            sandbox.is_contained(),
        )
    };
    let next_step = inputs.write_template(&out, &assignment, &results, &class)?;
    publish::publish(&out, &results, &class.submissions)?;
    inputs.remember_as_applied(digests, &out)?;
    print(&class_table(&results))?;
    print(&format!(
        "\nThe results are in {}\n{next_step}",
        out_path.display()
    ))?;
    report_unknown_times(&assignment, &results);
    Ok(report_grader_errors(&results))
}

fn examine(
    examiner: &Examiner<'_>,
    class: &Class,
    out: &OutFolder,
    jobs: Option<NonZeroUsize>,
) -> anyhow::Result<Vec<Examination>> {
    let jobs = jobs.unwrap_or_else(|| thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    let progress = Progress::new(class.submissions.len());
    let cache = Cache::new(out, examiner)?;
    let examinations = class::examine_all(
        examiner,
        &class.submissions,
        &cache,
        jobs,
        |submission, source| {
            progress.advance(&submission.id, source);
        },
    )?;
    progress.finish();
    Ok(examinations)
}

fn report_unknown_times(assignment: &Assignment, results: &Results) {
    let unknown = results
        .submissions
        .iter()
        .filter(|graded| graded.handed_in == HandedIn::Unknown)
        .count();
    if assignment.policy.is_some() && unknown > 0 {
        tell(&format!(
            "warning: the time of handing in is not known for {}, so the policy's `when_unknown` applies. \
             A `handed_in` column in the roster or the adjustments can give it",
            counted(unknown, "submission")
        ));
    }
}

/// Where an assignment lies on disk, perhaps with model answers beside it.
fn assignment_folder(typed: &Path) -> Option<PathBuf> {
    let path = typed.canonicalize().ok()?;
    if path.is_file() {
        path.parent().map(Path::to_owned)
    } else {
        path.join(TOML_NAME).exists().then_some(path)
    }
}

fn sandbox(args: &Args) -> anyhow::Result<Sandbox> {
    if args.no_sandbox {
        tell("warning: with --no-sandbox, students' code can read and change whatever you can.");
        return Ok(Sandbox::portable());
    }
    Sandbox::contained().map_err(|error| {
        anyhow!(
            "students' code cannot be contained on this machine: {error}\n\
             Grade in a Linux container or virtual machine, or pass --no-sandbox to run it uncontained. \
             `grader doctor` says more."
        )
    })
}

/// What a student types for `ASSIGNMENT` to repeat a case that `typed` was checked on.
pub(super) fn check_as(typed: &Path, assignment: &Assignment) -> String {
    match typed.to_str() {
        Some(name) if built_in_names().contains(&name) => name.to_owned(),
        // The instructor's own path means nothing on a student's machine.
        _ => format!("./{}", assignment.name),
    }
}

fn report_grader_errors(results: &Results) -> Status {
    let mut errors: Vec<&String> = results
        .submissions
        .iter()
        .filter_map(|graded| graded.examination.error.as_ref())
        .collect();
    errors.sort();
    errors.dedup();
    errors
        .iter()
        .for_each(|error| tell(&format!("error: some submissions have no score: {error}")));
    if errors.is_empty() {
        Status::Fine
    } else {
        Status::Trouble
    }
}
