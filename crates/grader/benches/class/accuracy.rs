//! How often a mark is right and final, sent to a person, or wrong and final.

#[path = "../../tests/support/corpus.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod corpus;

use std::fs;
use std::path::{Path, PathBuf};

use corpus::Marked;

pub fn report() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/corpus");
    let entries = fs::read_dir(folder).unwrap();
    let mut batches: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    batches.sort();
    println!("\nMarks       programs  right and final  sent to a person  wrong and final");
    for kind in ["batch", "classes"] {
        report_on(batches.iter().filter(|batch| name(batch).starts_with(kind)));
    }
}

fn report_on<'a>(batches: impl Iterator<Item = &'a PathBuf>) {
    let mut all = Vec::new();
    for batch in batches {
        let marked = corpus::grade(batch);
        print_shares(&name(batch), &marked);
        all.extend(marked);
    }
    print_shares("all", &all);
    for Marked { label, graded } in all.iter().filter(|marked| is_wrong_and_final(marked)) {
        println!("  wrong: {} got {:?}", label.name, graded.score);
    }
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
    println!("  {name:10}{all:8}{right:>17}{sent:>18}{wrong:>17}");
}
