//! Measures the time that watching a solver's search adds, compared with compiling that solver.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use grader::assignment::Assignment;
use grader::build::Variant;
use grader::course::read_one;
use grader::examine::{Examiner, KeptOutput};
use grader::sandbox::Sandbox;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");
const TRIES: usize = 5;

/// For each language: a correct solver, its undo statement, the text that replaces that statement
/// in a buggy copy, and its compile command.
const SOLVERS: [[&str; 4]; 5] = [
    [
        "solutions/knights-tour/cpp",
        "board.undo();",
        "",
        "g++ -O2 KnightsTour.cpp tourboard.cpp -o ../made",
    ],
    [
        "benchmark",
        "board[y][x] = 0;",
        "0;",
        "gcc -O2 tour.c -o ../made",
    ],
    [
        "solutions/knights-tour/rust",
        "board.undo();",
        "",
        "cargo build --release --offline --quiet --target-dir ../made",
    ],
    [
        "languages/java",
        "board[y][x] = 0;",
        "",
        "javac -d ../made Solver.java",
    ],
    [
        "languages/python",
        "board[y][x] = 0",
        "",
        "python3 -m py_compile tour.py search.py",
    ],
];

pub fn report(assignment: &Assignment, scratch: &Path) {
    println!("\nFollowing a search, the median of {TRIES}: bare compile, right, without its undo");
    for (place, [fixture, undo, no_undo, compile]) in SOLVERS.into_iter().enumerate() {
        let folder = scratch.join(format!("{place}/solver"));
        let model = read_one(&Path::new(FIXTURES).join(fixture), assignment).unwrap();
        let language = &assignment.languages[model.language.as_ref().unwrap()];
        let mut files = model.files().unwrap();
        files.extend(assignment.supplied(language));
        let [right, faulty] = [undo, no_undo].map(|in_its_place| {
            for mut file in files.clone() {
                file.bytes = file.text().replace(undo, in_its_place).into();
                file.write_under(&folder).unwrap();
            }
            cost_of_following(assignment, &folder)
        });
        let bare = median(|| {
            let _ = fs::remove_dir_all(folder.join("../made"));
            let (program, args) = compile.split_once(' ').unwrap();
            let mut command = Command::new(program);
            command.args(args.split(' ')).current_dir(&folder);
            assert!(command.output().unwrap().status.success());
        });
        let [bare, right, faulty] = [bare, right, faulty].map(|time| time.as_secs_f64());
        println!(
            "  {:8}{bare:6.2} s{right:6.2} s{:5.1} times{faulty:6.2} s{:5.1} times",
            language.name,
            right / bare,
            faulty / bare
        );
    }
}

/// Returns the extra time that examining one test case takes when the search is watched.
fn cost_of_following(assignment: &Assignment, folder: &Path) -> Duration {
    let sandbox = Sandbox::contained_with(env!("CARGO_BIN_EXE_grader")).unwrap();
    let cases = [assignment.case_named("4x5@0,0").unwrap()];
    let examiner = Examiner::new(assignment, &sandbox, &cases, KeptOutput::Excerpts);
    let submission = read_one(folder, assignment).unwrap();
    let sources = &submission.programs(assignment).unwrap().unwrap()[0];
    let followed = median(|| {
        let search = examiner.examine_sources(sources, None).search.unwrap();
        assert_eq!(search.not_followed, None);
    });
    followed.saturating_sub(median(|| {
        let build = examiner.builder.build(sources, Variant::Optimised).unwrap();
        assert_eq!(
            examiner.examine_program(&build.program.unwrap()).search,
            None
        );
    }))
}

fn median(work: impl Fn()) -> Duration {
    let mut times = [(); TRIES].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    times.sort();
    times[TRIES / 2]
}
