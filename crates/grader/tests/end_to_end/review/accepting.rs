//! Checks that a submission needs review again if its score changes after a marker saw it.

use super::course::{Course, RIGHT, style};
use super::served::{Served, field};
use crate::support::{assert_contains, copy_folder, write};

/// The name of an action, and its fields.
type Action<'a> = (&'a str, &'a [(&'a str, &'a str)]);

const ACCEPT: Action = ("accept", &[]);

#[test]
fn decisions_on_two_laptops_that_give_another_score_together_are_asked_about() {
    let pairs: [(Action, Action, f64); 3] = [
        (ACCEPT, ("mark", &[("of", "final"), ("points", "0")]), 0.0),
        (ACCEPT, ("mark", &[("of", "work"), ("points", "60")]), 60.0),
        (("days-late", &[("days", "2")]), ACCEPT, 80.0),
    ];
    for (here, there, score) in pairs {
        let Some(course) = Course::graded() else {
            return;
        };
        copy_folder(&course.at("out"), &course.at("laptop"));
        let first = course.serve("first");
        first.act_on("right", here.0, here.1);
        Served::start(&course.at("laptop"), "second").act_on("right", there.0, there.1);
        copy_folder(&course.at("laptop/marks"), &course.at("out/marks"));
        course.assert_mark("right", score, &["markers-disagree"]);
        first.act_on("right", "accept", &[]);
        course.assert_mark("right", score, &[]);
    }
}

#[test]
fn only_the_marker_who_accepted_a_score_can_change_it_with_nobody_asked() {
    let Some(course) = Course::graded() else {
        return;
    };
    let (first, second) = (course.serve("first"), course.serve("second"));
    first.act_on("right", "accept", &[]);
    first.act_on("right", "mark", &style("7"));
    second.act_on("right", "comment", &[("comment", "Clear.")]);
    course.assert_mark("right", 97.0, &[]);
    second.act_on("right", "mark", &style("5"));
    course.assert_mark("right", 95.0, &["markers-disagree"]);
    second.act("undo", &[]);
    course.assert_mark("right", 97.0, &[]);
}

#[test]
fn new_points_reopen_an_accepted_mark_until_it_is_accepted_again() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    for name in ["right", "broken"] {
        served.act_on(name, "accept", &[]);
    }
    course.regrade_with("points = 60", "points = 50");
    course.regrade_with("points = 10\nmanual", "points = 20\nmanual");
    course.assert_mark("right", 90.0, &["score-changed"]);
    // Its score is the same, but it no longer has full points for style.
    course.assert_mark("broken", 10.0, &["score-changed"]);
    served.act_on("right", "mark", &style("20"));
    served.act_on("right", "mark", &style("18"));
    course.assert_mark("right", 98.0, &["score-changed"]);
    served.act_on("right", "accept", &[]);
    course.assert_mark("right", 98.0, &[]);
    served.act("undo", &[]);
    course.assert_mark("right", 98.0, &["score-changed"]);
}

#[test]
fn accepting_one_unmet_requirement_does_not_settle_a_later_one() {
    let Some(course) = Course::graded() else {
        return;
    };
    let forbid = |name: &str| {
        let keys = format!("name = \"no-{name}\"\ncheck = \"forbidden\"\nnames = [\"{name}\"]");
        course.regrade_with(
            "[language.",
            &format!("[[requirement]]\n{keys}\nask = true\n[language."),
        );
    };
    forbid("input");
    course.serve("first").act_on("right", "accept", &[]);
    course.assert_mark("right", 100.0, &[]);
    forbid("print");
    course.assert_mark("right", 100.0, &["requirement-unmet"]);
}

#[test]
fn the_mark_of_a_copy_that_no_longer_fits_is_left_out() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    let query = served.query_of("broken");
    served.act(
        "regrade",
        &[
            ("key", &field("key", &served.page(&query))),
            ("text", RIGHT),
        ],
    );
    let copy = field("trial", &served.page(&query));
    served.act_on("broken", "take", &[("trial", &copy), ("penalty", "5")]);
    served.act_on("broken", "accept", &[]);
    course.regrade_with("points = 60", "points = 10");
    let doubts = ["does-not-build", "mark-does-not-fit", "score-changed"];
    course.assert_mark("broken", 10.0, &doubts);
}

#[test]
fn a_struck_out_finding_and_a_settled_review_are_not_in_the_feedback() {
    let Some(course) = Course::graded() else {
        return;
    };
    let feedback = || {
        course.exported("markup");
        course.read("out/feedback/markup.txt") + &course.read("out/feedback/markup.html")
    };
    let told = ["To fix", "your instructor will review your work", "? / 10"];
    told.iter()
        .for_each(|words| assert_contains(&feedback(), words));
    let served = course.serve("first");
    let finding = field("finding", &served.page(&served.query_of("markup")));
    served.act_on("markup", "strike-out", &[("finding", &finding)]);
    served.act_on("markup", "mark", &[("of", "work"), ("points", "90")]);
    let settled = feedback();
    assert!(
        !told.iter().any(|words| settled.contains(words)),
        "{settled}"
    );
    served.act_on("markup", "restore", &[("finding", &finding)]);
    assert_contains(&feedback(), "To fix");
}

#[test]
fn a_comment_whose_line_has_gone_is_listed_and_can_be_removed() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    served.act_on(
        "right",
        "comment",
        &[("comment", "Why two?"), ("file", "1"), ("line", "2")],
    );
    write(
        course.at("class/right/double.py"),
        "print(2 * int(input()))\n",
    );
    course.grade("");
    let page = served.page(&served.query_of("right"));
    assert_contains(&page, "line 2, which has since been changed or removed");
    served.act_on("right", "remove-comment", &[("id", &field("id", &page))]);
    assert_eq!(course.exported("right").line_comments, []);
}
