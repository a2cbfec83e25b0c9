//! Part 2 of the coursework: ask for the rows, the columns and the start, then print a tour or say
//! there is none.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use knights_tour::{Size, parse_square, solve};
use tourboard::MAX_SIDE;

use crate::cli::require_on_board;
use crate::console::ask;
use crate::output::write_board;

pub fn run() -> Result<()> {
    let rows = insist("Number of rows: ", parse_side)?;
    let cols = insist("Number of columns: ", parse_side)?;
    let size = Size { rows, cols };
    let prompt = "Starting square (x, y), counted from zero at the bottom left: ";
    let start = insist(prompt, |text| require_on_board(size, parse_square(text)?))?;
    match solve(size, start) {
        Ok(tour) => write_board(&tour, &mut io::stdout().lock())?,
        Err(why) => writeln!(io::stdout(), "{why}")?,
    }
    Ok(())
}

/// Asks until the answer makes sense.
fn insist<T>(prompt: &str, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    loop {
        let answer = ask(prompt)?.context(
            "the input ended early: give the rows, the columns and the start, a line each",
        )?;
        match parse(&answer) {
            Ok(value) => return Ok(value),
            Err(problem) => writeln!(io::stdout(), "Sorry, {problem}.")?,
        }
    }
}

fn parse_side(text: &str) -> Result<usize> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match text.parse() {
        Ok(side @ 1..=MAX_SIDE) => Ok(side),
        Ok(0) => bail!("a board needs at least one row and one column"),
        _ if is_number => bail!(
            "the most is {MAX_SIDE} here. For a larger board, run `knights_tour solve ROWSxCOLS`"
        ),
        _ => bail!("that must be one whole number from 1 to {MAX_SIDE}"),
    }
}
