//! Checks that a correct tour passes in every layout, and that a wrong tour passes in none.

use grader::judges::tour::Puzzle;
use grader::transcript::read;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use tourboard::Size;

use crate::printing::layouts::{BOARDS, LISTS};
use crate::printing::{Path, finding, name, outcome};

fn puzzles() -> [Puzzle; 5] {
    [
        Puzzle::new(3, 4, 0, 0),
        Puzzle::new(5, 5, 2, 2),
        Puzzle::new(6, 5, 1, 0),
        Puzzle::new(3, 8, 3, 0),
        Puzzle::new(10, 10, 3, 8),
    ]
}

/// Applies `change` to some tours, prints them in every layout, and checks that each gets one of
/// the `wanted` outcomes.
#[track_caller]
fn assert_in_every_layout(change: fn(&Path) -> Path, after: &str, wanted: &[&str]) {
    let mut misread = Vec::new();
    for puzzle in puzzles() {
        let path = change(&Path::solving(puzzle));
        for (layout, print) in BOARDS.iter().chain(LISTS) {
            let found = outcome(
                format!("Rows, columns and start?\n{}{after}", print(&path)),
                puzzle,
            );
            if !wanted.contains(&found.as_str()) {
                misread.push(format!("{layout} at {}: {found}", puzzle.size));
            }
        }
    }
    assert!(
        misread.is_empty(),
        "wanted {wanted:?}, but got {misread:#?}"
    );
}

#[test]
fn a_tour_passes_in_every_layout() {
    assert_in_every_layout(Path::clone, "", &["tour"]);
}

#[test]
fn a_bad_step_is_found_in_every_layout() {
    let near_the_end = |path: &Path| path.swapping(path.squares.len() - 3, path.squares.len() - 2);
    assert_in_every_layout(near_the_end, "Solved!\n", &["illegal-jump", "wrap-around"]);
}

#[test]
fn a_stuck_knight_is_found_in_every_layout() {
    assert_in_every_layout(
        |path| path.first(path.squares.len() - 3),
        "Solved!\n",
        &["unvisited"],
    );
}

#[test]
fn a_denial_outranks_a_partial_path_in_every_layout() {
    assert_in_every_layout(
        |path| path.first(path.squares.len() - 3),
        "No tour.\n",
        &["false-no-tour"],
    );
}

const CHATTER: &[&str] = &[
    "",
    "\n",
    "Knight's Tour v2.0, 19 January 2024\n",
    "Enter rows (3-15): Enter columns (3-15): Enter start, e.g. (0, 0): \n",
    "MENU\n1. Solve\n2. Help\n3. Quit\n",
    "Solving a 5 x 5 board from (2, 2)...\n",
    "Tried 1,234,567 moves in 0.25 s, with 12 dead ends\n",
    "Time: 12:30:05\n",
    "Moves: (2, 1) (1, 2) (-1, 2) (-2, 1) (-2, -1) (-1, -2) (1, -2) (2, -1)\n",
    "If there is no tour, I will say so.\n",
    "Progress: 10% 20% 30% 40%\rdone\n",
    "==========================\n",
    "sh: 1: pause: not found\n",
    "Größe? 开始位置：\n",
    "Play again? (1 = yes, 0 = no)\n",
];

/// A board layout that is made by combining independent random choices.
#[derive(Clone, Debug)]
struct Composed {
    base: usize,
    width: usize,
    between: &'static str,
    frame: (&'static str, &'static str),
    rule: &'static str,
    labels: [Option<usize>; 2],
    prompt: &'static str,
}

impl Composed {
    fn print(&self, path: &Path) -> String {
        let Self {
            base,
            width,
            between,
            frame: (left, right),
            rule,
            labels: [top, side],
            prompt,
        } = *self;
        let label = |row: usize| side.map_or(String::new(), |base| format!("{:2} ", row + base));
        let cell = |number: usize| format!("{:width$}", number as i64 + base as i64 - 1);
        let rows = path.rows(cell, between, |index, row| {
            format!("{}{left}{row}{right}\n{rule}", label(index))
        });
        format!(
            "{prompt}{}{rows}",
            top.map_or(String::new(), |base| path.ruler(base) + "\n")
        )
    }
}

prop_compose! {
    fn composed()(
        base in 0..2usize,
        width in 0..5usize,
        between in select(&[" ", "\t", "|", " | ", ", ", "│", "][", "||"][..]),
        frame in select(&[("", ""), ("|", "|"), ("[", "]"), ("║ ", " ║"), ("\x1b[7m", "\x1b[0m")][..]),
        rule in select(&["", "\n", "-----\n", "+--+--+\n", "- - - -\n", "├─┼─┤\n"][..]),
        labels in [proptest::option::of(0..2usize), proptest::option::of(0..2usize)],
        prompt in select(&["", "Start: ", "Pick from 0 to 4 ", "Start, e.g. 0 0: "][..]),
    ) -> Composed {
        Composed { base, width, between, frame, rule, labels, prompt }
    }
}

fn solvable() -> impl Strategy<Value = Puzzle> {
    (3..10usize, 3..10usize, 0..9, 0..9)
        .prop_map(|(rows, cols, x, y)| Puzzle::new(rows, cols, x % cols as i32, y % rows as i32))
        .prop_filter("has a tour", |puzzle| puzzle.is_solvable(false))
}

/// Prints a path in one layout, surrounded by other messages, with any kind of line ending.
#[derive(Clone, Debug)]
struct Printer {
    layout: Result<Index, Composed>,
    chatter: [Vec<&'static str>; 2],
    line_end: &'static str,
}

impl Printer {
    fn print(&self, path: &Path) -> String {
        let answer = match &self.layout {
            Ok(index) => index.get(&[BOARDS, LISTS].concat()).1(path),
            Err(composed) => composed.print(path),
        };
        [self.chatter[0].concat(), answer, self.chatter[1].concat()]
            .concat()
            .replace('\n', self.line_end)
    }
}

fn printer() -> impl Strategy<Value = Printer> {
    let chatter = || proptest::collection::vec(select(CHATTER), 0..4);
    let layout = prop_oneof![any::<Index>().prop_map(Ok), composed().prop_map(Err)];
    (
        layout,
        [chatter(), chatter()],
        select(&["\n", "\r\n", "\r"][..]),
    )
        .prop_map(|(layout, chatter, line_end)| Printer {
            layout,
            chatter,
            line_end,
        })
}

const FRAGMENTS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "12",
    "-1",
    "99999999999",
    "1.5",
    "1.0e+",
    " ",
    " ",
    " ",
    "\n",
    "\n",
    "\r",
    "\x08",
    "(",
    ")",
    "[",
    "]",
    "|",
    ",",
    ".",
    ":",
    "K",
    "a",
    "no tour",
    "é",
    "\x1b[",
    "H",
    "A",
    ";",
    "\0",
    "1 2 3\n",
    "(0,0) (1,2) (2,0) ",
];

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_tour_passes(puzzle in solvable(), printer in printer()) {
        let output = printer.print(&Path::solving(puzzle));
        prop_assert_eq!(outcome(&output, puzzle), "tour", "{}", output);
    }

    #[test]
    fn no_path_with_a_fault_passes(
        puzzle in solvable(),
        printer in printer(),
        kind in 0..3,
        places in any::<[Index; 2]>(),
    ) {
        let mut path = Path::solving(puzzle);
        let [a, b] = places.map(|place| place.index(path.squares.len()));
        match kind {
            0 => path.squares.swap(a, b),
            1 => path.squares[a] = path.squares[b],
            _ => path.squares.truncate(a.max(2)),
        }
        prop_assume!(!path.is_tour());
        let output = printer.print(&path);
        let found = outcome(&output, puzzle);
        prop_assert!(found != "tour" && found != "no-tour", "{}", output);
    }

    #[test]
    fn arbitrary_bytes_never_panic(bytes in proptest::collection::vec(any::<u8>(), 0..300), puzzle in solvable()) {
        prop_assert_ne!(outcome(bytes, puzzle), "tour");
    }

    #[test]
    fn jumbled_fragments_never_panic(
        fragments in proptest::collection::vec(select(FRAGMENTS), 0..120),
        [rows, cols] in [select(&[0, 1, 2, 3, 4, usize::MAX][..]), select(&[0, 1, 2, 3, 4, usize::MAX][..])],
    ) {
        let output = fragments.concat();
        let board = read(output.as_bytes(), Size { rows, cols }).board;
        let found = name(finding(&output, Puzzle::new(rows, cols, 0, 0), |_| {}));
        prop_assert!(found != "tour" || board.is_some_and(|board| board.visits().len() == rows * cols));
    }
}
