//! Describes how one program expects a square or an offset to be typed, such as `2 3`, `(2, 3)` or
//! `b3`. `probing` chooses the notation, and the judge uses it to write each game's input.

use tourboard::{Move, Point};

use super::script::SIZE;
use crate::judges::probe::fill_square;

/// How a program numbers its squares. The default is the handout's way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Axes {
    pub counts_from_one: bool,
    pub column_first: bool,
    pub rows_from_the_bottom: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameNotation {
    /// The template for a typed pair, such as `({x}, {y})`. `{x}` is the first number, `{file}` is
    /// the first number written as a letter, and `{y}` is the second number.
    pub form: String,
    pub axes: Axes,
}

impl Axes {
    /// Returns every way of numbering the squares, with the handout's way first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            counts_from_one: bits & 1 != 0,
            column_first: bits & 2 != 0,
            rows_from_the_bottom: bits & 4 != 0,
        })
    }

    /// Returns the two numbers that name the square, in the order in which they are typed.
    pub fn numbers(self, square: Point) -> [i32; 2] {
        let base = i32::from(self.counts_from_one);
        let row = match self.rows_from_the_bottom {
            true => SIZE.rows as i32 - 1 - square.y,
            false => square.y,
        };
        match self.column_first {
            true => [square.x + base, row + base],
            false => [row + base, square.x + base],
        }
    }
}

impl GameNotation {
    pub fn has_letters(&self) -> bool {
        !self.form.contains("{x}")
    }

    pub fn lines(&self) -> usize {
        self.form.lines().count()
    }

    /// Returns the text to type for a square. A name such as `b3` is always two characters long,
    /// even off the board, because a correct program may read one character at a time.
    pub fn square(&self, square: Point) -> String {
        let mut numbers = self.axes.numbers(square);
        if self.has_letters() {
            numbers = numbers.map(|number| number.clamp(0, 9));
        }
        fill_square(&self.form, numbers)
    }

    pub fn offset(&self, step: Move) -> String {
        let [from, to] = [Point::default(), step].map(|square| self.axes.numbers(square));
        fill_square(&self.form, [to[0] - from[0], to[1] - from[1]])
    }

    /// Lists how this notation differs from the handout's, as phrases that follow "Your game".
    pub fn differences(&self, handouts: &Self) -> Vec<String> {
        if self.has_letters() {
            return vec!["names squares like `b3`".into()];
        }
        let example = fill_square(&self.form, [2, 3]).replace('\n', "` and then `");
        let form = format!("reads a pair of numbers like `{example}`");
        let phrases = [
            (self.form != handouts.form, form.as_str()),
            (self.axes.counts_from_one, "counts rows and columns from 1"),
            (self.axes.column_first, "takes the column before the row"),
            (
                self.axes.rows_from_the_bottom,
                "counts rows from the bottom",
            ),
        ];
        let phrases = phrases.into_iter().filter(|(applies, _)| *applies);
        phrases.map(|(_, text)| text.to_owned()).collect()
    }
}
