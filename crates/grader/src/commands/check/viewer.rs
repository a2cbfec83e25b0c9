//! Shows each check of a watch on the screen or, where there are no keys, as `check` alone would.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::SyncSender;

use anstream::ColorChoice;

use super::args::Args;
use super::screen::Screen;
use super::show::{self, Stage};
use super::target::Target;
use super::{keys, replay};
use crate::commands::output::{print, tell};
use crate::report::{Feedback, REPLAY_FILE, news_text};
use crate::results::{CaseResult, Results};
use crate::text::printable;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub struct Viewer<'a> {
    args: &'a Args,
    target: &'a Target,
    pub screen: Option<Screen<'a>>,
    /// Of the check before this one.
    earlier: Option<Vec<CaseResult>>,
}

impl<'a> Viewer<'a> {
    pub fn new(args: &'a Args, target: &'a Target, stir: SyncSender<()>) -> Self {
        let has_keys = !args.json && args.case.is_none() && keys::can_be_read();
        // One waiting stir is as good as many.
        let keys = has_keys.then(|| keys::listen(move || _ = stir.try_send(())));
        let write_replay = move |feedback: &Feedback| {
            let file = args.replay.as_deref().unwrap_or(Path::new(REPLAY_FILE));
            match replay::write(file, target, feedback) {
                Ok(()) => format!("Wrote {}. Open it in a browser.\n\n", file.display()),
                Err(error) => printable(&format!("Sorry, {error:#}.\n\n")),
            }
        };
        let screen = keys.map(|keys| Screen::new(keys, Box::new(write_replay)));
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

    pub fn show(&mut self, results: &Results, stage: Stage) -> anyhow::Result<()> {
        let mut feedback = show::feedback(self.args, results);
        if let Some(file) = &self.args.replay {
            // A save that does not build leaves the last replay as it is.
            let _ = replay::write(file, self.target, &feedback);
        } else if self.screen.is_some() {
            feedback.replay_command = "press w".into();
        }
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

    pub fn end(&mut self, error: Option<anyhow::Error>) -> io::Result<()> {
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
