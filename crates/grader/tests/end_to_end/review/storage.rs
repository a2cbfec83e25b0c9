//! Checks that no saved mark is lost, and that no mark overwrites another without a warning.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use grader::results::{Results, Student};

use super::course::{Course, RIGHT, style};
use super::served::{Served, field};
use crate::support::{assert_contains, copy_folder, repo, write};

fn file_of_marks(course: &Course) -> PathBuf {
    fs::read_dir(course.at("out/marks"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
}

#[test]
fn a_later_mark_replaces_an_earlier_one_and_can_be_undone() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    for points in ["4", "7,5"] {
        served.act_on("right", "mark", &style(points));
    }
    course.assert_mark("right", 97.5, &[]);
    assert_contains(
        &served.page(&served.query_of("right")),
        "first gave 4 for style",
    );
    for (score, doubts) in [(94.0, &[][..]), (90.0, &["waits-for-mark"])] {
        served.act("undo", &[]);
        course.assert_mark("right", score, doubts);
    }
    assert_contains(&served.post("undo", &[]).body, "is nothing to undo");
    for bad in ["11", "-1", "NaN", "lots", ""] {
        let token = served.token("right");
        assert_eq!(
            served
                .post("mark", &[&[("on", &*token)], &style(bad)[..]].concat())
                .status,
            409,
            "{bad}"
        );
    }
}

#[test]
fn a_stale_page_is_refused_whole() {
    let Some(course) = Course::graded() else {
        return;
    };
    let (first, second) = (course.serve("first"), course.serve("second"));
    let (right, late) = (second.token("right"), second.token("late"));
    first.act_on("right", "mark", &style("4"));
    let refused = second.post("mark", &[("on", &late), ("on", &right), ("points", "50")]);
    assert_contains(
        &refused.body,
        "right has changed since this page was loaded (the last action was by first)",
    );
    course.assert_mark("right", 94.0, &[]);
    course.assert_mark("late", 80.0, &["waits-for-mark"]);

    second.act(
        "mark",
        &[
            ("on", &late),
            ("on", &second.token("right")),
            ("points", "50"),
        ],
    );
    course.assert_mark("right", 50.0, &[]);
    course.assert_mark("late", 40.0, &[]);

    first.act("item", &[("title", "Untidy"), ("points", "-1")]);
    let rubric = second.page("?rubric");
    let (item, seen) = (field("item", &rubric), field("seen", &rubric));
    let change = [
        ("item", &*item),
        ("seen", &seen),
        ("title", "Untidy"),
        ("points", "-2"),
    ];
    first.act("item", &change);
    assert_contains(
        &second.post("item", &change).body,
        "first has changed that rubric item",
    );
}

#[test]
fn marks_from_two_laptops_merge_and_a_disagreement_is_asked_about() {
    let Some(course) = Course::graded() else {
        return;
    };
    copy_folder(&course.at("out"), &course.at("laptop"));
    let (here, there) = (
        course.serve("first"),
        Served::start(&course.at("laptop"), "second"),
    );
    here.act_on("right", "mark", &style("4"));
    there.act_on("right", "mark", &style("6"));
    there.act_on("broken", "settle", &[("doubt", "does-not-build")]);
    for copy in ["out/marks", "out/marks/again"] {
        copy_folder(&course.at("laptop/marks"), &course.at(copy));
    }
    course.assert_mark("broken", 0.0, &["waits-for-mark"]);
    course.assert_mark("right", 96.0, &["markers-disagree"]);
    here.act_on("right", "accept", &[]);
    course.assert_mark("right", 96.0, &[]);
}

#[test]
fn a_full_disk_loses_nothing_that_was_acknowledged() {
    let Some(course) = Course::graded() else {
        return;
    };
    // No file may grow past two blocks, so a long comment is cut off in the middle of its line.
    let mut cramped = Command::new("sh");
    cramped.args([
        "-c",
        "trap '' XFSZ; ulimit -f 2; exec \"$0\" \"$@\"",
        env!("CARGO_BIN_EXE_grader"),
    ]);
    let served = Served::start_by(cramped, &course.at("out"), "first");
    served.act_on("right", "mark", &style("4"));
    let long = "Far too long. ".repeat(140);
    let refused = served.post(
        "comment",
        &[("on", &served.token("right")), ("comment", &long)],
    );
    assert_contains(&refused.body, "cannot write");
    assert!(
        !served
            .page(&served.query_of("right"))
            .contains("Far too long")
    );
    drop(served);
    assert_eq!(fs::read_dir(course.at("out/marks")).unwrap().count(), 1);
    course.assert_mark("right", 94.0, &[]);
}

#[test]
fn a_torn_last_line_is_passed_over_and_other_damage_is_named() {
    let Some(course) = Course::graded() else {
        return;
    };
    course.serve("first").act_on("right", "mark", &style("4"));
    let (path, line) = (
        file_of_marks(&course),
        fs::read_to_string(file_of_marks(&course)).unwrap(),
    );
    for saved in [
        // An earlier release appended several actions to one file, and such files must still be
        // read.
        format!(
            "{line}{}",
            line[..40].replace("\"format\":2", "\"format\":1")
        ),
        format!("\u{feff}{}\r\n\r\n", line.trim_end()),
    ] {
        write(&path, saved);
        course.assert_mark("right", 94.0, &[]);
    }
    let newer = line
        .replace("\"format\":2", "\"format\":3")
        .replace("\"mark\"", "\"later\"");
    for (saved, error) in [
        (format!("{}\n{line}", &line[..40]), "line 1, is damaged"),
        (line[..40].into(), "line 1, is damaged"),
        (newer, "newer grader"),
    ] {
        write(&path, saved);
        for command in [
            "export out --to canvas",
            "grade ./double class --out out",
            "review out --no-open",
        ] {
            assert_contains(&course.run(command).expect_code(2).stderr, error);
        }
    }
}

#[test]
fn a_markers_file_keeps_working_beside_the_page() {
    let Some(course) = Course::graded() else {
        return;
    };
    write(
        course.at("marks.csv"),
        "id,mark:style,extra\nright,5,1\nlate,6,\n",
    );
    course.grade("--adjustments marks.csv");
    course.serve("first").act_on("right", "mark", &style("8"));
    course.assert_mark("right", 99.0, &[]);
    course.assert_mark("late", 86.0, &[]);
    assert_contains(
        &course.grade("").stderr,
        "marks.csv, line 2 is overruled by first",
    );

    let toml = course.read("double/assignment.toml");
    write(
        course.at("double/assignment.toml"),
        toml.replace("points = 10\nmanual", "points = 7\nmanual"),
    );
    course.grade("");
    course.assert_mark("right", 96.0, &["mark-does-not-fit", "score-changed"]);
}

#[test]
fn a_folder_of_the_first_release_is_shown_and_left_as_it_is() {
    let home = tempfile::TempDir::new().unwrap();
    copy_folder(&repo("fixtures/formats/course-1/out"), home.path());
    let served = Served::start(home.path(), "first");
    let id = Results::open(home.path()).unwrap().submissions.remove(0);
    let name = Student::names(&id.students).unwrap_or(id.id);
    assert_contains(&served.page(&served.query_of(&name)), "<h2>Points</h2>");
    for query in ["", "?rubric", "?export"] {
        assert_contains(&served.page(query), "run `grader grade` again");
    }
    assert_eq!(
        served
            .post("accept", &[("on", &served.token(&name))])
            .status,
        409
    );
    assert!(!home.path().join("marks").exists() && !home.path().join("marking").exists());
}

#[test]
fn a_mark_that_would_change_nothing_is_refused_with_the_reason() {
    let Some(course) = Course::graded() else {
        return;
    };
    write(course.at("marks.csv"), "id,override,extra\nright,70,5\n");
    let warnings = course.grade("--adjustments marks.csv").stderr;
    assert_contains(
        &warnings,
        "gave 5 for extra points. That decision has no effect",
    );
    let served = course.serve("first");
    let token = served.token("right");
    let refused = served.post("mark", &[&[("on", &*token)], &style("4")[..]].concat());
    assert_eq!(refused.status, 409);
    assert_contains(&refused.body, "marks.csv, line 2 sets the final score");
    course.assert_mark("right", 70.0, &[]);
}

#[test]
fn an_edited_copy_needs_review_as_if_it_had_been_handed_in() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    let query = served.query_of("broken");
    let crashes_on_a_large_number = "n = int(input())\nprint([0, 2, 4][n])\n";
    for (text, score, doubts) in [
        (
            crashes_on_a_large_number,
            55.0,
            &["crashed", "waits-for-mark"][..],
        ),
        (RIGHT, 85.0, &["waits-for-mark"]),
    ] {
        let key = field("key", &served.page(&query));
        served.act("regrade", &[("key", &key), ("text", text)]);
        let copy = field("trial", &served.page(&format!("{query}&edit")));
        served.act_on("broken", "take", &[("trial", &copy), ("penalty", "5")]);
        course.assert_mark("broken", score, doubts);
    }
}

#[test]
fn an_action_that_is_gone_or_altered_stops_the_grader_and_can_be_got_back() {
    let Some(course) = Course::graded() else {
        return;
    };
    course.serve("first").act_on("right", "mark", &style("4"));
    course.assert_mark("right", 94.0, &[]);
    let (path, export) = (file_of_marks(&course), "export out --to canvas");
    let line = fs::read_to_string(&path).unwrap();
    write(&path, line.replace("\"value\":4.0", "\"value\":9.0"));
    assert_contains(
        &course.run(export).expect_code(2).stderr,
        "has been altered",
    );

    fs::remove_file(&path).unwrap();
    for command in [
        export,
        "grade ./double class --out out",
        "review out --no-open",
    ] {
        let error = course.run(command).expect_code(2).stderr;
        assert_contains(&error, "is missing 1 marking action by first");
    }
    // An email program may change the file's extension.
    write(
        course.at("out/marks/sent.txt"),
        course.read("out/marking/actions.jsonl"),
    );
    write(course.at("out/marks/notes.txt"), "These came on Monday.");
    course.assert_mark("right", 94.0, &[]);

    write(course.at("out/marks/.later.jsonl.icloud"), "");
    assert_contains(&course.run(export).expect_code(2).stderr, "only in iCloud");
}

#[test]
fn a_mark_that_needs_an_item_which_no_file_defines_stops_the_grader() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    served.act("item", &[("title", "Untidy"), ("points", "1")]);
    let (definition, item) = (
        file_of_marks(&course),
        field("item", &served.page("?rubric")),
    );
    served.act_on("right", "apply", &[("item", &item)]);
    drop(served);
    fs::remove_file(definition).unwrap();
    let _ = fs::remove_file(course.at("out/marking/actions.jsonl"));
    let error = course.run("export out --to canvas").expect_code(2).stderr;
    assert_contains(&error, "applies a rubric item that no file");
}

#[test]
fn an_open_page_writes_back_the_marks_of_a_folder_that_was_replaced() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    served.act_on("right", "mark", &style("4"));
    fs::rename(course.at("out"), course.at("backup")).unwrap();
    course.grade("--roster roster.csv");
    assert_contains(&served.page(""), "were missing 1 action");
    course.assert_mark("right", 94.0, &[]);
}

#[test]
fn the_reports_are_written_before_an_interrupted_run_ends() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    served.act_on("right", "mark", &style("4"));
    served.interrupt();
    assert_contains(&course.read("out/grades.csv"), "right,right,94,");
    assert_contains(&course.read("out/feedback/right.txt"), "Score: 94 / 100");
}
