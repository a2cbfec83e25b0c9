//! What was seen when a solver's own search was followed, step by step.

use serde::{Deserialize, Serialize};

/// One step of the handout's algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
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

impl Step {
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

    /// Its name in `results.json` and `assignment.toml`.
    pub fn name(self) -> String {
        let name = serde_json::to_value(self).unwrap_or_default();
        name.as_str().unwrap_or_default().into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    pub name: Step,
    /// Is `None` if the step was never put to the test.
    pub held: Option<bool>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// For a broken step, whole sentences on what happened on the board.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Another broken step that explains this one. The two are then charged as one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows_from: Option<Step>,
    /// Whether a marker, and not the grader, decided `held`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overruled: bool,
}

impl StepResult {
    pub fn untested(name: Step) -> Self {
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

    /// Whether it is broken by a mistake of its own.
    pub fn is_at_fault(&self) -> bool {
        self.held == Some(false) && self.follows_from.is_none()
    }

    /// A step that is broken only because of another still earns, so that one mistake is charged once.
    pub fn earns_its_part(&self) -> bool {
        self.held.is_some() && !self.is_at_fault()
    }

    /// For instance "tourboard.cpp, line 23".
    pub fn place(&self) -> Option<String> {
        Some(format!("{}, line {}", self.file.as_ref()?, self.line?))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SearchKind {
    /// After a move had failed, it was seen to try another.
    Backtracking,
    /// It gave up with moves left to try, and never tried a second move from any square.
    Greedy,
    /// It printed a tour without searching for one.
    Absent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchReport {
    /// All nine, in order.
    pub steps: Vec<StepResult>,
    /// Why the search could not be followed. Every step is then untested.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_followed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<SearchKind>,
    /// Whether the search was seen to call itself, or seen to run without doing so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_recursive: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
    /// Whether one of the eight moves is always left out. It only names a failed case's bug.
    #[serde(skip)]
    pub lacks_a_move: bool,
}

impl SearchReport {
    /// `reason` follows "The search could not be followed: ".
    pub fn not_followed(reason: &str) -> Self {
        Self {
            steps: Step::ALL.map(StepResult::untested).into(),
            not_followed: Some(reason.into()),
            kind: None,
            is_recursive: None,
            replay: None,
            lacks_a_move: false,
        }
    }

    pub fn step(&self, name: Step) -> Option<&StepResult> {
        self.steps.iter().find(|step| step.name == name)
    }

    pub fn is_absent(&self) -> bool {
        self.kind == Some(SearchKind::Absent)
    }

    /// The fewest mistakes that could explain the broken steps. One slip often breaks several steps:
    /// a wrong table of moves, or a wrong start, can upset every step of the search itself.
    pub fn separate_causes(&self) -> usize {
        let has =
            |steps: &[Step]| usize::from(self.faults().any(|step| steps.contains(&step.name)));
        let in_the_search = match has(&[Step::Start, Step::KnightMoves]) {
            0 => has(&[Step::Edges, Step::FreeSquares]) + has(&[Step::Undo, Step::Finish]),
            one => one,
        };
        in_the_search + has(&[Step::Output])
    }

    /// The steps that are broken by mistakes of their own, in order.
    pub fn faults(&self) -> impl Iterator<Item = &StepResult> {
        self.steps.iter().filter(|step| step.is_at_fault())
    }
}

/// One run of the student's search, up to its first wrong move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The board and the start, as in "5x5 from (0, 0)".
    pub title: String,
    pub rows: usize,
    pub cols: usize,
    /// Whether the row y = 0 is drawn at the top.
    pub row_zero_on_top: bool,
    /// The number by which the handout calls the first row and the first column.
    pub counts_from: u8,
    /// Whether the handout names a square by its row first.
    pub row_first: bool,
    /// The names of the source files that the moves refer to.
    pub files: Vec<String>,
    /// The first puts the knight on the start.
    pub moves: Vec<ReplayMove>,
    /// The step that is broken after the last of the moves.
    pub broken: Option<Step>,
    /// The square that the broken step is about, as `[x, y]`. It may be off the board.
    pub square: Option<[i32; 2]>,
}

/// It is stored as `[to, file, line]`. `to` is `[x, y]`, or `None` when the knight goes back, and `file`
/// is a place in the replay's `files`. The line is 0 if it is not known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayMove(pub Option<[i32; 2]>, pub usize, pub usize);
