//! What is the machine's fault is never a student's, and no shortcut changes a verdict.

use grader::assignment::Assignment;
use grader::compile::{Builder, Variant, survey};

use crate::support::{assert_contains, have};
use crate::{ASSIGNMENT, BUILDER, SANDBOX, edited, files, output, reason};

const TOOLS: &str = "tool = [\"g++\", \"clang++\"]\ntool_variable = \"CXX\"";
const EMPTY: [(&str, &str); 1] = [("main.cpp", "int main() {}")];

fn error_of(assignment: &Assignment) -> String {
    Builder::new(assignment, &SANDBOX)
        .build(&files(&EMPTY), Variant::Optimised)
        .unwrap_err()
        .to_string()
}

#[test]
fn a_missing_compiler_is_an_error_that_says_what_to_install() {
    let mut assignment = edited(TOOLS, "tool = ['no-such-compiler']");
    assert_contains(
        &error_of(&assignment),
        "`no-such-compiler` was not found. To fix this, run `",
    );
    assignment
        .languages
        .retain(|key, _| key == "cpp" || key == "rust");
    let reports = survey(&assignment, &SANDBOX);
    assert_eq!(reports[0].found, Err(error_of(&assignment)));
    assert_contains(reports[1].found.as_ref().unwrap(), "(rustc 1.");
}

#[test]
fn a_compiler_that_builds_nothing_is_an_error() {
    assert_contains(
        &error_of(&edited("-O2", "--no-such-flag")),
        "fails even on a trivial C++ program",
    );
}

#[test]
fn a_build_over_its_limit_is_the_students() {
    let assignment = edited("[limits.build]", "[limits.build]\noutput_mb = 0.01");
    let noisy = format!("int main() {{}}\n{}", "#warning again\n".repeat(2000));
    let build = Builder::new(&assignment, &SANDBOX)
        .build(&files(&[("main.cpp", &noisy)]), Variant::Optimised);
    assert_contains(reason(&build.unwrap()), "the build printed too much");
}

#[test]
fn the_fingerprint_covers_what_this_submission_uses_and_no_more() {
    let of = |assignment: &Assignment| {
        Builder::new(assignment, &SANDBOX)
            .fingerprint(&files(&EMPTY))
            .unwrap()
    };
    let usual = BUILDER.fingerprint(&files(&EMPTY)).unwrap();
    assert_eq!(of(&edited("-X utf8", "-X dev")), usual);
    assert_ne!(of(&edited("-O2", "-O1")), usual);
    let mut other_point = ASSIGNMENT.clone();
    other_point
        .files
        .iter_mut()
        .find(|file| file.name() == "point.h")
        .unwrap()
        .bytes
        .push(b'\n');
    assert_ne!(of(&other_point), usual);
}

#[test]
fn clang_builds_what_was_written_for_gcc_or_for_turbo_cpp() {
    if !have("clang++") {
        return;
    }
    let assignment = edited(TOOLS, "tool = ['clang++']");
    let builder = Builder::new(&assignment, &SANDBOX);
    let main = "#include <iostream.h>\n#include <conio.h>\nbool done() {}\n\
                void main() { clrscr(); done(); cout << 42; }";
    let build = builder
        .build(&files(&[("TOUR.CPP", main)]), Variant::Debug)
        .unwrap();
    assert_eq!(output(&build, &[]), "42");
    assert_contains(&build.messages, "TOUR.CPP:3:");
}

#[test]
fn the_precompiled_header_changes_no_verdict() {
    if !have("g++") {
        return;
    }
    let assignment = edited(TOOLS, "tool = ['g++']");
    let builder = Builder::new(&assignment, &SANDBOX);
    let build = |main| {
        builder
            .build(&files(&[("main.cpp", main)]), Variant::Optimised)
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
    assert_contains(reason(&build("int main() { std::cout << 42; }")), "line 1");
}
