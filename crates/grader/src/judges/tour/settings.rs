//! Reads and validates the `[judge.tour]` table of `assignment.toml`. The table describes the
//! handout: what input a program gets, what it prints, and how it must search. The rest of the tour
//! judge asks [`TourJudge`] about these rules.

use serde::Deserialize;
use tourboard::{MAX_SIDE, Point, Size};

use super::form::{GivenValues, InputForm};
use super::naming::{BoardOrigin, SquareNaming};
use super::puzzle::CaseSize;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "TourJudgeTable")]
pub struct TourJudge {
    /// The input formats that a program may expect. The first is the handout's, and is empty if the
    /// program reads no input.
    pub inputs: Vec<InputForm>,
    pub arguments: InputForm,
    pub sides: SizeInput,
    pub start: Start,
    pub naming: SquareNaming,
    pub prints: Prints,
    /// Whether a tour must end one knight's move from its start.
    pub circuit: bool,
    pub search: RequiredSearch,
    /// The longest side of a board that a program must handle.
    pub max_side: usize,
}

/// How a program gets its board size: as two numbers, as one number for a square board, or not at
/// all because the handout fixes the size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeInput {
    Both,
    One,
    Fixed(Size),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Given,
    Fixed(Point),
    /// The input has no start. A single tour may begin on any square, and "every tour" means the
    /// tours from all squares.
    Any,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Prints {
    #[default]
    Tour,
    EveryTour,
    Count,
    /// A path that ends when the knight has no legal move, even if the board is not full.
    Walk,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RequiredSearch {
    #[default]
    Backtracking,
    #[serde(alias = "Warnsdorff")]
    Warnsdorff,
}

/// The `[judge.tour]` table as the instructor wrote it, before validation.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TourJudgeTable {
    inputs: Option<Vec<InputForm>>,
    arguments: Option<InputForm>,
    board: Option<CaseSize>,
    start: Option<String>,
    #[serde(default)]
    counts_from: u8,
    #[serde(default)]
    origin: BoardOrigin,
    #[serde(default)]
    prints: Prints,
    #[serde(default)]
    circuit: bool,
    #[serde(default)]
    search: RequiredSearch,
    max_side: Option<usize>,
}

impl TryFrom<TourJudgeTable> for TourJudge {
    type Error = String;

    fn try_from(written: TourJudgeTable) -> Result<Self, String> {
        if written.inputs.is_none() && written.arguments.is_none() {
            return Err(
                "say what input the program gets, such as `inputs = [\"{n} {row} {col}\"]`, \
                 `arguments = \"{n}\"`, or `inputs = []` for no input"
                    .into(),
            );
        }
        let arguments = written.arguments.clone().unwrap_or_default();
        let inputs = written.inputs.clone().filter(|inputs| !inputs.is_empty());
        let inputs = inputs.unwrap_or_else(|| vec![InputForm::default()]);
        let handouts = inputs[0].after(&arguments);
        let given = handouts.given()?;
        for input in &inputs {
            if input.after(&arguments).given()? != given {
                return Err(format!(
                    "{:?} must have the same placeholders as the first entry of `inputs`",
                    input.written
                ));
            }
        }
        let sides = written.sides(given)?;
        let judge = Self {
            start: written.start(given)?,
            naming: SquareNaming {
                counts_from_one: written.counts_from_one(&handouts)?,
                row_first: handouts.has_in_order("{y}", "{x}"),
                lettered: handouts.text.contains("{file}"),
                origin: written.origin,
            },
            max_side: written.max_side.unwrap_or(match sides {
                SizeInput::Fixed(size) => size.rows.max(size.cols),
                _ => MAX_SIDE,
            }),
            prints: written.prints,
            circuit: written.circuit,
            search: written.search,
            inputs,
            arguments,
            sides,
        };
        judge.clash().map_or(Ok(judge), |clash| Err(clash.into()))
    }
}

impl TourJudgeTable {
    fn sides(&self, given: GivenValues) -> Result<SizeInput, &'static str> {
        match (given.sides, self.board) {
            (0, Some(CaseSize(size))) => Ok(SizeInput::Fixed(size)),
            (0, None) => Err(
                "the program's input has no board size, so set a fixed size, such as `board = \
                 \"8x8\"`",
            ),
            (_, Some(_)) => Err("the program's input includes the board size, so remove `board`"),
            (1, None) => Ok(SizeInput::One),
            (_, None) => Ok(SizeInput::Both),
        }
    }

    fn start(&self, given: GivenValues) -> Result<Start, String> {
        match &self.start {
            Some(_) if given.start => {
                Err("the program's input includes the starting square, so remove `start`".into())
            }
            Some(square) => knights_tour::parse_square(square)
                .map(Start::Fixed)
                .map_err(|error| format!("`start`: {error}")),
            None if given.start => Ok(Start::Given),
            None => Ok(Start::Any),
        }
    }

    /// Whether the handout numbers rows and columns from 1. Chess names always do, since they begin
    /// at a1.
    fn counts_from_one(&self, handouts: &InputForm) -> Result<bool, &'static str> {
        match self.counts_from {
            0 | 1 => Ok(self.counts_from == 1 || handouts.text.contains("{file}")),
            _ => Err("`counts_from` must be 0 or 1"),
        }
    }
}

impl TourJudge {
    /// Whether a program must try every path, because it has to print or count all the tours.
    pub fn tries_every_path(&self) -> bool {
        matches!(self.prints, Prints::EveryTour | Prints::Count)
    }

    /// Whether a correct program finishes the first test cases almost at once. If so, a program
    /// that does not can be given less time.
    pub fn has_quick_cases(&self) -> bool {
        self.fixed_size().is_none() && !self.tries_every_path()
    }

    /// Whether a correct program never backtracks, and so is quick on any board.
    pub fn never_backtracks(&self) -> bool {
        self.prints == Prints::Walk || self.search == RequiredSearch::Warnsdorff
    }

    /// Whether every move must follow Warnsdorff's rule. This is false for a circuit: the rule does
    /// not aim for one, so a program must retry in some other way.
    pub fn follows_the_rule(&self) -> bool {
        self.search == RequiredSearch::Warnsdorff && !self.circuit
    }

    pub fn is_square(&self) -> bool {
        match self.sides {
            SizeInput::Both => false,
            SizeInput::One => true,
            SizeInput::Fixed(size) => size.rows == size.cols,
        }
    }

    pub fn fixed_size(&self) -> Option<Size> {
        match self.sides {
            SizeInput::Fixed(size) => Some(size),
            _ => None,
        }
    }

    /// Whether the input has neither a size nor a start, so that only one test case is possible.
    pub fn has_one_puzzle(&self) -> bool {
        self.fixed_size().is_some() && self.start != Start::Given
    }

    /// Returns an error message if two of the keys contradict each other.
    fn clash(&self) -> Option<&'static str> {
        if self.tries_every_path() && self.search == RequiredSearch::Warnsdorff {
            Some(
                "Warnsdorff's rule finds only one tour, but `prints` asks for all tours or their \
                 number: remove `search`",
            )
        } else if self.circuit && self.prints == Prints::Walk {
            Some(
                "a walk may stop before it visits every square, so it cannot be required to be a \
                 circuit: remove `circuit`",
            )
        } else if self.circuit && self.tries_every_path() && self.start == Start::Any {
            Some(
                "a circuit can start on any of its squares, so counting circuits needs one \
                 starting square, such as `start = \"0,0\"`",
            )
        } else {
            None
        }
    }
}
