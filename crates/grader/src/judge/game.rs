//! Judges a game of knight's path by the boards that the program showed.
//!
//! A move that is wrongly made or wrongly refused sends every later board astray. So a game was
//! played by the rules if a board near its end is right, whatever was printed on the way.

mod blame;
mod end;
mod position;

use tourboard::Point;

use crate::assignment::game::{SIZE, Scenario, Script, Turn};
use crate::results::{Bug, Doubt, Drawing, Finding, Verdict};
use crate::sandbox::{Limits, Run};
use crate::transcript::{self, Cell, Shown};

/// Far more than the boards of a whole tour take. What comes after is a program spinning.
const LONGEST_GAME: usize = 1 << 19;

/// A finding, and why a person should check it.
#[derive(Clone, Debug, PartialEq)]
pub struct Judged {
    pub finding: Finding,
    pub doubt: Option<Doubt>,
}

impl From<Finding> for Judged {
    fn from(finding: Finding) -> Self {
        Self {
            finding,
            doubt: None,
        }
    }
}

/// What to type, a pair to each line: the start, the moves and, after an end, some moves that must go unread.
pub fn input(scenario: Scenario, script: &Script) -> Vec<Point> {
    let spare = std::iter::repeat_n(
        end::SPARE_MOVE,
        if scenario.must_end() {
            end::SPARE_MOVES
        } else {
            0
        },
    );
    [script.start]
        .into_iter()
        .chain(script.moves.iter().copied())
        .chain(spare)
        .collect()
}

/// Judges a run on the [`input`] for a script.
pub fn judge(scenario: Scenario, script: &Script, run: &Run, limits: &Limits) -> Judged {
    let play = Play::new(script, run, limits);
    let reached = (1..=play.path.len())
        .rfind(|&visited| play.place_of(visited).is_some())
        .unwrap_or(0);
    // The board is shown before each move, so the last position need not be.
    if reached + 1 < play.path.len() {
        return blame::went_astray(&play, scenario, reached);
    }
    let fault = match scenario {
        Scenario::LegalMoves => blame::missing_board(&play).or_else(|| blame::wrong_number(&play)),
        Scenario::Numbering => blame::wrong_number(&play),
        Scenario::DeadEnd | Scenario::LastSquare => return end::judge(&play),
        Scenario::Tour => blame::stopped_early(&play),
        _ => None,
    };
    fault.unwrap_or_else(|| Finding::new(Verdict::Correct, praise(scenario)).into())
}

/// Which of a case's games decides it. One refusal is enough to show the numbering, unless another spoils it.
pub fn deciding(games: &[Judged]) -> usize {
    let first = |wanted: fn(&Finding) -> bool| games.iter().position(|game| wanted(&game.finding));
    first(|finding| finding.bug == Some(Bug::SkipsNumber))
        .or(first(|finding| finding.verdict.is_right()))
        .unwrap_or(0)
}

fn praise(scenario: Scenario) -> &'static str {
    match scenario {
        Scenario::LegalMoves => "makes and shows every move",
        Scenario::NotAKnightsMove => "refuses what is not a knight's move",
        Scenario::TopEdge | Scenario::BottomEdge | Scenario::LeftEdge | Scenario::RightEdge => {
            "keeps the knight on the board"
        }
        Scenario::Visited => "refuses visited squares",
        Scenario::Numbering => "uses no number for a refused move",
        Scenario::DeadEnd | Scenario::LastSquare => "ends the game when the knight is stuck",
        Scenario::OneMoveLeft => "plays on while a move is left",
        Scenario::Tour => "plays a whole tour",
    }
}

/// A script, and what the program did with it.
struct Play<'a> {
    turns: Vec<Turn>,
    path: Vec<Point>,
    run: &'a Run,
    limits: &'a Limits,
    /// Up to the first read beyond the script, where the system can tell.
    shown: Vec<Shown>,
}

impl<'a> Play<'a> {
    fn new(script: &Script, run: &'a Run, limits: &'a Limits) -> Self {
        let end = run
            .asked_for_more(script.moves.len() + 1)
            .unwrap_or(run.stdout.len());
        let shown = transcript::follow(&with_enters(run, end.min(LONGEST_GAME)), SIZE);
        Self {
            turns: script.turns(),
            path: script.path(),
            run,
            limits,
            shown,
        }
    }

    /// Each grid, with its place among what was shown.
    fn grids(&self) -> impl Iterator<Item = (usize, &[Cell])> {
        self.shown
            .iter()
            .enumerate()
            .filter_map(|(place, shown)| match shown {
                Shown::Grid(cells) => Some((place, &cells[..])),
                Shown::Words(_) => None,
            })
    }

    /// The grids that show the position with this many squares visited.
    fn showing(&self, visited: usize) -> impl Iterator<Item = (usize, &[Cell])> {
        self.grids()
            .filter(move |(_, cells)| position::shows(cells, &self.path[..visited]))
    }

    fn place_of(&self, visited: usize) -> Option<usize> {
        self.showing(visited).next().map(|(place, _)| place)
    }

    /// How many moves the program read before it stopped, if it is known to have stopped before the script did.
    fn stopped_after(&self) -> Option<usize> {
        let asked = self.run.asked_at.as_ref()?.len();
        (asked <= self.turns.len() + 1).then_some(asked.saturating_sub(1))
    }

    /// The right board with this many squares visited.
    fn drawing(&self, visited: usize, marked: &[Point]) -> Drawing {
        let mut rows = vec![vec![None; SIZE.cols]; SIZE.rows];
        for (square, number) in self.path[..visited].iter().zip(1..) {
            rows[square.y as usize][square.x as usize] = Some(number);
        }
        let mut drawing = Drawing {
            rows,
            marked: Vec::new(),
            row_zero_on_top: true,
        };
        marked.iter().for_each(|&square| drawing.mark(square));
        drawing
    }
}

/// The first `length` bytes as a player would see them: each Enter that they type ends the prompt's line.
fn with_enters(run: &Run, length: usize) -> Vec<u8> {
    let (mut seen, mut from) = (Vec::new(), 0);
    for &offset in run
        .asked_at
        .iter()
        .flatten()
        .filter(|&&offset| offset <= length)
    {
        seen.extend(run.stdout.get(from..offset).unwrap_or_default());
        seen.extend(seen.last().filter(|&&byte| byte != b'\n').map(|_| b'\n'));
        from = from.max(offset);
    }
    seen.extend(&run.stdout[from..length]);
    seen
}

fn square_name(square: Point) -> String {
    format!("row {}, column {}", square.y, square.x)
}

fn wrong(bug: Bug, message: impl Into<String>) -> Finding {
    Finding::new(Verdict::Invalid, message).with_bug(bug)
}
