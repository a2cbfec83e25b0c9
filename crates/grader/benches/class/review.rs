//! Measures how long the marking page's server takes to answer, for classes of different sizes.

#[path = "../../tests/support/served.rs"]
mod served;

use std::path::Path;
use std::time::{Duration, Instant};

use served::{Served, field};

/// Each of the `count` submissions is given a rubric item and a comment, and is accepted. This returns
/// the median and the longest of: opening a submission, saving a mark, and showing the queue.
pub fn times(out: &Path, count: usize) -> [[Duration; 2]; 3] {
    let served = Served::start(out, "benchmark");
    served.act("item", &[("title", "Untidy"), ("points", "-1")]);
    let item = field("item", &served.page("?rubric"));
    let mut times = [const { Vec::new() }; 3];
    for number in 0..count {
        let query = served.query_of(&format!("student-{number:04}"));
        for (action, given) in [
            ("apply", ("item", &*item)),
            ("comment", ("comment", "Tidy this.")),
            ("accept", ("", "")),
        ] {
            let page = timed(&mut times[0], || served.page(&query));
            let token = field("on", &page);
            timed(&mut times[1], || {
                served.act(action, &[("on", &token), given])
            });
        }
        timed(&mut times[2], || served.page(""));
    }
    times.map(|mut all| {
        all.sort();
        [all[all.len() / 2], all[all.len() - 1]]
    })
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    times.push(began.elapsed());
    result
}
