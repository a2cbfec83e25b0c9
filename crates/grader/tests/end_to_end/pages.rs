//! Opens the pages that `grade` writes in a real browser.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use grader::report::{Feedback, Pages};
use grader::results::{Doubt, Results};
use grader::text::SourceFile;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::Browser;
use crate::support::{assert_contains, grader, have, read_json, run, write};

const HOSTILE: &str =
    "\"'></pre></title></script><img src=x onerror=window.owned=1><script>window.owned=1</script>";
const NAMES: &str = "#submissions tbody th a";
/// The board of the hidden group, which no other group uses.
const HIDDEN_BOARD: &str = "3x7";

/// All checks share one class and one browser, because each takes seconds to set up.
#[test]
fn the_pages_work_in_a_browser() {
    if !have("python3") {
        return;
    }
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let folder = TempDir::new().unwrap();
    let out = grade_a_class(folder.path());

    // The class page must still work when it is moved out of the results folder.
    let alone = folder.path().join("alone.html");
    fs::copy(out.join("index.html"), &alone).unwrap();
    browser.open(&alone, 1200);
    the_class_is_summed_up(&mut browser);
    the_table_sorts(&mut browser);
    the_table_filters(&mut browser);
    source_is_one_step_away(&mut browser);
    assert_eq!(browser.complaints(), [] as [&Value; 0]);

    feedback_shows_the_fault(&mut browser, &out);
    feedback_keeps_secrets(&out);
    a_class_without_scores_has_pages(&mut browser, &out);
    any_text_stays_text(&mut browser, &out);
    injected_markup_would_not_run(&mut browser, &out);
}

fn grade_a_class(folder: &Path) -> PathBuf {
    let assignment = folder.join("assignment.toml");
    write(&assignment, include_str!("pages/assignment.toml"));
    let class = folder.join("class");
    write(
        class.join("Zoë correct/tour.py"),
        include_str!("pages/solver.py"),
    );
    write(
        class.join("markup/tour.py"),
        format!("print({HOSTILE:?})\n"),
    );
    // The handout's tour, with 8 and 25 exchanged.
    let board = "21 16 11 4 23\n10 5 22 17 12\n15 20 7 24 3\n6 9 2 13 18\n1 14 19 25 8";
    write(
        class.join("bad-jump/tour.py"),
        format!("input()\ninput()\ninput()\nprint({board:?})\n"),
    );
    write(class.join("stray.pdf"), "");
    write(
        folder.join("roster.csv"),
        "Name,Username\nAbsent Student,absent\n",
    );
    let out = folder.join("out");
    let mut grade = grader();
    grade
        .arg("grade")
        .args([&assignment, &class])
        .args(["--no-sandbox", "--seed", "7", "--out"])
        .arg(&out);
    run(grade.arg("--roster").arg(folder.join("roster.csv"))).expect_code(0);
    out
}

fn the_class_is_summed_up(browser: &mut Browser) {
    let page = browser.texts("main").concat();
    for fact in [
        "seed 7",
        "was not sandboxed",
        "Absent Student",
        "not part of any submission (1)",
        "Graded 3 of 3",
    ] {
        assert_contains(&page, fact);
    }
    assert_contains(
        &browser.texts("#review li").join("\n"),
        "markup The program may not be using the input",
    );
    let bands = browser.texts("#spread b");
    assert_eq!((bands[0].as_str(), bands[10].as_str()), ("2", "1"));
    assert_contains(&browser.texts("#groups tr").join("\n"), "secret hidden 33%");
    assert_contains(
        &browser.texts("#bugs tr").join("\n"),
        "The starting square is ignored 1",
    );
    let rows = browser.texts("#submissions tbody th");
    assert!(
        rows.is_sorted_by_key(|row| !row.ends_with("review")),
        "{rows:?}"
    );
}

fn the_table_sorts(browser: &mut Browser) {
    browser.press("thead th:nth-child(1) button");
    assert_eq!(browser.texts(NAMES), ["bad-jump", "markup", "Zoë correct"]);
    browser.press("thead th:nth-child(1) button");
    assert_eq!(browser.texts(NAMES), ["Zoë correct", "markup", "bad-jump"]);
    browser.press("thead th:nth-child(2) button");
    assert_eq!(
        browser.texts("#submissions td.number").last().unwrap(),
        "30"
    );
    assert_eq!(browser.texts("[aria-sort=ascending]"), ["Score"]);
}

fn the_table_filters(browser: &mut Browser) {
    browser.type_into("input", "CORRECT zoe");
    assert_eq!(browser.texts(NAMES), ["Zoë correct"]);
    assert_eq!(browser.texts("output"), ["1 of 3 shown"]);
    browser.press("[data-show=refuses-good-input]");
    assert_eq!(browser.texts(NAMES), ["markup"]);
}

fn source_is_one_step_away(browser: &mut Browser) {
    assert!(browser.texts(".panel").is_empty());
    browser.press("tbody tr:not([hidden]) [href^='#source']");
    assert_eq!(
        browser.texts(".listing code"),
        [format!("print({HOSTILE:?})")]
    );
    assert!(browser.texts("main").is_empty());
    browser.press(".panel:has(:target) summary");
    assert_contains(&browser.texts(".panel").concat(), HIDDEN_BOARD);
    browser.press(".panel:has(:target) nav a");
    assert_eq!(browser.texts(NAMES), ["markup"], "the filter is kept");
}

fn feedback_shows_the_fault(browser: &mut Browser, out: &Path) {
    browser.open(&out.join("index.html"), 1200);
    browser.press("main [href^='feedback/Zo']");
    browser.wait_for_load();
    assert_eq!(browser.texts(".total"), ["30 / 30"]);

    browser.open(&out.join("feedback/bad-jump.html"), 360);
    assert_eq!(browser.texts(".hint")[0], "Hint: Check MOVES.");
    browser.press(".cases summary");
    assert_contains(
        &browser.texts(".cases [open]").concat(),
        "move 7 → 8 is not a knight's move",
    );
    assert_eq!(browser.texts(".cases [open] samp")[0], "5 5 (0, 0)");
    let framed = "{ const board = document.querySelector('.cases [open] svg');
        const under = (text, frame) => frame.isPointInFill(text.getStartPositionOfChar(0));
        [...board.querySelectorAll('text')]
            .filter(text => [...board.querySelectorAll('.fault')].some(frame => under(text, frame)))
            .map(text => text.textContent).sort() }";
    assert_eq!(browser.eval(framed), json!(["7", "8"]));
    let dashes = "getComputedStyle(document.querySelector('.cases [open] .jump')).strokeDasharray";
    assert_ne!(browser.eval(dashes), "none");
    assert_fits_the_window(browser);
}

fn feedback_keeps_secrets(out: &Path) {
    let page = fs::read_to_string(out.join("feedback/markup.html")).unwrap();
    assert_contains(&page, "hidden test cases");
    let results = Results::open(out).unwrap();
    let staff_only: Vec<String> = results
        .submissions
        .iter()
        .flat_map(|graded| &graded.examination.doubts)
        .map(Doubt::to_string)
        .collect();
    for secret in staff_only.iter().map(String::as_str).chain([
        HIDDEN_BOARD,
        "bad-jump",
        "Zoë",
        "Absent Student",
        "stray.pdf",
    ]) {
        assert!(!page.contains(secret), "{secret}");
    }
}

fn a_class_without_scores_has_pages(browser: &mut Browser, out: &Path) {
    let (pages, mut results) = (Pages::new().unwrap(), Results::open(out).unwrap());
    let graded = &mut results.submissions[0];
    graded
        .groups
        .iter_mut()
        .for_each(|group| group.score = None);
    graded.examination.cases.clear();
    // A marker may give a score to work that could not be graded.
    for (score, shown) in [(Some(5.0), "<b>5</b>"), (None, "No score")] {
        results.submissions[0].score = score;
        assert_contains(
            &pages
                .feedback(&Feedback::new(&results, &results.submissions[0]), &[])
                .unwrap(),
            shown,
        );
        assert_contains(&pages.panel(&results, 0, &[]).unwrap(), shown);
    }
    for size in [1, 0] {
        results.submissions.truncate(size);
        write(out.join("empty.html"), pages.index(&results).unwrap());
        browser.open(&out.join("empty.html"), 1200);
        assert_contains(
            &browser.texts("main").concat(),
            &format!("Graded 0 of {size}"),
        );
        assert_eq!(browser.complaints(), [] as [&Value; 0]);
    }
}

/// Puts markup, a long word and a change of direction in every text of the results.
fn poison(value: &mut Value, key: &str) {
    const WORDS_OF_OURS: [&str; 7] = [
        "verdict",
        "fault",
        "bug",
        "origin",
        "handed_in",
        "id",
        "kind",
    ];
    let is_a_step = |text: &str| {
        grader::results::SearchStep::ALL
            .iter()
            .any(|step| step.name() == text)
    };
    match value {
        Value::String(text) if !WORDS_OF_OURS.contains(&key) && !is_a_step(text) => {
            *text += &format!("\u{202e}{HOSTILE}{:w<200}", "")
        }
        Value::Array(items) => items.iter_mut().for_each(|item| poison(item, key)),
        Value::Object(fields) => fields
            .iter_mut()
            .for_each(|(key, field)| poison(field, key)),
        _ => {}
    }
}

fn any_text_stays_text(browser: &mut Browser, out: &Path) {
    let mut stored = read_json(out.join("results.json"));
    let mut submissions = stored["submissions"].as_array_mut().unwrap().iter_mut();
    let victim = submissions
        .find(|graded| graded["id"] == "bad-jump")
        .unwrap();
    for key in ["comments", "notes", "review"] {
        victim[key] = json!([""]);
    }
    victim["students"] = json!([{"name": ""}]);
    victim["rubric"] = json!([{"title": "", "points": -1, "group": ""}]);
    victim["line_comments"] = json!([{"file": "", "line": 1, "code": "", "text": ""}]);
    victim["steps"] = json!([{"reason": "", "change": 1}]);
    victim["ignored"] = json!([{"path": "", "reason": ""}]);
    victim["id"] = HOSTILE.into();
    stored["submissions"] = json!([victim]);
    poison(&mut stored, "");
    let results: Results = serde_json::from_value(stored).unwrap();

    let pages = Pages::new().unwrap();
    let source = SourceFile {
        path: HOSTILE.into(),
        bytes: HOSTILE.repeat(9).into(),
    };
    let index = pages.index(&results).unwrap() + &pages.panel(&results, 0, &[source]).unwrap();
    let feedback = pages
        .feedback(&Feedback::new(&results, &results.submissions[0]), &[])
        .unwrap();
    for (name, page) in [
        ("a.html", &index),
        ("b.html#submission-0", &index),
        ("c.html", &feedback),
    ] {
        assert!(!page.contains('\u{202e}'));
        write(out.join(name.split('#').next().unwrap()), page);
        browser.open(&out.join(name), 360);
        browser.eval("document.querySelectorAll('details').forEach(fold => fold.open = true)");
        assert_contains(&browser.texts("h1").concat(), HOSTILE);
        assert_eq!(
            browser.eval("document.querySelectorAll('img, script:not([type]), [onerror]').length"),
            0
        );
        assert_eq!(browser.complaints(), [] as [&Value; 0]);
        assert_fits_the_window(browser);
    }
}

fn injected_markup_would_not_run(browser: &mut Browser, out: &Path) {
    for page in ["index.html", "feedback/markup.html"] {
        write(
            out.join("injected.html"),
            fs::read_to_string(out.join(page)).unwrap() + HOSTILE,
        );
        browser.open(&out.join("injected.html"), 1200);
        assert_eq!(
            browser.eval("[document.images.length, 'owned' in window]"),
            json!([1, false])
        );
        assert!(!browser.complaints().is_empty());
    }
}

#[track_caller]
fn assert_fits_the_window(browser: &mut Browser) {
    let overflow =
        browser.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth");
    assert_eq!(
        overflow,
        0,
        "{} scrolls sideways",
        browser.eval("location.href")
    );
}
