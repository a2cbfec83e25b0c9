//! Defines the calls that the `calls` judge can make on a student's `TourBoard`. A test case is a
//! list of these calls.

/// One call on the student's class. `New` takes rows and columns. The other variants with two
/// numbers take the x and y of a square or a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardCall {
    Moves,
    New(usize, usize),
    Size,
    Number(i32, i32),
    /// Reads the visit number of every square, with one `Number` call for each.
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
    /// Whether the call creates or may change the board. The other calls only read it.
    pub fn is_a_change(self) -> bool {
        matches!(
            self,
            Self::New(..) | Self::Place(..) | Self::Move(..) | Self::Undo
        )
    }

    /// Returns the name of the request that makes this call. The part of the harness's source that
    /// handles the request has the same name.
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
