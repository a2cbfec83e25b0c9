//! Writes the web page for `solve --format html`, which replays a search step by step. The page is
//! one file that needs no network.

use std::io::{self, Write};

use anyhow::ensure;
use knights_tour::{Point, Tour, replay_page};
use tourboard::{MAX_SIDE, MOVES};

use crate::cli::{Algorithm, Request};
use crate::console::counted;
use crate::move_counter::{MOST_RECORDED, SearchLog, digit_of};

/// A finished search, with everything that the page shows about it.
pub struct Replay<'a> {
    pub request: &'a Request,
    pub log: &'a SearchLog,
    pub tour: Option<&'a Tour>,
    /// The message that says how the search ended.
    pub ending: &'a str,
}

pub fn require_fit(request: &Request) -> anyhow::Result<()> {
    ensure!(
        request.algorithm != Algorithm::Auto,
        "the page replays a search: add --algorithm backtrack or --algorithm warnsdorff"
    );
    ensure!(
        request.size.rows.max(request.size.cols) <= MAX_SIDE,
        "a search can be replayed on boards up to {MAX_SIDE}x{MAX_SIDE}"
    );
    Ok(())
}

impl Replay<'_> {
    /// Writes the page. No text that the user typed is included, so nothing needs escaping.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Request { size, start, .. } = self.request;
        let title = format!("{} on {size} from {start}", self.request.algorithm.name());
        let introduction = format!(
            "{} <strong>{}</strong>",
            self.ending,
            self.cut().unwrap_or_default()
        );
        let page = replay_page::html(&title, &introduction, &self.json());
        out.write_all(page.as_bytes())
    }

    /// Returns a notice if the search had more moves than the page can hold, and otherwise `None`.
    pub fn cut(&self) -> Option<String> {
        let rest = match self.tour {
            Some(_) => ", and then skips to the end",
            None => "",
        };
        (self.log.moves > MOST_RECORDED).then(|| {
            let held = counted(MOST_RECORDED, "move");
            format!("The page replays only the first {held}{rest}.")
        })
    }

    /// Returns the search as JSON. `page.js` describes the fields.
    fn json(&self) -> String {
        let Request { size, circuit, .. } = self.request;
        let (rows, cols, steps) = (size.rows, size.cols, &self.log.steps);
        let pair = |point: Point| format!("[{},{}]", point.x, point.y);
        let (start, moves) = (pair(self.request.start), MOVES.map(pair).join(","));
        let backtracks = self.request.algorithm == Algorithm::Backtrack;
        let (tried, tour) = (self.log.moves, self.tour_steps());
        format!(
            r#"{{"rows":{rows},"cols":{cols},"start":{start},"moves":[{moves}],"circuit":{circuit},
"backtracks":{backtracks},"tried":{tried},"tour":"{tour}","steps":"{steps}"}}"#
        )
    }

    fn tour_steps(&self) -> String {
        let squares = Vec::from_iter(self.tour.into_iter().flat_map(Tour::squares));
        let steps = squares.windows(2).map(|pair| pair[1] - pair[0]);
        steps.map(digit_of).collect()
    }
}
