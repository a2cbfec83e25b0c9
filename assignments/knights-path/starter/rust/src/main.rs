//! Knight's Path. This plays the game, but has none of its rules: handout.md says what to add.

use std::io::{self, Write};

const SIDE: i32 = 8;

/// The number of each square's visit, or 0. The square in a row and a column is at `SIDE * row + col`.
type Board = [u32; (SIDE * SIDE) as usize];

fn show(board: &Board) {
    for row in board.chunks(SIDE as usize) {
        for visit in row {
            match visit {
                0 => print!("  ."),
                _ => print!("{visit:3}"),
            }
        }
        println!();
    }
}

/// Asks until a line holds two numbers. `None` means that the input has ended.
fn ask(prompt: &str) -> Option<(i32, i32)> {
    loop {
        print!("{prompt}");
        io::stdout().flush().ok()?;
        let line = io::stdin().lines().next()?.ok()?;
        let numbers: Vec<_> = line.split_whitespace().map(str::parse::<i8>).collect();
        match numbers[..] {
            [Ok(first), Ok(second)] => return Some((first.into(), second.into())),
            _ => println!("Type two small numbers, such as 2 1."),
        }
    }
}

/// Write this function. It returns true if the knight has no legal move. Remove the underscores when you need the parameters.
fn stuck(_board: &Board, _position: i32) -> bool {
    false
}

fn main() {
    let Some((row, col)) = ask("Start (row col): ") else {
        return;
    };
    let mut board: Board = [0; (SIDE * SIDE) as usize];
    let mut position = SIDE * row + col;
    let mut visits = 1;
    board[position as usize] = visits;

    while !stuck(&board, position) {
        show(&board);
        visits += 1;
        let Some((row_offset, col_offset)) = ask("Move (row offset, column offset): ") else {
            return;
        };
        // This makes every move, even an illegal one. Change it to check the move first.
        position += SIDE * row_offset + col_offset;
        board[position as usize] = visits;
    }
    show(&board);
    println!("The knight is stuck after {visits} squares.");
}
