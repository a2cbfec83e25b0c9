//! Any output is read and judged without a panic, and nothing passes where no tour exists.
#![no_main]

use grader::judges::tour::{Facing, Puzzle, TourQuestion, verify};
use grader::report;
use grader::results::Verdict;
use grader::transcript::read;

libfuzzer_sys::fuzz_target!(|output: &[u8]| {
    for (rows, cols) in [(0, 0), (0, 5), (1, 1), (3, 4), (4, 4), (5, 5), (8, 8)] {
        let puzzle = Puzzle::new(rows, cols, 0, 0);
        if let Some(board) = read(output, puzzle.size).board {
            assert!(
                board
                    .visits()
                    .iter()
                    .all(|visit| board.size().contains(visit.square))
            );
        }
        for facing in [
            Facing::Any,
            Facing::Fixed {
                row_zero_on_top: true,
                mirrored: false,
            },
        ] {
            let question = TourQuestion {
                facing,
                ..TourQuestion::new(puzzle)
            };
            let Some(finding) = verify(output, &question) else {
                continue;
            };
            assert!(finding.verdict != Verdict::Tour || puzzle.is_solvable(false));
            finding.drawing.as_ref().map(report::draw);
        }
    }
});
