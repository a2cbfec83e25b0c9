//! Checking again whenever a student saves a change.

use std::cell::RefCell;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use anstream::ColorChoice;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::args::Args;
use super::keys::{self, Key};
use super::screen::Screen;
use super::show::{self, Stage};
use super::target::Target;
use super::{Show, ready};
use crate::commands::output::{Status, print, tell};
use crate::report::news_text;
use crate::results::{CaseResult, Results};
use crate::text::{SourceFile, printable};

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

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// `check` is given a way to tell that a new save has made its work stale.
///
/// Ends on a quit, if the first look shows that this is the wrong folder, or if nothing can be
/// printed.
pub fn keep_checking(
    args: &Args,
    target: &Target,
    check: impl Fn(&dyn Fn() -> bool, Show) -> anyhow::Result<Status>,
) -> anyhow::Result<Status> {
    let folder = match &args.program {
        Some(program) => program,
        None => target.submission().map(|_| &target.folder)?,
    };
    let watch = Watch::new(folder);
    let viewer = RefCell::new(Viewer::new(args, watch.sender.clone()));
    let has_order = || {
        viewer
            .borrow_mut()
            .screen
            .as_mut()
            .is_some_and(Screen::take_keys)
    };
    loop {
        let seen = snapshot(args, target);
        let has_changed = || snapshot(args, target) != seen;
        viewer.borrow().begin()?;
        let checked = check(
            &|| has_order() || (watch.is_stirred() && has_changed()),
            &|results, stage| viewer.borrow_mut().show(results, stage),
        );
        viewer.borrow_mut().end(checked.err())?;
        while !has_order() && !has_changed() {
            watch.wait(has_order);
        }
        let order = viewer
            .borrow_mut()
            .screen
            .as_mut()
            .and_then(|screen| screen.order.take());
        if order == Some(Key::Quit) {
            return Ok(Status::Fine);
        }
    }
}

/// Shows each check on the screen or, where there are no keys, as `check` alone would.
struct Viewer<'a> {
    args: &'a Args,
    screen: Option<Screen>,
    /// Of the check before this one.
    earlier: Option<Vec<CaseResult>>,
}

impl<'a> Viewer<'a> {
    fn new(args: &'a Args, stir: SyncSender<()>) -> Self {
        let has_keys = !args.json && args.case.is_none() && keys::can_be_read();
        // One waiting stir is as good as many.
        let screen = has_keys.then(|| Screen::new(keys::listen(move || _ = stir.try_send(()))));
        Self {
            args,
            screen,
            earlier: None,
        }
    }

    fn begin(&self) -> io::Result<()> {
        let takes_escapes = anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        if self.screen.is_none() && !self.args.json && io::stdout().is_terminal() && takes_escapes {
            print(CLEAR_SCREEN)?;
        }
        io::stdout().flush()
    }

    fn show(&mut self, results: &Results, stage: Stage) -> anyhow::Result<()> {
        let feedback = show::feedback(self.args, results);
        let news = self
            .earlier
            .as_ref()
            .map(|earlier| news_text(earlier, &feedback.cases));
        // Code that does not build breaks no case in particular.
        if stage == Stage::Finished && feedback.was_run() {
            self.earlier = Some(feedback.cases.clone());
        }
        let news = news.filter(|_| feedback.was_run()).unwrap_or_default();
        if let Some(screen) = &mut self.screen {
            let trouble = show::trouble(results).map(|trouble| printable(&trouble));
            return Ok(screen.show(news, trouble.map_or(Ok(feedback), Err))?);
        }
        if stage == Stage::Judged && !self.args.json {
            print(&news)?;
        }
        show::results(self.args, results, stage)
    }

    fn end(&mut self, error: Option<anyhow::Error>) -> io::Result<()> {
        let error = error.map(|error| printable(&format!("error: {error:#}")));
        match (&mut self.screen, error) {
            (Some(screen), Some(error)) => screen.show(String::new(), Err(error))?,
            (Some(_), None) => {}
            (None, error) => {
                error.inspect(|error| tell(error));
                tell("\nWatching: save a change to check again, or press Ctrl+C to stop.\n");
            }
        }
        Ok(())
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
