//! Tests the page that `knights_tour` writes to replay a search. The test is in this crate because
//! the browser helpers are.
#![cfg(unix)]

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::browser::Browser;
use crate::support::{assert_contains, knights_tour, run};

fn open(words: &str, code: i32) -> Option<Browser> {
    let (mut browser, folder) = (Browser::start()?, TempDir::new().unwrap());
    let page = folder.path().join("search.html");
    let mut solve = Command::new(knights_tour());
    run(solve
        .arg("solve")
        .args(words.split(' '))
        .arg("-o")
        .arg(&page))
    .expect_code(code);
    browser.open(&page, 1280);
    Some(browser)
}

fn slide_to(browser: &mut Browser, place: u32) {
    browser.eval(&format!(
        "slider.value = {place}; slider.dispatchEvent(new Event('input'))"
    ));
}

#[track_caller]
fn assert_says(browser: &mut Browser, wanted: &str) {
    assert_contains(&browser.texts("#now").concat(), wanted);
}

#[test]
fn backtracking_is_replayed_to_its_last_undo() {
    let Some(mut browser) = open("3x3 --algorithm backtrack", 1) else {
        return;
    };
    browser.press("#step");
    assert_says(&mut browser, "moves to (2, 1), which gets number 2");
    browser.press("#dead-end");
    assert_says(&mut browser, "A dead end, with 1 square unvisited");
    assert_eq!(browser.texts("#stack li").len(), 8);
    browser.press("#step");
    assert_says(&mut browser, "Undo: (1, 2) is free again");
    assert_eq!(
        browser.texts("#choices .failed"),
        ["-1, 2 (1, 2) tried, and it failed"]
    );
    browser.assert_is_accessible();
    browser.eval("speed.value = 5000");
    browser.press("#play");
    browser
        .eval("new Promise(done => setInterval(() => play.textContent == 'Play' && done(), 10))");
    assert_says(
        &mut browser,
        "the first call returns false: there is no tour",
    );
    assert_eq!(browser.texts("#counts"), ["14 moves made, 14 undone"]);
    assert_eq!(browser.complaints(), [] as [&Value; 0]);
}

#[test]
fn a_long_search_is_cut_and_still_ends_on_its_tour() {
    let Some(mut browser) = open("6x6 --algorithm backtrack", 0) else {
        return;
    };
    assert_contains(
        &browser.texts("#ending").concat(),
        "only the first 100,000 moves",
    );
    slide_to(&mut browser, u32::MAX);
    assert_says(&mut browser, "skips the rest of the search");
    assert_says(&mut browser, "gets number 36. That makes a tour");
}

#[test]
fn warnsdorffs_rule_is_replayed_with_its_access_numbers() {
    let Some(mut browser) = open("8x8 --algorithm warnsdorff", 0) else {
        return;
    };
    assert_eq!(
        browser.texts("#choices .next"),
        ["2, 1 (2, 1) free, access 5: next"]
    );
    browser.assert_is_accessible();
    // The page works out each next move by itself, so check that it agrees with the solver on every
    // move.
    for _ in 1..64 {
        let next = browser.texts("#choices .next td")[1].clone();
        browser.press("#step");
        assert_says(&mut browser, &format!("moves to {next}"));
    }
    assert_says(&mut browser, "That makes a tour");
}
