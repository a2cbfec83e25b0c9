//! Two markers on two laptops take random actions, with copies, regrades and restarts in between.
//!
//! No action that was acknowledged may be lost. The page, the reports and the export must always agree.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use grader::grading_run::Journal;
use grader::results::Results;
use grader::text::points;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex::Regex;

use super::course::{Course, style};
use super::served::{Served, fields};
use crate::support::{assert_contains, copy_folder};

const NAMES: [&str; 3] = ["broken", "late", "right"];
const FOLDERS: [&str; 2] = ["out", "laptop"];

#[derive(Clone, Debug)]
enum Step {
    /// An action on the page: its kind, its student, and a number that it may use.
    Act(u8, usize, usize),
    /// Copies this laptop's marks over the other's.
    Copy,
    /// Grades again, with so many points for the first group.
    Regrade(u8),
    /// Starts the page again, after a kill or after Ctrl+C.
    Restart { is_killed: bool },
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        12 => (0..13_u8, 0..NAMES.len(), 0..10_usize).prop_map(|(kind, who, number)| Step::Act(kind, who, number)),
        3 => Just(Step::Copy),
        1 => prop_oneof![Just(50), Just(60)].prop_map(Step::Regrade),
        1 => any::<bool>().prop_map(|is_killed| Step::Restart { is_killed }),
    ]
}

/// Returns whether the page said that the action was saved.
fn act(served: &Served, kind: u8, name: &str, number: usize) -> bool {
    let (page, text) = (served.page(&served.query_of(name)), number.to_string());
    let rubric = served.page("?rubric");
    let one = |name, page| {
        let all = fields(name, page);
        all.get(number % all.len().max(1))
            .cloned()
            .unwrap_or_default()
    };
    let (item, seen, entry) = (
        one("item", &rubric),
        one("seen", &rubric),
        one("entry", &page),
    );
    let (token, title) = (served.token(name), format!("Item {number}"));
    let (action, mut form) = match kind {
        0 | 1 => ("accept", vec![]),
        2 => ("mark", style(&text).into()),
        3 => ("mark", vec![("of", "work"), ("points", &*text)]),
        4 => (
            "item",
            vec![("title", &*title), ("points", "1"), ("group", "style")],
        ),
        5 => ("apply", vec![("item", &*item)]),
        6 => ("comment", vec![("comment", &*title)]),
        7 => ("days-late", vec![("days", &*text)]),
        8 => ("undo", vec![]),
        9 => ("redo", vec![]),
        10 => ("undo", vec![("entry", &*entry)]),
        11 => ("redo", vec![("entry", &*entry)]),
        _ => (
            "item",
            vec![
                ("item", &*item),
                ("seen", &*seen),
                ("title", &*title),
                ("points", &*text),
            ],
        ),
    };
    form.extend((kind < 12).then_some(("on", &*token)));
    let mut answer = served.post(action, &form);
    if let Ok(done) = serde_json::from_str::<serde_json::Value>(&answer.body)
        && let Some(count) = done["question"]["count"].as_u64()
    {
        answer = served.post(
            action,
            &[&form[..], &[("confirmed", &count.to_string())]].concat(),
        );
    }
    answer.status == 200
}

fn actions_in(course: &Course, folder: &str) -> BTreeSet<String> {
    let journal = Journal::open(&course.at(folder)).unwrap();
    journal
        .ledger
        .entries()
        .map(|entry| entry.id.clone())
        .collect()
}

/// Each student's score and whether it needs review, as the queue shows them.
fn shown_by(served: &Served) -> BTreeMap<String, (String, bool)> {
    let row = r#"(?s)<bdi>(\w+)</bdi></a></th>.*?class="number">(.*?)<.*?class="tag (\w+)""#;
    let (row, page) = (Regex::new(row).unwrap(), served.page(""));
    let rows = row.captures_iter(&page);
    rows.map(|row| (row[1].into(), (row[2].into(), &row[3] != "done")))
        .collect()
}

#[track_caller]
fn assert_all_agree(course: &Course, folder: &str, served: &Served) {
    let export = format!("export {folder} --to canvas --include-unreviewed");
    let (gradebook, shown) = (course.run(&export).expect_code(0).stdout, shown_by(served));
    let grades = course.read(&format!("{folder}/grades.csv"));
    for graded in Results::open(&course.at(folder)).unwrap().submissions {
        let (id, score) = (&graded.id, points(graded.score.unwrap()));
        assert_eq!(shown[id], (score.clone(), graded.needs_review), "{id}");
        let row = gradebook.lines().find(|row| row.starts_with(id)).unwrap();
        assert!(row.ends_with(&format!(",{score}")), "{row}");
        assert_contains(&grades, &format!("{id},{id},{score},"));
        let feedback = course.read(&format!("{folder}/feedback/{id}.txt"));
        assert_contains(&feedback, &format!("Score: {score} /"));
    }
}

fn run(steps: Vec<(usize, Step)>) {
    let Some(course) = Course::graded() else {
        return;
    };
    copy_folder(&course.at("out"), &course.at("laptop"));
    let start = |side: usize| Served::start(&course.at(FOLDERS[side]), FOLDERS[side]);
    let mut pages = vec![start(0), start(1)];
    let mut known = [BTreeSet::new(), BTreeSet::new()];
    let copy_from = |side: usize| {
        let [from, to] = [side, 1 - side].map(|side| course.at(FOLDERS[side]).join("marks"));
        fs::create_dir_all(&from).unwrap();
        copy_folder(&from, &to);
    };
    for (side, step) in steps {
        let mut new_actions = 0;
        match step {
            Step::Act(kind, who, number) => {
                new_actions += usize::from(act(&pages[side], kind, NAMES[who], number))
            }
            Step::Copy => {
                copy_from(side);
                known[1 - side] = &known[0] | &known[1];
                assert_all_agree(&course, FOLDERS[1 - side], &pages[1 - side]);
            }
            Step::Regrade(points) => {
                let toml = course.read("double/assignment.toml");
                let old = if toml.contains("points = 60") {
                    "points = 60"
                } else {
                    "points = 50"
                };
                course.regrade_with(old, &format!("points = {points}"));
                course
                    .run("grade ./double class --out laptop")
                    .expect_code(0);
                assert_all_agree(&course, FOLDERS[side], &pages[side]);
            }
            Step::Restart { is_killed } => {
                let old = pages.remove(side);
                let before = shown_by(&old);
                if is_killed {
                    drop(old)
                } else {
                    old.interrupt()
                }
                pages.insert(side, start(side));
                assert_eq!(shown_by(&pages[side]), before);
            }
        }
        let now = actions_in(&course, FOLDERS[side]);
        assert!(now.is_superset(&known[side]));
        assert_eq!(now.len(), known[side].len() + new_actions);
        known[side] = now;
    }
    for side in [0, 1] {
        copy_from(side);
    }
    for side in [0, 1] {
        assert_eq!(actions_in(&course, FOLDERS[side]), &known[0] | &known[1]);
        assert_all_agree(&course, FOLDERS[side], &pages[side]);
    }
    assert_eq!(shown_by(&pages[0]), shown_by(&pages[1]));
}

/// With one marker and no regrade, nothing changes a score without that marker.
fn run_alone(actions: Vec<(u8, usize, usize)>) {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    for (kind, who, number) in actions {
        act(&served, kind, NAMES[who], number);
        let queue = served.page("");
        assert!(!queue.contains("changed after marking") && !queue.contains("markers disagree"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: RngSeed::Fixed(25),
        max_shrink_iters: 10,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_acknowledged_action_is_lost_and_every_view_agrees(
        steps in prop::collection::vec((0..2_usize, step()), 30..45),
    ) {
        run(steps);
    }

    #[test]
    fn a_marker_is_never_asked_about_their_own_changes(
        actions in prop::collection::vec((0..13_u8, 0..2_usize, 0..10_usize), 40..60),
    ) {
        run_alone(actions);
    }
}
