//! Part 1 with any method names: the model answers, each changed in one way.

use std::fs;

use grader::results::{Graded, Results};
use tempfile::TempDir;

use crate::support::{assert_contains, copy_folder, grader, have, repo, run, write};

/// Is told each square and its number.
const SQUARES: &str = "fixtures/solutions/tourboard-open/cpp";
/// Keeps its knight, and moves by offsets.
const OFFSETS: &str = "fixtures/solutions/tourboard/cpp";

/// A model answer, text to replace wherever it stands there, and words that the outcome must have.
type Variant<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a str);

fn grade(variants: &[Variant]) -> Vec<Graded> {
    let folder = TempDir::new().unwrap();
    for (number, (model, changes, _)) in variants.iter().enumerate() {
        let own = folder.path().join(format!("class/variant-{number:02}"));
        copy_folder(&repo(model), &own);
        let paths = ["tourboard.h", "tourboard.cpp"].map(|name| own.join(name));
        let mut text = paths
            .clone()
            .map(|path| fs::read_to_string(path).unwrap())
            .join("\0");
        for (old, new) in *changes {
            assert_contains(&text, old);
            text = text.replace(old, new);
        }
        paths
            .iter()
            .zip(text.split('\0'))
            .for_each(|(path, text)| write(path, text));
    }
    let mut command = grader();
    command
        .args(["grade", "tourboard-open", "class", "--out", "out"])
        .current_dir(folder.path());
    run(command.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"))).expect_code(0);
    Results::open(&folder.path().join("out"))
        .unwrap()
        .submissions
}

#[track_caller]
fn assert_all(
    variants: &[Variant],
    holds: impl Fn(f64, bool) -> bool,
    said: impl Fn(&Graded) -> Vec<String>,
) {
    if !have("g++") {
        return;
    }
    let mut faults = Vec::new();
    for (graded, (_, changes, words)) in grade(variants).iter().zip(variants) {
        if !holds(graded.score.unwrap(), graded.needs_review)
            || !said(graded).join("\n").contains(words)
        {
            faults.push(format!(
                "{changes:?}\n{:?} {:?}\n{:?}\n{:?}",
                graded.score,
                failures(graded),
                doubts(graded),
                roles(graded)
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn roles(graded: &Graded) -> Vec<String> {
    let roles = graded.examination.roles.iter();
    roles
        .map(|one| format!("{} {}", one.method, one.role.as_deref().unwrap_or("?")))
        .collect()
}

fn failures(graded: &Graded) -> Vec<String> {
    graded
        .examination
        .failures()
        .map(|case| format!("{}: {}", case.name, case.finding.message))
        .collect()
}

fn doubts(graded: &Graded) -> Vec<String> {
    graded
        .examination
        .doubts
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn a_slip_is_shown_in_the_students_own_names() {
    if !have("g++") {
        return;
    }
    let graded = grade(&[(SQUARES, &[("[p.x] = 0;", "[p.x] == 0;")], "")]).remove(0);
    let failure = graded.examination.failures().next().unwrap();
    assert_eq!((graded.score, graded.needs_review), (Some(94.29), true));
    assert_eq!(
        failure.finding.detail.as_deref().unwrap(),
        "These calls show it:
    TourBoard board(5, 5);
    board.mark(Point(0, 0), 1);
    board.mark(Point(2, 1), 2);
    board.unmark(Point(2, 1));
`unmark` is in tourboard.cpp, line 32."
    );
}

const PRIVATE: &str = "private:";

#[test]
#[ignore = "slow: builds and grades a class"]
fn a_right_class_gets_full_marks_unasked() {
    let variants: &[Variant] = &[
        (
            SQUARES,
            &[],
            "void mark(Point p, int number) marks a square",
        ),
        (OFFSETS, &[], "void undo() takes the last move back"),
        (
            SQUARES,
            &[("[p.y][p.x]", "[p.x][p.y]"), ("[y][x]", "[x][y]")],
            "prints the board",
        ),
        (
            SQUARES,
            &[
                ("[p.y][p.x]", "[p.x][p.y]"),
                ("p.x < m_cols", "p.x < m_rows"),
                ("p.y < m_rows", "p.y < m_cols"),
            ],
            "prints the board",
        ),
        (
            SQUARES,
            &[(
                "int y = board.m_rows - 1; y >= 0; --y",
                "int y = 0; y < board.m_rows; ++y",
            )],
            "prints the board",
        ),
        (
            SQUARES,
            &[
                (
                    "int m_board[MAX_SIDE][MAX_SIDE]",
                    "std::array<std::array<int, 15>, 15> m_board",
                ),
                ("<iostream>", "<iostream>\n#include <array>"),
            ],
            "is visited",
        ),
        (
            SQUARES,
            &[
                ("int m_rows;", "const std::size_t m_rows;"),
                ("int m_cols;", "const std::size_t m_cols;"),
            ],
            "gives the rows",
        ),
        (
            SQUARES,
            &[
                ("class TourBoard {", "namespace chess {\nclass TourBoard {"),
                ("};\n\n#endif", "};\n}\nusing namespace chess;\n#endif"),
                (
                    "std::ostream &operator<<(std::ostream &out, const TourBoard &board) {",
                    "std::ostream &chess::operator<<(std::ostream &out, const TourBoard &board) {",
                ),
            ],
            "prints the board",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "TourBoard(const TourBoard &other) { *this = other; }\n~TourBoard() {}\nprivate:",
            )],
            "copies the board",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "void ask() { do std::cin >> m_rows >> m_cols; while (m_rows > 15 || m_cols > \
                 15); }\nprivate:",
            )],
            "void ask() gives a board its size",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "void getSize(int &r, int &c) const { r = m_rows; c = m_cols; }\n\
                 static int maxSize() { return 15; }\nprivate:",
            )],
            "gives the rows and the columns",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "int ways(Point p, Point out[8]) const { int n = 0; for (Move m : MOVES) if \
                 (isLegal(p + m)) out[n++] = p + m; return n; }\nprivate:",
            )],
            "the legal moves",
        ),
        (
            SQUARES,
            &[
                (
                    "int m_board[MAX_SIDE][MAX_SIDE];",
                    "int m_board[MAX_SIDE][MAX_SIDE];\n};\nstruct Spare {",
                ),
                (
                    "#include <iomanip>",
                    "#include <iomanip>\nvoid main() { TourBoard b(3, 3); }",
                ),
            ],
            "marks a square",
        ),
        (
            OFFSETS,
            &[
                ("makeMove(Move step);", "makeMove(int i);"),
                (
                    "makeMove(Move step) {",
                    "makeMove(int i) {\nMove step = MOVES[i];",
                ),
            ],
            "bool makeMove(int i) marks a square",
        ),
        (
            OFFSETS,
            &[
                (
                    "const Move MOVES[8] = {",
                    "const Move MOVES[8] = {/* anticlockwise */",
                ),
                (
                    "return side > MAX_SIDE ? MAX_SIDE : side;",
                    "if (side > 15) std::exit(1);\nreturn side;",
                ),
            ],
            "gives a board its size",
        ),
    ];
    assert_all(
        variants,
        |score, is_asked| score == 100.0 && !is_asked,
        roles,
    );
}

#[test]
#[ignore = "slow: builds and grades a class"]
fn one_slip_costs_a_little_and_is_named() {
    let variants: &[Variant] = &[
        (
            SQUARES,
            &[("p.x < m_cols", "p.x <= m_cols")],
            "squares: `board.isOnBoard(Point(5, 0))` gives true",
        ),
        (
            SQUARES,
            &[
                ("p.x < m_cols", "p.x < m_rows"),
                ("p.y < m_rows", "p.y < m_cols"),
            ],
            "squares: `board.isOnBoard(",
        ),
        (
            SQUARES,
            &[("p.x >= 0 && ", "")],
            "squares: `board.isOnBoard(Point(-1, 0))` gives true",
        ),
        (
            SQUARES,
            &[("isOnBoard(p) && !isVisited(p)", "isOnBoard(p)")],
            "squares: `board.isLegal(Point(0, 0))` gives true",
        ),
        (
            SQUARES,
            &[("isOnBoard(p) && !isVisited(p)", "!isVisited(p)")],
            "uses an index outside its array",
        ),
        (
            SQUARES,
            &[(
                "isOnBoard(p) && !isVisited(p)",
                "!isVisited(p) && isOnBoard(p)",
            )],
            "uses an index outside its array",
        ),
        (
            SQUARES,
            &[("[p.x] != 0", "[p.x] > 1")],
            "squares: `board.isVisited(Point(0, 0))` gives false",
        ),
        (
            SQUARES,
            &[
                ("[y][x] == 0", "[y][x] = 0"),
                ("isFull() const", "isFull()"),
            ],
            "progress: `board.isFull()`",
        ),
        (
            SQUARES,
            &[("int y = 0; y < m_rows", "int y = 1; y < m_rows")],
            "progress: `board.isFull()` gives true",
        ),
        (
            SQUARES,
            &[("x < m_cols; ++x", "x < m_rows; ++x")],
            "progress: `board.isFull()` gives",
        ),
        (
            SQUARES,
            &[("    return true;\n", "")],
            "ends without a `return`",
        ),
        (
            SQUARES,
            &[("x < m_cols; ++x", "x < m_cols; x + 1")],
            "progress: `board.isFull()` never finishes",
        ),
        (
            SQUARES,
            &[("m_board[p.y][p.x] = number", "m_board[p.x][p.y] = number")],
            "marking: `board.mark(",
        ),
        (
            SQUARES,
            &[("= number;", "= 1;")],
            "marking: `board.mark(Point(1, 0), 2)`",
        ),
        (
            SQUARES,
            &[(
                "getCols() const { return m_cols",
                "getCols() const { return m_rows",
            )],
            "getters: `board.getCols()` gives 5",
        ),
        (
            SQUARES,
            &[("x < board.m_cols", "x < board.m_rows")],
            "printing: `cout << board`",
        ),
        (
            SQUARES,
            &[("x < board.m_cols", "x < MAX_SIDE")],
            "printing: `cout << board`",
        ),
        (
            SQUARES,
            &[(", m_board() {}", " {}")],
            "zeros: `TourBoard board(5, 5)` leaves m_board[0][0] unset",
        ),
        (
            SQUARES,
            &[("std::min(cols, MAX_SIDE)", "cols")],
            "limit: `TourBoard board(5, 16)`",
        ),
        (
            SQUARES,
            &[("std::min(cols, MAX_SIDE)", "std::min(rows, MAX_SIDE)")],
            "size: `TourBoard board(5, 6)`",
        ),
        (
            SQUARES,
            &[
                ("bool TourBoard::isOnBoard", "bool isOnBoard"),
                (
                    "(Point p) const {\n    return p.x >= 0 && p.x < m_cols && p.y >= 0 && p.y < \
                     m_rows;",
                    "(Point p) { return true;",
                ),
            ],
            "is declared, but never written",
        ),
        (SQUARES, &[("public:", "")], "add `public:`"),
        (
            OFFSETS,
            &[("    --m_visited;\n", "")],
            "undoing: once `undo` has been called",
        ),
        (
            OFFSETS,
            &[("= ++m_visited", "= m_visited++")],
            "marking: `board.place(",
        ),
        (OFFSETS, &[(", m_visited(0)", "")], "marking: `board.place("),
        (
            OFFSETS,
            &[(
                "    if (!isLegal(step)) return false;",
                "    if (!isLegal(step)) return !++m_visited;",
            )],
            "marking: once `makeMove` has been called",
        ),
        (
            OFFSETS,
            &[("m_rows * m_cols", "m_rows * m_rows")],
            "progress: `board.isComplete()`",
        ),
    ];
    assert_all(
        variants,
        |score, is_asked| (60.0..100.0).contains(&score) && is_asked,
        failures,
    );
}

#[test]
#[ignore = "slow: builds and grades a class"]
fn what_only_a_name_suggests_goes_to_a_person_and_costs_nothing() {
    let variants: &[Variant] = &[
        (
            SQUARES,
            &[(PRIVATE, "int luck() const { return m_rows + 7; }\nprivate:")],
            "`board.luck()` gives 12, and `luck` fits no role",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "void save(const char *name) const { std::cout << name; }\nprivate:",
            )],
            "not known how to call",
        ),
        (
            SQUARES,
            &[
                ("[p.x] != 0", "[p.x] == 0"),
                ("!isVisited(p)", "isVisited(p)"),
            ],
            "if it tells whether a square is visited",
        ),
        (
            OFFSETS,
            &[(
                "visitNumber(position() + step) == 0",
                "visitNumber(position() + step) >= 0",
            )],
            "`board.isLegal(Move(-2, -1))` gives true",
        ),
        (
            SQUARES,
            &[
                ("void mark", "bool mark"),
                ("void TourBoard::mark", "bool TourBoard::mark"),
                (
                    "m_board[p.y][p.x] = number;",
                    "return isLegal(p) && m_board[p.y][p.x] != number;",
                ),
            ],
            "`mark` fits no role",
        ),
        (
            OFFSETS,
            &[("    if (m_visited == 0) return;\n", "")],
            "`board.undo()` uses an index outside",
        ),
    ];
    assert_all(
        variants,
        |score, is_asked| score == 100.0 && is_asked,
        doubts,
    );
}

#[test]
#[ignore = "slow: builds and grades a class"]
fn stubs_earn_little() {
    let variants: &[Variant] = &[
        ("assignments/tourboard/starter/cpp", &[], ""),
        (
            "assignments/tourboard-open/starter/cpp",
            &[],
            "nothing makes a board yet",
        ),
    ];
    assert_all(variants, |score, _| score <= 20.0, failures);
}
