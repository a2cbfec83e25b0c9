//! Checks that a method whose name disagrees with its behaviour needs review and costs nothing.

use super::*;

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
            "`int getCols() const` returns the number of rows",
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
            "tells whether a square is on the board and does nothing else",
        ),
        (
            SQUARES,
            &[
                ("[p.x] != 0", "[p.x] == 0"),
                ("!isVisited(p)", "isVisited(p)"),
            ],
            "its answer is the opposite of what its name suggests",
        ),
        (
            OFFSETS,
            &[(
                "visitNumber(position() + step) == 0",
                "visitNumber(position() + step) >= 0",
            )],
            "tells whether a square is on the board and does nothing else",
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
            "is on the board and does nothing else",
        ),
        (
            SQUARES,
            &[("isOnBoard(p) && !isVisited(p)", "!isVisited(p)")],
            "is visited and does nothing else",
        ),
    ];
    assert_all(
        variants,
        |score, is_asked| score == 100.0 && is_asked,
        doubts,
    );
}
