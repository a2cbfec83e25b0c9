//! Prepares a Python program so that it runs as it does on the student's computer, and behaves the
//! same every time. It adds a `sitecustomize.py`, which Python runs at startup. That file sends
//! prompts to standard output, seeds `random`, and makes `multiprocessing` work in the sandbox.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use regex::Regex;

use super::plan::BuildPlan;
use crate::source::{GRADER_FOLDER, Source};
use crate::text::{SourceFile, path, pattern};

const AT_STARTUP: &str = include_str!("python/sitecustomize.py");
const SEMAPHORES: &str = include_str!("python/grader_semaphores.py");

pattern!(CODING_LINE = r"\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)");
pattern!(USES_PROCESSES = r"\bmultiprocessing\b|\bProcessPoolExecutor\b");
pattern!(USES_RANDOM = r"\b(?:import|from)\b.*\brandom\b");

pub fn prepare(plan: &mut BuildPlan) {
    let sources = &mut plan.sources;
    sources.files.iter_mut().for_each(declare_utf8);
    let files = &sources.files;
    let any_file_matches = |pattern: &Regex| files.iter().any(|file| pattern.is_match(file.text()));
    let mut startup = AT_STARTUP.to_owned();
    // Each import slows down every run, so add one only if the program seems to need it.
    if any_file_matches(&USES_PROCESSES) {
        startup += "import grader_semaphores\n";
        let path = format!("{GRADER_FOLDER}/grader_semaphores.py");
        sources.other_files.push(SourceFile::new(path, SEMAPHORES));
    }
    if any_file_matches(&USES_RANDOM) {
        startup += "import random\nrandom.seed(0)\n";
    }
    // Python looks for modules beside the main file. The grader's test code is in a folder of its
    // own, so add the student's folders to `sys.path`.
    if sources.harness().is_some() {
        for folder in BTreeSet::from_iter(sources.units.iter().map(|unit| path::folder(unit))) {
            let folder = serde_json::Value::from(format!("/../{folder}"));
            startup += &format!(
                "sys.path.insert(0, os.path.abspath(os.path.dirname(__file__) + {folder}))\n"
            );
        }
    }
    let path = format!("{GRADER_FOLDER}/sitecustomize.py");
    sources.other_files.push(SourceFile::new(path, startup));
}

/// Changes a line such as `# coding: latin-1` to say `utf-8`. The grader writes Python files in
/// UTF-8, whatever encoding they were saved in.
fn declare_utf8(source: &mut Source) {
    let name = CODING_LINE
        .captures(source.text())
        .and_then(|found| found.get(1));
    if let Some(place) = name.map(|name| name.range()) {
        source.edit(vec![(place, "utf-8".into())]);
    }
}

/// Returns the environment variables that make Python run [`AT_STARTUP`], and that keep the order
/// of a `set` the same in every run.
pub fn environment(folder: &Path) -> [(OsString, OsString); 2] {
    [
        ("PYTHONPATH".into(), folder.join(GRADER_FOLDER).into()),
        ("PYTHONHASHSEED".into(), "0".into()),
    ]
}
