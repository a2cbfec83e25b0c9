//! Checks that a student is never blamed for a problem with the machine, and that faster ways of
//! compiling change no verdict.

use grader::assignment::Assignment;
use grader::build::{Toolchain, Variant};

use super::{SANDBOX, edited, output, reason, sources};
use crate::support::{assert_contains, have};

/// Returns the built-in assignment with more keys in its table for C++. The assignment ignores the
/// variable `CXX`.
fn cpp_with(keys: &str) -> Assignment {
    edited(
        "[language.cpp]",
        &format!("[language.cpp]\ntool_variable = 'UNSET'\n{keys}"),
    )
}
const EMPTY: [(&str, &str); 1] = [("main.cpp", "int main() {}")];

fn error_of(assignment: &Assignment) -> String {
    assignment
        .builder(&SANDBOX)
        .build(&sources(&EMPTY), Variant::Optimised)
        .unwrap_err()
        .to_string()
}

#[test]
fn a_missing_compiler_is_an_error_that_says_what_to_install() {
    let assignment = cpp_with("tool = ['no-such-compiler']");
    assert_contains(
        &error_of(&assignment),
        "`no-such-compiler` was not found. To fix this, run `",
    );
    let [cpp, rust] =
        ["cpp", "rust"].map(|key| Toolchain::find(&assignment.languages[key], &SANDBOX));
    assert_eq!(cpp.unwrap_err(), error_of(&assignment));
    assert_contains(&rust.unwrap().to_string(), "(rustc 1.");
}

#[test]
fn a_compiler_that_builds_nothing_is_an_error() {
    assert_contains(
        &error_of(&cpp_with(
            "build = '{tool} --no-such-flag {sources} -o {program}'",
        )),
        "fails even on the grader's own tiny C++ test program",
    );
}

#[test]
fn a_build_over_its_limit_is_the_students() {
    let assignment = edited("[limits.build]", "[limits.build]\noutput_mb = 0.01");
    let noisy = format!("int main() {{}}\n{}", "#warning again\n".repeat(2000));
    let build = assignment
        .builder(&SANDBOX)
        .build(&sources(&[("main.cpp", &noisy)]), Variant::Optimised);
    assert_contains(
        reason(&build.unwrap()),
        "the compiler printed too many messages",
    );
}

#[test]
fn clang_builds_what_was_written_for_gcc_or_for_turbo_cpp() {
    if !have("clang++") {
        return;
    }
    let assignment = cpp_with("tool = ['clang++']");
    let builder = assignment.builder(&SANDBOX);
    let main = "#include <iostream.h>\n#include <conio.h>\nbool done() {}\n\
                void main() { clrscr(); done(); cout << 42; }";
    let build = builder
        .build(&sources(&[("TOUR.CPP", main)]), Variant::Debug)
        .unwrap();
    assert_eq!(output(&build, &[]), "42");
    assert_contains(&build.messages, "TOUR.CPP:3:");
}

#[test]
fn the_precompiled_header_changes_no_verdict() {
    if !have("g++") {
        return;
    }
    let assignment = cpp_with("tool = ['g++']");
    let builder = assignment.builder(&SANDBOX);
    let build = |main| {
        builder
            .build(&sources(&[("main.cpp", main)]), Variant::Optimised)
            .unwrap()
    };
    for _ in 0..5 {
        assert!(build("int main() {}").program.is_ok());
    }
    let twice = "#include <iostream>\n#include <iostream>\nusing namespace std;\nint count = 42;\n\
                 #if __has_include(<iostream.gch>)\nint main() { cout << count; }\n#endif";
    let through_point = "#include \"point.h\"\nint main() { std::cout << Point(4, 2); }";
    assert_eq!(output(&build(through_point), &[]), "(4, 2)");
    assert_eq!(output(&build(twice), &[]), "42");
    let without_the_header = build("int main() { std::cout << 42; }");
    assert_contains(&without_the_header.notes[0], "needs `#include <iostream>`");
}
