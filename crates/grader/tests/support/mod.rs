//! Provides helpers for the tests that run the real `grader` binary.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use grader::assignment::{Assignment, TOML_NAME};

/// A path from the root of the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// Returns a command that runs the `grader` binary. Repair is turned off, because it would slow
/// every test, and so is the cache of `check`.
pub fn grader() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
    command
        .env("NO_COLOR", "1")
        .env_remove("CLICOLOR_FORCE")
        .env("GRADER_CACHE", "")
        .env("GRADER_NO_REPAIR", "true");
    command
}

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn expect_code(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

pub fn run(command: &mut Command) -> Outcome {
    command.output().expect("the command starts").into()
}

#[track_caller]
pub fn assert_contains(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "expected {wanted:?} in:\n{text}");
}

/// Writes a file, and the folders that lead to it.
pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    let path = path.as_ref();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

pub fn copy_folder(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            write(
                to.join(entry.path().strip_prefix(from).unwrap()),
                fs::read(entry.path()).unwrap(),
            );
        }
    }
}

pub fn read_json(path: impl AsRef<Path>) -> serde_json::Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Whether a tool is on `PATH`. A test that needs a missing one returns early.
pub fn have(tool: impl AsRef<OsStr>) -> bool {
    let found = which::which(&tool).is_ok();
    if !found {
        skip(&format!("{} is not installed", tool.as_ref().display()));
    }
    found
}

/// Prints a warning that a test could not run. In CI, it fails the test.
pub fn skip(reason: &str) {
    assert!(
        std::env::var_os("CI").is_none(),
        "CI must run every test, but {reason}"
    );
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // Straight to stderr, since the test harness hides what `eprintln!` says in a passing test.
    let mut stderr = std::io::stderr();
    writeln!(stderr, "\n*** SKIPPED {test}: {reason} ***").unwrap();
}

/// The `knights_tour` binary of this workspace. Only Cargo can tell whether it is up to date.
pub fn knights_tour() -> &'static Path {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        let mut build = Command::new(env!("CARGO"));
        // With the same flags as `cargo test --workspace`, Cargo reuses the binary that it has
        // already built.
        build
            .args(["build", "--workspace", "--bins", "--tests", "--quiet"])
            .current_dir(repo(""));
        run(build.args((!cfg!(debug_assertions)).then_some("--release"))).expect_code(0);
        let name = format!("knights_tour{}", std::env::consts::EXE_SUFFIX);
        Path::new(env!("CARGO_BIN_EXE_grader")).with_file_name(name)
    });
    &BINARY
}

/// Writes the built-in `knights-tour` into `folder`, with shorter waits for programs that never end
/// and with each of `edits` made to its TOML. Returns the assignment's folder.
pub fn quick_assignment(folder: &Path, edits: &[(&str, &str)]) -> PathBuf {
    let copy = folder.join("quick-tour");
    copy_folder(&repo("assignments/knights-tour"), &copy);
    let mut toml = fs::read_to_string(copy.join("assignment.toml")).unwrap();
    let quicker = [("cpu_seconds = 10\n", "cpu_seconds = 1\n")];
    for (old, new) in quicker.iter().chain(edits) {
        assert_contains(&toml, old);
        toml = toml.replace(old, new);
    }
    write(copy.join("assignment.toml"), toml);
    copy
}

/// A built-in assignment with each of `edits` made once to its TOML.
pub fn edited(name: &str, edits: &[(&str, &str)]) -> Result<Assignment, String> {
    let mut files = Assignment::built_in(name).unwrap().files;
    let toml = files
        .iter_mut()
        .find(|file| file.path == TOML_NAME)
        .unwrap();
    let mut text = toml.text();
    for (old, new) in edits {
        assert_contains(&text, old);
        text = text.replacen(old, new, 1);
    }
    toml.bytes = text.into();
    Assignment::from_files(TOML_NAME, files).map_err(|error| error.to_string())
}

/// Compares text with a file of `fixtures/snapshots`, which `UPDATE_SNAPSHOTS=1` rewrites.
#[track_caller]
pub fn assert_snapshot(name: &str, found: &str) {
    let path = repo("fixtures/snapshots").join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        write(&path, found);
    }
    let stored = fs::read_to_string(path).unwrap();
    let diff = similar::TextDiff::from_lines(&stored, found)
        .unified_diff()
        .to_string();
    assert!(diff.is_empty(), "{name} has changed:\n{diff}");
}
