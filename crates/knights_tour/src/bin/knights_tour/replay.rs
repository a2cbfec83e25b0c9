//! One self-contained page that replays a search.

use std::io::{self, Write};

use anyhow::ensure;
use knights_tour::{Point, Tour, replay_page};
use tourboard::{MAX_SIDE, MOVES};

use crate::cli::{Algorithm, Request};
use crate::console::counted;
use crate::effort::{MOST_RECORDED, Spent, letter_of};

/// How a search went.
pub struct Replay<'a> {
    pub request: &'a Request,
    pub spent: &'a Spent,
    pub tour: Option<&'a Tour>,
    /// What the user was told of it.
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
    /// Nothing that a user typed goes in as text, so nothing needs escaping.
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

    /// What to say if the search was too long to hold whole.
    pub fn cut(&self) -> Option<String> {
        let rest = match self.tour {
            Some(_) => ", and then skips to the end",
            None => "",
        };
        (self.spent.moves > MOST_RECORDED).then(|| {
            let held = counted(MOST_RECORDED, "move");
            format!("The page replays only the first {held}{rest}.")
        })
    }

    /// The page's script describes the fields.
    fn json(&self) -> String {
        let Request { size, circuit, .. } = self.request;
        let (rows, cols, steps) = (size.rows, size.cols, &self.spent.steps);
        let pair = |point: Point| format!("[{},{}]", point.x, point.y);
        let (start, moves) = (pair(self.request.start), MOVES.map(pair).join(","));
        let backtracks = self.request.algorithm == Algorithm::Backtrack;
        let (tried, tour) = (self.spent.moves, self.tour_steps());
        format!(
            r#"{{"rows":{rows},"cols":{cols},"start":{start},"moves":[{moves}],"circuit":{circuit},
"backtracks":{backtracks},"tried":{tried},"tour":"{tour}","steps":"{steps}"}}"#
        )
    }

    fn tour_steps(&self) -> String {
        let squares = Vec::from_iter(self.tour.into_iter().flat_map(Tour::squares));
        let steps = squares.windows(2).map(|pair| pair[1] - pair[0]);
        steps.map(letter_of).collect()
    }
}
