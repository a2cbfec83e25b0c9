//! Implements the `starts` command, which prints the board with a `T` on each square from which a
//! tour exists.

use std::io::{self, BufWriter, Write};

use anyhow::{Result, ensure};
use knights_tour::{MAX_AREA, Point, Size, SolveError, circuit_exists, tour_exists};

use crate::console::{counted, note};

pub fn run(size: Size, circuit: bool) -> Result<()> {
    ensure!(size.area() <= MAX_AREA, SolveError::TooLarge(size));
    let exists = |start| {
        if circuit {
            circuit_exists(size)
        } else {
            tour_exists(size, start)
        }
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let mut starts = 0;
    for y in (0..size.rows as i32).rev() {
        for x in 0..size.cols as i32 {
            let works = exists(Point::new(x, y)).is_ok();
            starts += u64::from(works);
            let separator = if x as usize + 1 == size.cols {
                b'\n'
            } else {
                b' '
            };
            out.write_all(&[if works { b'T' } else { b'.' }, separator])?;
        }
    }
    out.flush()?;

    // If a tour starts on any square, one also starts in the corner, so the corner decides the
    // message.
    match exists(Point::new(0, 0)) {
        Err(why) => note(why),
        Ok(()) => {
            let (goal, squares) = (
                if circuit { "circuit" } else { "tour" },
                counted(starts, "square"),
            );
            note(format_args!(
                "A {goal} can start on the {squares} marked T. (0, 0) is at the bottom left."
            ));
        }
    }
    Ok(())
}
