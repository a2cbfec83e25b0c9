//! Checks that a class with one bug loses only a few points, and that the bug is named.

use super::*;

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
        "These calls show the problem:
    TourBoard board(5, 6);
    board.mark(Point(1, 0), 1);
    board.mark(Point(3, 1), 2);
    board.mark(Point(5, 2), 3);
    board.mark(Point(4, 4), 4);
    board.unmark(Point(4, 4));  // goes wrong
`unmark` is in tourboard.cpp, line 32."
    );
}

#[test]
#[ignore = "slow: builds and grades a class"]
fn one_slip_costs_a_little_and_is_named() {
    let variants: &[Variant] = &[
        (
            SQUARES,
            &[("p.x < m_cols", "p.x <= m_cols")],
            "squares: `board.isOnBoard(Point(5, 3))` returns true",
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
            "squares: `board.isOnBoard(Point(-1, 1))` returns true",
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
            "squares: `board.isVisited(Point(1, 0))` returns false",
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
            "progress: `board.isFull()` returns true",
        ),
        (
            SQUARES,
            &[("x < m_cols; ++x", "x < m_rows; ++x")],
            "progress: `board.isFull()` returns",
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
            "zeros: `TourBoard board(5, 5)` leaves m_board[0][0] uninitialised",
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
            "is declared, but never defined",
        ),
        (
            SQUARES,
            &[(
                "void TourBoard::unmark(Point p) {\n    m_board[p.y][p.x] = 0;",
                "void unmark(Point p) {",
            )],
            "`void unmark(Point p)` is declared, but never defined",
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
            "moves: `MOVES` is missing the move (1, 2)",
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
            "marking: after `makeMove` has rejected a move",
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
fn stubs_earn_little() {
    let variants: &[Variant] = &[
        ("assignments/tourboard/starter/cpp", &[], ""),
        (
            "assignments/tourboard-open/starter/cpp",
            &[],
            "no constructor or method sets up a new board correctly yet",
        ),
    ];
    assert_all(variants, |score, _| score <= 25.0, failures);
}
