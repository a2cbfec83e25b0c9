//! Writes the file for `grader check --write-main`. A test case for a board class is a sequence of
//! calls on the student's class. This module turns the calls of the first failed test case into a
//! small C++ or Rust program, which the student can step through in a debugger.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Context;

use super::target::CheckTarget;
use crate::commands::output::print_to_stderr;
use crate::results::{CaseResult, Graded};
use crate::source::{Family, is_header};
use crate::text::{SourceFile, one_line, path, shell_word};

pub fn write_main(file: &Path, target: &CheckTarget, graded: &Graded) -> anyhow::Result<()> {
    let mut failures = graded.examination.failures().filter(|case| !case.hidden);
    let case = failures
        .find(|case| !case.finding.calls.is_empty())
        .context(
            "--write-main has nothing to write, because no test that calls a board class failed",
        )?;
    let submission = target.submission()?;
    let language = submission
        .language
        .as_ref()
        .map(|key| &target.assignment.languages[key]);
    let (text, advice) = match language.and_then(|language| language.family) {
        Some(Family::Rust) => in_rust(case, &submission.files()?, file),
        _ => in_cpp(case, &submission.paths(), file),
    };
    let note = one_line(&format!("{}: {}", case.name, case.finding.message));
    let write = || {
        file.parent().map(fs::create_dir_all).transpose()?;
        write!(File::create_new(file)?, "// {note}\n{text}")
    };
    write().with_context(|| format!("cannot write {}. Choose a new file name", file.display()))?;
    print_to_stderr(&format!(
        "\nWrote {}. {advice}\nDelete this file before you hand in your work.",
        file.display()
    ));
    Ok(())
}

/// Returns a C++ program that makes the test case's calls, and the instructions for compiling it.
fn in_cpp(case: &CaseResult, paths: &[String], file: &Path) -> (String, String) {
    let mut text = String::from("#include <iostream>\n\n");
    for header in paths.iter().filter(|path| is_header(path)) {
        text += &format!("#include \"{header}\"\n");
    }
    text += "\nusing std::cout;\n\nint main() {\n";
    for call in &case.finding.calls {
        text += &format!("    {call}\n");
    }
    let units = paths
        .iter()
        .filter(|name| path::has_extension(name, &["cpp", "cc", "cxx"]));
    let mut words = vec![shell_word(&file.to_string_lossy())];
    words.extend(units.map(|unit| shell_word(unit)));
    let advice = format!(
        "In your folder, compile this file with:\n  g++ -g -I. {} -o debug",
        words.join(" ")
    );
    (text + "}\n", advice)
}

fn in_rust(case: &CaseResult, files: &[SourceFile], file: &Path) -> (String, String) {
    let name = files
        .iter()
        .find_map(library_name)
        .unwrap_or("tourboard".into());
    let mut text = format!("#![allow(unused)]\n\nuse {name}::*;\n\nfn main() {{\n");
    for call in &case.finding.calls {
        // The board's `new` returns a `Result`. Use `.ok().unwrap()`, because a plain `unwrap()`
        // would not compile if the student's error type does not implement `Debug`.
        let is_new = call.starts_with("let ");
        let call = if is_new {
            &call.replacen(';', ".ok().unwrap();", 1)
        } else {
            call
        };
        text += &format!("    {call}\n");
    }
    let stem = shell_word(&file.file_stem().unwrap_or_default().to_string_lossy());
    let advice =
        format!("Put this file in the folder `examples`, and run:\n  cargo run --example {stem}");
    (text + "}\n", advice)
}

fn library_name(file: &SourceFile) -> Option<String> {
    let manifest: toml::Table = (file.name() == "Cargo.toml")
        .then(|| file.text())?
        .parse()
        .ok()?;
    let name = ["lib", "package"]
        .iter()
        .find_map(|table| manifest.get(*table)?.get("name"));
    Some(name?.as_str()?.replace('-', "_"))
}
