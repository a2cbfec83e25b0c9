//! Implements the `play` command. The player moves the knight until no legal move is left, and may
//! ask for hints or undo moves.

mod squares;
mod view;

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use knights_tour::{Point, Size};
use tourboard::{MOVES, Move, MoveError, TourBoard};

use self::squares::{Entry, describe, offsets};
use self::view::View;
use crate::console::{ask, counted};

const HELP: &str = "\
Visit every square once. Rows and columns count from zero at the top left.
A move is a row offset and a column offset: 2 -1 goes two down and one left.
You can also type a chess name such as b3, or undo, hint, access, help or quit.";

pub fn run(size: Size) -> Result<()> {
    let board = TourBoard::new(size)?;
    let view = if io::stdout().is_terminal() {
        View::Marked
    } else {
        View::Plain
    };
    Ok(Game { board, view }.play(&mut anstream::stdout())?)
}

struct Game {
    board: TourBoard,
    view: View,
}

impl Game {
    fn play(&mut self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{HELP}")?;
        let mut shown = None;
        loop {
            // In a terminal, the empty board helps the player to choose a start. In piped output,
            // it is left out.
            let worth_showing = self.board.visited() > 0 || self.view == View::Marked;
            if worth_showing && shown.replace(self.board.visited()) != Some(self.board.visited()) {
                writeln!(out, "\n{}", self.view.board(&self.board))?;
            }
            if self.board.is_stuck() {
                return writeln!(out, "{}", self.ending());
            }
            let prompt = if self.board.visited() == 0 {
                "Start (row col): "
            } else {
                "Move (row and column offsets): "
            };
            let reply = match ask(prompt)?.map(|line| line.to_lowercase()).as_deref() {
                None | Some("quit" | "q" | "exit") => {
                    return writeln!(out, "You stopped after {}.", self.progress());
                }
                Some("") => None,
                Some("help" | "?") => Some(HELP.to_owned()),
                Some("undo") => Some(self.undo()),
                Some("hint") => Some(self.hint()),
                Some("access") => Some(format!(
                    "Access numbers:\n{}",
                    self.view.access_numbers(&self.board)
                )),
                Some(line) => self.enter(line).err(),
            };
            if let Some(reply) = reply {
                writeln!(out, "{reply}")?;
            }
        }
    }

    /// Places or moves the knight as the typed line says. The error is a message for the player.
    fn enter(&mut self, line: &str) -> Result<(), String> {
        let size = self.board.size();
        let Some(position) = self.board.position() else {
            let entry = Entry::parse(line)
                .ok_or("Rejected: type a row and a column, such as 0 0, or help.")?;
            return self.board.place(entry.as_square(size)).map_err(|_| {
                let (bottom, right) = (size.rows - 1, size.cols - 1);
                format!(
                    "Rejected: that is off the board. Rows go from 0 to {bottom} and columns \
                     from 0 to {right}."
                )
            });
        };
        let entry = Entry::parse(line)
            .ok_or("Rejected: type a row offset and a column offset, such as 2 -1, or help.")?;
        let moved = self.board.make_move(entry.as_move(position));
        moved
            .map(drop)
            .map_err(|error| format!("Rejected: {}.", broken_rule(error)))
    }

    fn undo(&mut self) -> String {
        match self.board.undo() {
            Some(square) => format!("Undid the move to {}.", describe(self.board.size(), square)),
            None => "There is nothing to undo.".to_owned(),
        }
    }

    fn hint(&self) -> String {
        let onward = |square: Point| self.board.access_number(square).unwrap_or(0);
        let legal = MOVES
            .into_iter()
            .filter_map(|step| Some((step, self.board.check_move(step).ok()?)));
        // A square with no legal move of its own would end the game, so it is suggested only when
        // there is no other move.
        let best: Option<(Move, Point)> =
            legal.min_by_key(|&(_, target)| (onward(target) == 0, onward(target)));
        let Some((step, target)) = best else {
            return "Hint: start in a corner, such as 0 0. Corners are the hardest squares to \
                 reach later."
                .to_owned();
        };
        let (square, moves) = (
            describe(self.board.size(), target),
            counted(onward(target) as u64, "onward move"),
        );
        format!(
            "Hint: {} goes to {square}, which has {moves}.",
            offsets(step)
        )
    }

    fn ending(&self) -> String {
        let progress = self.progress();
        if self.board.is_circuit() {
            format!("A circuit! You visited {progress} and ended a knight's move from the start.")
        } else if self.board.is_complete() {
            format!(
                "A tour! You visited {progress}, though the last is not a knight's move from the \
                 first."
            )
        } else {
            format!("A dead end: the knight is stuck after {progress}.")
        }
    }

    fn progress(&self) -> String {
        format!(
            "{} of {}",
            self.board.visited(),
            counted(self.board.size().area() as u64, "square")
        )
    }
}

fn broken_rule(error: MoveError) -> &'static str {
    match error {
        MoveError::NoKnight(_) => "the knight is not on the board yet",
        MoveError::NotAKnightsMove(_) => {
            "that is not a knight's move, which goes two one way and one the other"
        }
        MoveError::OffBoard(_) => "that move goes off the board",
        MoveError::Visited(_) => "that square has already been visited",
    }
}
