//! The `solve` command: finds a tour with the chosen algorithm and writes it out.

use std::fs::File;
use std::io::{self, Write};

use anyhow::{Context, Result};
use knights_tour::{NoTour, Point, SolveError, Tour, solve, solve_circuit};
use tourboard::TourBoard;

use crate::cli::{Algorithm, Request, require_on_board};
use crate::console::{counted, note, unbuffered_stdout};
use crate::move_counter::{GaveUp, MoveCounter};
use crate::output::Out;
use crate::replay::{self, Replay};
use crate::{Outcome, backtrack, warnsdorff};

/// The largest board on which backtracking is run even though there is no tour. On such a board it
/// tries every path within a moment, which a student may want to see.
const MOST_SQUARES_TO_EXHAUST: usize = 28;

/// The result of backtracking or Warnsdorff's rule. An empty path means that the search proved that
/// there is no tour.
type SearchResult = Result<Vec<Point>, GaveUp>;

pub fn run(request: &Request) -> Result<Outcome> {
    require_on_board(request.size, request.start)?;
    let Some(format) = request.format().of_a_tour() else {
        // With `-o FILE.html` and no `--algorithm`, the page shows the coursework's backtracking
        // search.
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
            let mut counter = MoveCounter::new(request.budget);
            let (found, why_none) = (search(request, &mut counter), built.err());
            note(ending(request, why_none, &found, counter.finish().moves));
            match conclude(request, why_none, found) {
                Ok(tour) => tour,
                Err(outcome) => return Ok(outcome),
            }
        }
    };
    write(request, |out| format(&tour, out))?;
    Ok(Outcome::Done)
}

/// Runs the search and writes the replay page. The page is written even if the search fails,
/// because a failed search is also worth watching.
fn replay(request: &Request) -> Result<Outcome> {
    replay::require_fit(request)?;
    let mut counter = MoveCounter::recording(request.budget);
    let (why_none, found) = (build(request)?.err(), search(request, &mut counter));
    let log = counter.finish();
    let ending = ending(request, why_none, &found, log.moves);
    let tour = conclude(request, why_none, found);
    let replay = Replay {
        request,
        log: &log,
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

fn search(request: &Request, counter: &mut MoveCounter) -> SearchResult {
    if request.algorithm == Algorithm::Warnsdorff {
        return warnsdorff::walk(request.size, request.start, request.circuit, counter);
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
    let solved = backtrack::solve_problem(&mut board, is_goal, counter)?;
    Ok(if solved {
        backtrack::path(board)
    } else {
        Vec::new()
    })
}

/// Returns the message that says how a search ended and how many moves it tried.
fn ending(request: &Request, why_none: Option<NoTour>, found: &SearchResult, moves: u64) -> String {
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

fn conclude(
    request: &Request,
    why_none: Option<NoTour>,
    found: SearchResult,
) -> Result<Tour, Outcome> {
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
