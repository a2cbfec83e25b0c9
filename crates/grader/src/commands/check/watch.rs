//! Checking again whenever a student saves a change.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::args::Args;
use super::keys::Key;
use super::ready;
use super::round::{Checker, Round};
use super::screen::Screen;
use super::target::Target;
use super::viewer::Viewer;
use crate::build::may_be_opened;
use crate::commands::output::Status;
use crate::text::SourceFile;

/// Editors save in several steps, and "save all" in several files, so a change counts after this
/// much quiet.
const QUIET: Duration = Duration::from_millis(200);
/// Network drives, and Windows drives under WSL, report no changes. So the files are also looked at
/// this often.
const POLL: Duration = Duration::from_secs(2);

struct Watch {
    stirs: Receiver<()>,
    /// Keeps the channel open even when there is no watcher.
    sender: SyncSender<()>,
    _watcher: Option<RecommendedWatcher>,
}

impl Watch {
    /// If the system will not report on `folder`, polling is left.
    fn new(folder: &Path) -> Self {
        let (sender, stirs) = mpsc::sync_channel(1);
        let stir = sender.clone();
        let watcher = notify::recommended_watcher(move |event| pass_on(event, &stir)).and_then(
            |mut watcher| {
                watcher.watch(folder, RecursiveMode::Recursive)?;
                Ok(watcher)
            },
        );
        Self {
            stirs,
            sender,
            _watcher: watcher.ok(),
        }
    }

    /// Whether anything in the folder has been touched since this was last asked.
    fn is_stirred(&self) -> bool {
        self.stirs.try_recv().is_ok()
    }

    /// Returns once the folder has been touched and is quiet again, or it is time to look anyway.
    fn wait(&self, is_interrupted: impl Fn() -> bool) {
        if self.stirs.recv_timeout(POLL).is_ok() && !is_interrupted() {
            let began = Instant::now();
            while self.stirs.recv_timeout(QUIET).is_ok() && began.elapsed() < POLL {}
        }
    }
}

/// Ends on a quit, if the first look shows that this is the wrong folder, or if nothing can be
/// printed.
pub fn keep_checking(checker: &Checker) -> anyhow::Result<Status> {
    let Checker { args, target, .. } = *checker;
    let folder = match &args.program {
        Some(program) => program,
        None => target.submission().map(|_| &target.folder)?,
    };
    let watch = Watch::new(folder);
    let viewer = RefCell::new(Viewer::new(args, target, watch.sender.clone()));
    let has_order = || {
        viewer
            .borrow_mut()
            .screen
            .as_mut()
            .is_some_and(Screen::take_keys)
    };
    let mut order = None;
    loop {
        let seen = snapshot(args, target);
        let has_changed = || snapshot(args, target) != seen;
        viewer.borrow().begin()?;
        let checked = checker.check(&Round {
            is_rerun: order == Some(Key::Rerun),
            is_stale: &|| has_order() || (watch.is_stirred() && has_changed()),
            show: &|results, stage| viewer.borrow_mut().show(results, stage),
        });
        viewer.borrow_mut().end(checked.err())?;
        while !has_order() && !has_changed() {
            watch.wait(has_order);
        }
        order = viewer
            .borrow_mut()
            .screen
            .as_mut()
            .and_then(|screen| screen.order.take());
        if order == Some(Key::Quit) {
            return Ok(Status::Fine);
        }
    }
}

/// What a watch compares. It holds only the files that a build or a run may read, so a student's
/// own build is no change.
#[derive(PartialEq)]
enum Snapshot {
    Sources(Vec<SourceFile>),
    /// When a ready program, and the files among its arguments, were written.
    Program(Vec<SystemTime>),
}

fn snapshot(args: &Args, target: &Target) -> Snapshot {
    if let Some(program) = &args.program {
        let program = ready::find(program).unwrap_or_default();
        let files = args.args.iter().map(Path::new).chain([program.as_path()]);
        return Snapshot::Program(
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
    Snapshot::Sources(files)
}

fn pass_on(event: notify::Result<Event>, stirs: &SyncSender<()>) {
    // Checking reads the files, which must not set off another look at them.
    if !event.is_ok_and(|event| event.kind.is_access()) {
        // One waiting stir is as good as many.
        let _ = stirs.try_send(());
    }
}
