//! Grades a batch of labelled programs and compares the marks with their labels.
//!
//! A batch has a class in a folder for each assignment. `NAME.toml` beside that folder is the
//! assignment, and otherwise it is the built-in of that name. A batch's `supplied` folder holds its
//! course's own `Point`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use grader::results::{Graded, Results, sentences};
use serde::Deserialize;

/// The labels are for the cases that this seed draws.
const SEED: &str = "7";

/// A row of `labels.tsv`.
#[derive(Debug, Deserialize)]
pub struct Label {
    assignment: String,
    pub name: String,
    low: f64,
    high: f64,
    /// `yes` if the program must need review, `no` if it must not, and anything else if either is
    /// acceptable.
    #[serde(default)]
    review: String,
    /// The bugs that the feedback must not name.
    #[serde(default)]
    not_bugs: String,
    /// Words that the reason for review must contain.
    #[serde(default)]
    says: String,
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
        self.is_in_range()
            && self.label.review != forbidden
            && !is_misnamed
            && sentences(&self.graded.examination.doubts).contains(&self.label.says)
    }
}

/// Grades every program in the batch. `flags` are added to the `grader grade` command.
pub fn grade(batch: &Path, flags: &[&str]) -> Vec<Marked> {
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
        let class = class.or_insert_with_key(|assignment| grade_class(batch, assignment, flags));
        let place = class.iter().position(|graded| graded.id == label.name);
        let graded = class.remove(place.expect("every label names a submission"));
        marked.push(Marked { label, graded });
    }
    marked
}

fn grade_class(batch: &Path, name: &str, flags: &[&str]) -> Vec<Graded> {
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path().join("out");
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader
        .arg("grade")
        .arg(assignment(batch, name, scratch.path()));
    grader
        .arg(batch.join(name))
        .args(["--seed", SEED])
        .args(flags);
    let output = grader.arg("--out").arg(&out).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    Results::open(&out).unwrap().submissions
}

/// Returns the assignment's name or path, to pass to `grade`. If the batch changes the assignment,
/// the changed copy is written into `scratch`.
fn assignment(batch: &Path, name: &str, scratch: &Path) -> PathBuf {
    let copy = scratch.join(name);
    if let Ok(toml) = fs::read(batch.join(format!("{name}.toml"))) {
        fs::create_dir(&copy).unwrap();
        fs::write(copy.join("assignment.toml"), toml).unwrap();
        return copy;
    }
    let Ok(supplied) = fs::read_dir(batch.join("supplied")) else {
        return name.into();
    };
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader.args(["assignment", "copy", name]).arg(&copy);
    assert!(grader.output().unwrap().status.success());
    let folder = copy.join("supplied/cpp");
    for file in supplied.map(Result::unwrap).filter(|_| folder.is_dir()) {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    copy
}
