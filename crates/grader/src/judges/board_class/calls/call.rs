//! The calls that can be made on a student's `TourBoard`.

/// A size is rows and columns, and a square or a move is x and y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardCall {
    Moves,
    New(usize, usize),
    Size,
    Number(i32, i32),
    /// The number of every square.
    Squares,
    Place(i32, i32),
    Position,
    Legal(i32, i32),
    Move(i32, i32),
    Undo,
    Complete,
    Print,
}

impl BoardCall {
    /// Otherwise it is a question.
    pub fn is_a_change(self) -> bool {
        matches!(
            self,
            Self::New(..) | Self::Place(..) | Self::Move(..) | Self::Undo
        )
    }

    /// The harness's name for the call, and for its own part that makes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::New(..) => "new",
            Self::Size => "size",
            Self::Number(..) | Self::Squares => "number",
            Self::Place(..) => "place",
            Self::Position => "position",
            Self::Legal(..) => "legal",
            Self::Move(..) => "move",
            Self::Undo => "undo",
            Self::Complete => "complete",
            Self::Print => "print",
        }
    }
}
