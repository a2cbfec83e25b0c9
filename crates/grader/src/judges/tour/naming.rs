//! What a handout calls its squares, for speaking to its students.

use serde::Deserialize;
use tourboard::Point;

/// The default is `(x, y)`, from 0 at the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Naming {
    pub counts_from_one: bool,
    pub row_first: bool,
    /// As in chess: `b3`.
    pub lettered: bool,
    pub origin: Origin,
}

/// Where the first row and column are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    #[default]
    BottomLeft,
    TopLeft,
}

impl Naming {
    /// A bare pair is clear only where it is `(x, y)` from 0, as in a case's name.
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
