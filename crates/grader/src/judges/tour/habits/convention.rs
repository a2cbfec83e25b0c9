//! One program's way of naming sizes and squares, and translating cases into it.

use tourboard::{Point, Size};

use crate::judges::tour::answer::{Facing, Orientation};
use crate::judges::tour::puzzle::Puzzle;

/// The default is the handout's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Convention {
    pub columns_first: bool,
    pub y_first: bool,
    pub counts_from_one: bool,
    pub row_zero_on_top: bool,
    /// Whether column 0 is printed on the right.
    pub mirrored: bool,
}

/// Four numbers in the order in which they are typed, whatever they mean to the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Typed {
    pub sides: [usize; 2],
    pub start: [i32; 2],
}

impl Convention {
    /// Those nearest to the handout's come first.
    pub fn all() -> Vec<Self> {
        let mut all: Vec<Self> = (0..32).map(Self::numbered).collect();
        // Nobody is likely to print a board from right to left, so that choice comes last of all.
        all.sort_by_key(|convention| (convention.mirrored, convention.departures()));
        all
    }

    fn numbered(bits: u8) -> Self {
        let [
            row_zero_on_top,
            counts_from_one,
            y_first,
            columns_first,
            mirrored,
        ] = [1, 2, 4, 8, 16].map(|bit| bits & bit != 0);
        Self {
            columns_first,
            y_first,
            counts_from_one,
            row_zero_on_top,
            mirrored,
        }
    }

    /// In how many of its choices it is not the handout's.
    fn departures(self) -> usize {
        let choices = [
            self.columns_first,
            self.y_first,
            self.counts_from_one,
            self.row_zero_on_top,
            self.mirrored,
        ];
        choices.into_iter().filter(|&differs| differs).count()
    }

    /// What to type so that the program solves `puzzle`.
    pub fn typed(self, Puzzle { size, start }: Puzzle) -> Typed {
        let base = i32::from(self.counts_from_one);
        Typed {
            sides: exchanged_if(self.columns_first, [size.rows, size.cols]),
            start: exchanged_if(self.y_first, [start.x, start.y])
                .map(|number| number.saturating_add(base)),
        }
    }

    /// What the program solves when it is given `typed`.
    pub fn understood(self, typed: Typed) -> Puzzle {
        let base = i32::from(self.counts_from_one);
        let [rows, cols] = exchanged_if(self.columns_first, typed.sides);
        let [x, y] = exchanged_if(self.y_first, typed.start).map(|number| number - base);
        Puzzle {
            size: Size { rows, cols },
            start: Point::new(x, y),
        }
    }

    /// Where the start appears in the printed board, counted from its bottom left.
    pub fn printed_start(self, Puzzle { size, start }: Puzzle) -> Point {
        let orientation = Orientation {
            row_zero_on_top: self.row_zero_on_top,
            mirrored: self.mirrored,
            exchanged: false,
        };
        orientation.flip(start, size)
    }

    pub fn facing(self) -> Facing {
        Facing::Fixed {
            row_zero_on_top: self.row_zero_on_top,
            mirrored: self.mirrored,
        }
    }

    /// How this differs from the handout's, as phrases to follow "it".
    pub fn differences(self) -> Vec<String> {
        let phrases = [
            (self.columns_first, "takes the first side as the width"),
            (self.y_first, "takes the start's row before its column"),
            (self.counts_from_one, "counts rows and columns from 1"),
            (self.row_zero_on_top, "prints the first row at the top"),
            (self.mirrored, "prints the first column on the right"),
        ];
        let phrases = phrases.into_iter().filter(|(applies, _)| *applies);
        phrases.map(|(_, text)| text.to_owned()).collect()
    }
}

fn exchanged_if<T>(exchange: bool, [first, second]: [T; 2]) -> [T; 2] {
    if exchange {
        [second, first]
    } else {
        [first, second]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_convention_solves_the_same_square() {
        let puzzle = Puzzle {
            size: Size { rows: 3, cols: 8 },
            start: Point::new(3, 0),
        };
        for convention in Convention::all() {
            assert_eq!(convention.understood(convention.typed(puzzle)), puzzle);
        }
        let row_first_from_one = Convention {
            y_first: true,
            counts_from_one: true,
            ..Convention::default()
        };
        let Typed { sides, start } = row_first_from_one.typed(puzzle);
        assert_eq!((sides, start), ([3, 8], [1, 4]));
    }
}
