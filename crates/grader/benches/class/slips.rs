//! How often a slip is found at its line, and how long that takes.

#[path = "../../tests/support/slips.rs"]
mod fixtures;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use grader::results::Results;
use rayon::prelude::*;

use fixtures::Slip;

struct Tried {
    is_found: bool,
    is_repaired: bool,
    seconds: f64,
}

pub fn report() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/slips");
    println!("\nSlips                    slips  found  elsewhere  median  longest");
    for batch in [
        "handout",
        "batch-1",
        "batch-2",
        "batch-3",
        "batch-4",
        "batch-5",
        "first-year",
        "first-year-2",
        "first-year-3",
        "first-year-4",
        "first-year-5",
        "first-year-6",
        "first-year-7",
        "first-year-8",
    ] {
        let slips = fixtures::read(&folder.join(batch));
        let all: Vec<_> = slips
            .par_iter()
            .map(|slip| try_one(slip, &folder.join(batch)))
            .collect();
        let mut by_language: BTreeMap<&str, Vec<Tried>> = BTreeMap::new();
        for (slip, tried) in slips.iter().zip(all) {
            if tried.as_ref().is_some_and(|tried| !tried.is_found) {
                println!("  missed in {}: {}", slip.program, slip.what);
            }
            by_language
                .entry(slip.program.split('-').next().unwrap())
                .or_default()
                .extend(tried);
        }
        for (language, mut tried) in by_language {
            tried.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            let found = tried.iter().filter(|one| one.is_found).count();
            let elsewhere = tried.iter().filter(|one| one.is_repaired).count() - found;
            let [median, longest] = [tried.len() / 2, tried.len() - 1].map(|at| tried[at].seconds);
            println!(
                "  {batch:13}{language:8}{:7}{found:7}{elsewhere:11}{median:7.1}s{longest:8.1}s",
                tried.len()
            );
        }
    }
}

/// There is nothing to find if the slip costs no marks.
fn try_one(slip: &Slip, batch: &Path) -> Option<Tried> {
    let folder = tempfile::tempdir().unwrap();
    let line = slip.write(batch, &folder.path().join("class/student"));
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader.args([
        "grade",
        &slip.assignment,
        "class",
        "--seed",
        "7",
        "--out",
        "out",
    ]);
    let began = Instant::now();
    assert!(
        grader
            .current_dir(&folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    let seconds = began.elapsed().as_secs_f64();
    let graded = Results::open(&folder.path().join("out"))
        .unwrap()
        .submissions
        .remove(0);
    graded.examination.failures().next()?;
    Some(Tried {
        is_found: slip.is_found(line, &graded),
        is_repaired: graded.examination.repair.is_some(),
        seconds,
    })
}
