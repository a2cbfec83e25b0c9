//! Signs of life on stderr while something slow is under way.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::tell;

const TICK: Duration = Duration::from_millis(200);
/// Where stderr is no terminal, a line is written after this many ticks, and again as often.
const TICKS_PER_LINE: u32 = 25;

/// Does `work`, with a spinner in a terminal and a line every few seconds elsewhere.
pub fn with_progress<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel();
        scope.spawn(move || show_until(&ended, doing));
        work()
    })
}

fn show_until(ended: &Receiver<()>, doing: &str) {
    let style = ProgressStyle::with_template("{spinner} {msg}... {elapsed}")
        .expect("the template is fixed");
    let spinner = ProgressBar::new_spinner()
        .with_style(style)
        .with_message(doing.to_owned());
    let mut ticks = 0;
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        ticks += 1;
        spinner.tick();
        if spinner.is_hidden() && ticks % TICKS_PER_LINE == 0 {
            tell(&format!("{doing}... {}s", spinner.elapsed().as_secs()));
        }
    }
    spinner.finish_and_clear();
}
