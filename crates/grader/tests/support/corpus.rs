//! Grades a batch of labelled programs from `fixtures/corpus`, and compares the marks with their
//! labels.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use grader::results::{Graded, Results};
use serde::Deserialize;

/// The labels are for the cases that this seed draws, with no marks for a repair.
const SEED: &str = "7";

/// A row of `labels.tsv`.
#[derive(Debug, Deserialize)]
pub struct Label {
    assignment: String,
    pub name: String,
    low: f64,
    high: f64,
    /// Whether a person must be asked, or must not be: `yes`, `no` or anything else.
    #[serde(default)]
    review: String,
    /// The bugs that it must not be told of.
    #[serde(default)]
    not_bugs: String,
}

pub struct Marked {
    pub label: Label,
    pub graded: Graded,
}

impl Marked {
    pub fn is_in_range(&self) -> bool {
        let Label { low, high, .. } = self.label;
        match self.graded.score {
            Some(score) => (low..=high).contains(&score),
            None => (low, high) == (0.0, 100.0),
        }
    }

    pub fn holds_to_its_label(&self) -> bool {
        let forbidden = if self.graded.needs_review {
            "no"
        } else {
            "yes"
        };
        let mut bugs = self
            .graded
            .examination
            .failures()
            .filter_map(|case| case.finding.bug);
        let is_misnamed = bugs.any(|bug| {
            let name = serde_json::to_value(bug).unwrap();
            self.label.not_bugs.split(' ').any(|not| name == not)
        });
        self.is_in_range() && self.label.review != forbidden && !is_misnamed
    }
}

pub fn grade(batch: &Path) -> Vec<Marked> {
    let mut reader = csv::ReaderBuilder::new();
    let table = reader
        .delimiter(b'\t')
        .quoting(false)
        .from_path(batch.join("labels.tsv"));
    let labels: Vec<Label> = table.unwrap().deserialize().map(Result::unwrap).collect();
    let mut classes = HashMap::new();
    let mut marked = Vec::new();
    for label in labels {
        let class = classes.entry(label.assignment.clone());
        let class = class.or_insert_with_key(|assignment| grade_class(batch, assignment));
        let place = class.iter().position(|graded| graded.id == label.name);
        let graded = class.remove(place.expect("every label names a submission"));
        marked.push(Marked { label, graded });
    }
    marked
}

fn grade_class(batch: &Path, assignment: &str) -> Vec<Graded> {
    let out = tempfile::tempdir().unwrap();
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader
        .args(["grade", assignment, "--seed", SEED, "--no-repair"])
        .arg(batch.join(assignment));
    let output = grader.arg("--out").arg(out.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    Results::open(out.path()).unwrap().submissions
}
