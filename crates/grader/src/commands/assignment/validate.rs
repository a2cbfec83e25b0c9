//! `grader assignment validate` tests an assignment before students get it. It grades the starter
//! code and the model answers on every test case. Each model answer must get full marks, and the
//! starter code must compile but not get full marks. The command also warns about test cases that a
//! correct program could fail.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::assignment::{Assignment, MODEL_ANSWERS};
use crate::commands::model_answers;
use crate::commands::output::{CommandStatus, print};
use crate::commands::paths::assignment_folder;
use crate::commands::spinner::with_spinner;
use crate::examine::{Examiner, KeptOutput};
use crate::marks::score;
use crate::pipeline::Pipeline;
use crate::requirements::Check;
use crate::results::{Bug, CaseResult, Examination, Graded, Verdict};
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::text::{counted, one_line, points, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader assignment validate ./my-tour
  grader assignment validate knights-tour --solutions fixtures/solutions/knights-tour")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// A folder with a folder for each model answer [default: `solutions` in the assignment's
    /// folder]
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
}

/// Starter code or a model answer, which is graded to test the assignment.
struct Sample {
    kind: SampleKind,
    name: String,
    submission: Submission,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SampleKind {
    Starter,
    ModelAnswer,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let mut assignment = Assignment::open(&args.assignment)?;
    // Grade the starter code and the model answers as they are, with no automatic fixes.
    assignment.repair = None;
    let beside = assignment_folder(&args.assignment)
        .map(|folder| folder.join(MODEL_ANSWERS))
        .filter(|folder| folder.is_dir());
    let solutions = args.solutions.or(beside);
    let mut samples = starters(&assignment)?;
    if let Some(folder) = &solutions {
        for submission in model_answers::read(folder, &assignment)? {
            let name = format!("model answer {}", submission.id);
            samples.push(Sample {
                kind: SampleKind::ModelAnswer,
                name,
                submission,
            });
        }
    }

    let (sandbox, cases) = (Sandbox::for_own_code(), assignment.all_cases());
    let examiner = Examiner::new(&assignment, &sandbox, &cases, KeptOutput::Excerpts);
    let examinations: Vec<Examination> =
        with_spinner("Testing the starter code and model answers", || {
            samples
                .par_iter()
                .map(|sample| Pipeline::new(&examiner).run(&sample.submission, &()))
                .collect::<anyhow::Result<_>>()
        })?;

    let mut warnings = assignment.fairness_warnings();
    warnings.extend(assignment.handout_points_warning());
    // Test the assignment's checker, unless grading already failed with an error. If the checker
    // fails even on a model answer, that error is enough to report.
    if let Some(checker) = examiner.checker()
        && examinations
            .iter()
            .all(|examination| examination.error.is_none())
    {
        warnings.extend(assignment.judge.test_checker(&*checker, &cases));
    }
    let has_no_input = assignment.judge.gives_no_input();
    if has_no_input && !assignment.has_check(|check| matches!(check, Check::NoStoredAnswers)) {
        warnings.push(
            "the program gets no input, so a program that only prints a stored answer would get \
             full marks. Add a [[requirement]] with `check = \"no-stored-answers\"`."
                .into(),
        );
    }
    if solutions.is_none() {
        warnings.push(
            "no model answer was tested, so it is not known whether a program can get full marks. \
             Pass --solutions DIR."
                .into(),
        );
    }
    let (groups, worth) = (
        counted(assignment.groups.len(), "test group"),
        points(assignment.max_score()),
    );
    let mut text = format!(
        "{}: {groups}, {}, {worth} points\n",
        assignment.name,
        counted(cases.len(), "test case")
    );
    let mut worst = CommandStatus::Success;
    for (sample, examination) in samples.iter().zip(examinations) {
        let graded = score(&assignment, &sample.submission, examination);
        if sample.kind == SampleKind::ModelAnswer && graded.score.is_some() {
            let doubts = graded.examination.doubts.iter();
            for doubt in doubts.filter(|doubt| !doubt.is_routine()) {
                warnings.push(format!("{} would need review: {doubt}", sample.name));
            }
        }
        let (status, verdict) = assess(sample.kind, &graded);
        text += &format!(
            "{} {} {verdict}\n",
            if status == CommandStatus::Success {
                '✓'
            } else {
                '✗'
            },
            sample.name
        );
        let advice = graded.examination.advice.iter();
        for advice in advice.filter(|_| sample.kind == SampleKind::ModelAnswer) {
            match status {
                CommandStatus::Success => {
                    warnings.push(format!("{} passes, but {advice}.", sample.name))
                }
                _ => text += &format!("    Check assignment.toml: {advice}.\n"),
            }
        }
        worst = worst.max(status);
    }
    if has_no_input {
        text += "note: the program gets no input, so its output cannot show whether it worked the \
                 answer out or only printed a stored answer. Only a [[requirement]], which reads \
                 the source code, can detect that.\n";
    }
    for warning in &warnings {
        text += &format!("warning: {}\n", one_line(warning));
    }
    print(&printable(&text))?;
    Ok(worst)
}

fn starters(assignment: &Assignment) -> std::io::Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for key in assignment.starter_languages() {
        let submission = Submission::of_files(assignment.starter(key), assignment)?;
        samples.push(Sample {
            kind: SampleKind::Starter,
            name: format!("starter {key}"),
            submission,
        });
    }
    Ok(samples)
}

/// Decides whether a sample got the result that it should. Returns the status, and the words that
/// follow the sample's name in the report, such as "gets full marks: 100 / 100".
fn assess(kind: SampleKind, graded: &Graded) -> (CommandStatus, String) {
    if let Some(error) = &graded.examination.error {
        return (
            CommandStatus::Error,
            format!("could not be tested: {error}"),
        );
    }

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
    let compiler_messages = &graded.examination.compiler_messages;
    let failed: Vec<&CaseResult> = graded.examination.failures().collect();
    match (kind, failed.first()) {
        (SampleKind::ModelAnswer, None) if let Some(group) = graded.costly_requirement() => (
            CommandStatus::ProblemFound,
            format!(
                "gets {marks}, and does not meet the requirement `{}`",
                group.name
            ),
        ),
        (SampleKind::ModelAnswer, None) => {
            (CommandStatus::Success, format!("gets full marks: {marks}"))
        }
        (SampleKind::Starter, None) => (
            CommandStatus::ProblemFound,
            format!("gets full marks, so students have nothing to do: {marks}"),
        ),
        (_, Some(first))
            if failed
                .iter()
                .all(|case| case.finding.verdict == Verdict::BuildFailed) =>
        {
            let messages: String = compiler_messages
                .lines()
                .map(|line| format!("\n    {line}"))
                .collect();
            (
                CommandStatus::ProblemFound,
                format!("does not compile: {}{messages}", first.finding.message),
            )
        }
        (SampleKind::Starter, Some(_)) => (
            CommandStatus::Success,
            format!("compiles, and leaves work for students to do: {marks}"),
        ),
        (SampleKind::ModelAnswer, Some(first)) => {
            let (group, name, finding) = (&first.group, &first.name, &first.finding);
            let count = counted(failed.len(), "test case");
            let mut example = format!("{name} in group `{group}`: {}", finding.message);
            if finding.bug == Some(Bug::WrongOutput) {
                let details = finding.detail.iter().chain(&finding.for_staff);
                for line in details.flat_map(|text| text.lines()) {
                    example += &format!("\n    {line}");
                }
            }
            (
                CommandStatus::ProblemFound,
                format!("gets {marks} and fails {count}. The first is:\n    {example}"),
            )
        }
    }
}
