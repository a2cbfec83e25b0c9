//! Implements `knights_tour` with no command, which behaves like part 2 of the coursework. It asks
//! for the rows, the columns and the start, and then prints a tour or says that there is none.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use knights_tour::{Size, parse_square, solve};
use tourboard::MAX_SIDE;

use crate::cli::require_on_board;
use crate::console::ask;
use crate::output::write_board;

pub fn run() -> Result<()> {
    let rows = ask_until_valid("Number of rows: ", parse_side)?;
    let cols = ask_until_valid("Number of columns: ", parse_side)?;
    let size = Size { rows, cols };
    let prompt = "Starting square (x, y), counted from zero at the bottom left: ";
    let start = ask_until_valid(prompt, |text| require_on_board(size, parse_square(text)?))?;
    match solve(size, start) {
        Ok(tour) => write_board(&tour, &mut io::stdout().lock())?,
        Err(why) => writeln!(io::stdout(), "{why}")?,
    }
    Ok(())
}

/// Repeats the prompt until `parse` accepts the answer. Returns an error if the input ends first.
fn ask_until_valid<T>(prompt: &str, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    loop {
        let answer = ask(prompt)?.context(
            "the input ended early: give the rows, the columns and the start, one on each line",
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
            "the largest number allowed here is {MAX_SIDE}. For a larger board, run \
             `knights_tour solve ROWSxCOLS`"
        ),
        _ => bail!("that must be one whole number from 1 to {MAX_SIDE}"),
    }
}
