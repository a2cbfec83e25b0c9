//! Measures how long a student waits for `check` after an edit, compared with compiling the same
//! files.

use std::fs::{self, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant, UNIX_EPOCH};

use grader::assignment::Assignment;
use grader::course::read_one;

const GRADER: &str = env!("CARGO_BIN_EXE_grader");
const SOLUTIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/solutions");
const TRIES: usize = 5;

const PART_1_IN_CPP: &str = "g++ -O2 -c tourboard.cpp -o ../made";
const PART_2_IN_CPP: &str = "g++ -O2 KnightsTour.cpp tourboard.cpp -o ../made";
const IN_RUST: &str = "cargo build --release --offline --quiet --target-dir ../target";

/// The assignment, the language, the file that is edited, and the bare compile.
const EDITS: [[&str; 4]; 6] = [
    ["tourboard", "cpp", "tourboard.cpp", PART_1_IN_CPP],
    ["tourboard", "cpp", "tourboard.h", PART_1_IN_CPP],
    ["tourboard", "rust", "src/lib.rs", IN_RUST],
    ["knights-tour", "cpp", "KnightsTour.cpp", PART_2_IN_CPP],
    ["knights-tour", "cpp", "tourboard.h", PART_2_IN_CPP],
    ["knights-tour", "rust", "src/main.rs", IN_RUST],
];

/// What goes wrong, the right text of part 2's solver in C++, and the wrong text.
const FAILURES: [[&str; 3]; 3] = [
    ["no undo", "board.undo();", ""],
    [
        "an endless loop",
        "if (!board.makeMove(step)) continue;",
        "while (!board.makeMove(step)) continue;",
    ],
    [
        "`i <= 8`",
        "for (const Move &step : MOVES) {",
        "for (int i = 0; i <= 8; i++) { const Move step = MOVES[i];",
    ],
];

pub fn report(scratch: &Path) {
    println!(
        "\nA passing check, the median of {TRIES}: bare compile, new code, new comment, unchanged"
    );
    for [assignment, language, file, compile] in EDITS {
        let work = Work::new(scratch, assignment, language);
        work.check();
        let tries = [(); TRIES].map(|()| {
            work.add_code(file);
            let (bare, edited) = (work.compile(compile), work.check());
            work.append(file, &format!("// {:?}", Instant::now()));
            [bare, edited, work.check(), work.check()]
        });
        let [bare, edited, commented, unchanged] = [0, 1, 2, 3].map(|which| {
            let mut times = tries.map(|times| times[which]);
            times.sort();
            times[TRIES / 2].as_secs_f64()
        });
        println!(
            "  {assignment:13}{file:16}{bare:5.2} s{edited:6.2} s{:5.1} times\
             {commented:6.2} s{:5.1} times{unchanged:6.2} s",
            edited / bare,
            commented / bare
        );
    }
    println!("\nA failing check: the first failure is shown, and the whole result");
    for [what, right, wrong] in FAILURES {
        let work = Work::new(scratch, "knights-tour", "cpp");
        let solver = work.folder.join("KnightsTour.cpp");
        let text = fs::read_to_string(&solver).unwrap();
        assert!(text.contains(right));
        fs::write(solver, text.replace(right, wrong)).unwrap();
        let [first, whole] = work.fail().map(|time| time.as_secs_f64());
        println!("  {what:29}{first:5.2} s{whole:6.2} s");
    }
}

/// A copy of a model answer.
struct Work {
    assignment: &'static str,
    folder: PathBuf,
}

impl Work {
    fn new(scratch: &Path, name: &'static str, language: &str) -> Self {
        let assignment = Assignment::built_in(name).unwrap();
        let model = read_one(&Path::new(SOLUTIONS).join(name).join(language), &assignment);
        let mut files = model.unwrap().files().unwrap();
        files.extend(assignment.supplied(&assignment.languages[language]));
        let folder = scratch.join(format!("{name}-{language}"));
        files
            .iter()
            .for_each(|file| file.write_under(&folder).unwrap());
        Self {
            assignment: name,
            folder,
        }
    }

    /// Adds code that the compiler cannot optimise away, so that `check` cannot reuse an earlier
    /// result.
    fn add_code(&self, file: &str) {
        let number = UNIX_EPOCH.elapsed().unwrap().as_micros();
        let code = if file.ends_with(".rs") {
            format!("#[used] static N{number}: u64 = {number};")
        } else {
            format!("[[gnu::used]] static const long long n{number} = {number};")
        };
        self.append(file, &code);
    }

    fn append(&self, file: &str, line: &str) {
        let mut file = OpenOptions::new()
            .append(true)
            .open(self.folder.join(file))
            .unwrap();
        writeln!(file, "{line}").unwrap();
    }

    fn compile(&self, line: &str) -> Duration {
        let _ = fs::remove_dir_all(self.folder.join("../target"));
        let (program, args) = line.split_once(' ').unwrap();
        succeeding(
            Command::new(program)
                .args(args.split(' '))
                .current_dir(&self.folder),
        )
    }

    fn command(&self) -> Command {
        let mut command = Command::new(GRADER);
        command
            .args(["check", self.assignment, "--no-repair"])
            .env("GRADER_CACHE", self.folder.join("../cache"))
            .current_dir(&self.folder);
        command
    }

    fn check(&self) -> Duration {
        succeeding(&mut self.command())
    }

    fn fail(&self) -> [Duration; 2] {
        let (reader, writer) = io::pipe().unwrap();
        let start = Instant::now();
        let mut child = self
            .command()
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let lines = BufReader::new(reader).lines().map(Result::unwrap);
        let failures = Vec::from_iter(
            lines
                .filter(|line| line.contains('✗'))
                .map(|_| start.elapsed()),
        );
        child.wait().unwrap();
        [failures[0], start.elapsed()]
    }
}

fn succeeding(command: &mut Command) -> Duration {
    let start = Instant::now();
    assert!(command.output().unwrap().status.success(), "{command:?}");
    start.elapsed()
}
