//! The stored result of tracing a student's backtracking search. The handout's algorithm has nine
//! *steps*, such as undoing a move. The tour judge watches the program run, and records whether
//! each step is correct (it *held*), is *broken*, or was never tested. Marks use this report for
//! partial credit, and feedback uses it for hints and a replay.

use serde::{Deserialize, Serialize};

/// One step of the handout's algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SearchStep {
    Start,
    Recursion,
    KnightMoves,
    Edges,
    FreeSquares,
    EveryMove,
    Undo,
    Finish,
    Output,
}

impl SearchStep {
    pub const ALL: [Self; 9] = [
        Self::Start,
        Self::Recursion,
        Self::KnightMoves,
        Self::Edges,
        Self::FreeSquares,
        Self::EveryMove,
        Self::Undo,
        Self::Finish,
        Self::Output,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Start => "Setting up the board",
            Self::Recursion => "Searching recursively",
            Self::KnightMoves => "Moving like a knight",
            Self::Edges => "Staying on the board",
            Self::FreeSquares => "Moving only to free squares",
            Self::EveryMove => "Trying every move",
            Self::Undo => "Undoing a move",
            Self::Finish => "Stopping when the board is full",
            Self::Output => "Printing the answer",
        }
    }

    /// Returns the step's name in `results.json` and `assignment.toml`.
    pub fn name(self) -> String {
        let name = serde_json::to_value(self).unwrap_or_default();
        name.as_str().unwrap_or_default().into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    pub name: SearchStep,
    /// Whether the program does this step correctly, or `None` if no run tested the step.
    pub held: Option<bool>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// For a broken step, whole sentences that say what happened on the board.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Another broken step that caused this step to break. The two then count as one mistake.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows_from: Option<SearchStep>,
    /// Whether a marker, and not the grader, decided `held`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overruled: bool,
}

impl StepResult {
    pub fn untested(name: SearchStep) -> Self {
        Self {
            name,
            held: None,
            file: None,
            line: None,
            message: String::new(),
            hint: None,
            follows_from: None,
            overruled: false,
        }
    }

    /// Whether the step is broken, and no other broken step caused that.
    pub fn is_at_fault(&self) -> bool {
        self.held == Some(false) && self.follows_from.is_none()
    }

    /// Whether the step earns its share of the credit. A step that is broken only because of
    /// another step still earns, so that one mistake costs points only once.
    pub fn earns_its_part(&self) -> bool {
        self.held.is_some() && !self.is_at_fault()
    }

    /// Returns the step's location, such as "tourboard.cpp, line 23", if that is known.
    pub fn place(&self) -> Option<String> {
        Some(format!("{}, line {}", self.file.as_ref()?, self.line?))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SearchKind {
    /// After a move failed, the program tried a different move.
    Backtracking,
    /// The program gave up with moves left to try, and never tried a second move from any square.
    Greedy,
    /// The program printed a tour without searching for one.
    Absent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchReport {
    /// The results of all nine steps, in the order of `SearchStep::ALL`.
    pub steps: Vec<StepResult>,
    /// The reason why the search could not be traced. If this is set, every step is untested.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_followed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<SearchKind>,
    /// Whether the search function called itself, or `None` if that is not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_recursive: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
    /// Whether the search never tries one of the eight knight's moves. This is used only to name
    /// the bug of a failed test case.
    #[serde(skip)]
    pub lacks_a_move: bool,
}

impl SearchReport {
    /// Creates the report for a search that could not be traced. `reason` must be a clause that can
    /// follow "The search could not be followed: ".
    pub fn not_followed(reason: &str) -> Self {
        Self {
            steps: SearchStep::ALL.map(StepResult::untested).into(),
            not_followed: Some(reason.into()),
            kind: None,
            is_recursive: None,
            replay: None,
            lacks_a_move: false,
        }
    }

    pub fn step(&self, name: SearchStep) -> Option<&StepResult> {
        self.steps.iter().find(|step| step.name == name)
    }

    pub fn is_absent(&self) -> bool {
        self.kind == Some(SearchKind::Absent)
    }

    /// Returns the smallest number of bugs that could explain the broken steps. One bug often
    /// breaks several steps: a wrong table of moves or a wrong start can break every step except
    /// the output.
    pub fn separate_causes(&self) -> usize {
        let has = |steps: &[SearchStep]| {
            usize::from(self.faults().any(|step| steps.contains(&step.name)))
        };
        let in_the_search = match has(&[SearchStep::Start, SearchStep::KnightMoves]) {
            0 => {
                has(&[SearchStep::Edges, SearchStep::FreeSquares])
                    + has(&[SearchStep::Undo, SearchStep::Finish])
            }
            one => one,
        };
        in_the_search + has(&[SearchStep::Output])
    }

    /// Returns the broken steps in order, except those that another broken step caused.
    pub fn faults(&self) -> impl Iterator<Item = &StepResult> {
        self.steps.iter().filter(|step| step.is_at_fault())
    }
}

/// A recording of one run of the student's search, up to its first wrong move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The board size and starting square, such as "5x5 from (0, 0)".
    pub title: String,
    pub rows: usize,
    pub cols: usize,
    /// Whether the row y = 0 is drawn at the top.
    pub row_zero_on_top: bool,
    /// The handout's number for the first row and the first column: 0 or 1.
    pub counts_from: u8,
    /// Whether the handout names a square by its row first.
    pub row_first: bool,
    /// The names of the source files that the moves refer to.
    pub files: Vec<String>,
    /// The knight's moves in order. The first move puts the knight on the starting square.
    pub moves: Vec<ReplayMove>,
    /// The step that breaks after the last move, if any.
    pub broken: Option<SearchStep>,
    /// The square that the broken step is about, as `[x, y]`. It may be off the board.
    pub square: Option<[i32; 2]>,
}

/// One move of a replay, stored as `[to, file, line]`. `to` is the square `[x, y]`, or `None` when
/// the knight backtracks. `file` is an index into the replay's `files`. `line` is 0 if it is not
/// known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayMove(pub Option<[i32; 2]>, pub usize, pub usize);
