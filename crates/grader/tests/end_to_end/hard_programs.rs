//! Grades programs that are easy to mark wrongly. Each program is an example of one kind of
//! difficulty.

#[path = "../support/corpus.rs"]
mod corpus;

use crate::support::{have, repo};

#[track_caller]
fn assert_holds_to_its_labels(batch: &str, flags: &[&str]) {
    if !["gcc", "g++", "javac", "python3"].into_iter().all(have) {
        return;
    }
    let mut faults = Vec::new();
    for marked in corpus::grade(&repo("fixtures/corpus").join(batch), flags) {
        if !marked.holds_to_its_label() {
            let graded = marked.graded;
            faults.push((marked.label, graded.score, graded.examination.doubts));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "slow: builds and grades a class"]
fn each_gets_the_mark_and_the_review_that_its_label_gives() {
    assert_holds_to_its_labels("known", &["--no-repair"]);
}

#[test]
#[ignore = "slow: builds, grades and repairs a class"]
fn a_mark_is_final_only_with_a_proof() {
    assert_holds_to_its_labels("proof", &[]);
}
