//! The `solve` command: finds a tour with the chosen algorithm and writes it out.

use std::fs::File;
use std::io::{self, Write};

use anyhow::{Context, Result};
use knights_tour::{NoTour, Point, SolveError, Tour, solve, solve_circuit};
use tourboard::TourBoard;

use crate::cli::{Algorithm, Request, require_on_board};
use crate::console::{counted, note, unbuffered_stdout};
use crate::effort::{Effort, GaveUp};
use crate::output::Out;
use crate::replay::{self, Replay};
use crate::{Outcome, backtrack, warnsdorff};

/// On a board this small, backtracking shows within a moment that there is no tour, which is worth
/// seeing.
const MOST_SQUARES_TO_EXHAUST: usize = 28;

/// The path of a teaching algorithm, which is empty if it shows that there is none.
type Found = Result<Vec<Point>, GaveUp>;

pub fn run(request: &Request) -> Result<Outcome> {
    require_on_board(request.size, request.start)?;
    let Some(format) = request.format().of_a_tour() else {
        // A file's name alone may ask for the page, which then shows the coursework's search.
        let algorithm = match (request.algorithm, request.format) {
            (Algorithm::Auto, None) => Algorithm::Backtrack,
            (algorithm, _) => algorithm,
        };
        return replay(&Request {
            algorithm,
            ..request.clone()
        });
    };
    let can_exhaust =
        request.algorithm == Algorithm::Backtrack && request.size.area() <= MOST_SQUARES_TO_EXHAUST;
    let tour = match build(request)? {
        Err(why) if !can_exhaust => {
            note(why);
            return Ok(Outcome::NoTour);
        }
        Ok(tour) if request.algorithm == Algorithm::Auto => tour,
        built => {
            let mut effort = Effort::new(request.budget);
            let (found, why_none) = (search(request, &mut effort), built.err());
            note(ending(request, why_none, &found, effort.finish().moves));
            match conclude(request, why_none, found) {
                Ok(tour) => tour,
                Err(outcome) => return Ok(outcome),
            }
        }
    };
    write(request, |out| format(&tour, out))?;
    Ok(Outcome::Done)
}

/// A search that fails is worth watching too, so the page is written whatever the outcome.
fn replay(request: &Request) -> Result<Outcome> {
    replay::require_fit(request)?;
    let mut effort = Effort::recording(request.budget);
    let (why_none, found) = (build(request)?.err(), search(request, &mut effort));
    let spent = effort.finish();
    let ending = ending(request, why_none, &found, spent.moves);
    let tour = conclude(request, why_none, found);
    let replay = Replay {
        request,
        spent: &spent,
        tour: tour.as_ref().ok(),
        ending: &ending,
    };
    note(&ending);
    replay.cut().inspect(|cut| note(cut));
    write(request, |out| replay.write(out))?;
    Ok(tour.err().unwrap_or(Outcome::Done))
}

fn build(request: &Request) -> Result<Result<Tour, NoTour>> {
    let solve = if request.circuit {
        solve_circuit
    } else {
        solve
    };
    match solve(request.size, request.start) {
        Ok(tour) => Ok(Ok(tour)),
        Err(SolveError::NoTour(why)) => Ok(Err(why)),
        Err(error) => Err(error.into()),
    }
}

fn search(request: &Request, effort: &mut Effort) -> Found {
    if request.algorithm == Algorithm::Warnsdorff {
        return warnsdorff::walk(request.size, request.start, request.circuit, effort);
    }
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

/// How a search ended, and what it cost.
fn ending(request: &Request, why_none: Option<NoTour>, found: &Found, moves: u64) -> String {
    let (name, moves) = (request.algorithm.name(), counted(moves, "move"));
    let goal = if request.circuit { "circuit" } else { "tour" };
    match (why_none, found) {
        (None, Ok(_)) => format!("{name} found a {goal} after trying {moves}."),
        (None, Err(why)) => format!(
            "{name} gave up after trying {moves}: {why}.\nA {goal} does exist: leave out \
             --algorithm to see one."
        ),
        (Some(none), Ok(_)) => {
            format!("{none}\n{name} agrees: it ran out of paths after trying {moves}.")
        }
        (Some(none), Err(why)) => format!("{none}\n{name} gave up after trying {moves}: {why}."),
    }
}

fn conclude(request: &Request, why_none: Option<NoTour>, found: Found) -> Result<Tour, Outcome> {
    let tour = found
        .ok()
        .and_then(|path| Tour::from_squares(request.size, &path));
    tour.ok_or(why_none.map_or(Outcome::GaveUp, |_| Outcome::NoTour))
}

fn write(request: &Request, contents: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<()> {
    let buffered = |file: File| {
        let mut out = Out::new(file);
        contents(&mut out)?;
        out.flush()
    };
    match request.file() {
        Some(path) => File::create(path)
            .and_then(buffered)
            .with_context(|| format!("cannot write the tour to {path:?}")),
        None => buffered(unbuffered_stdout()?).context("cannot write the tour"),
    }
}
