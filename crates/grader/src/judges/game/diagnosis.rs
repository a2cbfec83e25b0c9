//! Finds the move at which a game went wrong, and writes the feedback for the student. It compares
//! the last correct board with the board after it, and checks how much input the program read.
//!
//! A finding is marked as proven only if a printed board or a read of input shows the bug directly.
//! A board that merely differs from the expected board may have been parsed wrongly.

use tourboard::{MOVES, Move, MoveError, Point};

use super::play::{PlayedGame, square_name};
use super::position::{self, WrongVisitNumber};
use super::scenario::Scenario;
use super::script::{SIZE, Turn};
use crate::judges::ending::failure;
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::Ending;
use crate::text::counted;

/// Returns the finding for a game whose last correct board has `reached` visited squares. `reached`
/// is 0 if no board was correct.
pub fn first_wrong_move(play: &PlayedGame, scenario: Scenario, reached: usize) -> Finding {
    if reached == 0 {
        return no_starting_board(play);
    }
    // If a wrong board was printed, report that board. Anything after it, even a crash, is probably
    // a result of the same bug.
    let changed = next_changes(play, reached);
    if changed.is_none()
        && let Some(stopped) =
            stopped_early(play).or_else(|| stopped_by_last_board(play, scenario, reached))
    {
        return stopped;
    }
    let changed = changed.unwrap_or_default();
    let mut turns = play.turns.iter().filter(|turn| turn.visited == reached);
    let taken = turns
        .clone()
        .find(|turn| turn.refusal.is_some() && changed.contains(&landing(turn)));
    match taken.or(turns.next()) {
        Some(turn) if turn.refusal.is_some() => not_refused(play, turn, taken.is_some()),
        Some(turn) => not_made(play, turn, &changed),
        None => Finding::wrong(
            Bug::WrongBoard,
            "your board does not match the moves that were typed",
        ),
    }
}

fn no_starting_board(play: &PlayedGame) -> Finding {
    let start = play.path[0];
    if play.grids().next().is_some() {
        return Finding::wrong(
            Bug::WrongBoard,
            format!(
                "your game never prints a board with the knight on its starting square, {}",
                square_name(start)
            ),
        )
        .with_detail("Rows and columns count from 0 at the top left, and the row is typed first.")
        .with_drawing(play.drawing(1, &[start]));
    }
    let unreadable = Finding::new(
        Verdict::Unreadable,
        "no 8x8 board could be found in the output",
    )
    .with_detail("Show the board before each move, as eight rows of eight squares.")
    .with_bug(Bug::NoAnswer);
    run_failure(play).unwrap_or(unreadable)
}

/// Returns the crash or exceeded limit that stopped the program. Returns `None` if it ended
/// normally, or stopped only because the scripted input ran out.
fn run_failure(play: &PlayedGame) -> Option<Finding> {
    let read_it_all = play.run.asked_at.is_some() && play.stopped_after().is_none();
    failure(play.run, play.limits)
        .filter(|_| !read_it_all && play.run.ending != Ending::WaitingForInput)
}

/// Returns the squares that change between the correct board with `reached` visited squares and the
/// next different board. Returns `None` if there is no comparable later board.
fn next_changes(play: &PlayedGame, reached: usize) -> Option<Vec<Point>> {
    let (place, right) = play.showing(reached).next()?;
    let mut later = play
        .grids()
        .filter(|&(other, cells)| other > place && !play.shows(cells, reached));
    later.find_map(|(_, cells)| position::changes(right, cells))
}

/// Returns the square that a move lands on if the board is stored as one flat array with no edge
/// check, as it is in the handout's starter code.
fn landing(turn: &Turn) -> Point {
    let (target, width) = (turn.from + turn.step, SIZE.cols as i32);
    let index = (target.y * width + target.x).rem_euclid(SIZE.area() as i32);
    Point::new(index % width, index / width)
}

fn move_name(play: &PlayedGame, turn: &Turn) -> String {
    let typed = play.typed[turn.index].replace('\n', " ");
    format!("the move `{typed}` from {}", square_name(turn.from))
}

/// Returns a finding if the program stopped before it had read every move. Returns `None` if it
/// read them all, or if the system does not report reads.
pub fn stopped_early(play: &PlayedGame) -> Option<Finding> {
    play.stopped_after()
        .filter(|&read| read < play.turns.len())
        .map(|read| stopped(play, read))
}

/// Like [`stopped_early`], but for macOS and Windows, which do not report when a program reads
/// input. It infers the move at which the program stopped from the last correct board.
fn stopped_by_last_board(play: &PlayedGame, scenario: Scenario, reached: usize) -> Option<Finding> {
    if play.run.asked_at.is_some() {
        return None;
    }
    let has_tight_spots = matches!(
        scenario,
        Scenario::OneMoveLeft | Scenario::Tour | Scenario::LastSquare
    );
    let tight = play.turns.iter().position(|turn| {
        (reached..=reached + 1).contains(&turn.visited) && moves_left(play, turn).len() == 1
    });
    let read = match tight {
        Some(tight) if has_tight_spots => tight,
        _ if run_failure(play).is_none() => return None,
        _ => play.turns.iter().position(|turn| turn.visited == reached)? + 1,
    };
    (read < play.turns.len()).then(|| stopped(play, read))
}

fn moves_left(play: &PlayedGame, turn: &Turn) -> Vec<Move> {
    let visited = &play.path[..turn.visited];
    let mut moves = MOVES.to_vec();
    moves.retain(|&step| SIZE.contains(turn.from + step) && !visited.contains(&(turn.from + step)));
    moves
}

/// Returns the finding for a program that crashed or ended the game after it had read `read` moves.
fn stopped(play: &PlayedGame, read: usize) -> Finding {
    let (last, next) = (
        read.checked_sub(1).map(|index| &play.turns[index]),
        &play.turns[read],
    );
    let moment = last.map_or("the starting square was typed".into(), |last| {
        move_name(play, last)
    });
    if let Some(mut finding) = run_failure(play) {
        finding.add_detail(&format!("This happened after {moment}."));
        return finding.with_drawing(play.drawing(next.visited, &[next.from]));
    }
    let left = moves_left(play, next);
    let targets: Vec<Point> = left
        .iter()
        .map(|&step| next.from + step)
        .chain([next.from])
        .collect();
    let detail = if last.is_some_and(|last| last.refusal.is_some()) {
        format!(
            "Your game ended after {moment}. When a move is illegal, reject it and ask for \
             another move."
        )
    } else {
        format!(
            "The knight is on {}, and can still move to {}.",
            square_name(next.from),
            square_name(next.from + left[0])
        )
    };
    Finding::wrong(
        Bug::EndsEarly,
        format!(
            "your game ends while the knight still has {}",
            counted(left.len(), "legal move")
        ),
    )
    .with_detail(detail)
    .with_drawing(play.drawing(next.visited, &targets))
    .proven_if(true)
}

/// Returns the finding for an illegal move that was not rejected. `seen_landing` is whether the
/// next board changed on the square that the move leads to.
fn not_refused(play: &PlayedGame, turn: &Turn, seen_landing: bool) -> Finding {
    let target = turn.from + turn.step;
    let (bug, why) = match turn.refusal {
        Some(MoveError::OffBoard(_)) => {
            let over_a_side = (0..SIZE.rows as i32).contains(&target.y);
            let bug = if over_a_side {
                Bug::EdgeWrap
            } else {
                Bug::LeavesBoard
            };
            (
                bug,
                format!(
                    "This move leads to {}, which is off the board.",
                    square_name(target)
                ),
            )
        }
        Some(MoveError::Visited(_)) => (
            Bug::Revisits,
            format!("The knight has already been on {}.", square_name(target)),
        ),
        _ => (
            Bug::NotAKnightsMove,
            "A knight moves 2 squares in one direction and 1 square to the side.".into(),
        ),
    };
    let (outcome, marked) = if seen_landing {
        (
            format!(
                "Your next board has the knight on {}.",
                square_name(landing(turn))
            ),
            vec![turn.from, landing(turn)],
        )
    } else {
        (
            "An illegal move must change nothing, but your boards are wrong from here on.".into(),
            vec![turn.from],
        )
    };
    Finding::wrong(
        bug,
        format!(
            "{} is illegal, but your game does not reject it",
            move_name(play, turn)
        ),
    )
    .with_detail(format!("{why} {outcome}"))
    .with_drawing(play.drawing(turn.visited, &marked))
    .proven_if(seen_landing)
}

/// Returns the finding for a legal move that was not made or was shown wrongly. `changed` lists the
/// squares that changed on the next board.
fn not_made(play: &PlayedGame, turn: &Turn, changed: &[Point]) -> Finding {
    let target = turn.from + turn.step;
    let mut later = play
        .turns
        .iter()
        .filter(|later| later.visited > turn.visited);
    let went_on_from_here = !changed.contains(&target)
        && later.any(|later| changed.contains(&(turn.from + later.step)));
    let (bug, what, detail) = if changed.is_empty() || went_on_from_here {
        (
            Bug::RefusesLegalMove,
            "is legal, but your game does not make it",
            "which is on the board and not yet visited",
        )
    } else {
        (
            Bug::WrongBoard,
            "is not shown correctly on your board",
            "but your next board does not show that square and the earlier squares as visited",
        )
    };
    Finding::wrong(bug, format!("{} {what}", move_name(play, turn)))
        .with_detail(format!(
            "This is a knight's move to {}, {detail}.",
            square_name(target)
        ))
        .with_drawing(play.drawing(turn.visited, &[turn.from, target]))
        .proven_if(bug == Bug::RefusesLegalMove)
}

/// Returns a finding if some position before the last was never printed, or if the starting square
/// looks unvisited. Returns `None` otherwise.
pub fn missing_board(play: &PlayedGame) -> Option<Finding> {
    let start = play.path[0];
    if let Some(visited) = (1..play.path.len()).find(|&visited| play.place_of(visited).is_none()) {
        let square = play.path[visited - 1];
        let finding = Finding::wrong(
            Bug::WrongBoard,
            format!(
                "your game never prints the board with the knight on {}",
                square_name(square)
            ),
        )
        .with_detail("Show the board before each move.")
        .with_drawing(play.drawing(visited, &[square]));
        return Some(finding);
    }
    (!play
        .showing(1)
        .any(|(_, cells)| position::marks_start(cells, start)))
    .then(|| {
        Finding::wrong(
            Bug::StartNotMarked,
            format!(
                "your printed board shows the starting square, {}, as not visited",
                square_name(start)
            ),
        )
        .with_detail("The knight visits the starting square first, so it should show 1.")
        .with_drawing(play.drawing(1, &[start]))
        .proven_if(true)
    })
}

/// Returns a finding for the first wrong visit number on the last board that shows the correct
/// squares, or `None` if its numbers are correct.
pub fn wrong_number(play: &PlayedGame) -> Option<Finding> {
    let visited = play.furthest_shown()?;
    // A program may print two grids for one position, with numbers in only one of them. So check
    // every grid that shows this position.
    let path = &play.path[..visited];
    let WrongVisitNumber { index, number } = play
        .showing(visited)
        .find_map(|(_, cells)| position::first_wrong_number(cells, path))?;
    let refused = play
        .turns
        .iter()
        .find(|turn| turn.visited == index && turn.refusal.is_some());
    let (bug, detail) = match refused {
        Some(turn) => (
            Bug::SkipsNumber,
            format!(
                "Just before the knight moved there, {} was rejected. A rejected move must not \
                 use up a move number.",
                move_name(play, turn)
            ),
        ),
        None => (
            Bug::WrongNumbering,
            "The starting square gets the number 1, and each legal move adds 1.".into(),
        ),
    };
    let mut drawing = play.drawing(index + 1, &[path[index]]);
    drawing.rows[path[index].y as usize][path[index].x as usize] = Some(number.into());
    let message = format!(
        "your board shows the wrong move number, {number}, on the square at {}",
        square_name(path[index])
    );
    Some(
        Finding::wrong(bug, message)
            .with_detail(detail)
            .with_drawing(drawing)
            .proven_if(true),
    )
}
