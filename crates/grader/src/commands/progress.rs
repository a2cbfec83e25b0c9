//! Shows the progress of grading a class, on stderr. `grading_run` sends events, and
//! [`ClassProgress`] displays them. In a terminal it draws a progress bar. Elsewhere, as in a log
//! file, it prints a line for each submission that is run.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::output::{print_to_stderr, warn};
use crate::grading_run::{Freshness, GradingEvent};
use crate::text::{counted, one_line};

/// Outside a terminal, the estimated time left is printed only if it is at least this long.
const LONG_WAIT: Duration = Duration::from_secs(90);

#[derive(Default)]
pub struct ClassProgress {
    bar: OnceLock<ProgressBar>,
    done: AtomicUsize,
    cached: AtomicUsize,
}

impl ClassProgress {
    pub fn show(&self, event: GradingEvent) {
        match event {
            GradingEvent::Warning(warning) => warn(&warning),
            GradingEvent::Reusing { flag, path } => print_to_stderr(&format!(
                "Using {flag} {}, as the last run did.",
                path.display()
            )),
            GradingEvent::Waiting { out } => print_to_stderr(&format!(
                "Waiting for another run that is writing to {}...",
                out.display()
            )),
            GradingEvent::Examining { total } => self.bar.get_or_init(|| bar(total)).tick(),
            GradingEvent::Examined { id, freshness } => self.advance(id, freshness),
            GradingEvent::Repairing { id } => {
                self.show_activity(format!("looking for a small bug in {}", one_line(id)))
            }
            GradingEvent::AllExamined => self.finish(),
        }
    }

    fn advance(&self, id: &str, freshness: Freshness) {
        let Some(bar) = self.bar.get() else { return };
        let done = self.done.fetch_add(1, Relaxed) + 1;
        bar.set_message(one_line(id));
        bar.inc(1);
        if freshness == Freshness::Cached {
            self.cached.fetch_add(1, Relaxed);
        } else if freshness == Freshness::Fresh && bar.is_hidden() {
            let total = bar.length().unwrap_or_default();
            let left = match bar.eta() {
                left if left >= LONG_WAIT => format!(", about {} left", HumanDuration(left)),
                _ => String::new(),
            };
            print_to_stderr(&format!("[{done}/{total}] {}{left}", one_line(id)));
        }
    }

    fn show_activity(&self, doing: String) {
        match self.bar.get() {
            Some(bar) if !bar.is_hidden() => bar.set_message(doing),
            _ => print_to_stderr(&format!("({doing})")),
        }
    }

    fn finish(&self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
        if let cached @ 1.. = self.cached.load(Relaxed) {
            print_to_stderr(&format!(
                "Reused the results of {}.",
                counted(cached, "unchanged submission")
            ));
        }
    }
}

fn bar(total: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("Grading {bar:30} {pos}/{len}  {eta} left  {wide_msg}");
    ProgressBar::new(total as u64).with_style(style.expect("the template is fixed"))
}
