//! Defines the commands and flags of `knights_tour`. The doc comments on them are the text of
//! `--help`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Args, Parser, Subcommand, ValueEnum};
use knights_tour::{Point, Size, parse_size, parse_square};

use crate::output::Format;

const EXAMPLES: &str = "\
A SIZE is ROWSxCOLS, such as 5x6, or 8 for 8x8.
A SQUARE is X,Y with 0,0 at the bottom left, or a chess name such as a1.

Examples:
  knights_tour                        Ask for a board and a start, then print a tour
  knights_tour solve 8 --start e4     Print a tour of a chessboard
  knights_tour starts 3x7             Show where a tour can start
  knights_tour count 5x5 --circuit    Check that 5x5 has no circuit
  knights_tour play                   Move the knight yourself";

const SOLVE_EXAMPLES: &str = "\
Examples:
  knights_tour solve 5x5 --start 2,2
  knights_tour solve 8 --circuit -o tour.svg
  knights_tour solve 3x8 --start 3,0 --algorithm warnsdorff
  knights_tour solve 3x4 --algorithm backtrack -o search.html

Exit codes: 0 a tour was found, 1 there is none, 2 bad input, 3 the chosen algorithm gave up";

const PLAY_EXAMPLES: &str = "\
In the game a square is ROW COL, counted from 0 at the top left, or a chess name.
A move is a row offset and a column offset, such as 2 -1, or the chess name of the square to go to.
You can also type undo, hint, access, help or quit.";

/// Finds a knight's tour on any board, or says why there is none
#[derive(Parser)]
#[command(name = "knights_tour", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a tour, or say why there is none
    #[command(after_help = SOLVE_EXAMPLES)]
    Solve(Request),
    /// Draw a map of the squares from which a tour exists
    Starts {
        /// ROWSxCOLS, such as 5x6, or 8 for 8x8
        #[arg(value_parser = parse_size)]
        size: Size,
        /// Map the squares from which a circuit exists
        #[arg(long)]
        circuit: bool,
    },
    /// Count the tours of a small board by trying every path
    Count {
        /// ROWSxCOLS, of at most 40 squares (42 for circuits)
        #[arg(value_parser = parse_size)]
        size: Size,
        /// Count only the tours from this square: X,Y or a chess name
        #[arg(long, value_name = "SQUARE", value_parser = parse_square, allow_hyphen_values = true)]
        start: Option<Point>,
        /// Count circuits, each once whatever its direction and start
        #[arg(long)]
        circuit: bool,
    },
    /// Play the knight's path game
    #[command(after_help = PLAY_EXAMPLES)]
    Play {
        /// ROWSxCOLS, up to 15x15
        #[arg(value_parser = parse_size, default_value = "8x8")]
        size: Size,
    },
    /// Print a script that completes this program's commands in a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// The arguments of the `solve` command.
#[derive(Clone, Args)]
pub struct Request {
    /// ROWSxCOLS, such as 5x6, or 8 for 8x8; at most 100 million squares
    #[arg(value_parser = parse_size)]
    pub size: Size,
    /// X,Y with 0,0 at the bottom left, or a chess name such as e4
    #[arg(long, value_name = "SQUARE", value_parser = parse_square, default_value = "0,0", allow_hyphen_values = true)]
    pub start: Point,
    /// Find a circuit: a tour that ends a knight's move from its start
    #[arg(long)]
    pub circuit: bool,
    /// How to find the tour
    #[arg(long, value_enum, default_value_t = Algorithm::Auto)]
    pub algorithm: Algorithm,
    /// How many moves backtrack or warnsdorff may try before giving up
    #[arg(long, value_name = "MOVES", default_value_t = 20_000_000)]
    pub budget: u64,
    /// How to write the tour [default: svg, json or html if FILE ends in that, otherwise board]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// Write the tour to this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Request {
    /// Returns the file to write to, or `None` for standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| path.as_os_str() != "-")
    }

    pub fn format(&self) -> Format {
        let ending = self.file().and_then(Path::extension).unwrap_or_default();
        self.format
            .unwrap_or(match ending.to_ascii_lowercase().to_str() {
                Some("svg") => Format::Svg,
                Some("json") => Format::Json,
                Some("html") => Format::Html,
                _ => Format::Board,
            })
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Algorithm {
    /// Construct the tour directly, which is quick and always finds a tour if there is one
    Auto,
    /// The coursework's recursive search, on boards up to 15x15
    Backtrack,
    /// Always move to the square that has the fewest legal moves of its own, and never backtrack
    Warnsdorff,
}

impl Algorithm {
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "The construction",
            Self::Backtrack => "Backtracking",
            Self::Warnsdorff => "Warnsdorff's rule",
        }
    }
}

/// Returns an error if `start` is off the board. That is bad input, and must not be reported as "no
/// tour".
pub fn require_on_board(size: Size, start: Point) -> anyhow::Result<Point> {
    let (right, top) = (size.cols - 1, size.rows - 1);
    ensure!(
        size.contains(start),
        "{start} is not on the {size} board: x goes from 0 to {right} and y from 0 to {top}"
    );
    Ok(start)
}
