//! Writes a square in a message in the way that the handout does. Depending on the handout, the
//! same square is `(1, 2)`, `(row 3, column 2)` or `b3`.

use serde::Deserialize;
use tourboard::Point;

/// The handout's way of naming squares. The default is `(x, y)`, counted from 0 at the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SquareNaming {
    pub counts_from_one: bool,
    pub row_first: bool,
    /// Whether columns are letters, as in the chess name `b3`.
    pub lettered: bool,
    pub origin: BoardOrigin,
}

/// The corner of a printed board that has the first row and the first column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BoardOrigin {
    #[default]
    BottomLeft,
    TopLeft,
}

impl SquareNaming {
    /// Returns the square's name for a message. A bare pair of numbers is used only for `(x, y)`
    /// counted from 0, which matches the names of test cases. Other pairs are labelled "row" and
    /// "column".
    pub fn name(self, square: Point) -> String {
        let [column, row] =
            [square.x, square.y].map(|at| i64::from(at) + i64::from(self.counts_from_one));
        match self {
            Self { lettered: true, .. } if (1..=26).contains(&column) => {
                format!("{}{row}", char::from(b'a' + column as u8 - 1))
            }
            Self {
                row_first: true, ..
            } => format!("(row {row}, column {column})"),
            Self {
                counts_from_one: true,
                ..
            } => format!("(column {column}, row {row})"),
            _ => square.to_string(),
        }
    }
}
