//! `grader verify` checks whether one program's printed output is a correct answer for a given
//! board and starting square. It reads the output from a file or from stdin, and compiles and runs
//! nothing. Students use it on their own output, and an assignment's checker can call it too.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tourboard::{Point, Size};

use super::output::{CommandStatus, print, print_to_stderr, warn, wrapped};
use crate::judges::tour::{Facing, Puzzle, TourQuestion, verify};
use crate::report;
use crate::results::{Finding, Verdict};

const EXAMPLES: &str = "\
Examples:
  grader verify output.txt --size 5x5 --start 0,0
  printf '5\\n6\\n(2, 0)\\n' | ./my-program | grader verify --size 5x6 --start 2,0 --strict

Exit code: 0 for a correct answer, 1 for a wrong or unreadable one, 2 for bad usage.";

/// The most output that is read, in mebibytes. A program that loops forever at the end of its input
/// would never stop printing.
const LONGEST_OUTPUT: u64 = 256;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file that contains the program's output [default: standard input]
    file: Option<PathBuf>,
    /// The board size that the program was given, as ROWSxCOLS
    #[arg(long, value_parser = knights_tour::parse_size)]
    size: Size,
    /// The starting square that the program was given, as X,Y (0,0 is the bottom left) or as a
    /// chess name such as a1
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    #[arg(value_parser = knights_tour::parse_square)]
    start: Point,
    /// Require a circuit: the tour must end one knight's move from its starting square
    #[arg(long)]
    circuit: bool,
    /// Reject a mirror image of the board: (0, 0) must be printed at the bottom left
    #[arg(long)]
    strict: bool,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let Args { size, start, .. } = args;
    ensure!(
        size.contains(start),
        "{start} is not on a {size} board; --start is X,Y, with X from 0 to {} and Y from 0 to {}",
        size.cols - 1,
        size.rows - 1
    );
    let output = read_output(args.file.as_deref())?;
    let question = TourQuestion {
        circuit: args.circuit,
        facing: if args.strict {
            Facing::Fixed {
                row_zero_on_top: false,
                mirrored: false,
            }
        } else {
            Facing::Any
        },
        ..TourQuestion::new(Puzzle { size, start })
    };
    let finding = verify(&output, &question).unwrap_or_else(no_answer);
    print(&if args.json {
        as_json(&finding)?
    } else {
        wrapped(&report::finding_text(&question.puzzle.label(), &finding))
    })?;
    Ok(if finding.verdict.is_right() {
        CommandStatus::Success
    } else {
        CommandStatus::ProblemFound
    })
}

fn read_output(file: Option<&Path>) -> anyhow::Result<Vec<u8>> {
    if let Some(path) = file.filter(|&path| path != "-") {
        return File::open(path)
            .and_then(read_within_limit)
            .with_context(|| {
                format!(
                    "cannot read {}; name a file that contains what the program printed",
                    path.display()
                )
            });
    }
    if io::stdin().is_terminal() {
        print_to_stderr(
            "Paste what the program printed, then press Ctrl-D (on Windows, Ctrl-Z and Enter).",
        );
    }
    read_within_limit(io::stdin()).context("cannot read standard input; name a file instead")
}

fn read_within_limit(source: impl Read) -> io::Result<Vec<u8>> {
    let mut output = Vec::new();
    if source.take(LONGEST_OUTPUT << 20).read_to_end(&mut output)? as u64 == LONGEST_OUTPUT << 20 {
        warn(&format!(
            "only the first {LONGEST_OUTPUT} MiB of the output were read"
        ));
    }
    Ok(output)
}

fn no_answer() -> Finding {
    Finding::new(
        Verdict::Unreadable,
        "no answer could be found in the output",
    )
    .with_detail(
        "Print the board with each square's visit number, or a sentence such as \"There \
             is no tour.\"",
    )
}

fn as_json(finding: &Finding) -> serde_json::Result<String> {
    Ok(serde_json::to_string(&Finding {
        drawing: None,
        ..finding.clone()
    })? + "\n")
}
