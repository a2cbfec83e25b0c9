//! Tests adjustments files that are ambiguous, and that must not be misread silently.

use super::*;
use crate::support::assert_contains;

#[test]
fn a_row_about_two_people_or_two_dates_is_refused_by_its_line() {
    let assignment = quiz(&[STYLE, POLICY]).unwrap();
    let class = class_of(&["ada/a.py", "bo/a.py"], &assignment);
    for (file, wanted) in [
        (
            "id,name,extra\nada,bo,5\n",
            "line 2: this row names two different students: `ada` is ada, but `bo` is bo",
        ),
        (
            "id,comment\nada,\"Good\nbo,Fair\"\n",
            "line 2: the row for `bo` is inside",
        ),
        (
            "id,extra\nada,-2\nid,mark:style,comment\n",
            "line 3: this is a second row of headings",
        ),
        (
            "id,due\nada,2027-01-24 noon\n",
            "line 2: due `2027-01-24 noon` contains `noon`",
        ),
        ("id,handed_in\nada,27/01/26 9:00\n", "far from the due date"),
        ("id,due\nada,2/3/2027\n", "save the file as .xlsx"),
    ] {
        assert_contains(&grade(&assignment, &class, &[file]).unwrap_err(), wanted);
    }
    let sound = "id,name,comment\nada,Not Listed,\"Good,\nclear, short, and right\"\n";
    assert!(grade(&assignment, &class, &[sound]).is_ok());
}

#[test]
fn groups_whose_names_differ_in_punctuation_each_get_their_own_mark() {
    let groups = ["q1-1", "q11"].map(|name| STYLE.replace("style", name));
    let assignment = quiz(&[&groups.concat()]).unwrap();
    let class = class_of(&["ada/a.py"], &assignment);
    let graded = grade(&assignment, &class, &["id,mark:q11,mark:q1-1\nada,7,2\n"]).unwrap();
    let marks = Vec::from_iter(graded[0].groups.iter().filter_map(|group| group.score));
    assert_eq!(marks, [80.0, 2.0, 7.0]);
}

#[test]
fn a_mark_before_lateness_keeps_the_penalty_and_an_override_does_not() {
    let assignment = quiz(&[STYLE, POLICY, "percent_per_day = 10"]).unwrap();
    let class = class_of(&["ada/a.py", "bo/a.py"], &assignment);
    let file = "id,days_late,before_lateness,override\nada,2,70,\nbo,2,,70\n";
    let graded = grade(&assignment, &class, &[file]).unwrap();
    assert_eq!(
        Vec::from_iter(graded.iter().map(outcome)),
        [(Some(56.0), false), (Some(70.0), false)]
    );
}
