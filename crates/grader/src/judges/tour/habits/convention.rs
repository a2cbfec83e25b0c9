//! One program's way of naming sizes and squares, and translating cases into it.

use tourboard::{Point, Size};

use crate::judges::tour::answer::{Facing, Orientation};
use crate::judges::tour::naming::Origin;
use crate::judges::tour::puzzle::Puzzle;
use crate::judges::tour::settings::{Prints, SizeInput, Start, TourJudge};

/// The order of the sides and of the coordinates is as against the handout's own.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypedPuzzle {
    pub sides: [usize; 2],
    pub start: [i32; 2],
}

impl Convention {
    /// Those that make a difference under a handout: its own, and then the nearest to it.
    pub fn all_for(judge: &TourJudge) -> Vec<Self> {
        let handouts = Self {
            counts_from_one: judge.naming.counts_from_one,
            row_zero_on_top: judge.naming.origin == Origin::TopLeft,
            ..Self::default()
        };
        let (has_start, has_board) = (judge.start == Start::Given, judge.prints != Prints::Count);
        let may_differ = [
            has_start && has_board,
            has_start,
            has_start && (has_board || !judge.is_square()),
            has_start && judge.sides == SizeInput::Both,
            has_start && has_board,
        ];
        let mut all = Vec::new();
        for bits in 0..32 {
            let differs = [1, 2, 4, 8, 16].map(|bit| bits & bit != 0);
            if differs
                .iter()
                .zip(may_differ)
                .all(|(&does, may)| may || !does)
            {
                all.push((handouts.changed(differs), u8::count_ones(bits)));
            }
        }
        // Nobody is likely to print a board from right to left, so that choice comes last of all.
        all.sort_by_key(|&(convention, departures)| (convention.mirrored, departures));
        all.into_iter().map(|(convention, _)| convention).collect()
    }

    fn changed(self, [origin, base, y_first, columns_first, mirrored]: [bool; 5]) -> Self {
        Self {
            row_zero_on_top: self.row_zero_on_top != origin,
            counts_from_one: self.counts_from_one != base,
            y_first,
            columns_first,
            mirrored,
        }
    }

    /// What to type so that the program solves `puzzle`.
    pub fn typed(self, Puzzle { size, start }: Puzzle) -> TypedPuzzle {
        let base = i32::from(self.counts_from_one);
        TypedPuzzle {
            sides: exchanged_if(self.columns_first, [size.rows, size.cols]),
            start: exchanged_if(self.y_first, [start.x, start.y])
                .map(|number| number.saturating_add(base)),
        }
    }

    /// What the program solves when it is given `typed`.
    pub fn understood(self, typed: TypedPuzzle) -> Puzzle {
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
    pub fn differences(self, judge: &TourJudge) -> Vec<String> {
        let naming = judge.naming;
        let order = if naming.row_first {
            "column before its row"
        } else {
            "row before its column"
        };
        let edge = if self.row_zero_on_top {
            "top"
        } else {
            "bottom"
        };
        let phrases = [
            (
                self.columns_first,
                "takes the first side as the width".into(),
            ),
            (self.y_first, format!("takes the start's {order}")),
            (
                self.counts_from_one != naming.counts_from_one,
                format!(
                    "counts rows and columns from {}",
                    u8::from(self.counts_from_one)
                ),
            ),
            (
                self.row_zero_on_top != (naming.origin == Origin::TopLeft),
                format!("prints the first row at the {edge}"),
            ),
            (self.mirrored, "prints the first column on the right".into()),
        ];
        let phrases = phrases.into_iter().filter(|(applies, _)| *applies);
        phrases.map(|(_, text)| text).collect()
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
        let judge = toml::from_str("inputs = ['{rows} {cols} {x} {y}']").unwrap();
        for convention in Convention::all_for(&judge) {
            assert_eq!(convention.understood(convention.typed(puzzle)), puzzle);
        }
        let row_first_from_one = Convention {
            y_first: true,
            counts_from_one: true,
            ..Convention::default()
        };
        let TypedPuzzle { sides, start } = row_first_from_one.typed(puzzle);
        assert_eq!((sides, start), ([3, 8], [1, 4]));
    }
}
