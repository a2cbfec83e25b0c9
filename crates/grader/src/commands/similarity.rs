//! `grader similarity` finds pairs of submissions whose code is unusually alike. The `similarity`
//! module does the comparison. This module reads the class and any model answers, writes
//! `similarity.html`, and prints the most similar pairs. No grade is changed.

use std::path::PathBuf;

use anyhow::Context;
use comfy_table::{Table, presets};

use super::model_answers;
use super::output::{CommandStatus, print, warn};
use super::paths::out_folder;
use crate::assignment::Assignment;
use crate::course;
use crate::results::{ResultsOutline, Student};
use crate::similarity::{ClassComparison, CodeToCompare, LOWEST_SCORE, PAGE_NAME, compare, page};
use crate::text::{counted, one_line, write_atomically};

/// The most pairs, and the most notes, that are printed. The web page and `--json` show more.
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
    /// The folder to write similarity.html to [default: graded/ASSIGNMENT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the pairs as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let assignment = Assignment::open(&args.assignment)?;
    let out = out_folder(args.out.as_deref(), &assignment, &args.submissions)?;
    let mut works = Vec::new();
    if let Some(folder) = &args.solutions {
        for answer in model_answers::read(folder, &assignment)? {
            // A submission's id never contains a slash, so this id cannot clash with a student's.
            let id = format!("model-solution/{}", answer.id);
            works.push(CodeToCompare {
                id,
                is_model: true,
                files: answer.files()?,
            });
        }
    }
    let skip: Vec<PathBuf> = args.solutions.iter().chain([&out]).cloned().collect();
    let class = course::read_class(&args.submissions, &assignment, None, &skip)?;
    class.warnings.iter().for_each(|warning| warn(warning));
    for submission in &class.submissions {
        works.push(CodeToCompare {
            id: submission.id.clone(),
            is_model: false,
            files: submission.files()?,
        });
    }

    let mut comparison = compare(&assignment, works);
    for submission in &class.submissions {
        if let Some(reason) = &submission.refused {
            comparison
                .notes
                .insert(submission.id.clone(), reason.clone());
        }
    }
    let path = out.join(PAGE_NAME);
    let graded = ResultsOutline::open(&out).ok();
    // Also use the names from earlier grading results. They come from the roster, and the download
    // may not have them.
    let own = class
        .submissions
        .iter()
        .map(|each| (each.id.as_str(), &each.students[..]));
    let names = Student::distinct_names(own.chain(graded.iter().flat_map(ResultsOutline::authors)));
    let name = |id: &str| names.get(id).cloned().unwrap_or(id.into());
    let text = page(&assignment.title, &comparison, &name, graded.is_some())?;
    write_atomically(&path, text.as_bytes()).with_context(|| {
        format!(
            "cannot write {}. Free some space, or choose another --out",
            path.display()
        )
    })?;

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
            "{}\nTo compare each pair of similar submissions side by side, open {}\n",
            summary(&comparison),
            path.display()
        ))?;
    }
    Ok(CommandStatus::Success)
}

fn summary(comparison: &ClassComparison) -> String {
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
        "Compared {} and found {} scoring {}% or more. A high score is a reason to read both \
         programs. It is not proof of copying.\n",
        counted(comparison.submissions, "submission"),
        counted(comparison.pairs.len(), "pair"),
        LOWEST_SCORE * 100.0
    );
    if !comparison.notes.is_empty() {
        text += &format!("\nNot compared in full ({}):\n", comparison.notes.len());
        for (id, note) in comparison.notes.iter().take(LISTED) {
            text += &(one_line(&format!("  {id}: {note}")) + "\n");
        }
    }
    text
}
