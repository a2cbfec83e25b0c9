//! Types a program's input into its terminal, one line at a time.
//!
//! On Linux the sandbox can detect that the program is waiting for input, and types the next line
//! then. Where it cannot detect that, it types the next line when the program sleeps or has run for
//! a short time.

use std::time::Duration;
use std::{io, slice};

use super::activity::{Activity, StopAt};
use super::host;
use super::running::Running;
use super::terminal::{END_OF_FILE, Terminal, keys_for};
use crate::sandbox::job::{AfterInput, Job, Purpose};

/// Where the sandbox cannot detect that a program waits, the program gets its next line when it
/// sleeps, or else after this much processor time. Lines must not come too early, because a Java
/// `Scanner` would buffer lines that a second `Scanner` is meant to read.
const WORK_BETWEEN_LINES: Duration = Duration::from_millis(50);

pub struct InputFeeder<'a> {
    lines: slice::Iter<'a, String>,
    after_input: AfterInput,
    stage: Stage,
    /// The bytes that are still to be typed, because the terminal's buffer had no room for them
    /// yet.
    keys: Vec<u8>,
    /// The length of stdout at each request for input. It becomes `None` once the sandbox cannot
    /// detect when the program waits.
    asked_at: Option<Vec<usize>>,
    cpu_at_last_line: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Lines,
    /// One end of file was typed without knowing whether the program wants more input. If the
    /// program reads it, the program has asked for more.
    EndOffered,
    /// The input has ended. A terminal's end of file satisfies only one read, so from now on the
    /// end-of-file key is typed again and again.
    Ended,
    /// Nothing is typed for a build, or for a run whose input is a file.
    Absent,
}

/// What [`InputFeeder::feed_if_wanted`] did: nothing, queued more input, or found that the program
/// must be stopped.
pub enum FeedResult {
    Nothing,
    Typed,
    Stop,
}

impl<'a> InputFeeder<'a> {
    pub fn new(job: &'a Job, watch: bool) -> Self {
        let (lines, after_input, stage) = match &job.purpose {
            Purpose::Run { input, after_input } if job.stdin_file.is_none() => {
                (&input[..], *after_input, Stage::Lines)
            }
            _ => (&[][..], AfterInput::Stop, Stage::Absent),
        };
        Self {
            lines: lines.iter(),
            after_input,
            stage,
            keys: Vec::new(),
            asked_at: (watch && stage == Stage::Lines).then(Vec::new),
            cpu_at_last_line: Duration::ZERO,
        }
    }

    pub fn asked_at(self) -> Option<Vec<usize>> {
        self.asked_at
    }

    pub fn has_keys(&self) -> bool {
        !self.keys.is_empty() || self.stage == Stage::Ended
    }

    pub fn press_keys(&mut self, terminal: &Terminal) -> io::Result<()> {
        if !self.keys.is_empty() {
            let pressed = terminal.press(&self.keys)?;
            self.keys.drain(..pressed);
        } else if self.stage == Stage::Ended {
            terminal.press(&[END_OF_FILE; 4096])?;
        }
        Ok(())
    }

    /// Checks whether the program wants input, and if so queues its next line. Unless `is_thorough`
    /// is set, the check can miss a waiting thread while another thread is working.
    pub fn feed_if_wanted(
        &mut self,
        run: &mut Running,
        is_thorough: bool,
    ) -> io::Result<FeedResult> {
        // The terminal is checked before the program. If the terminal is empty and the program is
        // then seen in a read, the program really needs another line.
        if self.stage == Stage::Absent || self.has_keys() || run.terminal.has_unread_input()? {
            return Ok(FeedResult::Nothing);
        }
        if self.asked_at.is_some() {
            self.answer(run, is_thorough)
        } else {
            Ok(self.offer(run))
        }
    }

    fn answer(&mut self, run: &mut Running, is_thorough: bool) -> io::Result<FeedResult> {
        let has_lines = self.lines.len() > 0;
        let stop_at = match (has_lines, is_thorough) {
            (false, _) => StopAt::Working,
            (true, true) => StopAt::Waiting,
            (true, false) => StopAt::Either,
        };
        match host::activity(run.leader(), &run.terminal, stop_at) {
            Activity::Waiting => {}
            Activity::Listening if has_lines => {}
            Activity::Unknown => return Ok(self.stop_watching()),
            _ if has_lines && self.may_be_spinning_for_input(run) => {
                return Ok(self.stop_watching());
            }
            _ => return Ok(FeedResult::Nothing),
        }
        run.collect_output()?;
        self.asked_at
            .get_or_insert_default()
            .push(run.output.stdout.len());
        match self.lines.next() {
            Some(line) => self.keys = keys_for(line),
            None if self.after_input == AfterInput::Stop => return Ok(FeedResult::Stop),
            None => self.end_input(run),
        }
        Ok(FeedResult::Typed)
    }

    /// Whether the program may be checking for input in a busy loop, in which case it is never seen
    /// to wait. This is assumed once it has used half of its processor time without asking for any
    /// line.
    fn may_be_spinning_for_input(&self, run: &Running) -> bool {
        self.asked_at.as_ref().is_some_and(Vec::is_empty)
            && run.meter.cpu() > run.job.limits.cpu / 2
    }

    fn stop_watching(&mut self) -> FeedResult {
        self.asked_at = None;
        FeedResult::Nothing
    }

    fn offer(&mut self, run: &mut Running) -> FeedResult {
        if self.stage == Stage::EndOffered {
            self.end_input(run);
            return FeedResult::Typed;
        }
        let usage = host::usage(run.leader());
        if usage.runnable && usage.cpu < self.cpu_at_last_line + WORK_BETWEEN_LINES {
            return FeedResult::Nothing;
        }
        self.cpu_at_last_line = usage.cpu;
        match self.lines.next() {
            Some(line) => self.keys = keys_for(line),
            None => (self.keys, self.stage) = (vec![END_OF_FILE], Stage::EndOffered),
        }
        FeedResult::Typed
    }

    fn end_input(&mut self, run: &mut Running) {
        self.stage = Stage::Ended;
        if let AfterInput::EndOfFile { cpu } = self.after_input {
            run.meter.allow_only(cpu);
        }
    }
}
