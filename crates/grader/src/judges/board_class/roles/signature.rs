//! Works out what the numeric parameters of a student's method could mean. The numbers are grouped
//! into pairs, each a square or an offset, with at most one extra number. For example, `mark(int
//! row, int col, int n)` has one pair, with the row first, and an extra number. `driver` tries each
//! possible meaning.

use tourboard::Point;

use crate::source::class::{Method, Parameter, ParameterKind};
use crate::text::words_of_name;

const ROW_WORDS: [&str; 7] = ["r", "row", "rows", "nrows", "dr", "height", "h"];
const COLUMN_WORDS: [&str; 10] = [
    "c", "col", "cols", "ncols", "column", "columns", "dc", "width", "w", "file",
];

/// The layout of a method's numeric parameters: up to two pairs, and perhaps one extra number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signature {
    pub pairs: usize,
    /// The index of the extra number among all of the numbers, or `None` if there is no extra
    /// number.
    pub number_at: Option<usize>,
    pub order: PairOrder,
}

/// The order of the two numbers in a pair, as far as the parameters' types or names show it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PairOrder {
    XY,
    YX,
    RowFirst,
    ColumnFirst,
    Unnamed,
}

/// How a method's numeric parameters describe a move. A variant with two words, such as `FromTo`,
/// names two arguments in order: `From` is the square that the knight leaves, and `To` is the
/// square that it moves to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArgumentForm {
    /// The method takes no square.
    Nothing,
    /// The square that is tested, marked or cleared.
    Square,
    /// The square that the knight returns to when the move is undone.
    Previous,
    /// The move's offset from the knight's position, which the class stores.
    Offset,
    /// The move's index in the table of moves. The class stores the knight's position.
    Index,
    FromTo,
    ToFrom,
    FromOffset,
    ToOffset,
    FromIndex,
}

impl ArgumentForm {
    /// The forms to try for a method that tests or makes a move.
    pub const OF_A_MOVE: [Self; 7] = [
        Self::Square,
        Self::Offset,
        Self::Index,
        Self::FromTo,
        Self::FromOffset,
        Self::ToFrom,
        Self::FromIndex,
    ];

    pub fn is_index(self) -> bool {
        matches!(self, Self::Index | Self::FromIndex)
    }

    /// Whether this form works only if the class stores the knight's position.
    pub fn needs_a_position(self) -> bool {
        matches!(self, Self::Previous | Self::Offset | Self::Index)
    }
}

/// Returns how many numbers a method takes. A point counts as two.
pub fn slots(method: &Method) -> usize {
    method.parameters.iter().map(slots_of).sum()
}

pub fn slots_of(parameter: &Parameter) -> usize {
    match parameter.takes {
        ParameterKind::Number => 1,
        ParameterKind::Point => 2,
        _ => 0,
    }
}

/// Returns `Some(true)` if a name refers to rows (`numRows`), `Some(false)` if it refers to columns
/// (`setWidth`), and `None` if it refers to both or neither.
pub fn is_about_rows(name: &str) -> Option<bool> {
    let words = words_of_name(name);
    let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    (has(&ROW_WORDS) != has(&COLUMN_WORDS)).then(|| has(&ROW_WORDS))
}

impl PairOrder {
    pub fn of(first: &Parameter, second: Option<&Parameter>) -> Self {
        let axis = |parameter: &Parameter| {
            parameter
                .name
                .to_lowercase()
                .chars()
                .find(|c| "xy".contains(*c))
        };
        let Some(second) = second.filter(|_| first.takes == ParameterKind::Number) else {
            return Self::XY;
        };
        match (
            is_about_rows(&first.name),
            is_about_rows(&second.name),
            axis(first),
            axis(second),
        ) {
            (Some(true), Some(false), ..) => Self::RowFirst,
            (Some(false), Some(true), ..) => Self::ColumnFirst,
            (.., Some('x'), Some('y')) => Self::XY,
            (.., Some('y'), Some('x')) => Self::YX,
            _ => Self::Unnamed,
        }
    }
}

impl Signature {
    /// Returns `None` if the method takes more than five numbers, or if its numbers cannot be
    /// grouped into pairs and one extra number.
    pub fn of(method: &Method) -> Option<Self> {
        let mut taken: Vec<&Parameter> = method
            .parameters
            .iter()
            .filter(|one| slots_of(one) > 0)
            .collect();
        let (count, mut number_at) = (slots(method), None);
        if count % 2 == 1 {
            let is_pair_after = taken.get(1).is_some_and(|second| {
                PairOrder::of(second, taken.get(2).copied()) != PairOrder::Unnamed
            });
            let is_first = taken[0].takes == ParameterKind::Number
                && is_pair_after
                && (count == 3 || taken.len() == 3);
            let odd = taken.remove(if is_first { 0 } else { taken.len() - 1 });
            number_at = Some(if is_first { 0 } else { count - 1 })
                .filter(|_| odd.takes == ParameterKind::Number);
            number_at?;
        }
        let order = taken.first().map_or(PairOrder::XY, |first| {
            PairOrder::of(first, taken.get(1).copied())
        });
        (count <= 5).then_some(Self {
            pairs: count / 2,
            number_at,
            order,
        })
    }

    /// Returns the forms that these parameters could have, with the most common first.
    pub fn forms(self) -> &'static [ArgumentForm] {
        match (self.pairs, self.number_at) {
            (0, None) => &[ArgumentForm::Nothing],
            (0, Some(_)) => &[ArgumentForm::Nothing, ArgumentForm::Index],
            (1, None) => &[
                ArgumentForm::Square,
                ArgumentForm::Offset,
                ArgumentForm::Previous,
            ],
            (1, Some(_)) => &[
                ArgumentForm::Square,
                ArgumentForm::Offset,
                ArgumentForm::Previous,
                ArgumentForm::FromIndex,
            ],
            _ => &[
                ArgumentForm::FromTo,
                ArgumentForm::FromOffset,
                ArgumentForm::ToFrom,
                ArgumentForm::ToOffset,
            ],
        }
    }

    /// Returns the arguments for a call. A method that takes one pair gets only the second of
    /// `pairs`, and `number` is passed only if the method takes an extra number.
    pub fn arguments(self, pairs: [Point; 2], number: i32) -> Vec<i32> {
        let mut arguments: Vec<i32> = pairs[2 - self.pairs..]
            .iter()
            .flat_map(|pair| [pair.x, pair.y])
            .collect();
        if let Some(place) = self.number_at {
            arguments.insert(place, number);
        }
        arguments
    }
}
