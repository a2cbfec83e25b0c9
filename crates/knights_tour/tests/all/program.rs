//! Runs the compiled `knights_tour` program as a user would, and checks what it prints.

use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use crate::common::{assert_tour, is_knights_move, path_of};
use knights_tour::{Point, Size, solve};

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_knights_tour"));
    command.args(arguments).env_remove("CLICOLOR_FORCE");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn run_with(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = spawn(arguments);
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_ref())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run {
        code: output.status.code().unwrap(),
        stdout,
        stderr,
    }
}

fn run(command_line: &str) -> Run {
    run_with(&command_line.split(' ').collect::<Vec<_>>(), "")
}

/// Returns the lines of the output that contain only numbers.
fn board(text: &str) -> Vec<Vec<u32>> {
    let numbers = |line: &str| {
        line.split_whitespace()
            .map(|word| word.parse().ok())
            .collect::<Option<Vec<_>>>()
    };
    text.lines().filter_map(numbers).collect()
}

fn assert_board(text: &str, rows: usize, cols: usize, start: (i32, i32)) {
    let path = path_of(&board(text));
    assert_tour(rows, cols, &path);
    assert_eq!(path[0], start);
}

#[test]
fn the_dialogue_prints_a_tour_or_the_reason_for_none() {
    let found = run_with(&[], "5\n6\n(4, 1)\n");
    assert_board(&found.stdout, 5, 6, (4, 1));
    let none = run_with(&[], "\u{feff}4\r\n4\r\n0 0");
    assert!(
        none.stdout.contains("No tour is possible") && !none.stdout.contains("Sorry"),
        "{}",
        none.stdout
    );
    assert_eq!((found.code, none.code), (0, 0));
}

#[test]
fn the_dialogue_asks_again_after_bad_input() {
    let long_line = format!("5{}6\n", " ".repeat(3000));
    let input = [
        b"five\n0\n-3\n\xff\n16\n",
        long_line.as_bytes(),
        b"5\n5\n5 0\nmiddle\nc3\n",
    ]
    .concat();
    let answer = run_with(&[], input);
    assert_eq!(
        answer.stdout.matches("Sorry").count(),
        8,
        "{}",
        answer.stdout
    );
    assert!(
        answer.stdout.contains("knights_tour solve")
            && answer.stdout.contains("x goes from 0 to 4")
    );
    assert_board(&answer.stdout, 5, 5, (2, 2));
}

#[test]
fn the_dialogue_fails_when_input_ends() {
    let answer = run_with(&[], "5\n5\n");
    assert_eq!(answer.code, 2);
    assert!(answer.stderr.contains("input ended"));
}

#[test]
fn a_board_is_rows_of_aligned_numbers_and_nothing_else() {
    for (rows, cols) in [(1, 1), (3, 4), (10, 10), (3, 3335), (401, 299)] {
        let tour = solve(Size { rows, cols }, Point::new(0, 0)).unwrap();
        let width = (rows * cols).to_string().len();
        let line = |row: Vec<u32>| {
            row.iter()
                .map(|number| format!("{number:width$}"))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let expected: String = tour.rows().map(|row| line(row.collect()) + "\n").collect();
        let answer = run(&format!("solve {rows}x{cols}"));
        assert!(
            answer.stdout == expected && answer.stderr.is_empty(),
            "{rows}x{cols}"
        );
    }
}

#[test]
fn every_format_holds_the_same_circuit() {
    let in_format =
        |format| run(&format!("solve 6x7 --start c2 --circuit --format {format}")).stdout;
    let path = path_of(&board(&in_format("board")));
    assert!(path[0] == (2, 1) && is_knights_move(path[0], path[41]));
    assert_eq!(
        in_format("moves"),
        path.iter()
            .map(|(x, y)| format!("{x},{y}\n"))
            .collect::<String>()
    );
    let json: serde_json::Value = serde_json::from_str(&in_format("json")).unwrap();
    assert_eq!(
        json,
        serde_json::json!({"rows": 6, "cols": 7, "start": [2, 1], "circuit": true, "moves": path})
    );

    let svg = in_format("svg");
    let lines = svg
        .split("points=\"")
        .skip(1)
        .flat_map(|rest| rest.split('"').next().unwrap().split(' '));
    let mut drawn: Vec<_> = lines.collect();
    drawn.dedup();
    assert_eq!(
        drawn,
        path.iter()
            .map(|(x, y)| format!("{},{}", x * 100 + 50, 550 - y * 100))
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_file_is_written_only_when_there_is_a_tour() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my tour.svg");
    let write = |size| run_with(&["solve", size, "-o", file.to_str().unwrap()], "");
    assert_eq!(write("5").stdout, "");
    assert_eq!(write("4").code, 1);
    assert!(fs::read_to_string(&file).unwrap().ends_with("</svg>\n"));
    fs::remove_dir_all(folder.path()).unwrap();
    assert!(write("5").stderr.contains("my tour.svg"));
}

#[test]
fn a_name_that_ends_in_html_is_enough_to_get_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("search.html");
    assert_eq!(
        run_with(&["solve", "5", "-o", file.to_str().unwrap()], "").code,
        0
    );
    assert!(fs::read_to_string(&file).unwrap().contains("<svg"));
}

#[test]
fn failures_have_their_own_exit_codes_and_print_no_result() {
    for (command_line, code, message) in [
        ("solve 5 --start 1,0", 1, "Try starting at (0, 0)"),
        ("solve 5 --circuit", 1, "No circuit"),
        ("solve 4 --algorithm warnsdorff", 1, "No tour"),
        (
            "solve 4 --algorithm backtrack",
            1,
            "after trying 2,222 moves",
        ),
        ("solve 5 --start -1,0", 2, "not on the 5x5 board"),
        ("solve 5 --format html", 2, "add --algorithm backtrack"),
        (
            "solve 16 --algorithm warnsdorff --format html",
            2,
            "up to 15x15",
        ),
        ("solve 0x5", 2, "at least 1"),
        ("solve 10001x10000", 2, "100 million"),
        ("solve 4294967296x4294967296", 2, "too large"),
        ("starts 99999999999x99999999999", 2, "too large"),
        ("count 8", 2, "at most 40 squares"),
        ("count 5 --start 5,5", 2, "not on the 5x5 board"),
        ("play 16", 2, "1 to 15"),
        ("solve 3x8 --start 3,0 --algorithm warnsdorff", 3, "stuck"),
        (
            "solve 6 --algorithm backtrack --budget 1000",
            3,
            "gave up after trying 1,000 moves",
        ),
        ("solve 16 --algorithm backtrack", 3, "15x15"),
    ] {
        let answer = run(command_line);
        assert_eq!(
            (answer.code, answer.stdout.as_str()),
            (code, ""),
            "{command_line}"
        );
        assert!(
            answer.stderr.contains(message),
            "{command_line}: {}",
            answer.stderr
        );
        assert!(code != 3 || !answer.stderr.to_lowercase().contains("no tour"));
    }
}

#[test]
fn the_teaching_algorithms_find_tours_and_report_their_effort() {
    let backtrack = run("solve 5 --start 2,2 --algorithm backtrack");
    assert_board(&backtrack.stdout, 5, 5, (2, 2));
    let warnsdorff = run("solve 8 --algorithm warnsdorff");
    assert_board(&warnsdorff.stdout, 8, 8, (0, 0));
    assert!(warnsdorff.stderr.contains("after trying 63 moves"));
    let circuit = path_of(&board(
        &run("solve 3x10 --circuit --algorithm backtrack").stdout,
    ));
    assert!(is_knights_move(circuit[0], circuit[29]));
}

#[test]
fn the_handouts_search_agrees_about_every_start_of_the_small_exceptions() {
    for (rows, cols) in [
        (3, 3),
        (3, 4),
        (3, 5),
        (6, 3),
        (3, 7),
        (8, 3),
        (4, 4),
        (4, 5),
    ] {
        for start in (Size { rows, cols }).squares() {
            let answer = run(&format!(
                "solve {rows}x{cols} --start {},{} --algorithm backtrack",
                start.x, start.y
            ));
            let verdict = if answer.code == 0 {
                "Backtracking found a tour"
            } else {
                "Backtracking agrees"
            };
            assert!(
                answer.stderr.contains(verdict),
                "{rows}x{cols} from {start}: {}",
                answer.stderr
            );
        }
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for arguments in [
        &["solve", "10000"][..],
        &["solve", "900", "--format", "moves"],
        &["starts", "900"],
    ] {
        let mut child = spawn(arguments);
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 100])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{arguments:?}"
        );
    }
}

#[test]
fn starts_count_and_completions_print_only_their_result() {
    assert_eq!(
        run("starts 3x7").stdout,
        "T . T . T . T\n. T . . . T .\nT . T . T . T\n"
    );
    assert_eq!(run("starts 3x4 --circuit").stdout, ". . . .\n".repeat(3));
    assert_eq!(run("count 4").stdout, "0\n");
    assert_eq!(run("count 5 --start b2").stdout, "56\n");
    assert_eq!(run("count 5x6 --circuit").stdout, "8\n");
    assert!(run("completions bash").stdout.contains("--algorithm"));
}

/// Plays the solver's tour of a board, typed as the handout has it.
fn play_a_tour(rows: usize, cols: usize) -> String {
    let squares: Vec<_> = solve(Size { rows, cols }, Point::new(0, 0))
        .unwrap()
        .squares()
        .collect();
    let moves = squares
        .windows(2)
        .map(|pair| format!("{} {}\n", pair[0].y - pair[1].y, pair[1].x - pair[0].x));
    let input = format!("{} 0\n{}", rows - 1, moves.collect::<String>());
    run_with(&["play", &format!("{rows}x{cols}")], input).stdout
}

#[test]
fn the_game_tells_a_dead_end_from_a_tour_and_from_a_circuit() {
    let dead_end = run_with(&["play"], "1 2\n2 1\n-1 -2\n-2 -1\n");
    assert!(
        dead_end
            .stdout
            .ends_with("A dead end: the knight is stuck after 4 of 64 squares.\n"),
        "{}",
        dead_end.stdout
    );
    assert!(
        play_a_tour(5, 5)
            .lines()
            .last()
            .unwrap()
            .starts_with("A tour!")
    );
    assert!(
        play_a_tour(8, 8)
            .lines()
            .last()
            .unwrap()
            .starts_with("A circuit!")
    );
}

#[test]
fn a_refused_move_names_its_rule_and_costs_no_number() {
    let input =
        "3 0\n-2147483648 0\n0 0\n1 1\n1 -2\n1 2\n-1 -2\n-2147483648 2147483647\nz99\nwhat\nA1\n";
    let game = run_with(&["play", "3x4"], input).stdout;
    let refusals: Vec<_> = game
        .lines()
        .filter(|line| line.starts_with("Rejected"))
        .collect();
    let rules = [
        "Rows go",
        "Rows go",
        "not a knight",
        "off the board",
        "visited",
        "not a knight",
        "not a knight",
        "type",
    ];
    assert_eq!(refusals.len(), rules.len(), "{game}");
    assert!(
        refusals
            .iter()
            .zip(rules)
            .all(|(refusal, rule)| refusal.contains(rule)),
        "{game}"
    );
    assert!(
        game.contains("  1  .  .  .\n  .  .  2  .\n  3  .  .  .\n") && !game.contains('\x1b'),
        "{game}"
    );
}

#[test]
fn the_game_undoes_hints_and_shows_access_numbers() {
    let game = run_with(
        &["play"],
        "undo\naccess\n1 2\nhint\n2 1\nUndo\naccess\nquit\n",
    )
    .stdout;
    for expected in [
        "nothing to undo",
        "  2  3  4  4  4  4  3  2\n  3  4  6  6  6  6  4  3\n  4  6  8  8  8  8  6  4\n",
        "Hint: -1 -2 goes to a8 (row 0, column 0), which has 1 onward move.",
        "Undid the move to d5 (row 3, column 3).",
        "  1  3  4  4  3  4  3  2\n  3  4  -  6",
        "You stopped after 1 of 64 squares.",
    ] {
        assert!(game.contains(expected), "{expected:?} is not in {game}");
    }
}
