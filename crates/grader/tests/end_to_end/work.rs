//! Provides a student's folder that begins as a copy of a model answer, and that has its own cache.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{
    Outcome, assert_contains, copy_folder, grader, quick_assignment, repo, run, write,
};

pub struct Work {
    home: TempDir,
    assignment: PathBuf,
}

impl Work {
    pub fn new(name: &str, language: &str) -> Self {
        let home = TempDir::new().unwrap();
        let assignment = match name {
            "knights-tour" => quick_assignment(home.path(), &[]),
            _ => name.into(),
        };
        let work = Self { home, assignment };
        for from in [
            format!("assignments/{name}/supplied/{language}"),
            format!("fixtures/solutions/{name}/{language}"),
        ] {
            if repo(&from).is_dir() {
                copy_folder(&repo(&from), &work.folder());
            }
        }
        work
    }

    /// Returns a folder that begins as the correct solver for this language in
    /// `fixtures/languages`.
    pub fn solver_in(language: &str) -> Self {
        let work = Self::new("knights-tour", language);
        copy_folder(
            &repo(&format!("fixtures/languages/{language}")),
            &work.folder(),
        );
        work
    }

    pub fn folder(&self) -> PathBuf {
        self.beside("work")
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.folder().join(file)).unwrap();
        assert_contains(&text, old);
        write(self.folder().join(file), text.replacen(old, new, 1));
    }

    /// The number of the first line that holds some code.
    pub fn line_of(&self, file: &str, code: &str) -> usize {
        let text = fs::read_to_string(self.folder().join(file)).unwrap();
        1 + text.lines().position(|line| line.contains(code)).unwrap()
    }

    pub fn check_with_repair(&self) -> Outcome {
        let mut command = self.grader();
        command.env_remove("GRADER_NO_REPAIR");
        run(command.arg("check").arg(&self.assignment))
    }

    /// Returns a command that runs `grader` in the folder.
    pub fn grader(&self) -> Command {
        let mut command = grader();
        command
            .env("GRADER_CACHE", self.beside("cache"))
            .current_dir(self.folder());
        command
    }

    pub fn check(&self, flags: &[&str]) -> Outcome {
        run(self.grader().arg("check").arg(&self.assignment).args(flags))
    }
}
