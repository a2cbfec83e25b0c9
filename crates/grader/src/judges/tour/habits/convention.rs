//! A *convention* is the way in which a program numbers its squares. It says which side and which
//! coordinate come first, whether counting starts at 0 or 1, and which corner is printed first. The
//! judge translates each test case into the program's convention, so that every program solves the
//! same board from the same square.

use tourboard::{Point, Size};

use crate::judges::tour::answer::{Facing, Orientation};
use crate::judges::tour::naming::BoardOrigin;
use crate::judges::tour::puzzle::Puzzle;
use crate::judges::tour::settings::{Prints, SizeInput, Start, TourJudge};

/// The way in which one program numbers its squares. `columns_first` and `y_first` mean that it
/// reads the two sides, or the two coordinates, in the opposite order to the handout's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SolverConvention {
    pub columns_first: bool,
    pub y_first: bool,
    pub counts_from_one: bool,
    pub row_zero_on_top: bool,
    /// Whether column 0 is printed on the right.
    pub mirrored: bool,
}

/// The two side lengths and the two coordinates in the order in which they are typed. What they
/// mean depends on how the program numbers its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypedPuzzle {
    pub sides: [usize; 2],
    pub start: [i32; 2],
}

impl SolverConvention {
    /// Returns every numbering of squares that could change an answer under this handout. The
    /// handout's own comes first, followed by those that differ from it least.
    pub fn all_for(judge: &TourJudge) -> Vec<Self> {
        let handouts = Self {
            counts_from_one: judge.naming.counts_from_one,
            row_zero_on_top: judge.naming.origin == BoardOrigin::TopLeft,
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
        // Few programs print a board from right to left, so mirrored numberings come last.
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

    /// Returns the numbers to type so that a program with this numbering solves `puzzle`.
    pub fn typed(self, Puzzle { size, start }: Puzzle) -> TypedPuzzle {
        let base = i32::from(self.counts_from_one);
        TypedPuzzle {
            sides: exchanged_if(self.columns_first, [size.rows, size.cols]),
            start: exchanged_if(self.y_first, [start.x, start.y])
                .map(|number| number.saturating_add(base)),
        }
    }

    /// Returns the puzzle that a program with this numbering solves when it is given `typed`.
    pub fn understood(self, typed: TypedPuzzle) -> Puzzle {
        let base = i32::from(self.counts_from_one);
        let [rows, cols] = exchanged_if(self.columns_first, typed.sides);
        let [x, y] = exchanged_if(self.y_first, typed.start).map(|number| number - base);
        Puzzle {
            size: Size { rows, cols },
            start: Point::new(x, y),
        }
    }

    /// Returns the position of the starting square in the printed board, counted from the bottom
    /// left.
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

    /// Describes how this numbering differs from the handout's, as phrases to follow "your
    /// program".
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
                "reads the number of columns before the number of rows".into(),
            ),
            (self.y_first, format!("reads the starting square's {order}")),
            (
                self.counts_from_one != naming.counts_from_one,
                format!(
                    "counts rows and columns from {}",
                    u8::from(self.counts_from_one)
                ),
            ),
            (
                self.row_zero_on_top != (naming.origin == BoardOrigin::TopLeft),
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
        for convention in SolverConvention::all_for(&judge) {
            assert_eq!(convention.understood(convention.typed(puzzle)), puzzle);
        }
        let row_first_from_one = SolverConvention {
            y_first: true,
            counts_from_one: true,
            ..SolverConvention::default()
        };
        let TypedPuzzle { sides, start } = row_first_from_one.typed(puzzle);
        assert_eq!((sides, start), ([3, 8], [1, 4]));
    }
}
