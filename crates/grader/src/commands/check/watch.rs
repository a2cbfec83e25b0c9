//! Waiting for a student to save a change.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// Editors save in several steps, and "save all" in several files, so a change counts after this much quiet.
const QUIET: Duration = Duration::from_millis(200);
/// Network drives, and Windows drives under WSL, report no changes. So the files are also looked at this often.
const POLL: Duration = Duration::from_secs(2);

pub struct Watch {
    stirs: Receiver<()>,
    /// Keeps the channel open even when there is no watcher.
    _sender: SyncSender<()>,
    _watcher: Option<RecommendedWatcher>,
}

impl Watch {
    /// If the system will not report on `folder`, polling is left.
    pub fn new(folder: &Path) -> Self {
        let (sender, stirs) = mpsc::sync_channel(1);
        let stir = sender.clone();
        let on_event = move |event: notify::Result<Event>| {
            // Checking reads the files, which must not set off another look at them.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                // One waiting stir is as good as many.
                let _ = stir.try_send(());
            }
        };
        let watcher = notify::recommended_watcher(on_event).and_then(|mut watcher| {
            watcher.watch(folder, RecursiveMode::Recursive)?;
            Ok(watcher)
        });
        Self {
            stirs,
            _sender: sender,
            _watcher: watcher.ok(),
        }
    }

    /// Returns once `look` sees something other than `seen`. What it does not look at, such as build output,
    /// may change freely.
    pub fn until_changed<T: PartialEq>(&self, seen: &T, look: impl Fn() -> T) {
        loop {
            if self.stirs.recv_timeout(POLL).is_ok() {
                let began = Instant::now();
                while self.stirs.recv_timeout(QUIET).is_ok() && began.elapsed() < POLL {}
            }
            if look() != *seen {
                return;
            }
        }
    }
}
