//! Checks the rules that every judge must keep, whatever a program prints and however it ends. The
//! property tests and the fuzzers share this code.

use std::sync::LazyLock;
use std::time::Duration;

use grader::assignment::{Assignment, TOML_NAME};
use grader::judges::tour::Puzzle;
use grader::judges::{Case, Input, ScriptedRunner};
use grader::report::draw;
use grader::results::{CaseResult, Verdict};
use grader::sandbox::{Death, Ending, Run};

/// The byte that separates one run's output from the next run's.
pub const NEXT_RUN: u8 = 0xff;

/// Test cases with a side above the limit, or a start off the board. The judge also tries 0x0 by
/// itself.
const BAD_INPUTS: &str = r#"["1x1@1,0", "1x9@0,9", "2x16@0,0", "3x4@7,7", "99x99@0,0"]"#;

pub static TOUR: LazyLock<Exam> = LazyLock::new(|| Exam::of("knights-tour"));
pub static GAME: LazyLock<Exam> = LazyLock::new(|| Exam::of("knights-path"));
pub static CALLS: LazyLock<Exam> = LazyLock::new(|| Exam::of("tourboard"));

pub struct Exam {
    assignment: Assignment,
    cases: Vec<Case>,
}

impl Exam {
    pub fn of(name: &str) -> Self {
        let mut files = Assignment::built_in(name).unwrap().files;
        let toml = files
            .iter_mut()
            .find(|file| file.path == TOML_NAME)
            .unwrap();
        toml.bytes = toml
            .text()
            .replace(r#"["2x16@0,0", "3x4@7,7"]"#, BAD_INPUTS)
            .into();
        let assignment = Assignment::from_files(name, files).unwrap();
        let cases = assignment.drawn_cases(7);
        Self { assignment, cases }
    }

    /// Judges an imaginary program whose runs are described by `script`, and which ignores its
    /// input.
    pub fn judge_bytes(&self, script: &[u8]) -> Vec<CaseResult> {
        let mut runs = script.split(|&byte| byte == NEXT_RUN).cycle();
        self.judge(|input| run_of(runs.next().unwrap_or_default(), input))
    }

    /// Judges an imaginary program. A panic in the judge fails the test, because no examiner
    /// catches it here.
    pub fn judge(&self, mut program: impl FnMut(&Input) -> Run) -> Vec<CaseResult> {
        let mut program = ScriptedRunner::new(|input: &Input, _| program(input));
        let judgement = self
            .assignment
            .judge_program(&mut program, &self.cases)
            .unwrap();
        let results: Vec<CaseResult> = judgement.results().cloned().collect();
        assert_eq!(results.len(), self.cases.len());
        for (case, result) in self.cases.iter().zip(&results) {
            assert!(case.matches_result(result));
            assert_is_sound(result);
        }
        results
    }
}

fn assert_is_sound(result: &CaseResult) {
    let finding = &result.finding;
    assert!(!result.passed || finding.verdict.is_right(), "{result:?}");
    assert!(!finding.message.is_empty(), "{result:?}");
    if let Some(drawing) = &finding.drawing {
        assert_eq!(draw(drawing).lines().count(), drawing.rows.len() + 1);
    }
    if let Verdict::Tour | Verdict::NoTour = finding.verdict {
        let puzzle = Puzzle::try_from(result.name.clone()).unwrap();
        assert_eq!(puzzle.is_solvable(false), finding.verdict == Verdict::Tour);
    }
}

/// Turns bytes into a run. The first byte chooses how it ends, the second chooses the output stream
/// and how input is read, and the rest is the output.
fn run_of(bytes: &[u8], input: &Input) -> Run {
    let (&[ending, manner], printed) = bytes.split_first_chunk().unwrap_or((&[0, 0], &[]));
    let mut run = Run {
        files: Vec::new(),
        stdout: printed.into(),
        stderr: Vec::new(),
        cpu: Duration::ZERO,
        ending: ending_of(ending),
        asked_at: None,
    };
    if manner & 3 == 3 {
        run.stderr = run.stdout.split_off(printed.len() / 2);
    }
    if manner & 4 == 4 {
        let reads = usize::from(manner >> 3).min(input.lines.len() + 1);
        run.asked_at = Some(
            (0..reads)
                .map(|read| run.stdout.len() * read / reads)
                .collect(),
        );
    }
    run
}

pub fn ending_of(byte: u8) -> Ending {
    match byte % 16 {
        1 => Ending::Exited(1),
        2 | 3 => Ending::Killed(Death {
            name: "a signal".into(),
            is_abort: byte % 16 == 3,
        }),
        4 => Ending::WaitingForInput,
        5 => Ending::CpuLimit,
        6 => Ending::WallLimit,
        7 => Ending::MemoryLimit,
        8 => Ending::OutputLimit,
        9 => Ending::ProcessLimit,
        10 => Ending::DiskLimit,
        _ => Ending::Exited(0),
    }
}
