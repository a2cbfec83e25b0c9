//! Tests part 1 with any method names. Each test changes a model answer in one way. This file holds
//! the helpers that the submodules share.

mod bugs;
mod correct_classes;
mod unclear_methods;

use std::fs;

use grader::results::{Graded, Results};
use tempfile::TempDir;

use crate::support::{assert_contains, copy_folder, grader, have, repo, run, write};

/// A model answer whose methods take each square and its visit number.
const SQUARES: &str = "fixtures/solutions/tourboard-open/cpp";
/// A model answer that stores the knight's position, and whose methods take offsets.
const OFFSETS: &str = "fixtures/solutions/tourboard/cpp";

/// One test: a model answer, the replacements to make in its text, and words that the result must
/// contain.
type Variant<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a str);

fn grade(variants: &[Variant], repairs: bool) -> Vec<Graded> {
    let folder = TempDir::new().unwrap();
    for (number, (model, changes, _)) in variants.iter().enumerate() {
        let own = folder.path().join(format!("class/variant-{number:02}"));
        copy_folder(&repo(model), &own);
        let paths = ["tourboard.h", "tourboard.cpp"].map(|name| own.join(name));
        let mut text = paths
            .clone()
            .map(|path| fs::read_to_string(path).unwrap())
            .join("\0");
        for (old, new) in *changes {
            assert_contains(&text, old);
            text = text.replace(old, new);
        }
        paths
            .iter()
            .zip(text.split('\0'))
            .for_each(|(path, text)| write(path, text));
    }
    let mut command = grader();
    if repairs {
        command.env_remove("GRADER_NO_REPAIR");
    }
    command
        .args(["grade", "tourboard-open", "class", "--out", "out"])
        .current_dir(folder.path());
    run(command.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"))).expect_code(0);
    Results::open(&folder.path().join("out"))
        .unwrap()
        .submissions
}

#[track_caller]
fn assert_all(
    variants: &[Variant],
    holds: impl Fn(f64, bool) -> bool,
    said: impl Fn(&Graded) -> Vec<String>,
) {
    if !have("g++") {
        return;
    }
    let mut faults = Vec::new();
    for (graded, (_, changes, words)) in grade(variants, false).iter().zip(variants) {
        if !holds(graded.score.unwrap(), graded.needs_review)
            || !said(graded).join("\n").contains(words)
        {
            faults.push(format!(
                "{changes:?}\n{:?} {:?}\n{:?}\n{:?}",
                graded.score,
                failures(graded),
                doubts(graded),
                roles(graded)
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn roles(graded: &Graded) -> Vec<String> {
    let roles = graded.examination.roles.iter();
    roles
        .map(|one| format!("{} {}", one.method, one.role.as_deref().unwrap_or("?")))
        .collect()
}

fn failures(graded: &Graded) -> Vec<String> {
    graded
        .examination
        .failures()
        .map(|case| format!("{}: {}", case.name, case.finding.message))
        .collect()
}

fn doubts(graded: &Graded) -> Vec<String> {
    graded
        .examination
        .doubts
        .iter()
        .map(ToString::to_string)
        .collect()
}

const PRIVATE: &str = "private:";
