//! `grader assignment validate`: model answers must get full marks, starters must not, and cases must be fair.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rayon::prelude::*;

use crate::assignment::{Assignment, fairness};
use crate::commands::check::{own_code_sandbox, with_progress};
use crate::commands::{Status, print};
use crate::examine::{Examiner, Keep};
use crate::intake::{self, Submission};
use crate::results::Verdict;
use crate::results::{CaseResult, Examination};
use crate::score::score;
use crate::text::SourceFile;
use crate::text::{counted, one_line, points, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader assignment validate ./my-tour
  grader assignment validate knights-tour --solutions fixtures/solutions/knights-tour")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// A folder with a folder for each model answer [default: `solutions` in the assignment's folder]
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
}

/// Code to try the assignment on.
struct Sample {
    role: Role,
    name: String,
    files: Vec<SourceFile>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Starter,
    ModelAnswer,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let assignment = Assignment::open(&args.assignment)?;
    let beside = Some(args.assignment.join("solutions")).filter(|folder| folder.is_dir());
    let solutions = args.solutions.or(beside);
    let mut samples = starters(&assignment);
    if let Some(folder) = &solutions {
        samples.extend(model_answers(folder, &assignment)?);
    }

    let (sandbox, cases) = (own_code_sandbox(), assignment.all_cases());
    let examiner = Examiner::new(&assignment, &sandbox, &cases, Keep::Excerpts);
    let examinations: Vec<Examination> =
        with_progress("Trying the starters and model answers", || {
            samples
                .par_iter()
                .map(|sample| examiner.examine(&sample.files))
                .collect()
        });

    let mut warnings = fairness::warnings(&assignment);
    if solutions.is_none() {
        warnings.push(
            "no model answer was tried, so full marks may be out of reach. Pass --solutions DIR."
                .into(),
        );
    }
    let (groups, worth) = (
        counted(assignment.groups.len(), "group"),
        points(assignment.max_score()),
    );
    let mut text = format!(
        "{}: {groups}, {}, {worth} points\n",
        assignment.name,
        counted(cases.len(), "case")
    );
    let mut statuses = vec![Status::Fine];
    for (sample, examination) in samples.iter().zip(examinations) {
        if sample.role == Role::ModelAnswer && examination.error.is_none() {
            let doubts = examination.doubts.iter();
            warnings
                .extend(doubts.map(|doubt| format!("{} would go to review: {doubt}", sample.name)));
        }
        let (status, verdict) = assess(&assignment, sample.role, examination);
        text += &format!(
            "{} {} {verdict}\n",
            if status == Status::Fine { '✓' } else { '✗' },
            sample.name
        );
        statuses.push(status);
    }
    text.extend(
        warnings
            .iter()
            .map(|warning| format!("warning: {}\n", one_line(warning))),
    );
    print(&printable(&text))?;
    Ok(statuses
        .into_iter()
        .max_by_key(|status| *status as u8)
        .unwrap_or(Status::Fine))
}

fn starters(assignment: &Assignment) -> Vec<Sample> {
    let sample = |key| Sample {
        role: Role::Starter,
        name: format!("starter {key}"),
        files: assignment.starter(key),
    };
    assignment
        .starter_languages()
        .into_iter()
        .map(sample)
        .collect()
}

/// Each folder in `folder`, or `folder` itself if the code lies straight in it.
fn model_answers(folder: &Path, assignment: &Assignment) -> anyhow::Result<Vec<Sample>> {
    let is_code = |name: &str| {
        name == "Cargo.toml"
            || assignment
                .languages
                .values()
                .any(|language| language.owns(name))
    };
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<_>>()?;
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    if paths
        .iter()
        .any(|path| path.is_file() && is_code(&name(path)))
    {
        paths = vec![folder.to_owned()];
    } else {
        paths.retain(|path| path.is_dir() && !name(path).starts_with('.'));
        paths.sort();
    }
    ensure!(
        !paths.is_empty(),
        "{} holds no model answer. Give each a folder there, such as `cpp` or `rust`",
        folder.display()
    );
    let sample = |path: &PathBuf| {
        let answer = intake::one(path, assignment)?;
        Ok(Sample {
            role: Role::ModelAnswer,
            name: format!("model answer {}", answer.id),
            files: answer.files()?,
        })
    };
    paths.iter().map(sample).collect()
}

/// Whether a sample did as it should, and the rest of a sentence that begins with its name.
fn assess(assignment: &Assignment, role: Role, examination: Examination) -> (Status, String) {
    if let Some(error) = &examination.error {
        return (Status::Trouble, format!("could not be tried: {error}"));
    }
    let graded = score(assignment, &Submission::default(), examination);
    let automatic: f64 = graded
        .groups
        .iter()
        .filter(|group| !group.manual)
        .map(|group| group.max_score)
        .sum();
    let marks = format!(
        "{} / {}",
        points(graded.score.unwrap_or_default()),
        points(automatic)
    );
    let Examination {
        cases,
        compiler_messages,
        ..
    } = &graded.examination;
    let failed: Vec<&CaseResult> = cases
        .iter()
        .filter(|case| case.scored && !case.passed)
        .collect();
    match (role, failed.first()) {
        (Role::ModelAnswer, None) => (Status::Fine, format!("gets full marks: {marks}")),
        (Role::Starter, None) => (
            Status::FaultFound,
            format!("gets full marks, so there is nothing to do: {marks}"),
        ),
        (_, Some(first))
            if failed
                .iter()
                .all(|case| case.finding.verdict == Verdict::BuildFailed) =>
        {
            let said: String = compiler_messages
                .lines()
                .map(|line| format!("\n    {line}"))
                .collect();
            (
                Status::FaultFound,
                format!("does not build: {}{said}", first.finding.message),
            )
        }
        (Role::Starter, Some(_)) => (
            Status::Fine,
            format!("builds, and leaves work to do: {marks}"),
        ),
        (Role::ModelAnswer, Some(first)) => {
            let CaseResult {
                group,
                name,
                finding,
                ..
            } = first;
            let count = counted(failed.len(), "case");
            let example = format!("{name} in group `{group}`: {}", finding.message);
            (
                Status::FaultFound,
                format!("gets {marks} and fails {count}, beginning with\n    {example}"),
            )
        }
    }
}
