//! Tests code that only another compiler, or another version of a language, accepts.

use grader::assignment::Assignment;
use grader::build::{FIX_TABLE, FixCost, Variant};
use grader::sandbox::Ending;
use grader::source::Grammar;
use rayon::prelude::*;

use super::{BUILDER, SANDBOX, assert_mentions, build, output, reason, run, sources};
use crate::support::{self, assert_contains, grader, have, write};

fn with_clang() -> Assignment {
    let tools = [
        ("[language.c]\n", "[language.c]\ntool = [\"clang\"]\n"),
        ("[language.cpp]\n", "[language.cpp]\ntool = [\"clang++\"]\n"),
    ];
    support::edited("knights-tour", &tools).unwrap()
}

#[test]
fn the_examples_of_each_free_fix_run_with_gcc_and_with_clang() {
    if !have("g++") || !have("clang++") {
        return;
    }
    let assignments = [Assignment::built_in("knights-tour").unwrap(), with_clang()];
    let builders = assignments.each_ref().map(|one| one.builder(&SANDBOX));
    for fix in &FIX_TABLE.fixes {
        let FixCost::Free(free) = &fix.cost else {
            continue;
        };
        free.examples.par_iter().for_each(|example| {
            let is_c = !fix.languages.contains(&Grammar::Cpp) || example.contains("main(void)");
            let sources = sources(&[(if is_c { "tour.c" } else { "tour.cpp" }, example)]);
            let mut notes = Vec::new();
            for builder in &builders {
                let build = builder.build(&sources, Variant::Optimised).unwrap();
                assert!(build.program.is_ok(), "{example}\n{}", build.messages);
                assert_eq!(run(&build, &[]).ending, Ending::Exited(0), "{example}");
                notes.extend(build.notes);
            }
            let is_silent = fix.id == "old-c";
            assert!(
                is_silent || !notes.is_empty(),
                "no fix was needed: {example}"
            );
        });
    }
}

#[test]
fn each_standard_header_declares_the_names_that_are_listed_for_it() {
    if !have("g++") {
        return;
    }
    let table = include_str!("../../../src/build/fixes/standard_names.txt");
    let lines = Vec::from_iter(table.lines().filter(|line| !line.starts_with('#')));
    lines.par_iter().for_each(|line| {
        let (header, names) = line.split_once(' ').unwrap();
        let scope = if header.ends_with(".h") { "" } else { "std" };
        let mut text = format!("#include <{header}>\n");
        for name in names
            .split(' ')
            .filter(|name| *name != "std" && header != "stdbool.h")
        {
            let namespaces =
                "chrono chrono_literals filesystem numbers placeholders ranges this_thread views";
            let kind = match namespaces.split(' ').any(|known| known == name) {
                true => "namespace",
                false => "",
            };
            text += &format!("#ifndef {name}\nusing {kind} {scope}::{name};\n#endif\n");
        }
        let folder = tempfile::tempdir().unwrap();
        write(folder.path().join("names.cpp"), text);
        let mut compile = std::process::Command::new("g++");
        compile.args(["-std=gnu++20", "-fsyntax-only", "names.cpp"]);
        support::run(compile.current_dir(&folder)).expect_code(0);
    });
}

#[test]
fn a_variable_that_was_never_declared_is_not_taken_for_a_missing_header() {
    let main = "#include <iostream>\nusing namespace std;\nint main() {\n  vector<int> path;\n  count++;\n}";
    let build = build(&[("main.cpp", main)]);
    assert_contains(reason(&build), "line 5");
    assert_contains(reason(&build), "declared");
    assert!(build.notes.iter().all(|note| !note.contains("<algorithm>")));
}

#[test]
fn valid_cpp_98_builds_with_a_note() {
    let main = "#include \"point.h\"\nbool is_screen(std::ostream &out) { return out == std::cout; }\n\
                int main() { std::cout << is_screen(std::cout) << Point(4, 2); }";
    let build = build(&[("main.cpp", main)]);
    assert_eq!(output(&build, &[]), "1(4, 2)");
    assert_mentions(&build.notes, &["gnu++98"]);
}

#[test]
fn a_short_comment_in_shift_jis_does_not_swallow_the_next_line() {
    let main = b"#include <cstdio>\nint main() { int n = 21; // \x95\x5c\r\n n *= 2;\r\n printf(\"%d\", n); }";
    let build = BUILDER.build(&sources(&[("main.cpp", main)]), Variant::Optimised);
    assert_eq!(output(&build.unwrap(), &[]), "42");
}

/// An assignment whose `tool` is a shell script with this `body`.
#[cfg(unix)]
fn with_script(folder: &std::path::Path, table: &str, body: &str) -> Assignment {
    use std::os::unix::fs::PermissionsExt;
    let script = folder.join("tool");
    write(&script, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    super::edited(table, &format!("{table}tool = [{script:?}]\n"))
}

#[cfg(unix)]
#[test]
fn an_old_compiler_is_given_only_the_options_and_standards_that_it_knows() {
    let folder = tempfile::tempdir().unwrap();
    let body = r#"for word; do case $word in -Wmisleading-indentation | -std=gnu++17 | -std=gnu++1z)
        echo "g++: error: unrecognized command line option '$word'" >&2; exit 1;; esac; done; exec g++ "$@""#;
    let assignment = with_script(folder.path(), "[language.cpp]\n", body);
    let main = "#include <cstdio>\nint main() { printf(\"%ld\", __cplusplus); }";
    let sources = super::sources_in(&assignment, &[("main.cpp", main)]);
    let build = (assignment.builder(&SANDBOX)).build(&sources, Variant::Optimised);
    assert_eq!(output(&build.unwrap(), &[]), "201402");
}

#[test]
fn code_for_a_newer_java_is_told_both_versions_and_goes_to_a_person() {
    if !have("javac") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    // No Java has this method, so the line fails with every version.
    let main =
        "class Main {\n  public static void main(String[] words) { IO.println(words.none()); }\n}";
    write(folder.path().join("class/student/Main.java"), main);
    let version = BUILDER.toolchain("java").unwrap().version.clone().unwrap();
    let mut grade = grader();
    grade.args(["grade", "knights-tour", "class", "--out", "out"]);
    if !SANDBOX.is_contained() {
        grade.arg("--no-sandbox");
    }
    support::run(grade.env_remove("GRADER_NO_REPAIR").current_dir(&folder)).expect_code(0);
    let results = std::fs::read_to_string(folder.path().join("out/results.json")).unwrap();
    assert_contains(&results, &format!("This message is from {version}."));
    let has_the_feature = version
        .number
        .split('.')
        .next()
        .unwrap()
        .parse::<u32>()
        .unwrap()
        >= 25;
    let told =
        format!("line 2: `IO.println` needs Java 25 or later, and this computer has {version}");
    for sign in [&told, "\"kind\":\"needs-newer-tool\""] {
        assert_eq!(
            results.contains(sign),
            !has_the_feature,
            "{sign} in {results}"
        );
    }
}
