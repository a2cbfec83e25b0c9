//! Checks that real compilers and runtimes work in the sandbox, and that the sandbox detects when
//! they wait for input.

use std::path::{Path, PathBuf};
use std::process::Command;

use grader::sandbox::{AfterInput, Ending, Job, Sandbox};
use tempfile::tempdir;

use super::kit::{END_OF_FILE, building_in, contained, expect, job, text, typing};
use crate::support::{assert_contains, have, run, write};

fn installed(tool: &str) -> PathBuf {
    which::which(tool).unwrap().canonicalize().unwrap()
}

/// Returns the path that a tool prints. The tests use this to find the real tool behind a shim such
/// as rustup's.
fn printed_by(tool: &str, args: &[&str]) -> PathBuf {
    run(Command::new(tool).args(args))
        .expect_code(0)
        .stdout
        .trim()
        .into()
}

fn reading(folders: &[&Path], job: Job) -> Job {
    Job {
        readable: folders.iter().map(Into::into).collect(),
        ..job
    }
}

/// Checks the conversation with a program that prompts with "?" and repeats each line.
#[track_caller]
fn assert_converses(sandbox: &Sandbox, program: Job) {
    let lines = ["5", "6", "7"];
    let run = expect(
        sandbox,
        &typing(program.clone(), &lines, AfterInput::Stop),
        Ending::WaitingForInput,
    );
    assert_eq!(
        (text(&run.stdout).as_str(), run.asked_at),
        ("?5\n?6\n?7\n?", Some(vec![1, 4, 7, 10]))
    );
    for sandbox in [sandbox, &Sandbox::unwatched()] {
        let run = expect(
            sandbox,
            &typing(program.clone(), &lines, END_OF_FILE),
            Ending::Exited(0),
        );
        assert_eq!(text(&run.stdout), "?5\n?6\n?7\n?", "{}", sandbox.describe());
    }
}

#[test]
fn cpp_with_sanitizers() {
    let Some(sandbox) = contained().filter(|_| have("g++")) else {
        return;
    };
    let folder = tempdir().unwrap();
    let source = "#include <iostream>
        int main(int count, char**) {
            int number, *one = new int[1]{};
            while (std::cout << '?', std::cin >> number) std::cout << number << '\\n';
            number = one[count - 1];
            delete[] one;
            return number;
        }";
    write(folder.path().join("a.cpp"), source);
    let build = job(
        installed("g++"),
        &["-g", "-fsanitize=address,undefined", "a.cpp"],
    );
    expect(
        &sandbox,
        &building_in(folder.path(), build),
        Ending::Exited(0),
    );
    let program = |args| Job {
        sanitized: true,
        ..job(folder.path().join("a.out"), args)
    };
    assert_converses(&sandbox, program(&[]));
    let overflow = expect(
        &sandbox,
        &typing(program(&["more"]), &[], END_OF_FILE),
        Ending::Exited(1),
    );
    assert_contains(&text(&overflow.stderr), "a.cpp:5");
}

#[test]
fn cargo_with_a_build_script_and_a_library() {
    let Some(sandbox) = contained().filter(|_| have("rustc")) else {
        return;
    };
    let (folder, toolchain) = (
        tempdir().unwrap(),
        printed_by("rustc", &["--print", "sysroot"]),
    );
    let at = |path: &str| folder.path().join(path);
    write(
        at("Cargo.toml"),
        "[package]\nname = 'echo'\nedition = '2021'\nversion = '0.1.0'\n[workspace]",
    );
    write(at("build.rs"), "fn main() {}");
    write(
        at("src/lib.rs"),
        "pub fn ask() { print!(\"?\"); std::io::Write::flush(&mut std::io::stdout()).unwrap() }",
    );
    let main = "fn main() { echo::ask();
        for line in std::io::stdin().lines() { println!(\"{}\", line.unwrap()); echo::ask() } }";
    write(at("src/main.rs"), main);
    let mut build = reading(
        &[&toolchain],
        job(toolchain.join("bin/cargo"), &["build", "--offline"]),
    );
    build
        .env
        .push(("RUSTC".into(), toolchain.join("bin/rustc").into()));
    expect(
        &sandbox,
        &building_in(folder.path(), build),
        Ending::Exited(0),
    );
    assert_converses(&sandbox, job(at("target/debug/echo"), &[]));
}

#[test]
fn python_that_clears_the_screen() {
    let Some(sandbox) = contained().filter(|_| have("python3")) else {
        return;
    };
    let ask = |name| {
        printed_by(
            "python3",
            &["-c", &format!("import sys; print(sys.{name})")],
        )
    };
    let source = "import os, subprocess, sys
os.system('cls'); subprocess.run('clear', shell=True)
while print('?', end='', flush=True) or (line := sys.stdin.readline()): print(line, end='')";
    assert_converses(
        &sandbox,
        reading(
            &[&ask("base_prefix"), &ask("prefix")],
            job(ask("executable"), &["-c", source]),
        ),
    );
}

#[test]
fn java_with_a_new_scanner_for_each_line() {
    let Some(sandbox) = contained().filter(|_| have("javac")) else {
        return;
    };
    let (folder, javac) = (tempdir().unwrap(), installed("javac"));
    let source = "class Echo { public static void main(String[] args) {
        while (true) {
            System.out.print('?');
            java.util.Scanner scanner = new java.util.Scanner(System.in);
            if (!scanner.hasNextLine()) return;
            System.out.println(scanner.nextLine());
        } } }";
    write(folder.path().join("Echo.java"), source);
    let readable = [javac.ancestors().nth(2).unwrap(), folder.path()];
    let build = reading(
        &readable,
        job(&javac, &["-J-XX:TieredStopAtLevel=1", "Echo.java"]),
    );
    expect(
        &sandbox,
        &building_in(folder.path(), build),
        Ending::Exited(0),
    );
    let args = [
        "-Xmx128m",
        "-XX:-UsePerfData",
        "-cp",
        folder.path().to_str().unwrap(),
        "Echo",
    ];
    assert_converses(
        &sandbox,
        reading(&readable, job(javac.with_file_name("java"), &args)),
    );
}
