//! Tests how a class is shared among markers, and what the pages show after a regrade.

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

use super::course::{Course, RIGHT};
use super::served::{Served, field};
use crate::support::{assert_contains, write};

/// Returns the names in the queue that belong to this marker's share.
fn own_names(served: &Served) -> Vec<String> {
    let row = Regex::new(r#"(?s)data-tags="mine.*?<bdi>(.*?)</bdi>"#).unwrap();
    let mut names = Vec::from_iter(
        row.captures_iter(&served.page(""))
            .map(|row| row[1].to_owned()),
    );
    names.sort();
    names
}

#[test]
fn two_markers_are_never_handed_one_student() {
    let Some(course) = Course::graded() else {
        return;
    };
    let markers = ["a", "b", "c", "d", "e"].map(|name| course.serve(name));
    let mut handed = std::thread::scope(|scope| {
        let asking = markers
            .each_ref()
            .map(|served| scope.spawn(|| served.act("next", &[])["go"].to_string()));
        Vec::from(asking.map(|thread| thread.join().unwrap()))
    });
    handed.sort();
    handed.dedup();
    assert_eq!((handed.len(), &*handed[0]), (5, "\"?\""));
}

#[test]
fn each_open_tab_holds_its_student_until_it_is_closed() {
    let Some(course) = Course::graded() else {
        return;
    };
    let (first, second) = (course.serve("first"), course.serve("second"));
    let open = |served: &Served, name: &str| {
        let key = field("key", &served.page(&served.query_of(name)));
        served.act("keep-open", &[("page", name), ("key", &key)]);
    };
    for name in ["broken", "late", "markup", "right"] {
        open(&first, name);
    }
    open(&second, "late");
    let third = course.serve("third");
    first.act("keep-open", &[("page", "late")]);
    assert_eq!(third.act("next", &[])["go"], "?");
    first.act("keep-open", &[("page", "right")]);
    assert_eq!(third.act("next", &[])["go"], third.query_of("right"));
}

#[test]
fn a_class_is_split_by_section_or_into_parts_that_a_latecomer_leaves_alone() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    served.act("view", &[("section", "Lab 2")]);
    assert_eq!(own_names(&served), ["late", "right"]);
    let parts = || {
        ["1", "2"].map(|part| {
            served.act("view", &[("part", part), ("parts", "2")]);
            own_names(&served)
        })
    };
    let before = parts();
    assert_eq!(before.concat().len(), 4);
    write(course.at("class/a-latecomer/double.py"), RIGHT);
    course.grade("");
    let mut after = parts();
    assert_eq!(after.concat().len(), 5);
    after
        .iter_mut()
        .for_each(|part| part.retain(|name| name != "a-latecomer"));
    assert_eq!(after, before);

    let query = served.query_of("late");
    served.act("view", &[("hide", "on")]);
    assert!(!served.page("").contains("broken") && !served.page(&query).contains(">late<"));
}

#[test]
fn the_page_of_similar_work_takes_in_a_latecomer_and_tells_namesakes_apart() {
    let Some(course) = Course::graded() else {
        return;
    };
    course
        .run("similarity ./double class --out out")
        .expect_code(0);
    assert_contains(&course.read("out/similarity.html"), "4 submissions");
    write(course.at("class/another/double.py"), RIGHT);
    let roster = course.read("roster.csv") + "right,5,another,Lab 1,2027-01-22 12:00\n";
    write(
        course.at("roster.csv"),
        roster
            .replace("right,4", "Same Name,4")
            .replace("right,5", "Same Name,5"),
    );
    course.grade("");
    assert_contains(&course.read("out/similarity.html"), "5 submissions");
    let names = own_names(&course.serve("first"));
    assert_eq!(names[..2], ["Same Name (another)", "Same Name (right)"]);
}

#[test]
fn the_class_page_gives_times_in_the_courses_zone() {
    let Some(course) = Course::graded() else {
        return;
    };
    course.regrade_with("\"UTC\"", "\"America/New_York\"");
    let page = course.read("out/index.html");
    assert_contains(&page, "Fri 22 Jan 2027 12:00 EST");
    assert!(!page.contains(" UTC"));
}

#[test]
fn a_fresh_gradebook_may_be_saved_over_the_roster_unless_it_changes_a_time() {
    let Some(course) = Course::graded() else {
        return;
    };
    let fresh = course
        .read("roster.csv")
        .replace("handed_in", "handed_in,Quiz (9)")
        .replace(":00\n", ":00,7\n");
    write(course.at("roster.csv"), &fresh);
    course.assert_mark("late", 80.0, &["waits-for-mark"]);
    write(course.at("roster.csv"), fresh.replace("01-23", "01-22"));
    assert_contains(
        &course.run("export out --to canvas").expect_code(2).stderr,
        "has changed",
    );
}

#[test]
fn the_export_screen_refuses_an_empty_file_and_a_column_of_sections_and_names_no_flag() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    let roster = BASE64_STANDARD.encode(course.read("roster.csv"));
    for (fields, error) in [
        (
            &[("gradebook", ""), ("gradebook-name", "course.csv")][..],
            "course.csv is empty",
        ),
        (
            &[
                ("gradebook", &roster),
                ("column", "Section"),
                ("unreviewed", "on"),
            ],
            "no column that looks like",
        ),
        (&[], "it needs review"),
    ] {
        let refused = served.post("export", &[&[("site", "Canvas")], fields].concat());
        assert_contains(&refused.body, error);
        assert!(!refused.body.contains("--"), "{}", refused.body);
    }
}
