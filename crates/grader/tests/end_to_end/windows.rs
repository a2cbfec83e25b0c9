//! A student's whole path on Windows: the Windows build of the grader, under Wine, with g++ 5.3.
//!
//! `.ci/build-for-windows` makes all that these tests need. The names of the student's folder and of
//! the folder for temporary files have a space, an accent and a letter outside the system's code page.
//! Wine does not count a job's processor time or memory, so only the limit on the clock is tested here.
#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::support::{Outcome, assert_contains, copy_folder, have, repo, run, skip, write};
use crate::watching::Watching;

struct Computer {
    /// What `.ci/build-for-windows` made.
    tools: PathBuf,
    disk: TempDir,
}

/// Wine shows the whole file system as drive Z.
fn on_drive_z(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

impl Computer {
    fn new() -> Option<Self> {
        let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let cache = cache.unwrap_or_else(|| env::home_dir().unwrap().join(".cache"));
        let tools = cache.join("knights-tour-windows");
        if !tools.join("wine/.complete").exists() {
            skip("there is no Windows build. Run .ci/build-for-windows");
            return None;
        }
        let disk = TempDir::new().unwrap();
        let computer = Self { tools, disk };
        fs::create_dir(computer.home()).unwrap();
        have("wine").then_some(computer)
    }

    fn home(&self) -> PathBuf {
        self.disk.path().join("Élève Łódź")
    }

    fn work(&self) -> PathBuf {
        self.home().join("Mon échiquier")
    }

    fn command(&self, program: &str, folder: &Path) -> Command {
        let compiler = self.tools.join("mingw/Library/mingw-w64/bin");
        // Debian's Wine now and then fails to start a program whose addresses are chosen at random.
        let mut wine = Command::new("setarch");
        wine.args(["--addr-no-randomize", "wine"])
            .arg(self.tools.join("bin").join(program))
            .current_dir(folder)
            .env("WINEPREFIX", self.tools.join("wine"))
            .env("WINEDEBUG", "-all")
            .env("WINEPATH", on_drive_z(&compiler))
            .env("LC_ALL", "C.UTF-8")
            .env("NO_COLOR", "1")
            .env("GRADER_CACHE", on_drive_z(&self.home().join("Cache")))
            .env_remove("CXX");
        wine
    }

    /// Runs the grader in the student's project folder.
    fn grader(&self, words: &str) -> Outcome {
        run((self.command("grader.exe", &self.work())).args(words.split(' ')))
    }

    fn init(&self, assignment: &str) {
        let mut init = self.command("grader.exe", &self.home());
        run(init.args(["init", assignment, "Mon échiquier", "--lang", "cpp"])).expect_code(0);
    }

    fn copy_model_answer(&self, assignment: &str) {
        let answer = repo(&format!("fixtures/solutions/{assignment}/cpp"));
        copy_folder(&answer, &self.work());
    }

    /// A computer on which the student has written part 2, with one piece of its main file replaced.
    fn with_solver(old: &str, new: &str) -> Option<Self> {
        let computer = Self::new()?;
        computer.init("knights-tour");
        computer.copy_model_answer("knights-tour");
        let main = computer.work().join("KnightsTour.cpp");
        let right = fs::read_to_string(&main).unwrap();
        assert_contains(&right, old);
        write(main, right.replacen(old, new, 1));
        Some(computer)
    }
}

#[test]
#[ignore = "slow"]
fn each_assignment_goes_from_its_starter_to_a_zip_with_full_marks() {
    for assignment in [
        "tourboard",
        "tourboard-open",
        "knights-tour",
        "knights-path",
    ] {
        let Some(computer) = Computer::new() else {
            return;
        };
        computer.init(assignment);
        let starter = computer.grader("check").expect_code(1).stdout;
        assert!(!starter.contains("does not compile"), "{starter}");

        computer.copy_model_answer(assignment);
        let handed_in = computer.grader("hand-in").expect_code(0).stdout;
        assert_contains(&handed_in, "100 / 100");
        let mut beside = fs::read_dir(computer.home()).unwrap().flatten();
        assert!(beside.any(|file| file.file_name().to_string_lossy().ends_with(".zip")));
    }
}

#[test]
#[ignore = "slow"]
fn a_missing_undo_is_seen_in_the_search_and_can_be_replayed() {
    let Some(computer) = Computer::with_solver("board.undo();", "") else {
        return;
    };
    let checked = computer.grader("check --replay search.html").expect_code(1);
    assert_contains(&checked.stdout, "Undoing a move: KnightsTour.cpp, line");
    assert!(computer.work().join("search.html").is_file());
}

#[test]
#[ignore = "slow"]
fn a_crash_and_an_endless_loop_are_told_apart() {
    for (mistake, told) in [
        ("*(volatile int *)0 = 1;", "an access violation"),
        (
            "for (volatile int n = 0; ; n = 1) {}",
            "had not finished after",
        ),
    ] {
        let Some(computer) = Computer::with_solver("board.undo();", mistake) else {
            return;
        };
        let checked = computer.grader("check --case 3x3@0,0").expect_code(1);
        assert_contains(&checked.stdout, told);
    }
}

#[test]
#[ignore = "slow"]
fn a_watch_checks_again_after_a_save() {
    let Some(computer) = Computer::new() else {
        return;
    };
    computer.init("tourboard");
    let watching = Watching::start(&mut computer.command("grader.exe", &computer.work()));
    assert_ne!(watching.next_score(), "Score: 100 / 100");
    computer.copy_model_answer("tourboard");
    assert_eq!(watching.next_score(), "Score: 100 / 100");
}

#[test]
#[ignore = "slow"]
fn the_solver_finds_a_tour() {
    let Some(computer) = Computer::new() else {
        return;
    };
    let mut solve = computer.command("knights_tour.exe", &computer.home());
    assert_contains(
        &run(solve.args(["solve", "5x5"])).expect_code(0).stdout,
        "25",
    );
}

#[test]
#[ignore = "slow"]
fn a_leak_is_found_and_a_right_list_has_none() {
    let Some(computer) = Computer::new() else {
        return;
    };
    computer.init("linked-list");
    let leaking = repo("fixtures/handouts/linked-list/wrong-remove-does-not-delete");
    copy_folder(&leaking, &computer.work());
    let report = computer.grader("check").expect_code(1).stdout;
    assert_contains(&report, "list.cpp, line 18");
    let model = repo("assignments/examples/linked-list/solutions/cpp");
    copy_folder(&model, &computer.work());
    let report = computer.grader("check").expect_code(0).stdout;
    assert!(!report.contains("could not be checked"), "{report}");
}
