//! The summary of a class that `grader grade` prints when it finishes. It has a table with a row
//! for each submission, and the mean score. Below those are lists of the submissions that need
//! review, the students who handed in nothing, and the files that were ignored.

use comfy_table::{CellAlignment, Table, presets};

use crate::results::{Graded, Results, sentences};
use crate::text::{counted, list, one_line, points};

pub fn class_table(results: &Results) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header([
        "Submission",
        "Score",
        "Review",
        "Main problem",
    ]);
    for graded in &results.submissions {
        table.add_row([
            one_line(&graded.id),
            graded.score.map_or("none".into(), points),
            if graded.needs_review { "yes" } else { "" }.into(),
            one_line(&main_problem(graded)),
        ]);
    }
    if let Some(scores) = table.column_mut(1) {
        scores.set_cell_alignment(CellAlignment::Right);
    }
    format!(
        "{}\n\n{}{}",
        table.trim_fmt(),
        summary(results),
        attention_lists(results)
    )
}

/// Returns the text for the "Main problem" column: the bug that fails the most scored test cases,
/// or "Not graded". If an automatic fix was found, the text also gives the file and line of each
/// bug. The text is empty if nothing is wrong.
pub fn main_problem(graded: &Graded) -> String {
    let title = match graded.examination.main_bug() {
        Some(bug) => bug.title(),
        None if graded.score.is_none() => "Not graded",
        None => "",
    };
    let Some(repair) = &graded.examination.repair else {
        return title.into();
    };
    let edits = repair.edits.iter();
    let places = Vec::from_iter(edits.map(|edit| format!("{}, line {}", edit.file, edit.line)));
    let bugs = if places.len() == 1 { "bug" } else { "bugs" };
    match title {
        "" => format!("One-line {bugs} in {}", list(&places)),
        _ => format!("{title} (one-line {bugs} in {})", list(&places)),
    }
}

fn summary(results: &Results) -> String {
    let scores: Vec<f64> = results
        .submissions
        .iter()
        .filter_map(|graded| graded.score)
        .collect();
    let mut text = format!(
        "Graded {} of {}",
        scores.len(),
        counted(results.submissions.len(), "submission")
    );
    if let (Some(first), false) = (results.submissions.first(), scores.is_empty()) {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        text += &format!(
            ", mean {} / {}",
            points((mean * 10.0).round() / 10.0),
            points(first.max_score)
        );
    }
    text + &format!(", seed {}.\n", results.seed)
}

pub(super) fn waiting_only_for_marks(results: &Results) -> usize {
    results
        .submissions
        .iter()
        .filter(|graded| graded.needs_review && !graded.is_doubtful())
        .count()
}

fn attention_lists(results: &Results) -> String {
    let doubtful = results
        .submissions
        .iter()
        .filter(|graded| graded.is_doubtful());
    let doubts =
        doubtful.map(|graded| format!("{}: {}", graded.id, sentences(&graded.examination.doubts)));
    let unmarked = match waiting_only_for_marks(results) {
        0 => String::new(),
        count => format!(
            "\nWaiting only for marks that are given by hand: {}.\n",
            counted(count, "submission")
        ),
    };
    let missing = results
        .missing
        .iter()
        .map(|student| student.label().to_owned());
    let ignored = results
        .ignored
        .iter()
        .map(|file| format!("{}: {}", file.path, file.reason));
    section("Needs review", doubts.collect())
        + &unmarked
        + &section("On the roster, with nothing handed in", missing.collect())
        + &section("Not part of any submission", ignored.collect())
}

/// The most lines that are printed in each list. `index.html` has the full lists.
const LISTED: usize = 20;

fn section(title: &str, lines: Vec<String>) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{title}:\n");
    for line in lines.iter().take(LISTED) {
        text += &format!("  {}\n", one_line(line));
    }
    if lines.len() > LISTED {
        text += &format!("  and {} more\n", lines.len() - LISTED);
    }
    text
}
