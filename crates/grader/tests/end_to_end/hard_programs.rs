//! Programs that are easy to mark wrongly, each of which stands for a kind.

#[path = "../support/corpus.rs"]
mod corpus;

use crate::support::{have, repo};

#[test]
#[ignore = "slow: builds and grades a class"]
fn each_gets_the_mark_and_the_review_that_its_label_gives() {
    if !["gcc", "g++", "python3"].into_iter().all(have) {
        return;
    }
    let mut faults = Vec::new();
    for marked in corpus::grade(&repo("fixtures/corpus/known")) {
        if !marked.holds_to_its_label() {
            let graded = marked.graded;
            faults.push((marked.label, graded.score, graded.examination.doubts));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
