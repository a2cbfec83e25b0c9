//! Tests ordinary actions in a browser that could lose a marker's work or give a wrong mark.

use serde_json::Value;

use super::course::{Course, RIGHT};
use super::in_a_browser::{open, said, visit};
use super::served::Served;
use crate::browser::Browser;
use crate::support::{assert_contains, copy_folder, write};

fn add_item(browser: &mut Browser, title: &str, points: &str) {
    browser.keys(&["r"]);
    browser.say(title);
    browser.keys(&["Tab"]);
    browser.say(points);
    browser.keys(&["Enter"]);
}

fn set_mark(browser: &mut Browser, of: &str, points: &str) {
    browser.eval(&format!("document.querySelector('#other-mark').open = true; document.querySelector('#mark-for').value = {of:?}"));
    browser.type_into("#points", points);
    browser.keys(&["Enter"]);
}

#[test]
fn marks_survive_a_copy_from_a_laptop_and_a_conflict_is_asked_about() {
    let (Some(course), Some(mut browser)) = (Course::graded(), Browser::start()) else {
        return;
    };
    let here = course.serve("first");
    open(&mut browser, &here, "late");
    add_item(&mut browser, "Untidy", "2");
    copy_folder(&course.at("out"), &course.at("laptop"));
    let there = Served::start(&course.at("laptop"), "second");
    for (served, name) in [
        (&here, "late"),
        (&here, "right"),
        (&there, "broken"),
        (&there, "markup"),
    ] {
        open(&mut browser, served, name);
        browser.keys(&["a"]);
    }
    open(&mut browser, &there, "right");
    set_mark(&mut browser, "final", "0");
    copy_folder(&course.at("laptop/marks"), &course.at("out/marks"));
    visit(&mut browser, &here, "");
    assert_eq!(browser.texts("#progress"), ["3 of 4 marked"]);
    assert_contains(
        &browser.texts("tbody tr").concat(),
        "first accepted 100, but second left the score at 0",
    );
    course.assert_mark("late", 88.0, &[]);
    course.assert_mark("broken", 10.0, &[]);
}

#[test]
fn undo_in_a_history_changes_one_student_and_a_wider_undo_asks_first() {
    let (Some(course), Some(mut browser)) = (Course::graded(), Browser::start()) else {
        return;
    };
    let served = course.serve("first");
    open(&mut browser, &served, "right");
    add_item(&mut browser, "Untidy", "2");
    browser.keys(&["q"]);
    browser.click("#tick-all");
    assert_eq!(
        browser.texts("[data-posts=apply]"),
        ["Apply to 4 submissions"]
    );
    browser.click("[data-posts=apply]");
    browser.click("#tick-all");
    browser.click("[data-posts=accept-all]");

    open(&mut browser, &served, "late");
    browser.click("#arithmetic summary");
    browser.click("#history summary");
    browser.click("#history form:last-child button");
    course.assert_mark("late", 90.0, &[]);
    course.assert_mark("right", 98.0, &[]);
    browser.click("#history form:last-child button");
    course.assert_mark("late", 88.0, &[]);

    browser.keys(&["u", "u", "u"]);
    assert_contains(
        &browser.texts("#question-text").concat(),
        "changes 4 submissions",
    );
    browser.assert_is_accessible();
    course.assert_mark("right", 98.0, &[]);
    browser.keys(&["Enter"]);
    course.assert_mark("right", 90.0, &["waits-for-mark"]);
    browser.keys(&["U", "Enter"]);
    course.assert_mark("right", 98.0, &[]);
}

#[test]
fn an_extension_covers_the_days_that_were_counted_late() {
    let (Some(course), Some(mut browser)) = (Course::graded(), Browser::start()) else {
        return;
    };
    let served = course.serve("first");
    open(&mut browser, &served, "right");
    for (key, days, total) in [
        ("d", "2", "80 / 100"),
        ("x", "1", "90 / 100"),
        ("x", "4 days", "100 / 100"),
    ] {
        browser.keys(&[key]);
        browser.eval("document.activeElement.select()");
        browser.say(days);
        browser.keys(&["Enter"]);
        assert_eq!(browser.texts(".total"), [total]);
    }
}

#[test]
fn what_is_typed_outlasts_a_click_a_refusal_and_a_reload_and_accept_saves_it() {
    let (Some(course), Some(mut browser)) = (Course::graded(), Browser::start()) else {
        return;
    };
    let served = course.serve("first");
    open(&mut browser, &served, "right");
    add_item(&mut browser, "Untidy", "2");
    set_mark(&mut browser, "work", "900");
    assert_contains(&said(&mut browser), "must be from 0 to 100");
    browser.click("#items .item");
    assert_eq!(
        [browser.value_of("#mark-for"), browser.value_of("#points")],
        ["work", "900"]
    );
    browser.click("#accept-mark");
    assert_eq!(browser.texts("h1"), ["right"]);
    browser.type_into("#points", "");

    browser.click("#line-1-2 .line-number");
    browser.say("Clear.\nWell done.");
    browser.keys(&["Escape", "m"]);
    browser.say("4");
    browser.follow_link("#position a[href]");
    assert_contains(&said(&mut browser), "What you typed for right is not saved");
    open(&mut browser, &served, "right");
    browser.click("#accept-mark");
    assert_contains(&said(&mut browser), "the score is now 94 / 100");
    browser.click("#accept-mark");
    course.assert_mark("right", 94.0, &[]);
    let comment = course.exported("right").line_comments.remove(0);
    assert_eq!((comment.line, &*comment.text), (2, "Clear.\nWell done."));
}

#[test]
fn a_double_click_chooses_no_line_and_escape_lets_go_of_one() {
    let (Some(course), Some(mut browser)) = (Course::graded(), Browser::start()) else {
        return;
    };
    let served = course.serve("first");
    open(&mut browser, &served, "right");
    browser.click_without_waiting("#line-1-2 code", 2);
    assert_eq!(browser.texts("#comment-place"), ["the whole work"]);
    browser.keys(&["j"]);
    assert_eq!(browser.texts("#comment-place"), ["double.py, line 1"]);
    browser.keys(&["Escape", "c"]);
    browser.say("Good");
    browser.click_without_waiting("#add-comment", 2);
    browser.wait_until_idle();
    browser.click("#general-comments [data-opens]");
    browser.type_into("#general-comments textarea", "Very good");
    browser.click("#general-comments div button");
    assert_eq!(course.exported("right").comments, ["Very good"]);
}

#[test]
fn the_editor_keeps_what_is_typed_and_only_a_regraded_copy_is_taken() {
    let (Some(course), Some(mut browser)) = (Course::graded(), Browser::start()) else {
        return;
    };
    let long = format!("{}{}", "# A line.\n".repeat(90), RIGHT.replace("n)", "n"));
    write(course.at("class/broken/double.py"), &long);
    write(course.at("class/broken/notes.py"), "# Nothing yet.\n");
    course.grade("");
    let served = course.serve("first");
    open(&mut browser, &served, "broken");
    // The caret starts at the end of the line that the compiler names.
    browser.keys(&["e"]);
    browser.type_quickly(")");
    browser.click_without_waiting("#regrade", 1);
    browser.type_quickly(" # ard");
    browser.wait_until_idle();
    browser.click("#tab-2");
    browser.keys(&["Tab"]);
    browser.click("#tab-1");
    assert_contains(&browser.value_of("#text-1"), "print(2 * n) # ard\n");
    assert_contains(&browser.value_of("#text-2"), "    ");
    assert_eq!(browser.texts(".diff .added"), ["+ print(2 * n)"]);
    assert_contains(&browser.texts("#editor-1 pre").concat(), "91 92");
    browser.assert_is_accessible();

    browser.type_into("#text-1", &RIGHT.replace("2 * n", "4"));
    browser.type_into("#penalty", "5");
    browser.click("#take-mark");
    assert_contains(&said(&mut browser), "so it was regraded");
    assert_eq!(browser.texts("#take b"), ["The copy earns 60"]);
    browser.click("#accept-mark");
    assert_contains(
        &browser.texts("#question-text").concat(),
        "have not pressed",
    );
    browser.keys(&["Escape"]);
    browser.click("#take-mark");
    assert_eq!(browser.texts(".total"), ["65 / 100"]);
    assert_eq!(browser.complaints(), [] as [&Value; 0]);

    set_mark(&mut browser, "group small", "50");
    assert_contains(
        &said(&mut browser),
        "because the mark comes from a marker's edited copy",
    );
}
