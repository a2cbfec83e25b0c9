//! A watch in a terminal, which is drawn afresh after each check and each key.

use std::io::{self, Write};
use std::sync::mpsc::Receiver;

use console::{Term, truncate_str};

use super::keys::{LEGEND, WatchKey};
use crate::commands::output::print;
use crate::report::{Feedback, case_list_text, first_fix_text, more_help_text};
use crate::text::wrap;

/// The hint, the command and the score, which stay when the middle is cut.
const LAST_ROWS: usize = 6;

/// Writes the replay of a search, and says how that went.
pub type WriteReplay<'a> = Box<dyn Fn(&Feedback) -> String + 'a>;

pub struct WatchScreen<'a> {
    write_replay: WriteReplay<'a>,
    keys: Receiver<WatchKey>,
    /// The key whose page is open in place of the first thing to fix.
    page: Option<WatchKey>,
    /// A rerun or a quit that is still to be carried out.
    pub action: Option<WatchKey>,
    /// What the last save changed.
    changes: String,
    /// Or why there is none.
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

    /// Turns to the page that is asked for, and says whether there is an action.
    pub fn take_keys(&mut self) -> bool {
        while let Ok(key) = self.keys.try_recv() {
            if let WatchKey::Rerun | WatchKey::Quit = key {
                self.action = Some(key);
            } else if let (WatchKey::Watch, Ok(feedback)) = (key, &self.feedback) {
                self.changes = (self.write_replay)(feedback);
                let _ = self.draw();
            } else {
                self.page = Some(key).filter(|&key| Some(key) != self.page);
                // If the terminal is gone, the next check says so.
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
            // The legend takes a row, and so does a spinner below it.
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
