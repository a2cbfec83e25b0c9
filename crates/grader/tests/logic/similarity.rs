//! Tests `grader similarity` on disguised copies and on honest work.
//!
//! In `fixtures/similarity`, each `LANGUAGE-copy-*` is a disguised copy of `LANGUAGE-original`.

use std::fs;
use std::path::Path;

use crate::support::{Outcome, assert_contains, copy_folder, grader, repo, run, write};
use serde_json::Value;
use tempfile::TempDir;

/// A temporary folder of submissions.
struct Class(TempDir);

impl Class {
    fn of(fixtures: &[&str]) -> Self {
        let class = Self(tempfile::tempdir().unwrap());
        for name in fixtures {
            copy_folder(
                &repo("fixtures/similarity").join(name),
                &class.0.path().join("class").join(name),
            );
        }
        class
    }

    fn add(&self, path: &str, contents: impl AsRef<[u8]>) {
        write(self.0.path().join(path), contents);
    }

    fn compare(&self, assignment: &str, submissions: impl AsRef<Path>, flags: &[&str]) -> Outcome {
        run(grader()
            .current_dir(self.0.path())
            .args(["similarity", assignment])
            .arg(submissions.as_ref())
            .args(flags))
    }

    fn json(&self) -> Value {
        self.compare("knights-tour", "class", &["--json"])
            .expect_code(0)
            .json()
    }

    fn page(&self) -> String {
        fs::read_to_string(self.0.path().join("graded/knights-tour/similarity.html")).unwrap()
    }
}

fn fixture(path: &str) -> String {
    fs::read_to_string(repo("fixtures/similarity").join(path)).unwrap()
}

fn pairs(json: &Value) -> Vec<(&str, &str, f64)> {
    let pairs = json["pairs"].as_array().unwrap().iter();
    pairs
        .map(|pair| {
            (
                pair["a"].as_str().unwrap(),
                pair["b"].as_str().unwrap(),
                pair["score"].as_f64().unwrap(),
            )
        })
        .collect()
}

/// Generates code that differs for every `seed`.
fn own_code(seed: usize) -> String {
    (0..30)
        .map(|line| format!("int f{line}(int x) {{ return x * {seed}{line} + {line}{seed}; }}\n"))
        .collect()
}

#[test]
fn every_disguised_copy_ranks_well_above_every_honest_pair() {
    let json = Class::of(&[])
        .compare("knights-tour", repo("fixtures/similarity"), &["--json"])
        .expect_code(0)
        .json();
    let pairs = pairs(&json);
    assert!(pairs.is_sorted_by(|x, y| x.2 >= y.2));
    let is_copy = |a: &str, b: &str| {
        a.split('-').next() == b.split('-').next() && !format!("{a}{b}").contains("honest")
    };
    let (copies, honest): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|(a, b, _)| is_copy(a, b));
    assert_eq!(copies.len(), 7, "{copies:?}");
    assert!(copies.iter().all(|pair| pair.2 > 0.55), "{copies:?}");
    assert!(honest.iter().all(|pair| pair.2 < 0.4), "{honest:?}");
}

#[test]
fn names_comments_layout_and_encoding_change_nothing() {
    let class = Class::of(&["cpp-copy-renamed"]);
    let windows = format!(
        "\u{feff}{}",
        fixture("cpp-original/KnightsTour.cpp").replace('\n', "\r\n")
    );
    class.add(
        "class/saved/TOUR.CPP",
        windows
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(pairs(&class.json()), [("cpp-copy-renamed", "saved", 1.0)]);
}

#[test]
fn padding_does_not_hide_a_copy() {
    let class = Class::of(&["cpp-original", "cpp-copy-renamed"]);
    class.add(
        "class/cpp-copy-renamed/padding.cpp",
        (1..9).map(own_code).collect::<String>(),
    );
    assert_eq!(pairs(&class.json())[0].2, 1.0);
}

#[test]
fn starter_and_supplied_code_do_not_count() {
    let class = Class::of(&[]);
    copy_folder(
        &repo("assignments/knights-tour"),
        &class.0.path().join("course"),
    );
    for (student, seed) in [("a", 1), ("b", 2)] {
        class.add(
            &format!("class/{student}/main.cpp"),
            own_code(7) + &own_code(8) + &own_code(seed),
        );
    }
    assert_eq!(pairs(&class.json()).len(), 1);
    class.add("course/starter/cpp/given.cpp", own_code(7));
    class.add("course/supplied/cpp/given.h", own_code(8));
    assert_eq!(
        pairs(
            &class
                .compare("./course", "class", &["--json"])
                .expect_code(0)
                .json()
        ),
        []
    );
}

#[test]
fn what_most_of_the_class_shares_does_not_count() {
    let class = Class::of(&["cpp-honest-class"]);
    let from_the_lecture = fixture("cpp-original/KnightsTour.cpp");
    for seed in 1..=12 {
        class.add(
            &format!("class/student-{seed}/main.cpp"),
            from_the_lecture.clone() + &own_code(seed),
        );
    }
    class.add(
        "class/copier/main.cpp",
        from_the_lecture.clone() + &own_code(3),
    );
    class.add("class/idle/main.cpp", &from_the_lecture);
    let json = class.json();
    assert_eq!(pairs(&json), [("copier", "student-3", 1.0)]);
    assert_contains(
        json["notes"]["idle"].as_str().unwrap(),
        "too little code is left",
    );
}

#[test]
fn a_ring_that_is_most_of_a_small_class_is_still_found() {
    let class = Class::of(&["cpp-honest-class", "cpp-honest-globals", "c-honest"]);
    for member in 1..=5 {
        class.add(
            &format!("class/ring-{member}/main.cpp"),
            fixture("cpp-original/KnightsTour.cpp"),
        );
    }
    assert_eq!(
        pairs(&class.json())
            .iter()
            .filter(|pair| pair.2 > 0.9)
            .count(),
        10
    );
}

#[test]
fn a_copy_of_a_model_answer_is_found() {
    let class = Class::of(&["rust-copy-reordered", "rust-honest-path"]);
    class.add("answers/rust/main.rs", fixture("rust-original/main.rs"));
    class.add(
        "answers/rust-again/main.rs",
        fixture("rust-original/main.rs"),
    );
    let json = class
        .compare(
            "knights-tour",
            "class",
            &["--json", "--solutions", "answers"],
        )
        .expect_code(0)
        .json();
    let found: Vec<_> = pairs(&json)
        .into_iter()
        .map(|(a, b, _)| format!("{a} {b}"))
        .collect();
    assert_eq!(
        found,
        [
            "rust-copy-reordered model-solution/rust",
            "rust-copy-reordered model-solution/rust-again"
        ]
    );

    class.add("empty/notes.txt", "");
    for (folder, cause) in [("empty", "no source code"), ("missing", "cannot read")] {
        assert_contains(
            &class
                .compare("knights-tour", "class", &["--solutions", folder])
                .expect_code(2)
                .stderr,
            cause,
        );
    }
}

#[test]
fn the_page_lines_up_moved_functions() {
    let class = Class::of(&["python-original", "python-copy-reordered"]);
    let outcome = class.compare("knights-tour", "class", &[]).expect_code(0);
    assert_contains(&outcome.stdout, "found 1 pair");
    let page = class.page();
    for (copy, original) in [
        ("def options(", "def jumps("),
        ("tail = search(", "rest = solve("),
        ("def display(", "def show("),
    ] {
        assert!(
            page.lines()
                .any(|row| row.contains(copy) && row.contains(original)),
            "{copy} is not beside {original}"
        );
    }
}

#[test]
fn students_text_stays_text_and_odd_submissions_are_named() {
    let class = Class::of(&[]);
    let code = own_code(1).replace('\n', " // </td></pre><script>alert(1)</script>\x1b[2J\n");
    class.add("class/a&b/main.cpp", &code);
    class.add("class/plain/it's&.cpp", &code);
    class.add("class/essay/essay.txt", "I ran out of time.");
    class.add("class/huge/main.cpp", "1,".repeat(30_000));
    let json = class.json();
    assert!(json["notes"]["essay"].is_string(), "{json}");
    assert_contains(json["notes"]["huge"].as_str().unwrap(), "only its first");
    let page = class.page();
    assert_contains(&page, "&lt;script&gt;alert(1)");
    assert!(!page.contains("<script") && !page.contains('\x1b') && !page.contains("it's&"));
}

#[test]
fn the_submissions_are_never_written_to() {
    let class = Class::of(&["c-original", "c-honest"]);
    class
        .compare("knights-tour", "class", &["--out", "class"])
        .expect_code(2);
    assert!(!class.0.path().join("class/similarity.html").exists());
}
