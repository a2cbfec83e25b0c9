//! Any output is read and judged without a panic, and nothing passes where no tour exists.
#![no_main]

use grader::assignment::tour::Puzzle;
use grader::judge::answer::{Facing, Question, judge};
use grader::results::Verdict;
use grader::{report, transcript};
use knights_tour::{Point, Size};

libfuzzer_sys::fuzz_target!(|output: &[u8]| {
    for (rows, cols) in [(1, 1), (3, 4), (4, 4), (5, 5), (8, 8)] {
        let puzzle = Puzzle {
            size: Size { rows, cols },
            start: Point::new(0, 0),
        };
        let reading = transcript::read(output, puzzle.size);
        for facing in [
            Facing::Any,
            Facing::Fixed {
                row_zero_on_top: true,
                mirrored: false,
            },
        ] {
            let question = Question {
                puzzle,
                circuit: false,
                facing,
                says_no: reading.says_no(),
                finished: true,
            };
            let Some(finding) = judge(&reading, &question) else {
                continue;
            };
            assert!(finding.verdict != Verdict::Tour || puzzle.is_solvable(false));
            finding.drawing.as_ref().map(report::draw);
        }
    }
});
