//! `grader assignment record` saves an assignment's expected outputs. It compiles a model answer,
//! runs it on each test case's `.in` file, and writes the output to the matching `.ans` file. If
//! the model answer fails on any test case, nothing is written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::assignment::{Assignment, MODEL_ANSWERS};
use crate::build::{Program, Variant};
use crate::commands::model_answers;
use crate::commands::output::{CommandStatus, print, write_file};
use crate::commands::paths::assignment_folder;
use crate::commands::spinner::with_spinner;
use crate::examine::{Examiner, KeptOutput};
use crate::judges::Case;
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::text::{counted, one_line, printable, shell_word};

/// The number of characters of each recorded answer that are printed for the instructor to check.
const SHOWN_CHARACTERS: usize = 60;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader assignment record ./calculator
  grader assignment record ./calculator --solutions my-answer")]
pub struct Args {
    /// A path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// The model answer's folder. If it has a folder for each of several model answers, the first
    /// is used [default: `solutions` in the assignment's folder]
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let assignment = Assignment::open_without_answers(&args.assignment)?;
    let folder = assignment_folder(&args.assignment).context(
        "a built-in assignment cannot be changed. Make a copy with `grader assignment copy`",
    )?;
    let cases = assignment.all_cases();
    ensure!(
        cases
            .iter()
            .any(|case| assignment.judge.folder_case(case).is_some()),
        "there is nothing to record, because no test group has a folder of test cases. Put `.in` \
         files in a folder, and name that folder in a [[group]]: \
         text = {{ folder = \"cases\" }}"
    );
    let solutions = args.solutions.unwrap_or(folder.join(MODEL_ANSWERS));
    let models = model_answers::read(&solutions, &assignment)?;
    let model = models.iter().find(|model| model.language.is_some());
    let model = model.context("no model answer was found. Give its folder with --solutions")?;
    let answers = with_spinner("Running the model answer", || {
        answers_of(model, &assignment, &cases)
    })?;
    let answers = match answers {
        Ok(answers) => answers,
        Err(fault) => {
            let text = format!(
                "✗ model answer {} {fault}\nNothing was written.\n",
                model.id
            );
            print(&printable(&text))?;
            return Ok(CommandStatus::ProblemFound);
        }
    };
    let mut text = String::new();
    for (path, answer) in &answers {
        text += &store(&assignment, &folder, path, answer)?;
    }
    print(&printable(&format!(
        "{text}Recorded {} from the model answer {}. Check that each answer is correct, and then \
         run:\n  \
         grader assignment validate {}\n",
        counted(answers.len(), "answer"),
        model.id,
        shell_word(&args.assignment.to_string_lossy())
    )))?;
    Ok(CommandStatus::Success)
}

/// Runs the model answer on each test case, and returns its outputs by the path of their `.ans`
/// files. The inner error says how the model answer failed, as words that follow its name, such as
/// "does not compile: ...".
fn answers_of(
    model: &Submission,
    assignment: &Assignment,
    cases: &[Case],
) -> anyhow::Result<Result<BTreeMap<String, String>, String>> {
    let sandbox = Sandbox::for_own_code();
    let examiner = Examiner::new(assignment, &sandbox, cases, KeptOutput::Excerpts);
    let program = match build(model, &examiner)? {
        Ok(program) => program,
        Err(reason) => return Ok(Err(format!("does not compile: {reason}"))),
    };
    let (mut runner, mut answers) = (examiner.runner(&program), BTreeMap::new());
    for case in cases {
        let Some((task, file)) = assignment.judge.folder_case(case) else {
            continue;
        };
        let answer = match task.output_of(&mut runner)? {
            Ok(answer) => answer,
            Err(fault) => {
                return Ok(Err(format!(
                    "fails the test case `{}` in the group `{}`: {fault}",
                    case.name, case.group
                )));
            }
        };
        answers.insert(file.path.clone(), answer);
    }
    if answers.values().all(|answer| answer.trim().is_empty()) {
        return Ok(Err("prints nothing for any test case".into()));
    }
    Ok(Ok(answers))
}

/// Compiles the model answer, and returns the program or the reason why it does not compile. A
/// model answer that lacks a function that the assignment's test code calls also counts as not
/// compiling, because it would record wrong answers.
fn build(model: &Submission, examiner: &Examiner) -> anyhow::Result<Result<Program, String>> {
    let programs = model
        .programs(examiner.assignment)?
        .map_err(|reason| anyhow!(reason))?;
    let built = examiner.builder.build(&programs[0], Variant::Optimised)?;
    if let Ok(program) = &built.program
        && let Some(part) = program.unbuilt_parts().first()
    {
        let reason = format!(
            "the assignment's test code cannot call `{}`: {}",
            part.declaration, part.reason
        );
        return Ok(Err(reason));
    }
    Ok(built.program)
}

/// Writes one `.ans` file, and returns a line that describes it for the instructor. If the file had
/// a different answer, that answer is first copied to a file such as `NAME.ans.old1`, because
/// someone may have typed it by hand.
fn store(
    assignment: &Assignment,
    folder: &Path,
    path: &str,
    answer: &str,
) -> anyhow::Result<String> {
    let file = folder.join(path);
    let beginning: String = answer.trim_end().chars().take(SHOWN_CHARACTERS).collect();
    let more = if beginning.len() < answer.trim_end().len() {
        "..."
    } else {
        ""
    };
    let mut line = format!(
        "{path}: {}{more}",
        one_line(&beginning.replace('\n', " / "))
    );
    match assignment.file(path) {
        Some(earlier) if earlier.text().trim_end() == answer.trim_end() => {
            return Ok(line + " (unchanged)\n");
        }
        Some(_) => {
            let mut names = (1..).map(|number| format!("{path}.old{number}"));
            let kept = names
                .find(|name| !folder.join(name).exists())
                .unwrap_or_default();
            fs::copy(&file, folder.join(&kept)).with_context(|| format!("cannot write {kept}"))?;
            line += &format!(" (changed; the earlier answer is in {kept})");
        }
        None => {}
    }
    write_file(&file, answer.as_bytes())?;
    Ok(line + "\n")
}
