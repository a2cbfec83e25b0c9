//! Tests the verdict for complete program outputs. This file holds the helpers that the submodules
//! share.

mod choosing_the_answer;
mod lists;
mod wrong_boards;

use std::fs;

use grader::judges::tour::{Facing, Puzzle};
use grader::results::Bug;
use grader::transcript::read;
use tourboard::{Point, Size};

use crate::printing::{self, Path, finding, name, outcome};

const STRICT: Facing = Facing::Fixed {
    row_zero_on_top: false,
    mirrored: false,
};

fn five() -> (Puzzle, Path) {
    (
        Puzzle::new(5, 5, 0, 0),
        Path::solving(Puzzle::new(5, 5, 0, 0)),
    )
}

fn as_saved(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace("\r\n", "\n").replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        text.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
}

#[test]
fn every_fixture_gets_its_verdict_however_it_is_saved() {
    let table = fs::read_to_string(crate::support::repo("fixtures/transcripts/cases.tsv")).unwrap();
    assert_eq!(table.lines().skip(1).count(), 80);
    for line in table.lines().skip(1) {
        let [file, size, start, verdicts, fault, _] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line:?} does not have six fields");
        };
        let puzzle = Puzzle {
            size: knights_tour::parse_size(size).unwrap(),
            start: start.parse().unwrap(),
        };
        let wanted = if fault == "-" { verdicts } else { fault };
        let text =
            fs::read_to_string(crate::support::repo("fixtures/transcripts").join(file)).unwrap();
        for (form, bytes) in as_saved(&text).iter().enumerate() {
            let found = outcome(bytes, puzzle);
            assert!(
                wanted.split('|').any(|name| name == found),
                "{file} in form {form} is {found}, not {wanted}"
            );
        }
    }
}

#[test]
fn blanks_may_be_only_spaces() {
    let (puzzle, path) = five();
    let output = path.first(20).cells(
        |n| {
            if n == 0 {
                "   ".into()
            } else {
                format!("{n:3}")
            }
        },
        "",
    );
    assert_eq!(outcome(output + "Done\n", puzzle), "unvisited");
}

#[test]
fn the_smallest_boards_are_read() {
    assert_eq!(
        outcome("Rows: Columns: Start: 1\n", Puzzle::new(1, 1, 0, 0)),
        "tour"
    );
    assert_eq!(
        outcome("Sizes go from 1\n", Puzzle::new(1, 1, 0, 0)),
        "unreadable"
    );
    assert_eq!(outcome("1 0\n0 0\n", Puzzle::new(2, 2, 0, 1)), "unvisited");
    assert_eq!(
        outcome("1 0 0 0\nNo tour\n", Puzzle::new(1, 4, 0, 0)),
        "no-tour"
    );
}

#[test]
fn a_reply_to_a_size_with_no_squares_is_read() {
    let (_, tour) = five();
    for (rows, cols) in [(0, 0), (0, 5), (5, 0)] {
        let size = Size { rows, cols };
        for prompt in [
            "Rows (max 15): 1 2\n3 4\n",
            "Rows, from 1 to 15: 0 0 0\n",
            "(0, 0) (1, 1)\n",
        ] {
            assert_eq!(read(prompt.as_bytes(), size).board, None, "{prompt}");
        }
        let board = read(tour.plain().as_bytes(), size).board.unwrap();
        assert!(board.is_full() && board.size() == tour.size);
    }
}
