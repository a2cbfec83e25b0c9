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

fn grade(variants: &[Variant], repairs: bool) -> Vec<Graded> {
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
    if repairs {
        command.env_remove("GRADER_NO_REPAIR");
    }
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
    for (graded, (_, changes, words)) in grade(variants, false).iter().zip(variants) {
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
fn a_slip_is_shown_in_the_students_own_names_and_its_repair_makes_the_mark_final() {
    if !have("g++") {
        return;
    }
    let graded = grade(&[(SQUARES, &[("[p.x] = 0;", "[p.x] == 0;")], "")], true).remove(0);
    let failure = graded.examination.failures().next().unwrap();
    assert_eq!((graded.score, graded.needs_review), (Some(90.83), false));
    assert_eq!(
        failure.finding.detail.as_deref().unwrap(),
        "These calls show it:
    TourBoard board(5, 6);
    board.mark(Point(1, 0), 1);
    board.mark(Point(3, 1), 2);
    board.mark(Point(5, 2), 3);
    board.mark(Point(4, 4), 4);
    board.unmark(Point(4, 4));  // goes wrong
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
        (OFFSETS, &[], "void undo() takes a mark back"),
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
            "marks a square",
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
            "marks a square",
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
            "void getSize(int &r, int &c) const ?",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "int ways(Point p, Point out[8]) const { int n = 0; for (Move m : MOVES) if \
                 (isLegal(p + m)) out[n++] = p + m; return n; }\nprivate:",
            )],
            "int ways(Point p, Point out[8]) const ?",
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
        (
            SQUARES,
            &[(
                PRIVATE,
                "int numDirections() const { return 8; }\nint luck() const { return m_rows + 7; }\nprivate:",
            )],
            "int numDirections() const ?",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "int &operator[](Point p) { return m_board[p.y][p.x]; }\nprivate:",
            )],
            "gives a square's number",
        ),
        (
            SQUARES,
            &[("const Move MOVES[8] = {", "/*"), ("Move(2, -1)};", "*/")],
            "marks a square",
        ),
        (
            SQUARES,
            &[
                (
                    "m_board[p.y][p.x] = number;",
                    "m_board[p.y][p.x] = ++visits;",
                ),
                ("[p.x] = 0;", "[p.x] = 0, --visits;"),
                ("<iomanip>", "<iomanip>\nint visits;"),
            ],
            "takes a mark back",
        ),
        (
            SQUARES,
            &[(
                "out << std::setw(4) << board.m_board[y][x];",
                "if (board.m_board[y][x]) out << std::setw(4) << board.m_board[y][x]; else out << \"   -\";",
            )],
            "prints the board",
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
            "squares: `board.isOnBoard(Point(5, 3))` gives true",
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
            "squares: `board.isOnBoard(Point(-1, 1))` gives true",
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
            "squares: `board.isVisited(Point(1, 0))` gives false",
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
            "marking: `board.mark(Point(3, 1), 2)`",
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
        (
            SQUARES,
            &[(
                "void TourBoard::unmark(Point p) {\n    m_board[p.y][p.x] = 0;",
                "void unmark(Point p) {",
            )],
            "`void unmark(Point p)` is declared, but never written",
        ),
        (SQUARES, &[("public:", "")], "add `public:`"),
        (
            SQUARES,
            &[("const int MAX_SIDE", "int boardsMade;\nconst int MAX_SIDE")],
            "defines `boardsMade`",
        ),
        (
            SQUARES,
            &[("Move(1, 2), ", "Move(2, 2), ")],
            "moves: `MOVES` lacks the move (1, 2)",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "template <class P> bool fits(P p) const { \
                 return p.x >= 0 && p.y >= 0 && p.x <= m_cols && p.y < m_rows; }\nprivate:",
            )],
            "squares: `board.fits(",
        ),
        (
            SQUARES,
            &[(
                PRIVATE,
                "private:\n#ifndef NDEBUG\nbool fits(Point p) const { \
                 return p.x >= 0 && p.y >= 0 && p.x <= m_cols && p.y < m_rows; }\n#endif",
            )],
            "squares: `board.fits(",
        ),
        (
            OFFSETS,
            &[("    --m_visited;\n", "")],
            "undoing: after a call of `undo`",
        ),
        (
            OFFSETS,
            &[("= ++m_visited", "= m_visited++")],
            "marking: `board.visit(",
        ),
        (OFFSETS, &[(", m_visited(0)", "")], "marking: `board.visit("),
        (
            OFFSETS,
            &[(
                "    if (!isLegal(step)) return false;",
                "    if (!isLegal(step)) return !++m_visited;",
            )],
            "marking: after `makeMove` has refused a move",
        ),
        (
            OFFSETS,
            &[("m_rows * m_cols", "m_rows * m_rows")],
            "progress: `board.isComplete()`",
        ),
    ];
    assert_all(
        variants,
        |score, _| (60.0..100.0).contains(&score),
        failures,
    );
}

#[test]
#[ignore = "slow: builds and grades a class"]
fn what_only_a_name_suggests_goes_to_a_person_and_costs_nothing() {
    let variants: &[Variant] = &[
        (
            SQUARES,
            &[(
                "getCols() const { return m_cols",
                "getCols() const { return m_rows",
            )],
            "`int getCols() const` gives the number of rows",
        ),
        (
            OFFSETS,
            &[
                ("isLegal", "tryable"),
                ("bool TourBoard::makeMove", "void TourBoard::makeMove"),
                ("bool makeMove", "void makeMove"),
                (
                    "    if (!tryable(step)) return false;\n    visit(position() + step);\n    return true;",
                    "visit(position() + step);",
                ),
                ("return m_board[square.y][square.x];", "return 0;"),
            ],
            "tells whether a square is on the board and no more",
        ),
        (
            SQUARES,
            &[
                ("[p.x] != 0", "[p.x] == 0"),
                ("!isVisited(p)", "isVisited(p)"),
            ],
            "with the opposite answer to the one that its name suggests",
        ),
        (
            OFFSETS,
            &[(
                "visitNumber(position() + step) == 0",
                "visitNumber(position() + step) >= 0",
            )],
            "tells whether a square is on the board and no more",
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
            "no method was found that marks a square",
        ),
        (
            SQUARES,
            &[("isOnBoard(p) && !isVisited(p)", "isOnBoard(p)")],
            "is on the board and no more",
        ),
        (
            SQUARES,
            &[("isOnBoard(p) && !isVisited(p)", "!isVisited(p)")],
            "is visited and no more",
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
    assert_all(variants, |score, _| score <= 25.0, failures);
}
