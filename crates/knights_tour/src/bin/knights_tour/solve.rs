//! The `solve` command: finds a tour with the chosen algorithm and writes it out.

use std::fs::File;

use anyhow::{Context, Result};
use knights_tour::{Point, SolveError, Tour, solve, solve_circuit};
use tourboard::TourBoard;

use crate::cli::{Algorithm, Request, require_on_board};
use crate::console::{counted, note, unbuffered_stdout};
use crate::effort::{Effort, GaveUp};
use crate::output::Format;
use crate::{Outcome, backtrack, warnsdorff};

/// On a board this small, backtracking shows within a moment that there is no tour, which is worth
/// seeing.
const MOST_SQUARES_TO_EXHAUST: usize = 28;

pub fn run(request: &Request) -> Result<Outcome> {
    let start = require_on_board(request.size, request.start)?;
    let built = match if request.circuit {
        solve_circuit(request.size, start)
    } else {
        solve(request.size, start)
    } {
        Ok(tour) => tour,
        Err(SolveError::NoTour(why)) => {
            note(why);
            if matches!(request.algorithm, Algorithm::Backtrack)
                && request.size.area() <= MOST_SQUARES_TO_EXHAUST
            {
                confirm_none(request);
            }
            return Ok(Outcome::NoTour);
        }
        Err(error) => return Err(error.into()),
    };
    let tour = match request.algorithm {
        Algorithm::Auto => Some(built),
        Algorithm::Backtrack => {
            demonstrate("Backtracking", request, |effort| search(request, effort))
        }
        Algorithm::Warnsdorff => demonstrate("Warnsdorff's rule", request, |effort| {
            warnsdorff::walk(request.size, start, request.circuit, effort)
        }),
    };
    let Some(tour) = tour else {
        return Ok(Outcome::GaveUp);
    };
    write(&tour, request)?;
    Ok(Outcome::Done)
}

/// Runs a teaching algorithm on a board that is known to have an answer, and reports what it cost.
fn demonstrate(
    name: &str,
    request: &Request,
    find: impl FnOnce(&mut Effort) -> Result<Vec<Point>, GaveUp>,
) -> Option<Tour> {
    let mut effort = Effort::new(request.budget);
    let found = find(&mut effort);
    let moves = counted(effort.finish(), "move");
    let goal = if request.circuit { "circuit" } else { "tour" };
    match &found {
        Ok(_) => note(format_args!("{name} found a {goal} after trying {moves}.")),
        Err(why) => note(format_args!(
            "{name} gave up after trying {moves}: {why}.\nA {goal} does exist: leave out \
             --algorithm to see one."
        )),
    }
    Tour::from_squares(request.size, &found.ok()?)
}

fn confirm_none(request: &Request) {
    let mut effort = Effort::new(request.budget);
    if search(request, &mut effort).is_ok_and(|path| path.is_empty()) {
        note(format_args!(
            "Backtracking agrees: it ran out of paths after trying {}.",
            counted(effort.finish(), "move")
        ));
    }
}

/// The path that backtracking finds, which is empty if it shows that there is none.
fn search(request: &Request, effort: &mut Effort) -> Result<Vec<Point>, GaveUp> {
    let mut board = TourBoard::new(request.size).map_err(|_| GaveUp::BoardTooLarge)?;
    board
        .place(request.start)
        .expect("the start is on the board, which is empty");
    let is_goal = if request.circuit {
        TourBoard::is_circuit
    } else {
        TourBoard::is_complete
    };
    let solved = backtrack::solve_problem(&mut board, is_goal, effort)?;
    Ok(if solved {
        backtrack::path(board)
    } else {
        Vec::new()
    })
}

fn write(tour: &Tour, request: &Request) -> Result<()> {
    let Some(path) = request
        .output
        .as_ref()
        .filter(|path| path.as_os_str() != "-")
    else {
        let format = request.format.unwrap_or(Format::Board);
        return format
            .write(tour, &mut unbuffered_stdout()?)
            .context("cannot write the tour");
    };
    let format = request.format.unwrap_or_else(|| Format::for_file(path));
    let written = File::create(path).and_then(|mut file| format.write(tour, &mut file));
    written.with_context(|| format!("cannot write the tour to {path:?}"))
}
