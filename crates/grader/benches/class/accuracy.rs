//! Measures how often a mark is right and final, needs review, or is wrong and final.

#[path = "../../tests/support/corpus.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod corpus;

use std::path::{Path, PathBuf};

use corpus::Marked;

pub fn report() {
    let batches = crate::batches("corpus");
    println!("\nMarks       programs  right and final  sent to a person  wrong and final");
    for kind in ["batch", "classes", "messy"] {
        report_on(batches.iter().filter(|batch| name(batch).starts_with(kind)));
    }
}

fn report_on<'a>(batches: impl Iterator<Item = &'a PathBuf>) {
    let mut all = Vec::new();
    for batch in batches {
        let mut marked = corpus::grade(batch, &[]);
        if !name(batch).starts_with("messy") {
            marked.iter_mut().for_each(leave_out_the_repairs_credit);
        }
        print_shares(&name(batch), &marked);
        all.extend(marked);
    }
    print_shares("all", &all);
    for Marked { label, graded } in all.iter().filter(|marked| is_wrong_and_final(marked)) {
        println!("  wrong: {} got {:?}", label.name, graded.score);
    }
}

/// Removes the credit for an automatic fix from a score, because the labels of the tidy batches
/// count only test cases. The fix still decides whether the mark needs review.
fn leave_out_the_repairs_credit(marked: &mut Marked) {
    let credit: f64 = marked.graded.steps.iter().map(|step| step.change).sum();
    marked.graded.score = marked
        .graded
        .score
        .map(|score| ((score - credit) * 100.0).round() / 100.0);
}

fn name(path: &Path) -> String {
    path.file_name().unwrap().to_string_lossy().into()
}

fn is_wrong_and_final(marked: &Marked) -> bool {
    !marked.graded.needs_review && !marked.is_in_range()
}

fn print_shares(name: &str, marked: &[Marked]) {
    let all = marked.len();
    let sent = marked
        .iter()
        .filter(|each| each.graded.needs_review)
        .count();
    let wrong = marked
        .iter()
        .filter(|each| is_wrong_and_final(each))
        .count();
    let [right, sent, wrong] = [all - sent - wrong, sent, wrong]
        .map(|count| format!("{count} ({:.0}%)", 100.0 * count as f64 / all as f64));
    println!("  {name:14}{all:4}{right:>17}{sent:>18}{wrong:>17}");
}
