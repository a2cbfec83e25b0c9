//! Shows the results of each round of `grader check --watch`. In an interactive terminal, the
//! results go to the `WatchScreen`. Otherwise, and with `--json` or `--case`, they are printed as a
//! plain `grader check` prints them. The viewer also remembers the previous round, to say what each
//! save fixed or broke.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::SyncSender;

use anstream::ColorChoice;

use super::args::Args;
use super::screen::WatchScreen;
use super::show::{self, CheckStage};
use super::target::CheckTarget;
use super::{keys, replay};
use crate::commands::output::{print, print_to_stderr};
use crate::report::{Feedback, REPLAY_FILE, changes_text};
use crate::results::{CaseResult, Results};
use crate::text::printable;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub struct WatchViewer<'a> {
    args: &'a Args,
    target: &'a CheckTarget,
    pub screen: Option<WatchScreen<'a>>,
    /// The test case results of the last round whose code compiled.
    earlier: Option<Vec<CaseResult>>,
}

impl<'a> WatchViewer<'a> {
    pub fn new(args: &'a Args, target: &'a CheckTarget, waker: SyncSender<()>) -> Self {
        let has_keys = !args.json && args.case.is_none() && keys::can_be_read();
        // Ignore a full channel: a wake-up is already waiting, and one is enough.
        let keys = has_keys.then(|| keys::listen(move || _ = waker.try_send(())));
        let write_replay = move |feedback: &Feedback| {
            let file = args.replay.as_deref().unwrap_or(Path::new(REPLAY_FILE));
            match replay::write(file, target, feedback) {
                Ok(()) => format!("Wrote {}. Open this file in a browser.\n\n", file.display()),
                Err(error) => printable(&format!("Sorry, {error:#}.\n\n")),
            }
        };
        let screen = keys.map(|keys| WatchScreen::new(keys, Box::new(write_replay)));
        Self {
            args,
            target,
            screen,
            earlier: None,
        }
    }

    pub fn begin(&self) -> io::Result<()> {
        let takes_escapes = anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        if self.screen.is_none() && !self.args.json && io::stdout().is_terminal() && takes_escapes {
            print(CLEAR_SCREEN)?;
        }
        io::stdout().flush()
    }

    pub fn show(&mut self, results: &Results, stage: CheckStage) -> anyhow::Result<()> {
        let mut feedback = show::feedback(self.args, &self.target.assignment, results);
        if let Some(file) = &self.args.replay {
            // Ignore a failure. If the saved code does not compile, the previous replay page stays.
            let _ = replay::write(file, self.target, &feedback);
        } else if self.screen.is_some() {
            feedback.replay_command = "press w".into();
        }
        let changes = self
            .earlier
            .as_ref()
            .map(|earlier| changes_text(earlier, &feedback.cases));
        // Do not remember a round whose code did not compile, because it says nothing about any
        // particular test case.
        if stage == CheckStage::Finished && feedback.was_run() {
            self.earlier = Some(feedback.cases.clone());
        }
        let changes = changes.filter(|_| feedback.was_run()).unwrap_or_default();
        if let Some(screen) = &mut self.screen {
            let grader_error =
                show::grader_error(results).map(|grader_error| printable(&grader_error));
            return Ok(screen.show(changes, grader_error.map_or(Ok(feedback), Err))?);
        }
        if stage == CheckStage::Judged && !self.args.json {
            print(&changes)?;
        }
        show::results(self.args, &self.target.assignment, results, stage)
    }

    pub fn end(&mut self, error: Option<anyhow::Error>) -> io::Result<()> {
        let error = error.map(|error| printable(&format!("error: {error:#}")));
        match (&mut self.screen, error) {
            (Some(screen), Some(error)) => screen.show(String::new(), Err(error))?,
            (Some(_), None) => {}
            (None, error) => {
                error.inspect(|error| print_to_stderr(error));
                print_to_stderr(
                    "\nWatching: save a change to check again, or press Ctrl+C to stop.\n",
                );
            }
        }
        Ok(())
    }
}
