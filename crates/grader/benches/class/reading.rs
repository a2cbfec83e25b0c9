//! Measures how long large outputs take to read, compared with only splitting them into words and
//! parsing each as a number.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Duration;

use grader::judges::SeededRandom;
use grader::judges::tour::{Puzzle, TourQuestion, verify};
use grader::results::Verdict;
use tourboard::{Point, Size};

use crate::timed;

const FLOOD_BYTES: usize = 10_000_000;

pub fn report() {
    println!("\nReading and judging one output");
    let small = Size { rows: 5, cols: 5 };
    let repeated = |text: &str| text.repeat(FLOOD_BYTES / text.len()).into_bytes();
    let mut rng = SeededRandom::new("noise");
    let floods = [
        (
            "10 MB of noise",
            (0..FLOOD_BYTES).map(|_| rng.below(256) as u8).collect(),
        ),
        ("10 MB of prompts", repeated("Invalid input, try again: ")),
        ("10 MB of digits", repeated("1 ")),
        (
            "10 MB of squares",
            repeated("Trying (1, 2)\nBack to (0, 0)\n"),
        ),
        (
            "10 MB of boards",
            repeated("1 0 0 0 3\n0 0 2 0 0\n0 0 0 4 0\n0 5 0 0 0\n0 0 0 0 0\n\n"),
        ),
    ];
    for (name, output) in floods {
        compare(name, &output, small, false);
    }
    let large = Size {
        rows: 1000,
        cols: 1000,
    };
    compare("a 1000x1000 tour", board(large).as_bytes(), large, true);
}

fn board(size: Size) -> String {
    let tour = knights_tour::solve(size, Point::default()).unwrap();
    let mut text = String::new();
    for y in (0..size.rows as i32).rev() {
        (0..size.cols as i32).for_each(|x| {
            write!(text, "{:8}", tour.visit_number(Point::new(x, y)).unwrap()).unwrap()
        });
        text.push('\n');
    }
    text
}

fn compare(name: &str, output: &[u8], size: Size, is_tour: bool) {
    let baseline = best_of_three(|| {
        black_box(
            String::from_utf8_lossy(output)
                .split_whitespace()
                .filter_map(|word| word.parse::<u32>().ok())
                .count(),
        );
    });
    let time = best_of_three(|| {
        let puzzle = Puzzle {
            size,
            start: Point::default(),
        };
        let question = TourQuestion::new(puzzle);
        assert_eq!(
            verify(output, &question).is_some_and(|finding| finding.verdict == Verdict::Tour),
            is_tour
        );
    });
    println!(
        "  {name:22}{:8.2} s  {:.0} times splitting it",
        time.as_secs_f64(),
        time.div_duration_f64(baseline)
    );
}

fn best_of_three(work: impl Fn()) -> Duration {
    (0..3).map(|_| timed(&work)).min().unwrap()
}
