//! Checks that correct classes get full marks with no review, whatever their methods are called.

use super::*;

#[test]
#[ignore = "slow: builds and grades a class"]
fn a_right_class_gets_full_marks_unasked() {
    let variants: &[Variant] = &[
        (
            SQUARES,
            &[],
            "void mark(Point p, int number) marks a square",
        ),
        (OFFSETS, &[], "void undo() undoes a move"),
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
            "void ask() sets the board's size",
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
            "sets the board's size",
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
            "returns a square's visit number",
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
            "undoes a move",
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
