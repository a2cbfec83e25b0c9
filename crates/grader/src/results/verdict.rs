//! The three enums that classify the result of a test case. A `Verdict` says what happened, such as
//! a crash or a wrong answer. A `TourFault` says what is wrong with a printed tour. A `Bug` says
//! what is wrong with the program, and chooses the hint that the student gets.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What happened in one test case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The program printed a valid tour, with the requested size and starting square.
    Tour,
    /// The program says that there is no tour, and that is true.
    NoTour,
    /// The test case passed, and its answer is something other than a tour or "no tour".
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
    /// The program wrote too much to its temporary folder.
    DiskLimit,
    Skipped,
    /// The grader or the machine failed. This is never the student's mistake.
    GraderError,
}

impl Verdict {
    /// Whether the grader could read an answer, correct or not.
    pub fn is_answer(self) -> bool {
        self.is_right() || matches!(self, Self::FalseNoTour | Self::Invalid)
    }

    /// Whether the test case was not run: the code did not compile, the test case was skipped, or
    /// the grader failed.
    pub fn was_not_run(self) -> bool {
        matches!(self, Self::BuildFailed | Self::Skipped | Self::GraderError)
    }

    /// Whether the answer was correct.
    pub fn is_right(self) -> bool {
        matches!(self, Self::Tour | Self::NoTour | Self::Correct)
    }
}

/// What is wrong with a printed tour. If several faults apply, the first in this list is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TourFault {
    Truncated,
    WrongSize,
    Unvisited,
    Duplicate,
    WrapAround,
    IllegalJump,
    WrongStart,
    NotClosed,
}

/// What is wrong with the program in a failed test case. Feedback reports each bug once. The keys
/// of an assignment's `[hints]` table are these names in kebab-case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bug {
    // Bugs that any assignment can have.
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
    /// A small bug that a repair fixes. It replaces any guessed bug once the repair is found.
    Slip,

    // Bugs in a program that searches for tours.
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

    // Bugs in the board class.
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
    // Bugs in the interactive game.
    LeavesBoard,
    Revisits,
    SkipsNumber,
    RefusesLegalMove,
    DoesNotEnd,
    EndsEarly,
    WrongBoard,
}

impl Bug {
    /// Whether the bug says only that an answer was wrong, and not why.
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

    /// Returns a heading that describes the bug to a student or an instructor.
    pub fn title(self) -> &'static str {
        match self {
            Self::DoesNotBuild => "The code does not compile",
            Self::NeedsNewerTool => "The code needs a newer version of its language",
            Self::Crash => "The program crashes",
            Self::TooSlow => "The program runs out of time",
            Self::WaitsForInput => "The program waits for more input",
            Self::TooMuchMemory => "The program runs out of memory",
            Self::TooMuchOutput => "The program prints too much",
            Self::TooManyProcesses => "The program starts too many threads or processes",
            Self::TooManyFiles => "The program writes too much to disk",
            Self::NoAnswer => "No answer could be found in the output",
            Self::WrongOutput => "The output is not what was expected",
            Self::UndefinedBehaviour => "The program works only without optimisation",
            Self::NeedsPackage => "The program needs something that is not installed",
            Self::NotWritten => "Part of the code is not written yet",
            Self::MemoryLeak => "The program does not free all of its memory",
            Self::Slip => "A small bug makes the answers wrong",
            Self::FalseNoTour => "The program says that there is no tour, but a tour exists",
            Self::NotATour => "The printed board is not a tour",
            Self::RefusesGoodInput => "A valid board size or starting square is rejected",
            Self::EdgeWrap => "The knight wraps around an edge",
            Self::RowsAndColumns => "Rows and columns are mixed up",
            Self::NoUndo => "Moves are not undone",
            Self::StartNotMarked => "The start is not marked as visited",
            Self::IgnoresStart => "The starting square is ignored",
            Self::WrongStart => "The tour begins on the wrong square",
            Self::FixedSize => "The board is not the size that was asked for",
            Self::GivesUp => "The search gives up too soon",
            Self::AlwaysSaysNo => "The search never finds a tour",
            Self::UnfinishedBoard => "Some squares are never visited",
            Self::RepeatedNumber => "A number or a square is used twice",
            Self::NotAKnightsMove => "A step is not a knight's move",
            Self::CutOffBoard => "The printed board is incomplete",
            Self::NotACircuit => "The knight cannot return from its last square to the start",
            Self::OtherConvention => "Squares are not numbered as in the handout",
            Self::AcceptsBadInput => "Invalid input is not rejected",
            Self::WrongCount => "The number of tours is wrong",
            Self::MissedTours => "Some tours are missing",
            Self::RepeatedTour => "A tour is printed twice",
            Self::StopsEarly => "The knight stops while it still has a move",
            Self::BreaksTheRule => "A move does not follow Warnsdorff's rule",
            Self::MissingMethod => "A method is missing or declared differently",
            Self::DefinedTwice => "The header file would cause a linker error in part 2",
            Self::WrongMembers => "A class member is missing or declared differently",
            Self::NeverSet => "A variable is used before it is given a value",
            Self::WrongSize => "A new board has the wrong size or contents",
            Self::SizeLimit => "The board size is not limited to 15",
            Self::WrongEdges => "Squares on and off the board are confused",
            Self::WrongReturn => "A method returns the wrong square",
            Self::WrongMoves => "The eight moves are wrong",
            Self::WrongLegality => "Legal and illegal moves are confused",
            Self::WrongNumbering => "A move is recorded wrongly",
            Self::WrongUndo => "Undo does not restore the board",
            Self::WrongCompletion => "The check for a finished tour is wrong",
            Self::NoRoom => "The board goes wrong after many moves",
            Self::WrongPrinting => "The printed board is wrong",
            Self::LeavesBoard => "The knight is allowed to leave the board",
            Self::Revisits => "The knight is allowed to return to a visited square",
            Self::SkipsNumber => "A rejected move uses up a move number",
            Self::RefusesLegalMove => "A legal move is rejected",
            Self::DoesNotEnd => "The game continues when the knight is stuck",
            Self::EndsEarly => "The game ends while the knight can still move",
            Self::WrongBoard => "The printed board does not match the moves played",
        }
    }
}

/// Implements `Display` for each enum, so that a value prints as its name in `results.json`.
macro_rules! display_as_stored {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(formatter)
            }
        }
    )*};
}
display_as_stored!(Verdict, TourFault, Bug);
