//! Implements the `count` command, which prints the number of tours or circuits and shows a
//! progress bar while it counts.

use std::io::{self, Write};

use anyhow::Result;
use knights_tour::{Point, Size, count_circuits, count_tours};

use crate::cli::require_on_board;
use crate::move_counter::progress_bar;

pub fn run(size: Size, start: Option<Point>, circuit: bool) -> Result<()> {
    let start = start
        .map(|start| require_on_board(size, start))
        .transpose()?;
    let bar = progress_bar(1, "Counting {bar:30} {percent}%");
    let progress = |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    let count = if circuit {
        count_circuits(size, progress)
    } else {
        count_tours(size, start, progress)
    };
    bar.finish_and_clear();
    Ok(writeln!(io::stdout(), "{}", count?)?)
}
