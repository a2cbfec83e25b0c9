//! The loop of `grader check --watch`, which checks again whenever the student saves a change. A
//! file system event, a key press or a timer wakes the loop. The loop then compares the files with
//! a snapshot from the start of the last check, and checks again only if they differ or the student
//! asked for a rerun.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::args::Args;
use super::compiled;
use super::keys::WatchKey;
use super::round::{CheckRound, CheckSession};
use super::screen::WatchScreen;
use super::target::CheckTarget;
use super::viewer::WatchViewer;
use crate::build::may_be_opened;
use crate::commands::output::CommandStatus;
use crate::text::SourceFile;

/// How long the folder must be free of events before a save counts as finished. Editors save in
/// several steps, and "save all" writes several files.
const DEBOUNCE: Duration = Duration::from_millis(200);
/// How often the files are compared even without an event. Network drives, and Windows drives under
/// WSL, send no events.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

struct FolderWatcher {
    wake_ups: Receiver<()>,
    /// A sender for waking the loop. It also keeps the channel open if the watcher could not start.
    sender: SyncSender<()>,
    _watcher: Option<RecommendedWatcher>,
}

impl FolderWatcher {
    /// Starts watching `folder`. If the system cannot send events for it, only polling is used.
    fn new(folder: &Path) -> Self {
        let (sender, wake_ups) = mpsc::sync_channel(1);
        let waker = sender.clone();
        let watcher = notify::recommended_watcher(move |event| forward_event(event, &waker))
            .and_then(|mut watcher| {
                watcher.watch(folder, RecursiveMode::Recursive)?;
                Ok(watcher)
            });
        Self {
            wake_ups,
            sender,
            _watcher: watcher.ok(),
        }
    }

    /// Returns whether a file event or a key press has arrived since the last call.
    fn was_woken(&self) -> bool {
        self.wake_ups.try_recv().is_ok()
    }

    /// Waits for an event and then for the folder to become quiet, or waits until the next poll is
    /// due. If `is_interrupted` returns true after the event, the wait for quiet is skipped.
    fn wait(&self, is_interrupted: impl Fn() -> bool) {
        if self.wake_ups.recv_timeout(POLL_INTERVAL).is_ok() && !is_interrupted() {
            let began = Instant::now();
            while self.wake_ups.recv_timeout(DEBOUNCE).is_ok() && began.elapsed() < POLL_INTERVAL {}
        }
    }
}

/// Checks the code again after each change, until the student quits. Fails if the folder cannot be
/// checked at the start, or if the results cannot be printed.
pub fn keep_checking(session: &CheckSession) -> anyhow::Result<CommandStatus> {
    let CheckSession { args, target, .. } = *session;
    let folder = match &args.program {
        Some(program) => program,
        None => target.submission().map(|_| &target.folder)?,
    };
    let watch = FolderWatcher::new(folder);
    let viewer = RefCell::new(WatchViewer::new(args, target, watch.sender.clone()));
    let has_action = || {
        viewer
            .borrow_mut()
            .screen
            .as_mut()
            .is_some_and(WatchScreen::take_keys)
    };
    let mut action = None;
    loop {
        let seen = snapshot(args, target);
        let has_changed = || snapshot(args, target) != seen;
        viewer.borrow().begin()?;
        let checked = session.check(&CheckRound {
            is_rerun: action == Some(WatchKey::Rerun),
            is_stale: &|| has_action() || (watch.was_woken() && has_changed()),
            show: &|results, stage| viewer.borrow_mut().show(results, stage),
        });
        viewer.borrow_mut().end(checked.err())?;
        while !has_action() && !has_changed() {
            watch.wait(has_action);
        }
        action = viewer
            .borrow_mut()
            .screen
            .as_mut()
            .and_then(|screen| screen.action.take());
        if action == Some(WatchKey::Quit) {
            return Ok(CommandStatus::Success);
        }
    }
}

/// A snapshot that is compared to detect a change. It has only the files that compiling or running
/// may read, so that a student's own compiler output does not count as a change.
#[derive(PartialEq)]
enum WatchedFiles {
    Sources(Vec<SourceFile>),
    /// With `--program`: the modification times of the program and of the files among its
    /// arguments.
    Program(Vec<SystemTime>),
}

fn snapshot(args: &Args, target: &CheckTarget) -> WatchedFiles {
    if let Some(program) = &args.program {
        let program = compiled::find(program).unwrap_or_default();
        let files = args.args.iter().map(Path::new).chain([program.as_path()]);
        return WatchedFiles::Program(
            files
                .filter_map(|file| fs::metadata(file).ok()?.modified().ok())
                .collect(),
        );
    }
    let mut files = target
        .submission()
        .ok()
        .and_then(|submission| submission.files().ok())
        .unwrap_or_default();
    let is_code = |file: &SourceFile| target.is_code(&file.path) || file.name() == "Cargo.toml";
    let code = Vec::from_iter(
        files
            .iter()
            .filter(|file| is_code(file))
            .map(SourceFile::text),
    );
    files.retain(|file| is_code(file) || may_be_opened(file, code.iter().map(String::as_str)));
    WatchedFiles::Sources(files)
}

fn forward_event(event: notify::Result<Event>, wake_ups: &SyncSender<()>) {
    // Ignore events for reads. A check reads the files, and that must not wake the loop again.
    if !event.is_ok_and(|event| event.kind.is_access()) {
        // Ignore a full channel: a wake-up is already waiting, and one is enough.
        let _ = wake_ups.try_send(());
    }
}
