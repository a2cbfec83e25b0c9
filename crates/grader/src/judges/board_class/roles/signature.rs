//! What a method's parameters can mean: which of its numbers make pairs, and what the pairs stand for.

use tourboard::Point;

use crate::source::class::{Method, Parameter, Takes};
use crate::text::words_of_name;

const ROW_WORDS: [&str; 7] = ["r", "row", "rows", "nrows", "dr", "height", "h"];
const COLUMN_WORDS: [&str; 10] = [
    "c", "col", "cols", "ncols", "column", "columns", "dc", "width", "w", "file",
];

/// The numbers that a method takes: some pairs, and perhaps one more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signature {
    pub pairs: usize,
    /// How many of the numbers come before the odd one.
    pub number_at: Option<usize>,
    pub order: PairOrder,
}

/// What the types or the names say about a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PairOrder {
    XY,
    YX,
    RowFirst,
    ColumnFirst,
    Unnamed,
}

/// What a method's pairs of numbers say about a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArgumentForm {
    /// It takes no square.
    Nothing,
    /// The square that is tested, marked or cleared.
    Square,
    /// The square that the knight goes back to.
    Previous,
    /// The move, from a position that the class keeps.
    Offset,
    /// The move's place in the table of moves, from a position that the class keeps.
    Index,
    FromTo,
    ToFrom,
    FromOffset,
    ToOffset,
    FromIndex,
}

impl ArgumentForm {
    /// The forms in which a method can be told of a move to test or to make.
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

    /// Whether the class must remember where its knight is.
    pub fn needs_a_position(self) -> bool {
        matches!(self, Self::Previous | Self::Offset | Self::Index)
    }
}

/// How many numbers a method takes, counting two for a point.
pub fn slots(method: &Method) -> usize {
    method.parameters.iter().map(slots_of).sum()
}

pub fn slots_of(parameter: &Parameter) -> usize {
    match parameter.takes {
        Takes::Number => 1,
        Takes::Point => 2,
        _ => 0,
    }
}

/// Whether a name such as `numRows` or `setWidth` is about rows, or else about columns.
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
        let Some(second) = second.filter(|_| first.takes == Takes::Number) else {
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
            let is_first = taken[0].takes == Takes::Number
                && is_pair_after
                && (count == 3 || taken.len() == 3);
            let odd = taken.remove(if is_first { 0 } else { taken.len() - 1 });
            number_at =
                Some(if is_first { 0 } else { count - 1 }).filter(|_| odd.takes == Takes::Number);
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

    /// The forms that these parameters could have, with the most usual first.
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

    /// Only as many of the last `pairs` as it takes are used, and `number` only if it takes one.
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
