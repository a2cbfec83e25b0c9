//! Runs `grader verify` as a user would.

use std::fs::File;

use grader::judges::tour::{Facing, Puzzle};
use tourboard::{Point, Size};

use crate::printing::{Path, finding, name};
use crate::support::{Outcome, assert_contains, grader, run};

const HANDOUT: &str =
    "21 16 11  4 23\n10  5 22 17 12\n15 20  7 24  3\n 6  9  2 13 18\n 1 14 19  8 25\n";

fn verify(output: impl AsRef<[u8]>, arguments: &str) -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    crate::support::write(&file, output);
    run(grader()
        .arg("verify")
        .args(arguments.split(' '))
        .stdin(File::open(&file).unwrap()))
}

fn handout_path() -> Path {
    let numbers: Vec<usize> = HANDOUT
        .split_whitespace()
        .map(|number| number.parse().unwrap())
        .collect();
    let place = |number| numbers.iter().position(|&found| found == number).unwrap() as i32;
    let squares = (1..=25)
        .map(place)
        .map(|at| Point::new(at % 5, 4 - at / 5))
        .collect();
    Path {
        size: Size { rows: 5, cols: 5 },
        squares,
    }
}

#[test]
fn the_handouts_example_passes_strictly() {
    let outcome = verify(HANDOUT, "--size 5x5 --start 0,0 --strict --json").expect_code(0);
    assert_eq!(
        outcome.json(),
        serde_json::json!({"verdict": "tour", "message": "a valid tour"})
    );
}

#[test]
fn every_swap_that_breaks_the_handouts_example_is_refused() {
    let strict = Facing::Fixed {
        row_zero_on_top: false,
        mirrored: false,
    };
    for (a, b) in (0..25).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let swapped = handout_path().swapping(a, b);
        let found = name(finding(
            swapped.plain(),
            Puzzle::new(5, 5, 0, 0),
            |question| question.facing = strict,
        ));
        assert_eq!(
            found == "tour",
            swapped.is_tour() && a != 0,
            "{} and {}: {found}",
            a + 1,
            b + 1
        );
        assert_ne!(found, "unreadable");
    }
}

#[test]
fn a_fault_is_drawn_and_explained() {
    let output = handout_path().swapping(7, 24).plain();
    let shown = verify(&output, "--size 5 --start a1").expect_code(1).stdout;
    assert!(
        shown.starts_with("✗ 5x5 from (0, 0): move 7 → 8 is not a knight's move\n"),
        "{shown}"
    );
    assert_contains(&shown, "2 |  15  20  [7] 24   3");
    assert_contains(
        &shown,
        "The knight goes from (2, 2) to (4, 0), which is 2 across and 2 down.",
    );
    let json = verify(&output, "--size 5 --start a1 --json")
        .expect_code(1)
        .json();
    assert_eq!(
        [&json["verdict"], &json["fault"]],
        ["invalid", "illegal-jump"]
    );
}

#[test]
fn only_strict_minds_which_way_up_the_board_is() {
    verify(HANDOUT, "--size 5x5 --start 0,4").expect_code(0);
    let json = verify(HANDOUT, "--size 5x5 --start 0,4 --strict --json")
        .expect_code(1)
        .json();
    assert_eq!(json["fault"], "wrong-start");
}

#[test]
fn claims_circuits_and_silence_set_the_exit_code() {
    for (output, arguments, code, verdict) in [
        ("No tour.", "--size 4 --start 0,0", 0, "no-tour"),
        ("No tour.", "--size 5 --start 0,0", 1, "false-no-tour"),
        ("No tour.", "--size 5 --start 0,0 --circuit", 0, "no-tour"),
        (HANDOUT, "--size 5 --start 0,0 --circuit", 1, "invalid"),
        ("", "--size 4 --start 0,0", 1, "unreadable"),
    ] {
        assert_eq!(
            verify(output, &format!("{arguments} --json"))
                .expect_code(code)
                .json()["verdict"],
            verdict
        );
    }
}

#[test]
fn bad_usage_names_its_cause() {
    for (arguments, cause) in [
        ("--size 5x6 --start 0,5", "Y from 0 to 4"),
        ("--size 5x6 --start -1,0", "not on a 5x6 board"),
        ("--size five --start 0,0", "ROWSxCOLS"),
        (
            "missing.txt --size 5 --start 0,0",
            "cannot read missing.txt",
        ),
    ] {
        assert_contains(&verify(HANDOUT, arguments).expect_code(2).stderr, cause);
    }
}

#[test]
fn the_solvers_own_formats_pass_strictly() {
    for format in ["board", "moves", "json"] {
        for (size, start) in [("5x6", "1,0"), ("30x27", "3,4")] {
            let mut solve = std::process::Command::new(crate::support::knights_tour());
            let tour = run(solve.args(["solve", size, "--start", start, "--format", format]))
                .expect_code(0);
            verify(
                tour.stdout,
                &format!("--size {size} --start {start} --strict"),
            )
            .expect_code(0);
        }
    }
}

#[test]
fn a_large_board_is_checked_and_not_drawn() {
    let path = Path::solving(Puzzle::new(200, 150, 7, 9));
    let arguments = "--size 200x150 --start 7,9";
    assert_eq!(
        verify(path.plain(), arguments).expect_code(0).stdout,
        "✓ 200x150 from (7, 9): a valid tour\n"
    );
    assert_contains(
        &verify(path.swapping(20_000, 20_001).plain(), arguments)
            .expect_code(1)
            .stdout,
        "20000 → 20001",
    );
}
