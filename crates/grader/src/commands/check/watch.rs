//! Checking again whenever a student saves a change.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use anstream::ColorChoice;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::args::Args;
use super::ready;
use super::target::Target;
use crate::commands::output::{Status, print, tell};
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
    _sender: SyncSender<()>,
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
            _sender: sender,
            _watcher: watcher.ok(),
        }
    }

    /// Whether anything in the folder has been touched since this was last asked.
    fn is_stirred(&self) -> bool {
        self.stirs.try_recv().is_ok()
    }

    /// Returns once `look` sees something other than `seen`. What it does not look at, such as
    /// build output, may change freely.
    fn until_changed<T: PartialEq>(&self, seen: &T, look: impl Fn() -> T) {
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

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// `check` is given a way to tell that a new save has made its work stale.
///
/// Ends only if the first look shows that this is the wrong folder, or if nothing can be printed.
pub fn keep_checking(
    args: &Args,
    target: &Target,
    check: impl Fn(&dyn Fn() -> bool) -> anyhow::Result<Status>,
) -> anyhow::Result<Status> {
    let folder = match &args.program {
        Some(program) => program,
        None => target.submission().map(|_| &target.folder)?,
    };
    let watch = Watch::new(folder);
    loop {
        let seen = snapshot(args, target);
        if io::stdout().is_terminal()
            && !args.json
            && anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never
        {
            print(CLEAR_SCREEN)?;
            io::stdout().flush()?;
        }
        if let Err(error) = check(&|| watch.is_stirred() && snapshot(args, target) != seen) {
            tell(&format!("error: {error:#}"));
        }
        tell("\nWatching: save a change to check again, or press Ctrl+C to stop.\n");
        if snapshot(args, target) == seen {
            watch.until_changed(&seen, || snapshot(args, target));
        }
    }
}

/// What a watch compares. It holds only what goes into a build, so a student's own build is no
/// change.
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
    files.retain(|file| target.is_code(&file.path) || file.name() == "Cargo.toml");
    Snapshot::Sources(files)
}

fn pass_on(event: notify::Result<Event>, stirs: &SyncSender<()>) {
    // Checking reads the files, which must not set off another look at them.
    if !event.is_ok_and(|event| event.kind.is_access()) {
        // One waiting stir is as good as many.
        let _ = stirs.try_send(());
    }
}
