//! Times the grader against baselines in the same run: `cargo bench -p grader [-- PART...]`.
//!
//! The parts are `accuracy`, `slips`, `check`, `following`, `class`, `failing`, `languages`, `case`,
//! `scale`, `reading` and `similarity`. With none named, all run.

mod accuracy;
mod bare;
mod following;
mod generate;
mod reading;
mod review;
#[path = "../../tests/support/slips.rs"]
mod sample_slips;
mod slips;
mod student;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use grader::assignment::Assignment;
use grader::build::Program;
use grader::examine::{Examiner, KeptOutput};
use grader::judges::Case;
use grader::judges::tour::TourTask;
use grader::results::Results;
use grader::sandbox::Sandbox;

const GRADER: &str = env!("CARGO_BIN_EXE_grader");
const SEED: u64 = 7;

/// A part of the benchmark, which works in the folder that it is given.
type Part = fn(&Assignment, &Path);

fn main() {
    let named: Vec<String> = env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .collect();
    let assignment = Assignment::built_in("knights-tour").unwrap();
    println!("{} cores", thread::available_parallelism().unwrap());
    let parts: [(&str, Part); 11] = [
        ("accuracy", |_, _| accuracy::report()),
        ("slips", |_, _| slips::report()),
        ("check", |_, folder| student::report(folder)),
        ("following", following::report),
        ("class", class),
        ("failing", failing),
        ("languages", languages),
        ("case", case),
        ("scale", scale),
        ("reading", |_, _| reading::report()),
        ("similarity", similarity),
    ];
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            part(&assignment, tempfile::tempdir().unwrap().path());
        }
    }
}

/// The batches of one kind: those that only the benchmarks read, and those that tests read too.
fn batches(kind: &str) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["benches", "../../fixtures"].map(|folder| root.join(folder).join(kind));
    let entries = folders
        .iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut batches = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    batches.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    batches
}

/// Times a first `grade` against the bare loop, and then times regrades against that first run.
fn class(assignment: &Assignment, folder: &Path) {
    let submissions = generate::cpp_class(&folder.join("class"), 100);
    let toml = folder.join("assignment/assignment.toml");
    assignment
        .files
        .iter()
        .for_each(|file| file.write_under(&folder.join("assignment")).unwrap());

    println!("\n100 C++ submissions");
    let Graded {
        time: cold,
        failing,
        ..
    } = against_the_bare_loop(assignment, &bare::CPP, &submissions, &toml, folder);
    assert_eq!(failing, 0);

    let regrade = |what: &str| {
        let time = grade(&toml, folder).time;
        println!(
            "  {what:22}{:8.2} s  {:.2}% of cold",
            time.as_secs_f64(),
            100.0 * time.div_duration_f64(cold)
        );
    };
    regrade("nothing changed");
    edit(&toml, "points = 30", "points = 40");
    regrade("points changed");
    edit(
        &submissions[0].join("KnightsTour.cpp"),
        "int main",
        "// Changed.\nint main",
    );
    regrade("one source changed");
}

/// A class in which a third of the submissions have a slip.
fn failing(assignment: &Assignment, folder: &Path) {
    let submissions = generate::cpp_class_with_slips(&folder.join("class"), 100);
    println!("\n100 C++ submissions, a third of them with a slip");
    let toml = Path::new("knights-tour");
    let graded = against_the_bare_loop(assignment, &bare::CPP, &submissions, toml, folder);
    println!("  {} lost points", graded.failing);
}

fn languages(assignment: &Assignment, folder: &Path) {
    let (java, python) = (folder.join("java"), folder.join("python"));
    for (name, commands, submissions, folder) in [
        (
            "Java",
            bare::JAVA,
            generate::java_class(&java.join("class"), 30),
            &java,
        ),
        (
            "Python",
            bare::PYTHON,
            generate::python_class(&python.join("class"), 30),
            &python,
        ),
    ] {
        println!("\n30 {name} submissions");
        let toml = Path::new("knights-tour");
        assert_eq!(
            against_the_bare_loop(assignment, &commands, &submissions, toml, folder).failing,
            0
        );
    }
}

/// Times the bare loop and a cold `grade` on the submissions in `class`, under `folder`.
fn against_the_bare_loop(
    assignment: &Assignment,
    commands: &bare::Commands,
    submissions: &[PathBuf],
    toml: &Path,
    folder: &Path,
) -> Graded {
    let (cases, start) = (assignment.drawn_cases(SEED), Instant::now());
    let shares = bare::class(
        assignment,
        commands,
        submissions,
        &cases,
        &folder.join("bare"),
    );
    let bare = start.elapsed();
    let whole = shares.compiling + shares.cases + shares.goal;
    let [compiling, cases, goal] = [shares.compiling, shares.cases, shares.goal]
        .map(|share| 100.0 * share.div_duration_f64(whole));
    println!(
        "  bare loop             {:8.2} s  {compiling:.0}% compiling, {cases:.0}% cases, {goal:.0}% 8x8",
        bare.as_secs_f64()
    );
    let graded = grade(toml, folder);
    println!(
        "  grader, cold          {:8.2} s  {:.2} times the bare loop",
        graded.time.as_secs_f64(),
        graded.time.div_duration_f64(bare)
    );
    graded
}

/// Measures what the sandbox and the judge add to a test case that takes the program almost no
/// time.
fn case(assignment: &Assignment, folder: &Path) {
    let submission = &generate::cpp_class(folder, 1)[0];
    let binary = folder.join("program");
    assert!(bare::compile(assignment, &bare::CPP, submission, folder));
    let line = bare::run_line(&bare::CPP);
    let mut tiny = assignment.all_cases();
    tiny.retain(
        |case| matches!(case.task.get(), Some(TourTask::Solve(puzzle)) if puzzle.size.area() == 12),
    );
    let cases: Vec<Case> = tiny.iter().cycle().take(1000).cloned().collect();

    let bare = timed(|| assert!(cases.iter().all(|case| bare::run(&line, folder, case))));
    let sandbox = Sandbox::contained_with(GRADER).unwrap();
    let examiner = Examiner::new(assignment, &sandbox, &cases, KeptOutput::Excerpts);
    let graded = timed(|| {
        let examination = examiner.examine_program(&Program::ready(binary.clone(), Vec::new()));
        assert!(examination.cases.iter().all(|case| case.passed));
    });
    let each = |time: Duration| time.as_secs_f64() * 1000.0 / cases.len() as f64;
    println!("\nOne case on 3x4, the mean of {}", cases.len());
    println!("  bare spawn            {:8.2} ms", each(bare));
    println!(
        "  contained and judged  {:8.2} ms  {:.2} ms more",
        each(graded),
        each(graded) - each(bare)
    );
}

/// Measures time and memory for 100 and 1,000 submissions. They are in C, which compiles quickly,
/// so that the grader's own cost is visible.
fn scale(_: &Assignment, folder: &Path) {
    println!("\nC submissions, cold");
    let mut pages = Vec::new();
    let mut baseline = None;
    for count in [100, 1000] {
        let folder = folder.join(count.to_string());
        generate::c_class(&folder.join("class"), count);
        let Graded {
            time,
            peak_kb,
            failing,
        } = grade(Path::new("knights-tour"), &folder);
        assert_eq!(failing, 0);
        let each = time / count as u32;
        let ratio = each.div_duration_f64(*baseline.get_or_insert(each));
        let memory = peak_kb.map_or("unknown".into(), |kb| format!("{} MB", kb / 1024));
        println!(
            "  {count:5}  {:4} ms each  {ratio:.2} times the first  grader's memory {memory}",
            each.as_millis()
        );
        pages.push((count, review::times(&folder.join("out"), count)));
    }
    println!("\nThe marking page on those, in ms: median, longest, and median against the first");
    for (count, times) in &pages {
        for ((what, [median, longest]), [first, _]) in
            ["open", "save", "queue"].iter().zip(times).zip(pages[0].1)
        {
            let [median_ms, longest_ms] = [median, longest].map(|time| time.as_secs_f64() * 1000.0);
            println!(
                "  {count:5}  {what:6}{median_ms:6.1}{longest_ms:7.1}{:6.1} times",
                median.div_duration_f64(first)
            );
        }
    }
}

fn similarity(_: &Assignment, folder: &Path) {
    println!("\nSimilarity of C++ submissions");
    let mut baseline = None;
    for count in [100, 1000] {
        let class = folder.join(count.to_string());
        generate::cpp_class(&class, count);
        let mut command = Command::new(GRADER);
        command
            .args(["similarity", "knights-tour"])
            .arg(class)
            .arg("--out")
            .arg(folder.join("out"));
        let time = timed(|| assert!(command.output().unwrap().status.success()));
        let ratio = time.div_duration_f64(*baseline.get_or_insert(time));
        println!(
            "  {count:5}  {:8.2} s  {ratio:.1} times the first",
            time.as_secs_f64()
        );
    }
}

struct Graded {
    time: Duration,
    peak_kb: Option<u64>,
    /// How many submissions lost points.
    failing: usize,
}

/// Grades `class` into `out`, both under `folder`.
fn grade(assignment: &Path, folder: &Path) -> Graded {
    let out: PathBuf = folder.join("out");
    let mut command = Command::new(GRADER);
    command
        .arg("grade")
        .arg(assignment)
        .arg(folder.join("class"))
        .arg("--out")
        .arg(&out);
    command
        .args(["--seed", &SEED.to_string()])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let start = Instant::now();
    let mut child = command.spawn().unwrap();
    let mut peak_kb = None;
    while child.try_wait().unwrap().is_none() {
        peak_kb = peak_kb.max(peak_memory_kb(child.id()));
        thread::sleep(Duration::from_millis(5));
    }
    let time = start.elapsed();
    assert!(child.wait().unwrap().success());
    let submissions = Results::open(&out).unwrap().submissions.into_iter();
    let failing = submissions
        .filter(|graded| graded.score != Some(graded.max_score))
        .count();
    Graded {
        time,
        peak_kb,
        failing,
    }
}

/// Returns the peak resident memory of one process, without its children. Returns `None` except on
/// Linux.
fn peak_memory_kb(id: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim()
            .strip_suffix(" kB")?
            .parse()
            .ok()
    })
}

fn edit(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old));
    fs::write(path, text.replace(old, new)).unwrap();
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
