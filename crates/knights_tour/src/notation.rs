//! Parses board sizes such as `5x6`, and squares such as `2,3` or `c4`. Both the `knights_tour` and
//! `grader` commands use these for their arguments.

use std::num::IntErrorKind;

use crate::{Point, Size};

/// The error for text that is not a valid size or square. Its message gives an example of valid
/// text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {expected}")]
pub struct ParseError {
    text: String,
    expected: &'static str,
}

impl ParseError {
    fn new(text: &str, expected: &'static str) -> Self {
        const LONGEST_QUOTE: usize = 50;
        let mut text = text.trim().to_owned();
        if let Some((cut, _)) = text.char_indices().nth(LONGEST_QUOTE) {
            text.replace_range(cut.., "...");
        }
        Self { text, expected }
    }
}

/// Reads `ROWSxCOLS`, or one number for a square board. Neither side of the result is 0.
///
/// ```
/// use knights_tour::{Size, parse_size};
///
/// assert_eq!(parse_size("5x6"), Ok(Size { rows: 5, cols: 6 }));
/// assert_eq!(parse_size("8"), Ok(Size { rows: 8, cols: 8 }));
/// assert!(parse_size("0x5").is_err());
/// ```
pub fn parse_size(text: &str) -> Result<Size, ParseError> {
    let side = |digits: &str| match digits.trim().parse::<usize>() {
        Ok(0) => Err("a size: a board needs at least 1 row and 1 column"),
        Ok(side) => Ok(side),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
            Err("a size that can be used: it is far too large")
        }
        Err(_) => Err("a size: write ROWSxCOLS, such as 5x6, or 8 for 8x8"),
    };
    let side = |digits| side(digits).map_err(|expected| ParseError::new(text, expected));
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Ok(Size {
        rows: side(rows)?,
        cols: side(cols)?,
    })
}

/// Reads `X,Y`, `(X, Y)`, `X Y` or a chess name. `0,0` and `a1` are both the bottom left.
///
/// ```
/// use knights_tour::{Point, parse_square};
///
/// assert_eq!(parse_square("(4, 3)"), Ok(Point::new(4, 3)));
/// assert_eq!(parse_square("E4"), Ok(Point::new(4, 3)));
/// ```
pub fn parse_square(text: &str) -> Result<Point, ParseError> {
    let square = text.parse().ok().or_else(|| chess_square(text.trim()));
    square.ok_or_else(|| {
        ParseError::new(
            text,
            "a square: write X,Y, such as 2,3, or a chess name, such as c4",
        )
    })
}

fn chess_square(name: &str) -> Option<Point> {
    let [file @ (b'a'..=b'z' | b'A'..=b'Z'), b'1'..=b'9', ..] = name.as_bytes() else {
        return None;
    };
    let rank: i32 = name[1..].parse().ok()?;
    Some(Point::new(
        i32::from(file.to_ascii_lowercase() - b'a'),
        rank - 1,
    ))
}
