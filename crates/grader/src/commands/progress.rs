//! Progress through a class, on stderr: a bar in a terminal, and elsewhere a line for each submission that is run.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressStyle};

use super::tell;
use crate::class::Freshness;
use crate::text::{counted, one_line};

pub struct Progress {
    bar: ProgressBar,
    total: usize,
    done: AtomicUsize,
    cached: AtomicUsize,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let style =
            ProgressStyle::with_template("Grading {bar:30} {pos}/{len}  {eta} left  {wide_msg}");
        let bar = ProgressBar::new(total as u64).with_style(style.expect("the template is fixed"));
        bar.tick();
        Self {
            bar,
            total,
            done: AtomicUsize::new(0),
            cached: AtomicUsize::new(0),
        }
    }

    pub fn advance(&self, id: &str, source: Freshness) {
        let done = self.done.fetch_add(1, Relaxed) + 1;
        self.bar.set_message(one_line(id));
        self.bar.inc(1);
        match source {
            Freshness::Cached => _ = self.cached.fetch_add(1, Relaxed),
            Freshness::Fresh if self.bar.is_hidden() => {
                tell(&format!("[{done}/{}] {}", self.total, one_line(id)))
            }
            Freshness::Fresh | Freshness::Refused => {}
        }
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
        let cached = self.cached.into_inner();
        if cached > 0 {
            tell(&format!(
                "Reused the results of {}.",
                counted(cached, "unchanged submission")
            ));
        }
    }
}
