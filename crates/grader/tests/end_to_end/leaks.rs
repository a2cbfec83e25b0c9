//! Tests the check for memory leaks, which `[group.no_leaks]` turns on.

use grader::results::Bug;

use crate::directory::{Directory, text_assignment};
use crate::support::{assert_contains, have};

const GROUPS: &str = r#"
[[group]]
name = "public"
points = 40
text.cases = [{ name = "one", input = "1", output = "ok" }]
[[group]]
name = "secret"
points = 40
hidden = true
text.cases = [{ name = "large", input = "4321", output = "ok" }]
[[group]]
name = "memory"
points = 20
no_leaks = {}
[language.c]
[language.cpp]
[language.python]
"#;

#[derive(Debug, PartialEq)]
enum Outcome {
    Frees,
    /// The sample leaks memory that is allocated on this line of the sample.
    LeaksAt(usize),
    AsksAPerson,
}
use Outcome::{AsksAPerson, Frees, LeaksAt};

/// Checks the outcome for each sample. A sample's first line goes before `main`, and its other
/// lines go inside `main`.
fn assert_outcomes(ending: &str, includes: &str, samples: &[(&str, Outcome)]) {
    let directory = Directory::with(&[("task/assignment.toml", &text_assignment("", GROUPS))]);
    for (place, (sample, _)) in samples.iter().enumerate() {
        let (before, body) = sample.split_once('\n').unwrap();
        let source = format!(
            "#include \"all.h\"\n{before} int main(void) {{ int n; scanf(\"%d\", &n); puts(\"ok\");\n{body} return 0; }}\n"
        );
        directory.write(&format!("class/s{place:02}/main.{ending}"), source);
        let header = String::from_iter(
            includes
                .split(' ')
                .map(|name| format!("#include <{name}>\n")),
        );
        directory.write(
            &format!("class/s{place:02}/all.h"),
            header + "#define MAKE(T) (T *)malloc(sizeof(T))\n",
        );
    }
    for (graded, (sample, expected)) in directory.grade().iter().zip(samples) {
        let finding = &graded.examination.cases[2].finding;
        let found = match (graded.score, graded.needs_review) {
            (Some(100.0), false) => Frees,
            (Some(100.0), true) => AsksAPerson,
            (Some(80.0), false) if finding.bug == Some(Bug::MemoryLeak) => {
                let line = finding
                    .message
                    .split(' ')
                    .find_map(|word| word.parse::<usize>().ok());
                LeaksAt(line.unwrap() - 1)
            }
            _ => panic!("{sample}: {graded:#?}"),
        };
        assert_eq!(
            found, *expected,
            "{sample}: {:?}",
            graded.examination.doubts
        );
    }
}

#[test]
fn leaks_in_c_are_found_by_their_line() {
    if !have("gcc") {
        return;
    }
    assert_outcomes(
        "c",
        "stdio.h stdlib.h string.h",
        &[
            (
                "\nint *a = malloc(4), *b = calloc(1, 4);\na = realloc(a, 9000); free(a); free(b);",
                Frees,
            ),
            (
                "\nint *a = MAKE(int); void (*release)(void *) = free; release(a);",
                Frees,
            ),
            (
                "struct S { int free; } s;\ns.free = 1; /* malloc(1) */ free(NULL);",
                Frees,
            ),
            (
                "\nsize_t size = 1; char *line = malloc(size); getline(&line, &size, stdin); free(line);",
                Frees,
            ),
            (
                "\nchar *a = malloc(1);\nchar *b = strdup(\"x\"); free(a);",
                LeaksAt(3),
            ),
            (
                "\nsize_t size = 0; char *line = 0;\ngetline(&line, &size, stdin);",
                LeaksAt(3),
            ),
            ("int *kept;\nkept = malloc(4);", LeaksAt(2)),
            ("\nint *a = malloc(4); exit(0);", AsksAPerson),
        ],
    );
}

#[test]
fn leaks_in_cpp_are_found_by_their_line() {
    if !have("g++") {
        return;
    }
    assert_outcomes(
        "cpp",
        "cstdio cstdlib iostream memory vector",
        &[
            (
                "struct G { int *p = new int[3]; ~G() { delete[] p; } } global;\nstd::ios::sync_with_stdio(false);",
                Frees,
            ),
            (
                "\nauto p = std::make_unique<int>(1); std::free(std::malloc(1)); delete new (std::nothrow) int;",
                Frees,
            ),
            (
                "struct T { T() { throw 1; } };\ntry { new T; } catch (int) {} static std::vector<int> v(9);",
                Frees,
            ),
            (
                "\nint *a = new int;\nint *b = new int[n]; delete a;",
                LeaksAt(3),
            ),
            (
                "struct N { std::shared_ptr<N> next; };\nauto a = std::make_shared<N>(); a->next = a;",
                LeaksAt(2),
            ),
            (
                "struct B {}; struct D : B { std::vector<int> v{1}; };\nB *b = new D; delete b;",
                LeaksAt(2),
            ),
            (
                "\nstd::unique_ptr<int> p(new int); std::exit(0);",
                AsksAPerson,
            ),
            ("\nstd::fflush(stdout); std::_Exit(0);", AsksAPerson),
            (
                "\n#define FRESH new int\nint *p = FRESH; (void)p;",
                AsksAPerson,
            ),
        ],
    );
}

#[test]
fn a_leak_in_a_hidden_case_tells_nothing_of_that_case() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { int n; scanf(\"%d\", &n);\n\
                  while (n-- > 1) malloc(1);\nputs(\"ok\"); }\n";
    let directory = Directory::with(&[
        ("task/assignment.toml", &text_assignment("", GROUPS)),
        ("class/leaks/main.c", source),
        ("class/python/main.py", "print('ok')"),
        ("class/silent/main.c", "int main(void) { return 0; }"),
    ]);
    let scores = Vec::from_iter(directory.grade().iter().map(|graded| graded.score));
    assert_eq!(scores, [Some(80.0), Some(100.0), Some(0.0)]);
    let feedback = directory.read("out/feedback/leaks.txt");
    assert_contains(&feedback, "main.c, line 4 is never freed");
    assert!(
        !feedback.contains("432") && !feedback.contains("large"),
        "{feedback}"
    );

    directory.write("class/leaks/main.c", source.replace("> 1", "> 0"));
    let alone = directory
        .run("check ./task class/leaks --case no-leaks")
        .expect_code(1);
    assert_contains(&alone.stdout, "In the test case one, 1 block of memory");
}
