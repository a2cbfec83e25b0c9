//! Tests submissions in plain folders: their ids, ignored files, wrapper folders, renamed files and
//! shared drop folders.

use std::collections::HashSet;

use grader::results::Doubt;
use grader::submission::Submission;

use super::*;
use crate::support::assert_contains;

#[test]
fn every_file_of_a_mixed_class_is_accounted_for() {
    let root = folder(&[
        ("ada/work/final/KnightsTour.cpp", MAIN),
        ("ada/work/final/tourboard.h", ""),
        ("ada/work/final/boards.txt", "5 5"),
        ("ada/work/final/a.out", "\x7fELF\0\0\0\0"),
        ("ada/work/final/build/CMakeFiles/id.cpp", "int main() {}"),
        ("ada/README.md", "hello"),
        ("bo/.git/HEAD", "ref"),
        ("bo/Cargo.toml", "[package]"),
        ("bo/src/main.rs", "fn main() {}"),
        ("bo/src/bin/extra.rs", "fn main() {}"),
        ("bo/target/debug/out.rs", ""),
        ("cy.cpp", "int main() {}"),
        ("dee/essay.pdf", "%PDF"),
        ("point.h", ""),
        ("notes.txt", ""),
        ("__MACOSX/._cy.cpp", ""),
        ("graded/knights-tour/results.json", "{}"),
    ]);
    let skip = [root.path().join("graded/knights-tour")];
    let class = course::read_class(root.path(), &assignment(""), None, &skip).unwrap();
    assert_eq!(ids(&class), ["ada", "bo", "cy", "dee"]);
    let [ada, bo, cy, dee] = &class.submissions[..] else {
        unreachable!()
    };
    assert_eq!(
        ada.paths(),
        ["KnightsTour.cpp", "boards.txt", "tourboard.h"]
    );
    let left_out: Vec<&str> = ada.ignored.iter().map(|file| file.path.as_str()).collect();
    assert_eq!(
        left_out,
        [
            "work/final/a.out",
            "work/final/build/CMakeFiles",
            "README.md"
        ]
    );
    assert_eq!(
        bo.paths(),
        ["Cargo.toml", "src/bin/extra.rs", "src/main.rs"]
    );
    assert_eq!(cy.paths(), ["cy.cpp"]);
    assert!(
        [ada, bo, cy]
            .iter()
            .all(|submission| submission.doubts.is_empty())
    );
    assert_eq!(dee.doubts, [Doubt::NoSource]);
    let ignored: Vec<&str> = class
        .ignored
        .iter()
        .map(|file| file.path.as_str())
        .collect();
    assert_eq!(ignored, ["__MACOSX", "notes.txt", "point.h"]);
}

#[test]
fn ids_are_safe_unique_and_stable() {
    let long = "名".repeat(80);
    let names = [
        "Ada",
        "ada",
        "a:b",
        "a?b",
        "con",
        "x.",
        "\x1b[2J",
        "Zoë",
        "Zoe\u{308}",
        "李 明",
        "=1+1",
        &long,
    ];
    let read = |names: &[&str]| {
        let paths: Vec<String> = names
            .iter()
            .map(|name| format!("{name}/main.cpp"))
            .collect();
        let files: Vec<(&str, &str)> = paths
            .iter()
            .map(String::as_str)
            .zip(names.iter().copied())
            .collect();
        class(
            &folder(&[("class.zip", zip(&files))])
                .path()
                .join("class.zip"),
        )
    };
    let all = read(&names);
    assert_eq!(
        ids(&all)
            .iter()
            .map(|id| id.to_lowercase())
            .collect::<HashSet<_>>()
            .len(),
        names.len()
    );
    for id in ids(&all) {
        assert!(
            !id.contains([':', '?', '\x1b']) && !id.ends_with('.') && id != "con" && id.len() < 230,
            "{id}"
        );
    }
    assert!(
        ["Ada", "李 明", "=1+1"]
            .iter()
            .all(|id| ids(&all).contains(id))
    );
    assert!(
        ids(&read(&names[3..]))
            .iter()
            .all(|id| ids(&all).contains(id))
    );
}

#[test]
fn one_students_folder_is_not_a_class() {
    let projects: [&[&str]; 5] = [
        &["KnightsTour.cpp", "tourboard.cpp", "tourboard.h"],
        &["Cargo.toml", "src/main.rs", "tests/board.rs"],
        &[
            "Project_1/KnightsTour.cpp",
            "TourBoard_Class/tourboard.cpp",
            "old/a.cpp",
        ],
        &["solver.cpp", "board.cpp", "board.h"],
        &["main.rs"],
    ];
    for project in projects {
        let code = |path: &str| if path.starts_with("board") { "" } else { MAIN };
        let root = folder(
            &project
                .iter()
                .map(|path| (*path, code(path)))
                .collect::<Vec<_>>(),
        );
        let error = course::read_class(root.path(), &assignment(""), None, &[]).unwrap_err();
        assert_contains(&error.to_string(), "grader check");
    }
    assert_eq!(
        ids(&class(
            folder(&[("ada/Project_1/main.cpp", MAIN), ("ada/old/main.cpp", MAIN)]).path()
        )),
        ["ada"]
    );
    assert_eq!(
        ids(&class(
            folder(&[("ada.cpp", MAIN), ("bo.cpp", MAIN), ("tourboard.h", "")]).path()
        )),
        ["ada", "bo"]
    );
}

#[test]
fn a_dropbox_may_be_sorted_by_assignment() {
    let paths = [
        "Project_1/ada/a.cpp",
        "Project_1/bo/a.cpp",
        "Project_1/cy/a.cpp",
        "TourBoard_Class/ada/a.cpp",
    ];
    assert_eq!(
        ids(&class(folder(&paths.map(|path| (path, MAIN))).path())),
        ["ada", "bo", "cy"]
    );
}

#[test]
fn renamed_files_get_their_names_back() {
    for name in [
        "tourboard-1.h",
        "tourboard (1).h",
        "tourboard(2)-3.h",
        "tourboard 2.h",
        "tourboard.h.txt",
    ] {
        let submission = one(&[("KnightsTour.cpp", MAIN), (name, "header")]);
        assert_eq!(submission.paths(), ["KnightsTour.cpp", "tourboard.h"]);
        assert_eq!(
            submission.notes,
            [format!(
                "The grader treated your file {name} as if it were named tourboard.h."
            )]
        );
        assert!(submission.doubts.is_empty());
    }
    assert_eq!(
        one(&[("Cargo-1.toml", ""), ("main-1.rs", "")]).paths(),
        ["Cargo.toml", "main.rs"]
    );
}

#[test]
fn names_that_the_student_chose_are_kept() {
    let files = [
        ("main.cpp", "#include \"board-1.h\""),
        ("board-1.h", ""),
        ("part-1.cpp", "a"),
        ("part-2.cpp", "b"),
    ];
    assert_eq!(
        one(&files).paths(),
        ["board-1.h", "main.cpp", "part-1.cpp", "part-2.cpp"]
    );
}

#[test]
fn two_versions_of_a_file_go_to_a_person() {
    let submission = one(&[
        ("main.cpp", MAIN),
        ("tourboard.h", "plain"),
        ("tourboard (1).h", "copy"),
    ]);
    assert_eq!(text(&submission, "tourboard.h"), "plain");
    assert_eq!(submission.doubts.len(), 1);
    assert!(
        one(&[
            ("main.cpp", MAIN),
            ("tourboard.h", "same"),
            ("tourboard (1).h", "same")
        ])
        .doubts
        .is_empty()
    );
}

const PART_ONE: [(&str, &str); 3] = [
    ("TourBoard_Class/tourboard.h", "part 1"),
    ("TourBoard_Class/tourboard.cpp", "part 1"),
    ("TourBoard_Class/try.cpp", "int main() {}"),
];

fn beside_part_one(files: &[(&str, &str)]) -> Submission {
    one(&[&PART_ONE, files].concat())
}

#[test]
fn the_handouts_folder_is_preferred() {
    let submission = beside_part_one(&[
        ("project 1/KnightsTour.cpp", MAIN),
        ("project 1/tourboard.h", "part 2"),
        ("project 1/tourboard.cpp", "part 2"),
    ]);
    assert_eq!(
        submission.paths(),
        ["KnightsTour.cpp", "tourboard.cpp", "tourboard.h"]
    );
    assert_eq!(text(&submission, "tourboard.h"), "part 2");
    assert_eq!(
        (
            submission.ignored.len(),
            submission.notes.len(),
            submission.doubts.len()
        ),
        (3, 0, 0)
    );
}

#[test]
fn the_other_folder_lends_only_what_is_needed() {
    let borrower = beside_part_one(&[("Project_1/KnightsTour.cpp", MAIN)]);
    assert_eq!(
        borrower.paths(),
        ["KnightsTour.cpp", "tourboard.cpp", "tourboard.h"]
    );
    assert_eq!(
        borrower.notes[0],
        "The folder Project_1 has no tourboard.h, so the grader used TourBoard_Class/tourboard.h \
         instead."
    );

    let whole = beside_part_one(&[("Project_1/KnightsTour.cpp", "int main() {}")]);
    assert_eq!(whole.paths(), ["KnightsTour.cpp"]);

    let reaching = beside_part_one(&[(
        "Project_1/main.cpp",
        "#include \"../TourBoard_Class/tourboard.h\"",
    )]);
    assert_eq!(
        reaching.paths(),
        [
            "Project_1/main.cpp",
            "TourBoard_Class/tourboard.cpp",
            "TourBoard_Class/tourboard.h"
        ]
    );

    let changed = beside_part_one(&[
        ("Project_1/main.cpp", MAIN),
        ("Project_1/tourboard.h", "all in the header"),
    ]);
    assert_eq!(changed.paths(), ["main.cpp", "tourboard.h"]);
    assert_eq!(changed.doubts.len(), 1);
}

#[cfg(unix)]
#[test]
fn links_stay_inside_and_pipes_are_not_opened() {
    use std::os::unix::fs::symlink;
    let root = folder(&[
        ("class/ada/main.cpp", MAIN),
        ("class/ada/real.h", "mine"),
        ("bo/main.cpp", "not ada's"),
    ]);
    let ada = root.path().join("class/ada");
    symlink("real.h", ada.join("tourboard.h")).unwrap();
    symlink("../../bo/main.cpp", ada.join("relative.cpp")).unwrap();
    symlink(root.path().join("bo/main.cpp"), ada.join("absolute.cpp")).unwrap();
    symlink("../../bo", ada.join("folder")).unwrap();
    symlink(".", ada.join("loop")).unwrap();
    symlink("../bo", root.path().join("class/bo")).unwrap();
    crate::support::run(std::process::Command::new("mkfifo").arg(ada.join("pipe.cpp")))
        .expect_code(0);
    let class = class(&root.path().join("class"));
    assert_eq!(ids(&class), ["ada", "bo"]);
    let ada = &class.submissions[0];
    assert_eq!(ada.paths(), ["main.cpp", "real.h", "tourboard.h"]);
    assert_eq!(text(ada, "tourboard.h"), "mine");
    assert_eq!((ada.ignored.len(), ada.doubts.len()), (5, 2));
}

#[test]
fn many_logs_do_not_crowd_out_a_data_file_that_the_source_names() {
    let logs = Vec::from_iter((0..225).map(|number| format!("logs/run{number}.txt")));
    let mut files = Vec::from_iter(logs.iter().map(|path| (path.as_str(), "1")));
    files.push(("moves.txt", "1 2"));
    files.push(("tour.c", "int main() { fopen(\"moves.txt\", \"r\"); }"));
    let submission = one(&files);
    assert_eq!(text(&submission, "moves.txt"), "1 2");
    assert_eq!(submission.ignored.len(), 25);
}
