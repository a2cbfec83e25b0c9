//! Shows on stderr that slow work, such as compiling, is still running. A background thread draws a
//! spinner in a terminal, or prints a line every five seconds elsewhere. The work can also set a
//! [`StatusLine`], for example to show the first failed test case early.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output::print_to_stderr;

const TICK: Duration = Duration::from_millis(200);
/// The number of ticks between progress lines when stderr is not a terminal.
const TICKS_PER_LINE: u32 = 25;
/// How long a step must run before [`StatusLine::show_if_slow`] shows its text.
const LONG_STEP: Duration = Duration::from_millis(700);

/// One line of text above the spinner. The caller must remove control characters from the text.
#[derive(Default)]
pub struct StatusLine(Mutex<Option<QueuedLine>>);

struct QueuedLine {
    text: String,
    shown_from: Instant,
    is_lasting: bool,
}

impl StatusLine {
    /// Shows `text` until the work is done. Only the first call has any effect.
    pub fn show_until_done(&self, text: String) {
        self.set(QueuedLine {
            text,
            shown_from: Instant::now(),
            is_lasting: true,
        });
    }

    /// Shows `text` after a short delay, unless another line replaces it first or `show_until_done`
    /// has been called.
    pub fn show_if_slow(&self, text: String) {
        self.set(QueuedLine {
            text,
            shown_from: Instant::now() + LONG_STEP,
            is_lasting: false,
        });
    }

    fn set(&self, line: QueuedLine) {
        if let Ok(mut current) = self.0.lock()
            && !current.as_ref().is_some_and(|current| current.is_lasting)
        {
            *current = Some(line);
        }
    }

    fn line_to_show(&self) -> Option<String> {
        let current = self.0.lock().ok()?;
        let line = current.as_ref()?;
        (line.shown_from <= Instant::now()).then(|| line.text.clone())
    }
}

/// Runs `work` while showing a spinner labelled `activity`, and returns the result of `work`.
pub fn with_spinner<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    with_status_line(activity, &StatusLine::default(), work)
}

/// Like [`with_spinner`], but also shows the text that `work` puts in `status_line`.
pub fn with_status_line<T>(
    activity: &str,
    status_line: &StatusLine,
    work: impl FnOnce() -> T,
) -> T {
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel();
        scope.spawn(move || show_until(&ended, activity, status_line));
        work()
    })
}

fn show_until(ended: &Receiver<()>, activity: &str, status_line: &StatusLine) {
    let style = ProgressStyle::with_template("{prefix}{spinner} {msg}... {elapsed}")
        .expect("the template is fixed");
    let spinner = ProgressBar::new_spinner()
        .with_style(style)
        .with_message(activity.to_owned());
    let (mut ticks, mut shown) = (0, None);
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        ticks += 1;
        let line = status_line.line_to_show();
        if line != shown {
            spinner.set_prefix(
                line.as_ref()
                    .map_or(String::new(), |line| format!("{line}\n")),
            );
            if let Some(line) = line.as_ref().filter(|_| spinner.is_hidden()) {
                print_to_stderr(line);
            }
            shown = line;
        }
        spinner.tick();
        if spinner.is_hidden() && ticks % TICKS_PER_LINE == 0 {
            print_to_stderr(&format!("{activity}... {}s", spinner.elapsed().as_secs()));
        }
    }
    spinner.finish_and_clear();
}
