//! Checks that files which earlier releases wrote still open, with nothing lost. The fixtures are
//! frozen copies of such files, so never edit them.

use std::fs;

use grader::assignment::policy::{Penalty, UnknownTimeRule};
use grader::assignment::{Assignment, Group, GroupKind, Policy, TOML_NAME};
use grader::judges::{Input, ScriptedRunner};
use grader::results::{Doubt, Results};
use grader::sandbox::{Ending, Limits};
use serde_json::Value;
use sha2::{Digest, Sha256};
use toml::Table;

use crate::scripts::{graded, printing};
use crate::support::{assert_contains, copy_folder, grader, have, read_json, repo, run, write};

/// Opens a frozen TOML file, together with the supplied files and harnesses of the assignment that
/// it came from.
fn frozen(name: &str, came_from: &str) -> Assignment {
    let mut files = Assignment::open(&repo(came_from).join(name)).unwrap().files;
    let toml = files
        .iter_mut()
        .find(|file| file.path == TOML_NAME)
        .unwrap();
    toml.bytes = fs::read(repo(&format!("fixtures/formats/{name}-1.toml"))).unwrap();
    Assignment::from_files(name, files).unwrap()
}

#[test]
fn every_key_of_an_assignment_for_each_judge_opens() {
    for (name, came_from) in FROZEN {
        let assignment = frozen(name, came_from);
        let written: Table = assignment.file(TOML_NAME).unwrap().text().parse().unwrap();
        for (key, value) in written {
            assert_opened(&assignment, &key, value);
        }
    }
}

/// The frozen files list every key explicitly, so they show that the defaults have not changed.
#[test]
fn the_built_in_languages_are_those_that_were_spelt_out() {
    for name in ["knights-tour", "knights-path"] {
        let today = Assignment::built_in(name).unwrap();
        // Java's command has gained one option since, which only makes a program start sooner.
        let spelt_out = format!("{:?}", frozen(name, "assignments").languages).replace(
            r#""-XX:+UseSerialGC", "#,
            r#""-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "#,
        );
        // C++ has gained one standard, which is tried only after all the others have failed.
        let spelt_out = spelt_out.replace(r#""gnu++14"]"#, r#""gnu++14", "gnu++98"]"#);
        assert_eq!(format!("{:?}", today.languages), spelt_out);
        assert_eq!(
            format!("{:?}", today.for_students().unwrap().languages),
            spelt_out
        );
    }
}

const FROZEN: [(&str, &str); 4] = [
    ("knights-tour", "assignments"),
    ("tourboard", "assignments"),
    ("knights-path", "assignments"),
    ("leap-year", "fixtures/assignments"),
];

/// Checks that the assignment's value for `key` equals `value` parsed by itself, which shows that
/// no default replaced it.
#[track_caller]
fn assert_opened(assignment: &Assignment, key: &str, value: toml::Value) {
    match key {
        "format" => assert_eq!(value.as_integer(), Some(1)),
        "name" => assert_read_as(&assignment.name, value),
        "title" => assert_read_as(&assignment.title, value),
        "folder" => assert_read_as(&assignment.folder, value),
        "judge" => assert_read_as(&assignment.judge, value),
        "language" => {
            // No key sets this field, which is worked out when the assignment is loaded.
            let mut languages = assignment.languages.clone();
            for language in languages.values_mut() {
                language.has_built_in_lookup = false;
            }
            assert_read_as(&languages, value);
        }
        "hints" => assert_read_as(&assignment.hints, value),
        "partial_credit" => assert_read_as(&assignment.partial_credit, value),
        "policy" => assert_policy(assignment.policy.as_ref().unwrap()),
        "limits" => {
            assert_limits(assignment.run_limits, value.get("run"));
            assert_limits(assignment.build_limits, value.get("build"));
        }
        "group" => {
            let written = value.as_array().unwrap();
            assert_eq!(assignment.groups.len(), written.len());
            for (group, written) in assignment.groups.iter().zip(written) {
                assert_group(group, written);
            }
        }
        _ => panic!("nothing compares `{key}`"),
    }
}

#[track_caller]
fn assert_read_as<T: serde::de::DeserializeOwned + std::fmt::Debug>(
    opened: &T,
    value: toml::Value,
) {
    assert_eq!(
        format!("{opened:?}"),
        format!("{:?}", value.try_into::<T>().unwrap())
    );
}

fn number(value: &toml::Value) -> f64 {
    value.clone().try_into().unwrap()
}

fn assert_limits(limits: Limits, written: Option<&toml::Value>) {
    const MEGABYTE: f64 = 1048576.0;
    for (key, value) in written
        .and_then(toml::Value::as_table)
        .into_iter()
        .flatten()
    {
        let opened = match key.as_str() {
            "cpu_seconds" => limits.cpu.as_secs_f64(),
            "wall_seconds" => limits.wall.as_secs_f64(),
            "memory_mb" => limits.memory_bytes as f64 / MEGABYTE,
            "output_mb" => limits.output_bytes as f64 / MEGABYTE,
            "disk_mb" => limits.disk_bytes as f64 / MEGABYTE,
            "processes" => limits.processes as f64,
            _ => panic!("nothing compares `{key}`"),
        };
        assert_eq!(opened, number(value), "{key}");
    }
}

fn assert_group(group: &Group, written: &toml::Value) {
    let [name, title, hint] =
        ["name", "title", "hint"].map(|key| written.get(key).and_then(toml::Value::as_str));
    assert_eq!(
        [
            Some(&*group.name),
            Some(&group.title),
            group.hint.as_deref()
        ],
        [name, title, hint]
    );
    assert_eq!(group.hidden, written.get("hidden").is_some());
    assert_eq!(group.points, written.get("points").map_or(0.0, number));
    let kind = match written.get("penalty") {
        Some(penalty) => GroupKind::Penalty(number(penalty)),
        None if written.get("manual").is_some() => GroupKind::Manual,
        None if group.points == 0.0 => GroupKind::Note,
        None => GroupKind::Shared,
    };
    assert_eq!(group.kind, kind);
    let mut tables = written.as_table().unwrap().values();
    let draw = tables
        .find_map(|table| table.get("draw"))
        .map(|draw| number(draw) as usize);
    assert_eq!(group.pools.last().unwrap().draw, draw, "{}", group.name);
}

fn assert_policy(policy: &Policy) {
    let times = [policy.due, policy.cut_off.unwrap()].map(|clock| policy.show_clock(clock));
    assert_eq!(
        times,
        ["Fri 22 Jan 2027 17:00 EST", "Wed 27 Jan 2027 17:00 EST"]
    );
    assert_eq!(
        (policy.grace.as_mins(), policy.per_day),
        (15, Penalty::Percent(10.0))
    );
    assert_eq!(
        [policy.when_unknown, policy.when_marked_late],
        [UnknownTimeRule::OnTime, UnknownTimeRule::OneDay]
    );
}

/// Each `.cases` file lists what the first release ran: a group, a case, and a digest of its input.
#[test]
fn every_case_of_each_assignment_is_what_it_was() {
    for (name, came_from) in FROZEN {
        let assignment = frozen(name, came_from);
        let mut silent = ScriptedRunner::new(|_: &Input, _| printing("", Ending::Exited(0)));
        let mut found = String::new();
        for case in graded(&assignment, &assignment.all_cases(), &mut silent)
            .examination
            .cases
        {
            let digest = hex::encode(&Sha256::digest(case.exchange.unwrap().input)[..4]);
            found += &format!("{} {} {digest}\n", case.group, case.name);
        }
        let stored = fs::read_to_string(repo(&format!("fixtures/formats/{name}-1.cases"))).unwrap();
        assert_eq!(found, stored, "{name}");
    }
}

#[test]
fn a_stored_seed_draws_the_stored_cases() {
    let results = Results::open(&repo("fixtures/formats/results-1.json")).unwrap();
    let drawn = frozen("knights-tour", "assignments").drawn_cases(results.seed);
    let drawn: Vec<&str> = drawn.iter().map(|case| case.name.as_str()).collect();
    let mut stored: Vec<&str> = results.submissions[0]
        .examination
        .cases
        .iter()
        .map(|case| case.name.as_str())
        .collect();
    // Cases that only make notes are not stored.
    stored.extend(["convention", "2x16@0,0", "3x4@7,7"]);
    assert_eq!(drawn, stored);
}

/// Asserts that `new` has everything that `old` has. The sentences under `review` and `to_settle`
/// are not compared word for word, because the grader writes them again from each doubt's fields.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let kept = new.get(key).unwrap_or_else(|| panic!("`{key}` is lost"));
                match key.as_str() {
                    "review" => assert_eq!(
                        value.as_array().map(Vec::len),
                        kept.as_array().map(Vec::len)
                    ),
                    "to_settle" => {
                        assert!(kept.as_str().is_some_and(|words| !words.is_empty()))
                    }
                    _ => assert_keeps(value, kept),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (old, new) in old.iter().zip(new) {
                assert_keeps(old, new);
            }
        }
        _ => assert_eq!(old, new),
    }
}

#[test]
fn doubts_that_were_stored_as_sentences_still_tell_a_routine_mark() {
    let results = Results::open(&repo("fixtures/formats/results-1.json")).unwrap();
    let doubts = &results.submissions[2].examination.doubts;
    assert!(matches!(doubts[0], Doubt::Unclassified { .. }));
    let stored = read_json(repo("fixtures/formats/results-1.json"));
    assert_eq!(doubts[0].to_string(), stored["submissions"][2]["review"][0]);
    assert_eq!(
        doubts[1..],
        [Doubt::WaitsForMark {
            group: "Style".into()
        }]
    );
}

/// A copy of a frozen course, whose `inputs.json` names the copy's own folders.
fn copy_of_course(name: &str) -> tempfile::TempDir {
    let course = tempfile::tempdir().unwrap();
    copy_folder(&repo("fixtures/formats").join(name), course.path());
    let here = course.path().to_str().unwrap().replace('\\', "/");
    let path = course.path().join("out/inputs.json");
    let inputs = fs::read_to_string(&path).unwrap();
    write(path, inputs.replace("/tmp/course", &here));
    course
}

/// `marking-1` was marked in the browser, with a rubric item, a comment, an edited copy, an undo,
/// and a settled doubt of a kind that is no longer raised.
#[test]
fn marks_from_the_browser_open_whole_and_outlast_a_regrade() {
    let course = copy_of_course("marking-1");
    let out = course.path().join("out");
    let before = read_json(out.join("results.json"));
    assert_keeps(
        &before,
        &serde_json::to_value(Results::open(&out).unwrap()).unwrap(),
    );
    // Marking again writes the reason for each change to a score in this release's words.
    let reworded = before
        .to_string()
        .replace(
            "With a marker's edit to double.py, it earns 90",
            "After a marker edited double.py, your program earns 90",
        )
        .replace(
            "For needing that edit",
            "Points taken off because the marker had to edit your code",
        );
    let expected: Value = serde_json::from_str(&reworded).unwrap();
    let assert_marks_are_kept = |after: Value| {
        for at in 0..5 {
            for key in ["score", "needs_review", "steps", "rubric", "line_comments"] {
                assert_keeps(
                    &expected["submissions"][at][key],
                    &after["submissions"][at][key],
                );
            }
        }
    };

    // If the results are older than the saved marks, they are recalculated from `marking/` and
    // `marks/`.
    let mut behind = before.clone();
    behind["marks_digest"] = Value::Null;
    behind["submissions"][0]["score"] = 0.into();
    write(out.join("results.json"), behind.to_string());
    run(grader().arg("export").arg(&out).args(["--to", "canvas"])).expect_code(0);
    assert_marks_are_kept(read_json(out.join("results.json")));

    if have("python3") {
        let flags = ["grade", "./double", "class", "--no-sandbox", "--out", "out"];
        run(grader().args(flags).current_dir(&course)).expect_code(0);
        assert_marks_are_kept(read_json(out.join("results.json")));
    }
}

/// `actions-2.jsonl` holds a second marker's actions on `marking-1`. They have the scores that the
/// marker saw, undos and a redo, a deleted item, an order for the rubric, and a finding that was
/// struck out.
#[test]
fn actions_of_the_second_format_open_whole() {
    let course = copy_of_course("marking-1");
    let out = course.path().join("out");
    let actions = fs::read(repo("fixtures/formats/actions-2.jsonl")).unwrap();
    write(out.join("marks/second.jsonl"), actions);
    run(grader().arg("export").arg(&out).args(["--to", "canvas"])).expect_code(0);
    let all = Results::open(&out).unwrap().submissions;
    let of = |id: &str| all.iter().find(|graded| graded.id == id).unwrap();
    assert!(all.iter().all(|graded| !graded.needs_review));
    assert_eq!(
        [of("waiting").score, of("accepted").score],
        [Some(7.0), Some(98.0)]
    );
    assert_eq!(of("wrong").struck_out, ["bug:wrong-output"]);
}

/// `course-1` holds a class, a roster, a marker's file, and the `--out` that was made of them.
#[test]
fn an_out_folder_opens_whole_and_regrades_as_it_was_graded() {
    let course = copy_of_course("course-1");
    let out = course.path().join("out");
    let before = read_json(out.join("results.json"));
    assert_keeps(
        &before,
        &serde_json::to_value(Results::open(&out).unwrap()).unwrap(),
    );

    let mut export = grader();
    export.arg("export").arg(&out).args(["--to", "brightspace"]);
    assert_contains(
        &run(&mut export).expect_code(0).stdout,
        ",ada,10,#\n,bo,5,#\n",
    );
    let marks = fs::read_to_string(course.path().join("marks.csv")).unwrap();
    write(course.path().join("marks.csv"), format!("{marks}\n"));
    assert_contains(&run(&mut export).expect_code(2).stderr, "has changed since");

    if have("python3") {
        let mut grade = grader();
        grade
            .arg("grade")
            .arg(repo("fixtures/assignments/leap-year"))
            .arg(course.path().join("class"));
        run(grade.arg("--no-sandbox").arg("--out").arg(&out)).expect_code(0);
        let after = read_json(out.join("results.json"));
        assert_eq!(
            [&after["seed"], &after["missing"]],
            [&before["seed"], &before["missing"]]
        );
        for at in 0..3 {
            for key in [
                "id",
                "score",
                "needs_review",
                "students",
                "groups",
                "comments",
            ] {
                assert_keeps(
                    &before["submissions"][at][key],
                    &after["submissions"][at][key],
                );
            }
        }
    }
}

#[test]
fn results_open_whole_and_export() {
    let path = repo("fixtures/formats/results-1.json");
    assert_keeps(
        &read_json(&path),
        &serde_json::to_value(Results::open(&path).unwrap()).unwrap(),
    );
    let exported = run(grader().arg("export").arg(&path).args(["--to", "canvas"])).expect_code(0);
    assert_contains(&exported.stdout, "Bo Fenn,4102,4102,bfenn,,24.6");
}

#[test]
fn results_of_a_newer_format_are_refused_and_kept() {
    let out = tempfile::tempdir().unwrap();
    let newer = r#"{"format": 2, "everything": "else"}"#;
    write(out.path().join("results.json"), newer);
    let export = run(grader()
        .arg("export")
        .arg(out.path())
        .args(["--to", "canvas"]));
    let grade = run(grader()
        .args(["grade", "knights-tour", "--no-sandbox", "--out"])
        .arg(out.path())
        .arg(repo("fixtures/class")));
    for outcome in [export, grade] {
        assert_contains(
            &outcome.expect_code(2).stderr,
            "a newer version of the grader",
        );
    }
    assert_eq!(
        fs::read_to_string(out.path().join("results.json")).unwrap(),
        newer
    );
}
