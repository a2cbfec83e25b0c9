//! Tests C and C++ that was written for other compilers, or handed in with stray files.

use grader::build::Variant;

use super::{BUILDER, assert_mentions, build, output, reason, run, sources};
use crate::support::assert_contains;

const HEADER: (&str, &str) = ("tourboard.h", "int answer();\n");
const BODY: (&str, &str) = (
    "tourboard.cpp",
    "#include \"tourboard.h\"\nint answer() { return 42; }\n",
);
const MAIN: &str =
    "#include <cstdio>\n#include \"tourboard.h\"\nint main() { std::printf(\"%d\", answer()); }\n";
const WRONG_BODY: &str = "int answer() { return 0; }\n";

#[test]
fn the_handouts_three_files_build_without_a_remark() {
    let build = build(&[
        HEADER,
        BODY,
        ("KnightsTour.cpp", MAIN),
        ("plot.py", "print(1)"),
    ]);
    assert_eq!(output(&build, &[]), "42");

    assert_eq!(
        (build.notes.len(), build.doubts.len(), &*build.messages),
        (0, 0, "")
    );
}

#[test]
fn the_supplied_point_answers_to_every_name_and_reads_every_form() {
    let main = "#include \"Point2D.h\"\n#include <POINT.h>\ntypedef Point2D Move;\n\
                int main() { Point a, b, c; std::cin >> a >> b >> c; std::cout << a + b - c + Move(1, 1); }";
    let build = build(&[("main.cpp", main)]);
    assert_eq!(output(&build, &[" ( 10 , 20 )", "3,4", "1 2"]), "(13, 23)");
    assert_eq!(build.notes, [""; 0]);
}

#[test]
fn a_students_own_point_wins_in_any_case_and_any_folder() {
    let main = "#include <StdIO.h>\n#include \"..\\Include\\Point.H\"\nint main() { printf(\"%d\", Point().mine); }";
    let build = build(&[
        ("src/main.cpp", main),
        ("include/point.h", "struct Point { int mine = 7; };"),
    ]);
    assert_eq!(output(&build, &[]), "7");
    assert_mentions(
        &build.notes,
        &["the file is called include/point.h", "should be <stdio.h>"],
    );
}

#[test]
fn an_included_source_file_is_compiled_once() {
    let main = MAIN.replace("tourboard.h", "tourboard.cpp");
    let build = build(&[HEADER, BODY, ("KnightsTour.cpp", &main)]);
    assert_eq!((&*output(&build, &[]), build.doubts.len()), ("42", 0));
}

#[test]
fn copies_and_other_programs_give_way_to_the_files_that_were_asked_for() {
    let tested_body = format!("{}int main() {{ return answer() != '}}'; }}\n", BODY.1);
    let build = build(&[
        HEADER,
        ("tourboard.cpp", &tested_body),
        ("KnightsTour.cpp", MAIN),
        ("scratch.cpp", "int main() { not even C++ }"),
        ("tourboard - Copy.cpp", WRONG_BODY),
        ("old/tourboard.cpp", WRONG_BODY),
        ("old/KnightsTour.cpp", "int main() {}"),
    ]);
    assert_eq!(output(&build, &[]), "42");
    assert_eq!(build.doubts, []);
    assert_mentions(
        &build.notes,
        &[
            "old/KnightsTour.cpp",
            "tourboard - Copy.cpp",
            "ignored the one in tourboard.cpp",
        ],
    );
}

#[test]
fn a_guess_goes_to_review() {
    let build = build(&[
        HEADER,
        BODY,
        ("main.cpp", MAIN),
        ("second.cpp", "int main() {}"),
        ("draft.cpp", WRONG_BODY),
    ]);
    assert_eq!(output(&build, &[]), "42");
    assert_mentions(&build.doubts, &["only after the grader left out draft.cpp"]);
}

#[test]
fn no_file_name_is_taken_for_an_option() {
    let main = MAIN.replace("tourboard.h", "-my {main}.h");
    let build = build(&[
        ("-my {main}.h", HEADER.1),
        ("@ body.cpp", "int answer() { return 42; }"),
        ("-o.cpp", &main),
    ]);
    assert_eq!(output(&build, &[]), "42");
}

#[test]
fn a_visual_studio_project_in_utf16_builds_with_notes() {
    let main = "#include \"stdafx.h\"\r\n#include <Windows.h>\r\n#include <conio.h>\r\n\
                struct Board { int Board::twice(int n) { return 2 * n; } };\r\n\
                void main() {\r\n char open, comma; int x, y;\r\n\
                scanf_s(\" %c%d%c%d\", &open, 1, &x, &comma, 1, &y);\r\n\
                Sleep(100000); printf(\"%d\", Board().twice(x + y)); _getch(); return;\r\n}\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{main}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let sources = sources(&[("Source.cpp", utf16)]);
    let build = BUILDER.build(&sources, Variant::Optimised).unwrap();
    assert_eq!(output(&build, &["(1, 20)"]), "42");
    assert_mentions(
        &build.notes,
        &[
            "stdafx.h",
            "conio.h",
            "`void main`",
            "part of Visual Studio",
        ],
    );
}

#[test]
fn old_code_builds_although_the_library_has_taken_its_names() {
    let main = "#include <stdio.h>\n#include <utility>\n#include <array>\n#include <unistd.h>\n\
                using namespace std;\nint move[2] = {40, 0}, access[8][8], size = 2;\n\
                main() { access[0][0] = std::move(move[0]) + size; printf(\"%d\", access[0][0]); }";
    let build = build(&[("game.cpp", main)]);
    assert_eq!(output(&build, &[]), "42");
    assert_mentions(
        &build.notes,
        &["`move`", "`access`", "gnu++14", "`int main`"],
    );
}

#[test]
fn modern_code_builds_too() {
    let main = "#include <cstdio>\nconsteval int answer() { return 42; }\n\
                int main() { std::printf(\"%d\", answer()); }";
    assert_eq!(output(&build(&[("main.cpp", main)]), &[]), "42");
}

#[test]
fn a_failed_build_shows_only_its_first_error() {
    let build = build(&[(
        "my tour.cpp",
        "int main() {\n  std::vektor<int> squares;\n  first = second;\n}\n",
    )]);
    assert!(
        reason(&build).starts_with("my tour.cpp, line 2: "),
        "{build:?}"
    );
    assert_contains(&build.messages, "std::vektor<int> squares;");
    assert!(
        !build.messages.contains("second") && build.messages.matches("error").count() == 1,
        "{}",
        build.messages
    );
}

#[test]
fn the_linkers_complaints_are_put_in_plain_words() {
    assert_contains(
        reason(&build(&[HEADER, ("KnightsTour.cpp", MAIN)])),
        "`answer()` is declared and used",
    );
    assert_eq!(
        reason(&build(&[HEADER, BODY])),
        "your program has no `main` function"
    );
}

#[test]
fn c_builds_with_its_own_compiler_and_keeps_its_bytes() {
    let main = b"#include \"tour.h\"\nvoid main() { int new; scanf(\"%d\", &new);\
                 printf(\"%g %d\", sqrt(new), (unsigned char)'\xb3'); }";
    let sources = sources(&[
        ("tour.c", &main[..]),
        ("tour.h", b"#include <math.h>\n#include <stdio.h>\n"),
    ]);
    let build = BUILDER.build(&sources, Variant::Optimised).unwrap();
    assert_eq!(
        (&*output(&build, &["49"]), &*sources.language),
        ("7 179", "c")
    );
}

#[test]
fn a_debug_build_names_the_line_at_fault() {
    let main = "#include <stdio.h>\nint board[5][5];\n\
                int forever(int n) {\n  return forever(n + 1) + 1;\n}\n\
                int half(int n) {\n  if (n < 0) return 0;\n}\n\
                int main() {\n  int n, *heap = new int[7]; scanf(\"%d\", &n);\n\
                if (n == 5) board[0][n] = 1;\n  if (n == 6) forever(0);\n  if (n == 7) heap[n] = 1;\n\
                half(n); puts(\"done\");\n}\n";
    let sources = sources(&[("my tour.cpp", main)]);

    let build = BUILDER.build(&sources, Variant::Debug).unwrap();
    let explain = |input| {
        build
            .program
            .as_ref()
            .unwrap()
            .explain(&run(&build, &[input]), true)
            .unwrap()
    };
    assert_eq!(
        explain("0"),
        "In my tour.cpp, line 8, a function can reach its end without a `return`."
    );
    assert_eq!(output(&build, &["5"]), "done");
    if run(&build, &["5"]).stderr.is_empty() {
        return crate::support::skip("the C++ compiler has no sanitizers");
    }
    assert_eq!(
        explain("5"),
        "In my tour.cpp, line 11, the index 5 is out of range for an array of size 5."
    );
    assert_eq!(
        explain("6"),
        "In my tour.cpp, line 4, the recursion never ends, so the stack overflows."
    );
    assert_eq!(
        explain("7"),
        "In my tour.cpp, line 13, an index is out of range."
    );
}
