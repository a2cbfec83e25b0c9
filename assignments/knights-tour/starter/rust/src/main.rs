//! Finds a knight's tour. handout.md says what the program must do. Run `grader check` as you go.

use std::io::{self, Write};

// Add `Point`, `Size` and `MOVES` here when you need them.
use tourboard::TourBoard;

/// Returns true if the path on the board can be extended to a tour. The board then holds that tour.
pub fn solve_problem(_board: &mut TourBoard) -> bool {
    false
}

fn main() {
    let (Some([rows]), Some([cols]), Some([x, y])) =
        (ask("Rows: "), ask("Columns: "), ask("Start, as (x, y): "))
    else {
        println!("Type one whole number for each side, and two for the start.");
        return;
    };

    // Replace the next line with your code: check the input, make a board, place the knight, search, and print the answer.
    println!("The search of {rows}x{cols} from ({x}, {y}) goes here.");
}

/// Shows a prompt, and reads a line that holds `N` whole numbers. This function is complete.
fn ask<const N: usize>(prompt: &str) -> Option<[i32; N]> {
    print!("{prompt}");
    io::stdout().flush().ok()?;
    let line = io::stdin().lines().next()?.ok()?;
    let spaced = line.replace(['(', ',', ')'], " ");
    let numbers: Result<Vec<i32>, _> = spaced.split_whitespace().map(str::parse).collect();
    numbers.ok()?.try_into().ok()
}
