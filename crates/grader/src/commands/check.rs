//! `grader check`: one submission or one ready program, on every case that `grade` could draw.

mod target;
mod waiting;
mod watch;

use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use anstream::ColorChoice;
use anyhow::{Context, anyhow, bail};

use super::{Status, print, tell, wrapped};
use crate::assignment::{Assignment, GroupKind};
use crate::build::Program;
use crate::examine::{Examiner, Keep};
use crate::judges::Case;
use crate::marks::score;
use crate::report::{Detail, Feedback, case_text, student_text};
use crate::results::{Graded, Results};
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::text::{SourceFile, shell_word};
use target::Target;
use watch::Watch;

pub use waiting::with_progress;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader check
  grader check --watch
  grader check knights-tour my-tour --case 5x5@0,0
  grader check knights-path --program knights_tour -- play")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file [default: as given to `grader init`]
    assignment: Option<PathBuf>,
    /// The folder with your code [default: the current one]
    dir: Option<PathBuf>,
    /// Run one case, and show its input and whole output
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Check again whenever you save a change, until you press Ctrl+C
    #[arg(long)]
    watch: bool,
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
    let mut target = Target::find(args.assignment.as_deref(), args.dir.as_deref())?;
    let mut cases = target.assignment.all_cases();
    if let Some(name) = &args.case {
        cases = vec![
            target
                .assignment
                .case_named(name)
                .map_err(anyhow::Error::msg)?,
        ];
        narrow_to(&mut target.assignment, &cases[0]);
    }
    let sandbox = if args.no_sandbox || args.program.is_some() {
        Sandbox::portable()
    } else {
        Sandbox::for_own_code()
    };
    let keep = if args.case.is_some() {
        Keep::Everything
    } else {
        Keep::Excerpts
    };
    let check = || {
        // Made anew each time, so that a watch finds a compiler that has been installed meanwhile.
        let examiner = Examiner::new(&target.assignment, &sandbox, &cases, keep);
        let graded = with_progress("Building and checking", || {
            examine(&args, &target, &examiner)
        })?;
        let check_as = args
            .assignment
            .as_ref()
            .map(|typed| typed.display().to_string());
        let check_as = check_as.unwrap_or_else(|| target.assignment.name.clone());
        let blank = target
            .assignment
            .blank_results(check_as, sandbox.is_contained());
        let results = Results {
            submissions: vec![graded],
            ..blank
        };
        show(&args, &results)?;
        Ok(status(&results.submissions[0]))
    };
    if args.watch {
        keep_checking(&args, &target, check)
    } else {
        check()
    }
}

/// Ends only if the first look shows that this is the wrong folder, or if nothing can be printed.
fn keep_checking(
    args: &Args,
    target: &Target,
    check: impl Fn() -> anyhow::Result<Status>,
) -> anyhow::Result<Status> {
    let folder = match &args.program {
        Some(program) => program,
        None => target.submission().map(|_| &target.folder)?,
    };
    let watch = Watch::new(folder);
    loop {
        let seen = snapshot(args, target);
        if io::stdout().is_terminal()
            && !args.json
            && anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never
        {
            print(CLEAR_SCREEN)?;
            io::stdout().flush()?;
        }
        if let Err(error) = check() {
            tell(&format!("error: {error:#}"));
        }
        tell("\nWatching: save a change to check again, or press Ctrl+C to stop.\n");
        watch.until_changed(&seen, || snapshot(args, target));
    }
}

/// What a watch compares. It holds only what goes into a build, so a student's own build is no change.
#[derive(PartialEq)]
enum Snapshot {
    Sources(Vec<SourceFile>),
    /// When a ready program, and the files among its arguments, were written.
    Program(Vec<SystemTime>),
}

fn snapshot(args: &Args, target: &Target) -> Snapshot {
    if let Some(program) = &args.program {
        let program = find_program(program).unwrap_or_default();
        let files = args.args.iter().map(Path::new).chain([program.as_path()]);
        return Snapshot::Program(
            files
                .filter_map(|file| fs::metadata(file).ok()?.modified().ok())
                .collect(),
        );
    }
    let mut files = target
        .submission()
        .ok()
        .and_then(|submission| submission.files().ok())
        .unwrap_or_default();
    files.retain(|file| target.is_code(&file.path) || file.name() == "Cargo.toml");
    Snapshot::Sources(files)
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

fn examine(args: &Args, target: &Target, examiner: &Examiner<'_>) -> anyhow::Result<Graded> {
    let assignment = &target.assignment;
    let Some(program) = &args.program else {
        let submission = target.submission()?;
        let mut graded = score(assignment, &submission, examiner.examine(&submission));
        graded
            .examination
            .notes
            .extend(missing_from_hand_in(assignment, &graded));
        return Ok(graded);
    };
    if assignment.judge.needs_source() {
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

/// A note on the files that the handout asks for and the student does not have.
fn missing_from_hand_in(assignment: &Assignment, graded: &Graded) -> Option<String> {
    let name = graded.examination.language.as_ref()?;
    let language = assignment
        .languages
        .values()
        .find(|language| language.name == *name)?;
    let is_here = |asked: &&str| {
        graded
            .files
            .iter()
            .any(|path| Path::new(&path.to_lowercase()).ends_with(asked.to_lowercase()))
    };
    let missing: Vec<&str> = language
        .hand_in
        .iter()
        .map(String::as_str)
        .filter(|asked| !is_here(asked))
        .collect();
    (!missing.is_empty()).then(|| {
        let asked = language.hand_in.join(", ");
        format!(
            "Missing from what you must hand in: {}. The handout asks for {asked}.",
            missing.join(", ")
        )
    })
}

fn find_program(file: &Path) -> anyhow::Result<PathBuf> {
    let found = which::which(Path::new(".").join(file)).or_else(|_| which::which(file));
    let found = found.map_err(|_| {
        anyhow!(
            "{} is not a program that can be run. Is it built?",
            file.display()
        )
    })?;
    path::absolute(found).context("cannot tell which folder this is")
}

/// Programs run in a scratch folder, so paths from here have to be made absolute.
fn ready_program(file: &Path, args: &[OsString]) -> anyhow::Result<Program> {
    let absolute = |arg: &OsString| match path::absolute(arg) {
        Ok(path) if path.is_file() => path.into_os_string(),
        _ => arg.clone(),
    };
    Ok(Program::ready(
        find_program(file)?,
        args.iter().map(absolute).collect(),
    ))
}

/// The command that was typed, narrowed to one case.
fn command_for(args: &Args, case: &str) -> String {
    let mut words: Vec<OsString> = vec!["grader".into(), "check".into()];
    words.extend(args.assignment.iter().chain(&args.dir).map(OsString::from));
    words.extend(["--case".into(), case.into()]);
    words.extend(args.no_sandbox.then(|| "--no-sandbox".into()));
    words.extend(
        args.program
            .iter()
            .flat_map(|program| ["--program".into(), program.into()]),
    );
    words.extend(args.args.first().map(|_| "--".into()));
    words.extend(args.args.iter().cloned());
    words
        .iter()
        .map(|word| shell_word(&word.to_string_lossy()))
        .collect::<Vec<_>>()
        .join(" ")
}

fn show(args: &Args, results: &Results) -> anyhow::Result<()> {
    let graded = &results.submissions[0];
    let mut feedback = Feedback::new(results, graded);
    for problem in &mut feedback.problems {
        problem.command = command_for(args, &problem.example.name);
    }
    if args.json {
        print(&format!("{}\n", serde_json::to_string_pretty(results)?))?;
    } else if let (Some(_), Some(case), Some(_)) =
        (&args.case, feedback.cases.first(), graded.score)
    {
        print(&wrapped(&case_text(&feedback, case)))?;
    } else if graded.score.is_some() {
        print(&wrapped(&student_text(&feedback, Detail::FirstProblem)))?;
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
