//! Shows each check of a watch on the screen or, where there are no keys, as `check` alone would.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::SyncSender;

use anstream::ColorChoice;

use super::args::Args;
use super::keys;
use super::screen::Screen;
use super::show::{self, Stage};
use crate::commands::output::{print, tell};
use crate::report::news_text;
use crate::results::{CaseResult, Results};
use crate::text::printable;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub struct Viewer<'a> {
    args: &'a Args,
    pub screen: Option<Screen>,
    /// Of the check before this one.
    earlier: Option<Vec<CaseResult>>,
}

impl<'a> Viewer<'a> {
    pub fn new(args: &'a Args, stir: SyncSender<()>) -> Self {
        let has_keys = !args.json && args.case.is_none() && keys::can_be_read();
        // One waiting stir is as good as many.
        let screen = has_keys.then(|| Screen::new(keys::listen(move || _ = stir.try_send(()))));
        Self {
            args,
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
