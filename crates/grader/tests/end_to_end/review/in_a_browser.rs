//! Marks a whole class in a real browser, using only the keyboard.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use super::course::{Course, MARKUP, RIGHT};
use super::served::Served;
use crate::browser::Browser;
use crate::support::{assert_contains, write};

const LAPTOP: u32 = 1366;

#[test]
fn a_class_is_marked_through_a_restart_a_regrade_and_an_export() {
    let (Some(course), Some(mut browser)) = (Course::graded(), Browser::start()) else {
        return;
    };
    let served = course.serve("first");
    visit(&mut browser, &served, "");
    the_queue_tells_doubts_from_marks(&mut browser);
    an_edited_copy_is_regraded(&mut browser, &course);
    students_text_stays_text(&mut browser, &served);
    assert_eq!(browser.complaints(), [] as [&Value; 0]);
    drop(served);
    browser.keys(&["n"]);
    assert_contains(&said(&mut browser), "may not be saved");

    let served = course.serve("second");
    visit(&mut browser, &served, &served.query_of("late"));
    assert_eq!(browser.texts("#progress"), ["2 of 4 marked"]);
    an_extension_and_two_keys_finish_one(&mut browser);
    an_item_changes_for_everyone(&mut browser, &served, &course);
    a_regrade_reopens_changed_files(&mut browser, &served, &course);
    grades_are_exported(&mut browser, &served, &course);
    students_get_it_all(&course);
}

#[test]
fn those_who_wait_for_a_mark_are_accepted_together() {
    let (Some(course), Some(mut browser)) = (Course::graded(), Browser::start()) else {
        return;
    };
    let served = course.serve("first");
    visit(&mut browser, &served, "");
    browser.eval("document.querySelector('#show').value = 'waiting'");
    browser.keys(&["/"]);
    browser.say(" ");
    browser.click("#tick-all");
    browser.type_into("#points", "lots");
    browser.keys(&["Enter"]);
    assert_contains(&said(&mut browser), "Not done");
    browser.click("[data-posts=accept-all]");
    visit(&mut browser, &served, "");
    assert_eq!(browser.texts("tbody th"), ["broken"]);
    course.assert_mark("right", 100.0, &[]);
    course.assert_mark("late", 90.0, &[]);
}

/// Opens the page of the submission with this name.
pub fn open(browser: &mut Browser, served: &Served, name: &str) {
    visit(browser, served, &served.query_of(name));
}

pub fn visit(browser: &mut Browser, served: &Served, query: &str) {
    browser.visit(&format!("{}{query}", served.link), LAPTOP);
    browser.wait_until_idle();
}

pub fn said(browser: &mut Browser) -> String {
    browser.texts("#said").concat()
}

fn the_queue_tells_doubts_from_marks(browser: &mut Browser) {
    assert_contains(
        &browser.texts("tbody tr")[0],
        "broken Lab 1 0 Needs review The program does not compile.",
    );
    assert_eq!(
        browser.texts("tr:has(.waiting) th"),
        ["late", "markup", "right"]
    );
    browser.assert_is_accessible();
    browser.keys(&["/"]);
    browser.say("RIGH");
    assert_eq!(browser.texts("tbody th"), ["right"]);
    browser.say("NOBODY");
    assert_eq!(browser.texts("#no-match").len(), 1);
    browser.keys(&["Escape", "?"]);
    assert_contains(&browser.texts("#keys").concat(), "Undo your last action");
    browser.keys(&["Escape"]);
}

fn an_edited_copy_is_regraded(browser: &mut Browser, course: &Course) {
    browser.keys(&["n"]);
    assert_eq!(browser.texts("h1"), ["broken"]);
    browser.keys(&["e"]);
    browser.type_into("#text-1", RIGHT);
    browser.press("#regrade");
    browser.wait_until_idle();
    assert_contains(&said(browser), "The edited copy earns 90");
    browser.assert_is_accessible();
    browser.type_into("#penalty", "15");
    browser.keys(&["Enter", "r"]);
    browser.say("Names say little");
    browser.keys(&["Tab"]);
    browser.say("-2");
    browser.keys(&["Enter"]);
    assert_eq!(browser.texts(".total"), ["83 / 100"]);
    browser.keys(&["a"]);
    assert_ne!(course.read("class/broken/double.py"), RIGHT);
}

fn students_text_stays_text(browser: &mut Browser, served: &Served) {
    for view in ["&edit", ""] {
        visit(browser, served, &(served.query_of("markup") + view));
        assert_eq!(browser.eval("document.images.length"), 0);
    }
    assert_contains(&browser.texts("#line-1-1").concat(), MARKUP);
    assert_contains(&browser.texts("#why").concat(), "2 failed test cases");
    browser.keys(&["j", "j", "c"]);
    browser.say(MARKUP);
    browser.click("#add-comment");
    assert_eq!(browser.texts("#line-1-2 .remark > span"), [MARKUP]);
    assert_eq!(browser.texts("#earlier button"), [MARKUP]);
    browser.assert_is_accessible();
    assert_eq!(
        browser.eval("document.documentElement.scrollHeight - innerHeight"),
        0
    );
    browser.keys(&["a"]);
}

fn an_extension_and_two_keys_finish_one(browser: &mut Browser) {
    assert_eq!(browser.texts(".total"), ["90 / 100"]);
    browser.keys(&["x"]);
    browser.say("2027-01-24");
    browser.keys(&["Enter", "1", "a", "u"]);
    assert_eq!(browser.texts("h1"), ["late"]);
    assert_contains(&said(browser), "Undone for late: second accepted the mark");
    browser.keys(&["ArrowRight"]);
    assert_eq!(browser.texts("#position span"), ["3 of 4"]);
    browser.keys(&["ArrowLeft"]);
    browser.keys(&["a", "a"]);
    assert_eq!(browser.texts("#progress"), ["4 of 4 marked"]);
}

fn an_item_changes_for_everyone(browser: &mut Browser, served: &Served, course: &Course) {
    visit(browser, served, "?rubric");
    browser.assert_is_accessible();
    browser.type_into("[name=points]", "3");
    browser.keys(&["Enter"]);
    assert_contains(
        &browser.texts("#question-text").concat(),
        "changes 2 submissions",
    );
    browser.keys(&["Enter"]);
    course.assert_mark("late", 97.0, &[]);
    // Another marker had accepted this one.
    course.assert_mark("broken", 82.0, &["markers-disagree"]);
    open(browser, served, "broken");
    browser.keys(&["a"]);
    course.assert_mark("broken", 82.0, &[]);
}

fn a_regrade_reopens_changed_files(browser: &mut Browser, served: &Served, course: &Course) {
    write(
        course.at("class/late/double.py"),
        format!("{RIGHT}# again\n"),
    );
    course.grade("");
    course.assert_mark("late", 97.0, &["marked-other-files"]);
    visit(browser, served, "");
    assert_eq!(browser.texts("tbody th"), ["late"]);
    browser.keys(&["n"]);
    assert_eq!(browser.texts("#line-1-3 code"), ["# again"]);
    browser.keys(&["s"]);
    assert_eq!(browser.texts("#progress"), ["4 of 4 marked"]);
}

fn grades_are_exported(browser: &mut Browser, served: &Served, course: &Course) {
    let rows = "broken,1,\nlate,2,\nmarkup,3,\nright,4,\n";
    write(
        course.at("course.csv"),
        format!("Student,ID,double (7)\nPoints Possible,,100\n{rows}"),
    );
    visit(browser, served, "?export");
    browser.save_downloads_in(&course.at("downloads"));
    browser.choose_file("#gradebook", &course.at("course.csv"));
    browser.press("#export");
    browser.wait_until_idle();
    assert_contains(&said(browser), "Filled in 4 grades");
    browser.assert_is_accessible();
    let mut tries = (0..600).map(|_| {
        sleep(Duration::from_millis(50));
        fs::read_to_string(course.at("downloads/import.csv"))
            .ok()
            .filter(|text| !text.is_empty())
    });
    let table = tries.find_map(|text| text).unwrap().replace('\r', "");
    assert_contains(&table, "broken,1,82\nlate,2,97\nmarkup,3,10\nright,4,100");
}

fn students_get_it_all(course: &Course) {
    let broken = course.read("out/feedback/broken.txt");
    for told in [
        "Names say little (-3 in style)",
        "After a marker edited double.py, your program earns 90",
        "-15  Points taken off",
    ] {
        assert_contains(&broken, told);
    }
    assert_contains(&course.read("out/feedback/broken.html"), "Names say little");
    let (text, page) = (
        course.read("out/feedback/markup.txt"),
        course.read("out/feedback/markup.html"),
    );
    assert_contains(
        &text,
        "Your marker's comment on double.py, line 2\n    2 | print(input(), ",
    );
    assert_contains(&page, "<code>double.py</code>, line 2");
    assert!(!page.contains("<img") && !(text + &page).contains("4321"));
}
