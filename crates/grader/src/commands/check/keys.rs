//! Reads the keys that a student presses during `grader check --watch`. A background thread reads
//! the terminal and sends each recognised key to the watch screen over a channel.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use console::Term;

pub const LEGEND: &str =
    "Keys: h more help, l list tests, w replay, r rerun, q quit. Save to check again.";

#[derive(Clone, Copy, PartialEq)]
pub enum WatchKey {
    Help,
    List,
    /// Writes the page that replays the student's search.
    Watch,
    Rerun,
    Quit,
}

/// Returns whether key presses can be read from the terminal. This is false for a background job,
/// which the system would suspend if it read the keyboard.
pub fn can_be_read() -> bool {
    #[cfg(unix)]
    if rustix::termios::tcgetpgrp(io::stdin()).ok() != Some(rustix::process::getpgrp()) {
        return false;
    }
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

/// Starts a thread that reads keys, and returns the channel on which they arrive. The thread calls
/// `wake` after each key. It ends after a quit, so that no unfinished read leaves the terminal in
/// raw mode.
pub fn listen(wake: impl Fn() + Send + 'static) -> Receiver<WatchKey> {
    let (sender, keys) = mpsc::channel();
    thread::spawn(move || {
        loop {
            let key = match Term::stdout().read_key() {
                Ok(console::Key::Char('h' | 'H' | '?')) => WatchKey::Help,
                Ok(console::Key::Char('l' | 'L')) => WatchKey::List,
                Ok(console::Key::Char('w' | 'W')) => WatchKey::Watch,
                Ok(console::Key::Char('r' | 'R')) => WatchKey::Rerun,
                Ok(console::Key::Char('q' | 'Q')) | Err(_) => WatchKey::Quit,
                Ok(_) => continue,
            };
            let was_sent = sender.send(key).is_ok();
            wake();
            if key == WatchKey::Quit || !was_sent {
                return;
            }
        }
    });
    keys
}
