//! Checking again whenever a student saves a change.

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

/// Editors save in several steps, and "save all" in several files, so a change counts after this
/// much quiet.
const DEBOUNCE: Duration = Duration::from_millis(200);
/// Network drives, and Windows drives under WSL, report no changes. So the files are also looked at
/// this often.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

struct FolderWatcher {
    wake_ups: Receiver<()>,
    /// Keeps the channel open even when there is no watcher.
    sender: SyncSender<()>,
    _watcher: Option<RecommendedWatcher>,
}

impl FolderWatcher {
    /// If the system will not report on `folder`, polling is left.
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

    /// Whether anything in the folder has been touched since this was last asked.
    fn was_woken(&self) -> bool {
        self.wake_ups.try_recv().is_ok()
    }

    /// Returns once the folder has been touched and is quiet again, or it is time to look anyway.
    fn wait(&self, is_interrupted: impl Fn() -> bool) {
        if self.wake_ups.recv_timeout(POLL_INTERVAL).is_ok() && !is_interrupted() {
            let began = Instant::now();
            while self.wake_ups.recv_timeout(DEBOUNCE).is_ok() && began.elapsed() < POLL_INTERVAL {}
        }
    }
}

/// Ends on a quit, if the first look shows that this is the wrong folder, or if nothing can be
/// printed.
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

/// What a watch compares. It holds only the files that a build or a run may read, so a student's
/// own build is no change.
#[derive(PartialEq)]
enum WatchedFiles {
    Sources(Vec<SourceFile>),
    /// When a ready program, and the files among its arguments, were written.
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
    // Checking reads the files, which must not set off another look at them.
    if !event.is_ok_and(|event| event.kind.is_access()) {
        // One waiting waker is as good as many.
        let _ = wake_ups.try_send(());
    }
}
