//! Signs of life on stderr while something slow is under way.

use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::tell;

const TICK: Duration = Duration::from_millis(200);
/// Where stderr is no terminal, a line is written after this many ticks, and again as often.
const TICKS_PER_LINE: u32 = 25;

pub fn with_progress<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    Progress::default().during(doing, work)
}

#[derive(Default)]
pub struct Progress {
    news: OnceLock<String>,
}

impl Progress {
    /// Does `work`, with a spinner in a terminal and a line every few seconds elsewhere.
    pub fn during<T>(&self, doing: &str, work: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel();
            scope.spawn(move || show_until(&ended, doing, &self.news));
            work()
        })
    }

    /// One line to show until the work is done. It must be safe for a terminal.
    pub fn add(&self, news: &str) {
        self.news.get_or_init(|| news.into());
    }
}

fn show_until(ended: &Receiver<()>, doing: &str, news: &OnceLock<String>) {
    let style = ProgressStyle::with_template("{prefix}{spinner} {msg}... {elapsed}")
        .expect("the template is fixed");
    let spinner = ProgressBar::new_spinner()
        .with_style(style)
        .with_message(doing.to_owned());
    let mut ticks = 0;
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        ticks += 1;
        if let Some(news) = news.get().filter(|_| spinner.prefix().is_empty()) {
            spinner.set_prefix(format!("{news}\n"));
            if spinner.is_hidden() {
                tell(news);
            }
        }
        spinner.tick();
        if spinner.is_hidden() && ticks % TICKS_PER_LINE == 0 {
            tell(&format!("{doing}... {}s", spinner.elapsed().as_secs()));
        }
    }
    spinner.finish_and_clear();
}
