//! Checks that code which works on a student's own machine also works in the grader.

use grader::build::Variant;

use super::{BUILDER, SANDBOX, build, edited, output, sources, sources_in};
use crate::support::have;

#[test]
fn a_program_finds_its_own_files_from_wherever_it_was_run() {
    if !have("python3") {
        return;
    }
    let main = "print(open('moves.txt').read(), open('data/sizes' + '.csv').read())";
    let build = build(&[
        ("src/main.py", main),
        ("src/moves.txt", "1"),
        ("data/sizes.csv", "2"),
    ]);
    assert_eq!(output(&build, &[]), "1 2");
}

#[test]
fn python_may_name_its_encoding_and_wrap_its_output() {
    if !have("python3") {
        return;
    }
    let main = "#!/usr/bin/env python3\n# -*- coding: shift_jis -*-\nimport io, sys\n\
                sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n\
                print('解は存在しません')\n";
    let saved = encoding_rs::SHIFT_JIS.encode(main).0;
    let build = BUILDER.build(&sources(&[("main.py", saved)]), Variant::Optimised);
    assert_eq!(output(&build.unwrap(), &[]), "解は存在しません");
}

#[test]
fn python_does_the_same_in_every_run() {
    if !have("python3") {
        return;
    }
    let build = build(&[(
        "main.py",
        "import random\nprint(set('abcdefghij'), random.random())",
    )]);
    assert_eq!(output(&build, &[]), output(&build, &[]));
}

#[test]
fn python_may_work_in_several_processes() {
    if !have("python3") {
        return;
    }
    let main = "import multiprocessing as mp, concurrent.futures as cf\n\
        def add(total, done):\n  with total.get_lock(): total.value += 1\n  done.put(1)\n\
        if __name__ == '__main__':\n  \
          total, done = mp.Value('i', 0), mp.Queue()\n  \
          workers = [mp.Process(target=add, args=(total, done)) for _ in range(3)]\n  \
          for worker in workers: worker.start()\n  \
          print(sum(done.get() for _ in workers), total.value, mp.Event().wait(0.01))\n  \
          with mp.Pool(2) as pool: print(pool.map(abs, [-1, -2]))\n  \
          with cf.ProcessPoolExecutor(2) as pool: print(pool.submit(abs, -3).result())\n";
    assert_eq!(
        output(&build(&[("main.py", main)]), &[]),
        "3 3 False\n[1, 2]\n3"
    );
}

#[test]
fn cargo_builds_what_cargo_run_would() {
    let main = "#[cfg(debug_assertions)] fn answer() -> u8 { 42 }\n\
                fn main() { print!(\"{}\", answer()) }";
    let build = build(&[
        (
            "Cargo.toml",
            "[package]\nname = \"tour\"\nedition = \"2021\"\ndefault-run = \"tour\"",
        ),
        ("src/main.rs", main),
        ("src/bin/scratch.rs", "fn main() { broken }"),
    ]);
    assert_eq!(output(&build, &[]), "42");
    assert_eq!(build.doubts, []);
}

#[test]
fn old_c_builds_with_a_compiler_that_makes_errors_of_its_warnings() {
    if !have("gcc") {
        return;
    }
    let strict = "[language.c]\nbuild = \"{tool} -Werror=implicit-function-declaration \
                  -Werror=int-conversion {sources} -o {program}\"\n";
    let assignment = edited("[language.c]\n", strict);
    let main = "int main() { char *no = 1; printf(\"%d\", twice(21)); }\nint twice(int n) { return 2 * n; }";
    let sources = sources_in(&assignment, &[("tour.c", main)]);
    let build = assignment
        .builder(&SANDBOX)
        .build(&sources, Variant::Optimised);
    assert_eq!(output(&build.unwrap(), &[]), "42");
}

#[test]
fn our_conio_comes_before_the_systems() {
    if !have("gcc") {
        return;
    }
    let system = "[language.c]\nbuild = \"{tool} -isystem system {sources} -o {program}\"\n";
    let assignment = edited("[language.c]\n", system);
    let mut sources = sources_in(
        &assignment,
        &[("tour.c", "#include <conio.h>\nint main() {}")],
    );
    sources
        .other_files
        .push(grader::text::SourceFile::new("system/conio.h", "#error"));
    let build = assignment
        .builder(&SANDBOX)
        .build(&sources, Variant::Optimised);
    assert_eq!(output(&build.unwrap(), &[]), "");
}

#[test]
fn a_java_file_with_a_bare_main_keeps_its_name() {
    let main = "public record Square(int x, int y) {}\nvoid main() {}";
    let sources = sources(&[("Tour.java", main)]);
    assert_eq!((&*sources.units[0], &*sources.class), ("Tour.java", "Tour"));
}
