//! Measures how often the grader names the line of a one-line bug, and how long a failing
//! submission takes to grade.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use grader::assignment::Assignment;
use grader::results::{Graded, Results};
use rayon::prelude::*;

use crate::sample_slips::{self, Slip};

/// No submission should take more processor time than this.
const LONG_SECONDS: f64 = 30.0;

/// One failing submission.
struct Tried {
    language: String,
    /// Whether and how the bug's line was named. This is `None` for a program with several bugs.
    line: Option<Named>,
    /// The processor time of the whole `grade`.
    seconds: f64,
    /// For a C++ submission, the same time as a multiple of the time to compile it.
    compiles: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Named {
    ByRepair,
    ByStep,
    Not,
}

pub fn report() {
    let mut all = Vec::new();
    for batch in crate::batches("slips") {
        let slips = sample_slips::read(&batch);
        all.par_extend(slips.par_iter().filter_map(|slip| try_slip(slip, &batch)));
    }
    print_table("One slip", &all);
    let messy = crate::batches("corpus")
        .into_iter()
        .filter(|batch| batch.to_string_lossy().contains("messy-solvers"));
    let solvers = messy.flat_map(|batch| fs::read_dir(batch.join("knights-tour")).unwrap());
    let solvers = Vec::from_iter(solvers.map(|entry| entry.unwrap().path()));
    let several: Vec<Tried> = solvers
        .par_iter()
        .filter_map(|solver| Some(try_folder("knights-tour", solver)?.0))
        .collect();
    print_table("Several mistakes", &several);
}

fn print_table(title: &str, all: &[Tried]) {
    println!(
        "\n{title:18}failing  by repair  by a step  median  longest  over 30 s  median compiles"
    );
    let mut by_language: BTreeMap<&str, Vec<&Tried>> = BTreeMap::new();
    for one in all {
        by_language.entry(&one.language).or_default().push(one);
        by_language.entry("all").or_default().push(one);
    }
    let sorted = |mut numbers: Vec<f64>| {
        numbers.sort_by(f64::total_cmp);
        numbers
    };
    for (language, tried) in by_language {
        let [repaired, stepped] = [Named::ByRepair, Named::ByStep]
            .map(|way| tried.iter().filter(|one| one.line == Some(way)).count());
        let seconds = sorted(tried.iter().map(|one| one.seconds).collect());
        let compiles = sorted(tried.iter().filter_map(|one| one.compiles).collect());
        println!(
            "  {language:16}{:7}{repaired:11}{stepped:11}{:7.1}s{:8.1}s{:11}{:>17}",
            tried.len(),
            seconds[seconds.len() / 2],
            seconds[seconds.len() - 1],
            seconds.iter().filter(|&&time| time > LONG_SECONDS).count(),
            compiles
                .get(compiles.len() / 2)
                .map_or(String::new(), |ratio| format!("{ratio:.1}")),
        );
    }
}

fn try_slip(slip: &Slip, batch: &Path) -> Option<Tried> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("student");
    let line = slip.write(batch, &program);
    let (tried, graded) = try_folder(&slip.assignment, &program)?;
    if tried.seconds > LONG_SECONDS {
        println!(
            "  {:.0} s for {}: {}",
            tried.seconds, slip.program, slip.what
        );
    }
    let mut steps = graded
        .examination
        .search
        .iter()
        .flat_map(|search| &search.steps);
    let is_at_a_step = steps.any(|step| {
        step.held == Some(false)
            && step.file.as_ref() == Some(&slip.file)
            && step.line.is_some_and(|named| named.abs_diff(line) <= 3)
    });
    let named = match (slip.is_found(line, &graded), is_at_a_step) {
        (true, _) => Named::ByRepair,
        (false, true) => Named::ByStep,
        (false, false) => {
            println!("  missed in {}: {}", slip.program, slip.what);
            Named::Not
        }
    };
    Some(Tried {
        line: Some(named),
        ..tried
    })
}

/// Returns `None` if the program loses no marks.
fn try_folder(assignment: &str, program: &Path) -> Option<(Tried, Graded)> {
    let folder = tempfile::tempdir().unwrap();
    let mut units: Vec<PathBuf> = Vec::new();
    for file in walkdir::WalkDir::new(program)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let copy = folder
            .path()
            .join("class/student")
            .join(file.path().strip_prefix(program).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file.path(), &copy).unwrap();
        units.extend(
            copy.extension()
                .is_some_and(|ending| ending == "cpp")
                .then_some(copy),
        );
    }
    let grade = [
        crate::GRADER,
        "grade",
        assignment,
        "class",
        "--seed",
        "7",
        "--jobs",
        "1",
        "--out",
        "out",
    ];
    let seconds = processor_seconds(folder.path(), grade.map(OsStr::new));
    let graded = Results::open(&folder.path().join("out"))
        .unwrap()
        .submissions
        .remove(0);
    graded.examination.failures().next()?;
    let compiles =
        (!units.is_empty()).then(|| seconds / bare_compile(assignment, units, folder.path()));
    let language = graded.examination.language.clone().unwrap_or_default();
    Some((
        Tried {
            language,
            line: None,
            seconds,
            compiles,
        },
        graded,
    ))
}

/// The processor time that `g++ -O2` takes to make a program that can be run. A board class has no
/// `main`, so it is built with its assignment's harness.
fn bare_compile(assignment: &str, mut units: Vec<PathBuf>, folder: &Path) -> f64 {
    let assignment = Assignment::built_in(assignment).unwrap();
    let harness = assignment.files_under("harness/cpp");
    units.extend(harness.iter().map(|file| folder.join(&file.path)));
    for file in harness
        .iter()
        .chain(&assignment.files_under("supplied/cpp"))
    {
        file.write_under(folder).unwrap();
    }
    let flags = ["g++", "-O2", "-I.", "-Iclass/student"].map(OsStr::new);
    processor_seconds(
        folder,
        flags
            .into_iter()
            .chain(units.iter().map(|unit| unit.as_os_str())),
    )
}

/// The shell's `times` prints the user and system time of its children last, as in `0m1.25s 0m0.10s`.
fn processor_seconds<'a>(folder: &Path, command: impl IntoIterator<Item = &'a OsStr>) -> f64 {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "\"$@\" >/dev/null 2>&1; times", "sh"])
        .args(command);
    let printed = String::from_utf8(shell.current_dir(folder).output().unwrap().stdout).unwrap();
    let times = printed.split_whitespace().skip(2).map(|time| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
        60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
    });
    times.sum()
}
