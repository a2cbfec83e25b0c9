//! `grader similarity`: pairs of submissions that are worth a look.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use comfy_table::{Table, presets};

use super::{Status, out_folder, print, tell};
use crate::assignment::Assignment;
use crate::intake::{self, Submission};
use crate::similarity::{Comparison, LOWEST_SCORE, PAGE_NAME, Work, compare, page};
use crate::text::write_atomically;
use crate::text::{counted, one_line};

/// Longer lists are left to the page and to `--json`.
const LISTED: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader similarity knights-tour submissions.zip
  grader similarity knights-tour submissions --solutions fixtures/solutions/knights-tour --json")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// A folder with a folder for each student, or a course site's download
    submissions: PathBuf,
    /// Also compare with the model answers in DIR, which has a folder for each
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
    /// Where similarity.html goes [default: graded/ASSIGNMENT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the pairs as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let assignment = Assignment::open(&args.assignment)?;
    let out = out_folder(args.out.as_deref(), &assignment, &args.submissions)?;
    let mut works = match &args.solutions {
        Some(folder) => model_answers(folder, &assignment)?,
        None => Vec::new(),
    };
    let skip: Vec<PathBuf> = args.solutions.iter().chain([&out]).cloned().collect();
    let class = intake::class(&args.submissions, &assignment, None, &skip)?;
    class
        .warnings
        .iter()
        .for_each(|warning| tell(&format!("warning: {warning}")));
    for submission in &class.submissions {
        works.push(Work {
            id: submission.id.clone(),
            is_model: false,
            files: submission.files()?,
        });
    }

    let mut comparison = compare(&assignment, works);
    let refusal =
        |submission: &Submission| Some((submission.id.clone(), submission.refused.clone()?));
    comparison
        .notes
        .extend(class.submissions.iter().filter_map(refusal));
    let path = out.join(PAGE_NAME);
    write_atomically(&path, page(&assignment.title, &comparison)?.as_bytes()).with_context(
        || {
            format!(
                "cannot write {}. Free some space, or choose another --out",
                path.display()
            )
        },
    )?;

    if args.json {
        let json = serde_json::json!({
            "format": 1,
            "assignment": assignment.name,
            "pairs": comparison.pairs,
            "notes": comparison.notes,
        });
        print(&format!("{json:#}\n"))?;
    } else {
        print(&format!(
            "{}\nRead the pairs side by side in {}\n",
            summary(&comparison),
            path.display()
        ))?;
    }
    Ok(Status::Fine)
}

/// Each folder in `folder` is one answer, unless `folder` holds code itself and so is the only one.
fn model_answers(folder: &Path, assignment: &Assignment) -> anyhow::Result<Vec<Work>> {
    let unreadable = || {
        format!(
            "cannot read the folder of model answers {}",
            folder.display()
        )
    };
    let entries = fs::read_dir(folder)
        .with_context(unreadable)?
        .map(|entry| Ok(entry?.path()));
    let mut paths = entries
        .collect::<std::io::Result<Vec<PathBuf>>>()
        .with_context(unreadable)?;
    let is_code = |path: &str| {
        assignment
            .languages
            .values()
            .any(|language| language.owns(path))
    };
    if paths
        .iter()
        .any(|path| path.is_file() && is_code(&path.to_string_lossy()))
    {
        paths = vec![folder.to_owned()];
    }
    let mut answers = Vec::new();
    for path in paths.iter().filter(|path| path.is_dir()) {
        let answer = intake::one(path, assignment)?;
        // No submission's id has a slash, so this cannot be mistaken for one.
        answers.push(Work {
            id: format!("model-solution/{}", answer.id),
            is_model: true,
            files: answer.files()?,
        });
    }
    ensure!(
        answers
            .iter()
            .flat_map(|answer| &answer.files)
            .any(|file| is_code(&file.path)),
        "there is no source code in {}. Give --solutions a folder with a folder for each language, such as cpp",
        folder.display()
    );
    Ok(answers)
}

fn summary(comparison: &Comparison) -> String {
    let mut text = String::new();
    if !comparison.pairs.is_empty() {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(["Score", "Submission", "Matches"]);
        for pair in comparison.pairs.iter().take(LISTED) {
            table.add_row([
                format!("{:4.0}%", pair.score * 100.0),
                one_line(&pair.a),
                one_line(&pair.b),
            ]);
        }
        text += &format!("{}\n\n", table.trim_fmt());
    }
    text += &format!(
        "Compared {} and found {} scoring {}% or more. A score is a reason to look, not proof.\n",
        counted(comparison.submissions, "submission"),
        counted(comparison.pairs.len(), "pair"),
        LOWEST_SCORE * 100.0
    );
    if !comparison.notes.is_empty() {
        text += &format!("\nNot compared in full ({}):\n", comparison.notes.len());
        text.extend(
            comparison
                .notes
                .iter()
                .take(LISTED)
                .map(|(id, note)| one_line(&format!("  {id}: {note}")) + "\n"),
        );
    }
    text
}
