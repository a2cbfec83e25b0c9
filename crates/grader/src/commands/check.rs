//! `grader check`: one submission or one ready program, on every case that `grade` could draw.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, anyhow, bail};

use super::{Status, print, tell};
use crate::assignment::{Assignment, Case, GroupKind, Judge};
use crate::class::examine_one;
use crate::compile::Program;
use crate::examine::{Examiner, Keep};
use crate::intake::{self, Submission};
use crate::report::{Detail, Feedback, case_text, student_text};
use crate::results::{Graded, Results};
use crate::sandbox::Sandbox;
use crate::score::score;
use crate::text::closest;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader check knights-tour my-tour
  grader check knights-tour my-tour --case 5x5@0,0
  grader check knights-path --program knights_tour -- play")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// The folder with your code
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Run one case, and show its input and whole output
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Check a program that is already built. It is trusted, so it is not contained
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Use the portable runner even where containment is available
    #[arg(long)]
    no_sandbox: bool,
    /// Arguments for --program
    #[arg(last = true, requires = "program")]
    args: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let mut assignment = Assignment::open(&args.assignment)?;
    let mut cases = assignment.all_cases();
    if let Some(name) = &args.case {
        cases = vec![find_case(&cases, name)?];
        narrow_to(&mut assignment, &cases[0]);
    }
    let sandbox = sandbox(&args);
    let graded = examine(&args, &assignment, &sandbox, &cases)?;
    let results = Results {
        submissions: vec![graded],
        ..Results::new(
            &assignment,
            args.assignment.display().to_string(),
            sandbox.is_contained(),
        )
    };
    show(&args, &results)?;
    Ok(status(&results.submissions[0]))
}

/// Students run their own code, so the want of containment is no reason to refuse.
fn sandbox(args: &Args) -> Sandbox {
    if args.no_sandbox || args.program.is_some() {
        return Sandbox::portable();
    }
    Sandbox::contained().unwrap_or_else(|_| Sandbox::portable())
}

fn find_case(cases: &[Case], name: &str) -> anyhow::Result<Case> {
    let public = || cases.iter().filter(|case| !case.hidden);
    let plain = |name: &str| {
        name.to_lowercase()
            .replace('×', "x")
            .replace([' ', '(', ')'], "")
    };
    if let Some(case) = public().find(|case| plain(&case.name) == plain(name)) {
        return Ok(case.clone());
    }
    let names = || public().map(|case| case.name.as_str());
    match closest(name, names()).or(names().next()) {
        Some(other) => bail!("this assignment has no case `{name}`. One that it has is `{other}`"),
        None => bail!("this assignment has no public cases"),
    }
}

/// Leaves only the case's own group, and makes the case count even if it is only worth a note.
fn narrow_to(assignment: &mut Assignment, case: &Case) {
    assignment.groups.retain(|group| group.name == case.group);
    for group in assignment
        .groups
        .iter_mut()
        .filter(|group| group.kind == GroupKind::Note)
    {
        group.kind = GroupKind::Shared;
    }
}

fn examine(
    args: &Args,
    assignment: &Assignment,
    sandbox: &Sandbox,
    cases: &[Case],
) -> anyhow::Result<Graded> {
    let keep = if args.case.is_some() {
        Keep::Everything
    } else {
        Keep::Excerpts
    };
    let examiner = Examiner::new(assignment, sandbox, cases, keep);
    let Some(program) = &args.program else {
        let submission = intake::one(&args.dir, assignment)?;
        let (examination, _) = examine_one(&examiner, &submission, None);
        return Ok(score(assignment, &submission, examination));
    };
    if matches!(assignment.judge, Judge::Calls(_)) {
        bail!(
            "`{}` checks a class, not a program. Give the folder with its source",
            assignment.name
        );
    }
    let mut submission = Submission::default();
    submission.id = program
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into();
    Ok(score(
        assignment,
        &submission,
        examiner.examine_program(&ready_program(program, &args.args)?),
    ))
}

/// Programs run in a scratch folder, so paths from here have to be made absolute.
fn ready_program(file: &Path, args: &[OsString]) -> anyhow::Result<Program> {
    let found = which::which(Path::new(".").join(file)).or_else(|_| which::which(file));
    let found = found.map_err(|_| {
        anyhow!(
            "{} is not a program that can be run. Is it built?",
            file.display()
        )
    })?;
    let absolute = |arg: &OsString| match path::absolute(arg) {
        Ok(path) if path.is_file() => path.into_os_string(),
        _ => arg.clone(),
    };
    let found = path::absolute(found).context("cannot tell which folder this is")?;
    Ok(Program::ready(found, args.iter().map(absolute).collect()))
}

fn show(args: &Args, results: &Results) -> anyhow::Result<()> {
    let graded = &results.submissions[0];
    let feedback = Feedback::new(results, graded);
    if args.json {
        print(&format!("{}\n", serde_json::to_string_pretty(results)?))?;
    } else if let (Some(_), Some(case), Some(_)) =
        (&args.case, feedback.cases.first(), graded.score)
    {
        print(&case_text(&feedback, case))?;
    } else if graded.score.is_some() {
        print(&student_text(&feedback, Detail::FirstProblem))?;
    }
    if graded.score.is_none() {
        let cause = graded
            .examination
            .cases
            .first()
            .map_or("", |case| &case.finding.message);
        tell(&format!("error: nothing could be checked: {cause}"));
    }
    Ok(())
}

fn status(graded: &Graded) -> Status {
    if graded.score.is_none() {
        Status::Trouble
    } else if graded
        .examination
        .cases
        .iter()
        .any(|case| case.scored && !case.passed)
    {
        Status::FaultFound
    } else {
        Status::Fine
    }
}
