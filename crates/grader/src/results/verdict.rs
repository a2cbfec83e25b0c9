//! The words in which a case is judged: its verdict, a tour's fault, and the bug behind them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What came of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// A valid tour of the asked size from the asked start.
    Tour,
    /// The program says that there is no tour, and that is true.
    NoTour,
    /// A passed case that is not a tour.
    Correct,
    /// The program says that there is no tour, but one exists.
    FalseNoTour,
    /// A wrong answer.
    Invalid,
    /// No answer could be found in the output.
    Unreadable,
    BuildFailed,
    Crashed,
    Timeout,
    WaitingForInput,
    OutOfMemory,
    OutputFlood,
    TooManyProcesses,
    /// The program filled its scratch folder.
    DiskLimit,
    Skipped,
    /// Our fault or the machine's, never the student's.
    GraderError,
}

impl Verdict {
    /// Whether an answer was read, right or wrong.
    pub fn is_answer(self) -> bool {
        self.is_right() || matches!(self, Self::FalseNoTour | Self::Invalid)
    }

    /// Whether the test case was not run: the code did not compile, the test case was skipped, or
    /// the grader failed.
    pub fn was_not_run(self) -> bool {
        matches!(self, Self::BuildFailed | Self::Skipped | Self::GraderError)
    }

    /// Whether the answer was right.
    pub fn is_right(self) -> bool {
        matches!(self, Self::Tour | Self::NoTour | Self::Correct)
    }
}

/// What is wrong with a printed tour. A board gets the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    Truncated,
    WrongSize,
    Unvisited,
    Duplicate,
    WrapAround,
    IllegalJump,
    WrongStart,
    NotClosed,
}

/// What is wrong in a failed case. Feedback reports each once, and an assignment's `[hints]`
/// are keyed by these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bug {
    // Any assignment.
    DoesNotBuild,
    NeedsNewerTool,
    Crash,
    TooSlow,
    WaitsForInput,
    TooMuchMemory,
    TooMuchOutput,
    TooManyProcesses,
    TooManyFiles,
    NoAnswer,
    WrongOutput,
    UndefinedBehaviour,
    NeedsPackage,
    NotWritten,
    MemoryLeak,
    /// Takes the place of a guess, once a repair has been found.
    Slip,

    // Tours.
    FalseNoTour,
    NotATour,
    RefusesGoodInput,
    EdgeWrap,
    RowsAndColumns,
    NoUndo,
    StartNotMarked,
    IgnoresStart,
    WrongStart,
    FixedSize,
    GivesUp,
    AlwaysSaysNo,
    UnfinishedBoard,
    RepeatedNumber,
    NotAKnightsMove,
    CutOffBoard,
    NotACircuit,
    OtherConvention,
    AcceptsBadInput,
    WrongCount,
    MissedTours,
    RepeatedTour,
    StopsEarly,
    BreaksTheRule,

    // The board class.
    MissingMethod,
    DefinedTwice,
    WrongMembers,
    NeverSet,
    WrongSize,
    SizeLimit,
    WrongEdges,
    WrongMoves,
    WrongLegality,
    WrongNumbering,
    WrongUndo,
    WrongReturn,
    WrongCompletion,
    NoRoom,
    WrongPrinting,
    // The game.
    LeavesBoard,
    Revisits,
    SkipsNumber,
    RefusesLegalMove,
    DoesNotEnd,
    EndsEarly,
    WrongBoard,
}

impl Bug {
    /// Whether the bug says only that an answer was wrong, and nothing of why.
    pub fn is_symptom(self) -> bool {
        matches!(
            self,
            Self::FalseNoTour
                | Self::AlwaysSaysNo
                | Self::NotATour
                | Self::WrongStart
                | Self::WrongBoard
        )
    }

    pub fn is_a_failed_build(self) -> bool {
        matches!(self, Self::DoesNotBuild | Self::NeedsNewerTool)
    }

    /// The bug's name, as a heading for a student or an instructor.
    pub fn title(self) -> &'static str {
        match self {
            Self::DoesNotBuild => "The code does not build",
            Self::NeedsNewerTool => "The code needs a newer version of its language",
            Self::Crash => "The program crashes",
            Self::TooSlow => "The program runs out of time",
            Self::WaitsForInput => "The program waits for more input",
            Self::TooMuchMemory => "The program runs out of memory",
            Self::TooMuchOutput => "The program prints too much",
            Self::TooManyProcesses => "The program starts too many threads or processes",
            Self::TooManyFiles => "The program writes too much to disk",
            Self::NoAnswer => "No answer could be read",
            Self::WrongOutput => "The output is not what was expected",
            Self::UndefinedBehaviour => "The program works only without optimisation",
            Self::NeedsPackage => "The program needs something that is not installed",
            Self::NotWritten => "A part is not written yet",
            Self::MemoryLeak => "The program does not free all of its memory",
            Self::Slip => "A small slip makes the answers wrong",
            Self::FalseNoTour => "It says that there is no tour, where there is one",
            Self::NotATour => "The board is not a tour",
            Self::RefusesGoodInput => "A proper size or start is refused",
            Self::EdgeWrap => "The knight wraps around an edge",
            Self::RowsAndColumns => "Rows and columns are mixed up",
            Self::NoUndo => "Moves are not undone",
            Self::StartNotMarked => "The start is not marked as visited",
            Self::IgnoresStart => "The start is ignored",
            Self::WrongStart => "The tour begins on the wrong square",
            Self::FixedSize => "The board is not the size that was asked for",
            Self::GivesUp => "The search gives up too soon",
            Self::AlwaysSaysNo => "The search never finds a tour",
            Self::UnfinishedBoard => "Some squares are never visited",
            Self::RepeatedNumber => "A number or a square is used twice",
            Self::NotAKnightsMove => "A step is not a knight's move",
            Self::CutOffBoard => "The board is cut off",
            Self::NotACircuit => "The tour is not a circuit",
            Self::OtherConvention => "Squares are not named as in the handout",
            Self::AcceptsBadInput => "Bad input is not refused",
            Self::WrongCount => "The number of tours is wrong",
            Self::MissedTours => "Some tours are missing",
            Self::RepeatedTour => "A tour is printed twice",
            Self::StopsEarly => "The knight stops while it still has a move",
            Self::BreaksTheRule => "A move does not follow Warnsdorff's rule",
            Self::MissingMethod => "A method is missing or declared differently",
            Self::DefinedTwice => "The header would stop part 2 from linking",
            Self::WrongMembers => "A member is missing or declared differently",
            Self::NeverSet => "A value is used that was never set",
            Self::WrongSize => "A new board has the wrong size or contents",
            Self::SizeLimit => "The limit of 15 is not kept",
            Self::WrongEdges => "Squares on and off the board are confused",
            Self::WrongReturn => "A method returns the wrong square",
            Self::WrongMoves => "The eight moves are wrong",
            Self::WrongLegality => "Legal and illegal moves are confused",
            Self::WrongNumbering => "A move is recorded wrongly",
            Self::WrongUndo => "Undo does not restore the board",
            Self::WrongCompletion => "The end of a tour is misjudged",
            Self::NoRoom => "A long path goes wrong",
            Self::WrongPrinting => "The printed board is wrong",
            Self::LeavesBoard => "The knight may leave the board",
            Self::Revisits => "The knight may return to a visited square",
            Self::SkipsNumber => "A refused move uses up a number",
            Self::RefusesLegalMove => "A legal move is refused",
            Self::DoesNotEnd => "The game goes on when the knight is stuck",
            Self::EndsEarly => "The game ends while a move is left",
            Self::WrongBoard => "The board does not show the game",
        }
    }
}

/// Shows each value by the name that it has in `results.json`.
macro_rules! display_as_stored {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(formatter)
            }
        }
    )*};
}
display_as_stored!(Verdict, Fault, Bug);
