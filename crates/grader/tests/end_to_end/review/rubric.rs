//! Tests rubric items, and which submissions an undo or a redo changes.

use super::course::{Course, style};
use super::served::{Served, field, fields};
use crate::support::{assert_contains, copy_folder};

const ITEMS: &str = "[[rubric]]\ntitle = \"Untidy\"\npoints = -2\ngroup = \"style\"
[[rubric]]\ntitle = \"Neat idea\"\npoints = 1\n[language.";

/// Posts the Rubric screen's form for its first item.
fn on_first_item(served: &Served, action: &str, more: &[(&str, &str)]) -> serde_json::Value {
    let page = served.page("?rubric");
    let (item, seen) = (field("item", &page), field("seen", &page));
    served.act(
        action,
        &[&[("item", &*item), ("seen", &seen)], more].concat(),
    )
}

#[test]
fn the_assignments_items_can_be_applied_reordered_and_deleted() {
    let Some(course) = Course::graded() else {
        return;
    };
    course.regrade_with("[language.", ITEMS);
    let served = course.serve("first");
    let items = fields("item", &served.page("?rubric"));
    for name in ["right", "late"] {
        served.act_on(name, "apply", &[("item", &items[0])]);
        served.act_on(name, "accept", &[]);
    }
    course.assert_mark("right", 98.0, &[]);
    assert_contains(&served.page("?rubric"), "Given to 2 submissions");
    on_first_item(&served, "item-down", &[]);
    assert_eq!(field("item", &served.page("?rubric")), items[1]);
    served.act("undo", &[]);

    let asked = on_first_item(&served, "delete-item", &[]);
    assert_eq!(
        asked["question"]["text"],
        "Deleting \"Untidy\" changes 2 submissions."
    );
    course.assert_mark("right", 98.0, &[]);
    on_first_item(&served, "delete-item", &[("confirmed", "2")]);
    course.assert_mark("right", 100.0, &[]);
    assert_eq!(served.act("undo", &[])["question"]["count"], 2);
    served.act("undo", &[("confirmed", "2")]);
    course.assert_mark("right", 98.0, &[]);

    course.regrade_with("points = -2", "points = -3");
    course.assert_mark("right", 97.0, &["score-changed"]);
    course.regrade_with("Untidy", "Messy");
    course.assert_mark("right", 100.0, &["mark-does-not-fit", "score-changed"]);
}

#[test]
fn items_that_are_kept_in_the_assignment_are_not_shown_twice() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    served.act_on(
        "right",
        "item",
        &[("title", "Untidy"), ("points", "2"), ("group", "style")],
    );
    served.act("item", &[("title", "Neat idea"), ("points", "+1")]);
    let page = served.page("?rubric").replace("&quot;", "\"");
    let toml = page
        .split_once("[[rubric]]")
        .unwrap()
        .1
        .split_once("</code>")
        .unwrap()
        .0;
    course.regrade_with("[language.", &format!("[[rubric]]{toml}[language."));
    assert_eq!(fields("item", &served.page("?rubric")).len(), 2);
    assert_eq!(course.exported("right").rubric[0].points, -2.0);

    course
        .run("grade ./double class --out next-year")
        .expect_code(0);
    let next_year = Served::start(&course.at("next-year"), "first").page("?rubric");
    assert_eq!(fields("item", &next_year).len(), 2);
    assert_contains(&next_year, "value=\"+1\"");
}

#[test]
fn an_item_that_two_markers_valued_differently_is_chosen_on_the_rubric_screen() {
    let Some(course) = Course::graded() else {
        return;
    };
    let first = course.serve("first");
    first.act_on("right", "item", &[("title", "Untidy"), ("points", "1")]);
    copy_folder(&course.at("out"), &course.at("laptop"));
    let second = Served::start(&course.at("laptop"), "second");
    for (served, points) in [(&first, "2"), (&second, "3")] {
        on_first_item(served, "item", &[("title", "Untidy"), ("points", points)]);
    }
    copy_folder(&course.at("laptop/marks"), &course.at("out/marks"));
    let refused = first.post("accept", &[("on", &first.token("right"))]);
    assert_contains(&refused.body, "On the Rubric screen");
    on_first_item(&first, "item", &[("title", "Untidy"), ("points", "2")]);
    first.act_on("right", "accept", &[]);
    course.assert_mark("right", 98.0, &[]);
}

#[test]
fn undo_is_for_this_runs_own_actions_and_redo_reverses_it() {
    let Some(course) = Course::graded() else {
        return;
    };
    course.serve("first").act_on("late", "mark", &style("1"));
    let served = course.serve("first");
    assert_eq!(served.post("undo", &[]).status, 409);
    for points in ["4", "6"] {
        served.act_on("right", "mark", &style(points));
    }
    for (action, score) in [("undo", 94.0), ("redo", 96.0), ("undo", 94.0)] {
        served.act(action, &[]);
        course.assert_mark("right", score, &[]);
    }
    served.act_on("right", "mark", &style("8"));
    assert_contains(&served.post("redo", &[]).body, "nothing to redo");
    let undone = &fields("entry", &served.page(&served.query_of("right")))[1];
    let refused = served.post("redo", &[("on", &served.token("right")), ("entry", undone)]);
    assert_contains(&refused.body, "has since set a different value");
    course.assert_mark("late", 81.0, &[]);
}
