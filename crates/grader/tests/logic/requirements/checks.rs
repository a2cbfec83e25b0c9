//! Tests the requirements on types, arrays, stored answers, forbidden names and tree-sitter
//! queries.

use super::{assert_all, assert_built_in, result, with_requirement};
use crate::support::assert_contains;

#[test]
fn a_type_counts_when_its_data_is_worked_with() {
    assert_built_in(
        "board-class",
        Some(true),
        &[
            (
                "cpp",
                "class TourBoard { int n; void mark(); }; // HERE\n\
                 void TourBoard::mark() { n++; }\nint main() { TourBoard b; b.mark(); }",
            ),
            (
                "cpp",
                "struct TourBoard { int n; };\nTourBoard b;\nint main() { b.n = 1; }",
            ),
            (
                "c",
                "typedef struct { int n; } tour_board;\nvoid mark(tour_board *b) { b->n++; }\n\
                 int main() { mark(0); }",
            ),
            (
                "rs",
                "struct TourBoard { n: u8 }\n\
                 impl TourBoard { fn mark(&mut self) { self.n += 1 } }\n\
                 fn main() { TourBoard::default().mark() }",
            ),
            (
                "java",
                "class TourBoard { int n; void mark() { n++; } }\n\
                 class Main { public static void main(String[] a) { new TourBoard().mark(); } }",
            ),
            (
                "py",
                "class TourBoard:\n    def __init__(self):\n        self.n = 0\n    def \
                 mark(self):\n        self.n += 1\nTourBoard().mark()",
            ),
        ],
    );
    assert_built_in(
        "board-class",
        Some(false),
        &[
            ("cpp", "int main() { int TourBoard; }"),
            (
                "cpp",
                "class TourBoard { public: void print() {} }; // HERE\n\
                 int main() { TourBoard b; b.print(); }",
            ),
            (
                "cpp",
                "struct TourBoard { int n; TourBoard() { n = 0; } void mark() { n++; } };\n\
                 int main() { TourBoard b; }",
            ),
            (
                "cpp",
                "struct TourBoard { int n; TourBoard(); };\nTourBoard::TourBoard() {}\n\
                 void show(TourBoard &);\nint main() {}",
            ),
            (
                "c",
                "typedef struct { int n; } TourBoard;\nint main() { TourBoard b; }",
            ),
            (
                "rs",
                "struct TourBoard { n: u8 }\n\
                 impl TourBoard { fn mark(&mut self) { self.n += 1 } }\nfn main() {}",
            ),
            ("py", "class TourBoard:\n    pass\nTourBoard()"),
        ],
    );
}

#[test]
fn an_array_is_fixed_when_its_sides_are_constants() {
    assert_built_in(
        "board-array",
        Some(true),
        &[
            (
                "c",
                "#define N 13 // squares\n#define M (N + 2)\nint board[M][M]; // HERE\n\
                 int main() {}",
            ),
            ("c", "enum { N = 15 };\nint main() { int board[N * N]; }"),
            (
                "cpp",
                "struct B { static constexpr int N = 15; std::array<std::array<int, N>, B::N> \
                 cells; };\nint main() { B b; }",
            ),
            (
                "cpp",
                "const unsigned N = 15u, M{20};\nint board[N][M];\nint main() {}",
            ),
            (
                "rs",
                "const N: i32 = 15;\nfn main() { let board = [[0u8; N as usize]; 15_usize]; }",
            ),
            (
                "java",
                "class Main { static final int N = 15; int[][] board = new int[N][N];\n\
                 public static void main(String[] a) {} }",
            ),
            ("py", "MAX = 15\nboard = [[0] * MAX for _ in range(MAX)]"),
        ],
    );
    assert_built_in(
        "board-array",
        Some(false),
        &[
            (
                "cpp",
                "int moves[8][2];\nstruct B { std::vector<std::vector<int>> cells; }; // HERE\n\
                 int main() { B b; }",
            ),
            ("cpp", "int board[8][8]; // HERE\nint main() {}"),
            (
                "cpp",
                "struct Unused { int board[15][15]; };\nint main() {}",
            ),
            (
                "c",
                "int main() { int n = 15; int board[n][n]; char line[256]; }",
            ),
            (
                "rs",
                "fn main() {\nlet board: Vec<Vec<u8>> = make(); // HERE\n}",
            ),
            (
                "java",
                "class Main { public static void main(String[] a) {\n\
                 int[][] board = new int[n][n]; // HERE\n} }",
            ),
            ("py", "n = 15\nboard = [[0] * n for _ in range(n)]  # HERE"),
        ],
    );
}

const GRID: &str = "1, 4, 7, 10, 12, 9, 2, 5, 3, 6, 11, 8";

#[test]
fn a_stored_tour_is_found_however_it_is_written() {
    let pairs = "(0,0),(2,1),(0,2),(1,0),(3,1),(1,2),(2,0),(3,2),(1,1),(3,0),(2,2),(0,1)";
    assert_built_in(
        "no-stored-answers",
        Some(false),
        &[
            (
                "c",
                &format!("int n = 3;\nint tour[3][4] = {{{GRID}}}; // HERE\nint main() {{}}"),
            ),
            (
                "rs",
                "fn main() { let tour = [[0u8, 3, 6, 9], [11, 8, 1, 4], [2, 5, 10, 7]]; }",
            ),
            ("py", &format!("TOURS = {{(3, 4): [{pairs}]}}")),
            (
                "java",
                "class Main { int[] path = {0, 6, 8, 1, 7, 9, 2, 11, 5, 3, 10, 4};\n\
                 public static void main(String[] a) {} }",
            ),
            (
                "cpp",
                "int main() { puts(\"1 4 7 10\\n12 9 2 5\\n3 6 11 8\"); puts(\"3 6 11 8\\n\
                 12 9 2 5\\n1 4 7 10\"); }",
            ),
        ],
    );
    let files = [
        ("main.py", "print(open('tours.txt').read(), input())"),
        ("tours.txt", GRID),
    ];
    assert_eq!(
        result("no-stored-answers", &files).file.as_deref(),
        Some("tours.txt")
    );
}

#[test]
fn an_example_a_test_and_other_numbers_are_no_stored_answers() {
    let counting = Vec::from_iter((0..=225).map(|n| n.to_string())).join(", ");
    assert_built_in(
        "no-stored-answers",
        Some(true),
        &[
            (
                "c",
                &format!("// {GRID}\nint main() {{ puts(\"For example: {GRID}\"); }}"),
            ),
            (
                "c",
                &format!("int numbers[] = {{{counting}}};\nint main() {{}}"),
            ),
            (
                "rs",
                &format!("#[test]\nfn finds() {{ check([{GRID}]); }}\nfn main() {{}}"),
            ),
            (
                "py",
                &format!(
                    "'''{GRID}\n{GRID}'''\n\
                     moves = [(2,1),(1,2),(-1,2),(-2,1),(-2,-1),(-1,-2),(1,-2),(2,-1)]"
                ),
            ),
        ],
    );
}

#[test]
fn a_forbidden_name_is_found_in_calls_and_imports() {
    let keys = "check = 'forbidden'\nnames = ['system', 'std::thread', 'networkx', '<algorithm>', 'Arrays.sort']";
    let assignment = with_requirement(keys).unwrap();
    assert_all(
        &assignment,
        "extra",
        Some(false),
        &[
            ("cpp", "int main() {\nstd::system(\"pause\"); // HERE\n}"),
            ("cpp", "\n#include <algorithm> // HERE\nint main() {}"),
            ("rs", "use std::{fs, thread};\nfn main() {}"),
            ("py", "from networkx.algorithms import tournament"),
            ("py", "import os\nos.system('cls')  # HERE"),
            (
                "java",
                "class Main { public static void main(String[] a) { java.util.Arrays.sort(a); } }",
            ),
        ],
    );
    assert_all(
        &assignment,
        "extra",
        Some(true),
        &[
            (
                "cpp",
                "// system(\"pause\")\nint main() { int system = 1; puts(\"system()\"); }",
            ),
            ("py", "def system():\n    pass\nsystem()"),
            (
                "java",
                "class Main { public static void main(String[] a) { Collections.sort(a); } }",
            ),
        ],
    );
}

#[test]
fn a_query_can_require_or_forbid() {
    let query = "check = 'query'\nquery.cpp = '(goto_statement) @here'";
    let (jumps, plain) = (
        ("cpp", "int main() {\nend: goto end; // HERE\n}"),
        ("cpp", "int main() {}"),
    );
    let requires = with_requirement(query).unwrap();
    assert_all(&requires, "extra", Some(true), &[jumps]);
    assert_all(&requires, "extra", Some(false), &[plain]);
    assert_all(&requires, "extra", None, &[("py", "input()")]);
    let forbids = with_requirement(&format!("{query}\nforbid = true")).unwrap();
    assert_all(&forbids, "extra", Some(false), &[jumps]);
    assert_all(&forbids, "extra", Some(true), &[plain]);
}

#[test]
fn a_mistake_in_a_requirement_says_what_to_write() {
    for (keys, advice) in [
        ("check = 'recursive'", "did you mean `recursion`?"),
        ("check = 'type'", "such as `type = \"TourBoard\"`"),
        ("check = 'recursion'\nside = 15", "does not use `side`"),
        (
            "check = 'forbidden'\nnames = ['::']",
            "list what is forbidden",
        ),
        ("check = 'recursion'\npoints = 1\npenalty = 1", "not both"),
        (
            "check = 'query'\nquery.cpp = '(jump) @here'",
            "not a valid tree-sitter query",
        ),
        (
            "check = 'query'\nquery.cpp = '(goto_statement)'",
            "needs a capture",
        ),
        (
            "check = 'recursion'\n[[requirement]]\nname = 'tours'\npoints = 1\ncheck = 'recursion'",
            "also named `tours`",
        ),
    ] {
        assert_contains(&with_requirement(keys).unwrap_err(), advice);
    }
}
