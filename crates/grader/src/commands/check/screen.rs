//! The interactive screen of `grader check --watch`. It is cleared and redrawn after each check and
//! each key press. It normally shows the first thing to fix, shortened to fit the terminal. The `h`
//! and `l` keys open pages with more help and with the list of test cases.

use std::io::{self, Write};
use std::sync::mpsc::Receiver;

use console::{Term, truncate_str};

use super::keys::{LEGEND, WatchKey};
use crate::commands::output::print;
use crate::report::{Feedback, case_list_text, first_fix_text, more_help_text};
use crate::text::wrap;

/// The number of final rows that are kept when the text is too tall and its middle is cut out.
/// These rows have the hint, the command and the score.
const LAST_ROWS: usize = 6;

/// A function that writes the replay page, and returns a message that says whether it succeeded.
pub type WriteReplay<'a> = Box<dyn Fn(&Feedback) -> String + 'a>;

pub struct WatchScreen<'a> {
    write_replay: WriteReplay<'a>,
    keys: Receiver<WatchKey>,
    /// The key whose page is open, or `None` for the normal page with the first thing to fix.
    page: Option<WatchKey>,
    /// A rerun or quit that the student has asked for, and that the watch loop has not yet done.
    pub action: Option<WatchKey>,
    /// The message above the page: what the last save fixed or broke, or where the replay was
    /// written.
    changes: String,
    /// The latest check's feedback, or the error message to show in its place.
    feedback: Result<Feedback, String>,
}

impl<'a> WatchScreen<'a> {
    pub fn new(keys: Receiver<WatchKey>, write_replay: WriteReplay<'a>) -> Self {
        Self {
            write_replay,
            keys,
            page: None,
            action: None,
            changes: String::new(),
            feedback: Err(String::new()),
        }
    }

    pub fn show(&mut self, changes: String, feedback: Result<Feedback, String>) -> io::Result<()> {
        (self.changes, self.feedback) = (changes, feedback);
        self.draw()
    }

    /// Handles the keys pressed since the last call. Returns true if a rerun or quit is waiting.
    pub fn take_keys(&mut self) -> bool {
        while let Ok(key) = self.keys.try_recv() {
            if let WatchKey::Rerun | WatchKey::Quit = key {
                self.action = Some(key);
            } else if let (WatchKey::Watch, Ok(feedback)) = (key, &self.feedback) {
                self.changes = (self.write_replay)(feedback);
                let _ = self.draw();
            } else {
                self.page = Some(key).filter(|&key| Some(key) != self.page);
                // Ignore a failure to draw. If the terminal has closed, the next check reports that
                // error.
                let _ = self.draw();
            }
        }
        self.action.is_some()
    }

    fn draw(&self) -> io::Result<()> {
        let (rows, columns) = Term::stdout().size();
        let body = match (&self.feedback, self.page) {
            (Err(why), _) => format!("{why}\n"),
            (Ok(feedback), Some(WatchKey::Help)) => more_help_text(feedback),
            (Ok(feedback), Some(_)) => case_list_text(feedback),
            (Ok(feedback), None) => first_fix_text(feedback),
        };
        let mut text = wrap(&format!("{}{body}", self.changes), columns.into());
        if self.page.is_none() {
            // Leave two rows free: one for the list of keys, and one for the spinner below it.
            text = fit_to_screen(&text, usize::from(rows).saturating_sub(2), columns.into());
        }
        let back = self
            .page
            .map_or("", |_| "Press the same key again to go back.\n");
        Term::stdout().clear_screen()?;
        print(&format!("{text}{back}{LEGEND}\n"))?;
        io::stdout().flush()
    }
}

fn fit_to_screen(text: &str, rows: usize, columns: usize) -> String {
    let mut lines = Vec::from_iter(text.lines());
    if lines.len() > rows {
        lines.retain(|line| !line.is_empty());
    }
    if lines.len() > rows && rows > LAST_ROWS {
        let middle = rows - LAST_ROWS - 1..lines.len() - LAST_ROWS;
        lines.splice(middle, ["  ... press h to see the rest"]);
    }
    let cut = lines
        .iter()
        .map(|line| truncate_str(line, columns, "…").into_owned() + "\n");
    cut.collect()
}
