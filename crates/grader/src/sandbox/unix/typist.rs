//! Types a run's input, each line when the program asks for it.

use std::time::Duration;
use std::{io, slice};

use super::activity::{Activity, StopAt};
use super::host;
use super::running::Running;
use super::terminal::{END_OF_FILE, Terminal, keys_for};
use crate::sandbox::job::{AfterInput, Job, Purpose};

/// Where we cannot see a program wait, it gets its next line when it falls asleep, or else after
/// this much work. Given lines too early, Java's `Scanner` swallows those meant for the next one.
const WORK_BETWEEN_LINES: Duration = Duration::from_millis(50);

pub struct Typist<'a> {
    lines: slice::Iter<'a, String>,
    after_input: AfterInput,
    stage: Stage,
    /// Keys for which the terminal has had no room yet.
    keys: Vec<u8>,
    /// For as long as we can see the program wait.
    asked_at: Option<Vec<usize>>,
    cpu_at_last_line: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Lines,
    /// One end of file was typed unasked. Once it is gone, the program has asked for more.
    EndOffered,
    /// A terminal's end of file lasts for one read, so from here on we type nothing else.
    Ended,
    /// Nothing is typed for a build, or for a run whose input is a file.
    Absent,
}

/// What came of a look at the program.
pub enum Typing {
    Nothing,
    Typed,
    Stop,
}

impl<'a> Typist<'a> {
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

    /// Looks at the program, and answers it if it wants input. Only a look that `is_thorough` is sure
    /// to find a waiting thread beside a working one.
    pub fn attend(&mut self, run: &mut Running, is_thorough: bool) -> io::Result<Typing> {
        // The order matters: a program seen in a read after the terminal was seen empty wants more.
        if self.stage == Stage::Absent || self.has_keys() || run.terminal.has_unread_input()? {
            return Ok(Typing::Nothing);
        }
        if self.asked_at.is_some() {
            self.answer(run, is_thorough)
        } else {
            Ok(self.offer(run))
        }
    }

    fn answer(&mut self, run: &mut Running, is_thorough: bool) -> io::Result<Typing> {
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
            _ => return Ok(Typing::Nothing),
        }
        run.collect_output()?;
        self.asked_at
            .get_or_insert_default()
            .push(run.output.stdout.len());
        match self.lines.next() {
            Some(line) => self.keys = keys_for(line),
            None if self.after_input == AfterInput::Stop => return Ok(Typing::Stop),
            None => self.end_input(run),
        }
        Ok(Typing::Typed)
    }

    /// A program that checks for keys in a busy loop is never seen to wait.
    fn may_be_spinning_for_input(&self, run: &Running) -> bool {
        self.asked_at.as_ref().is_some_and(Vec::is_empty)
            && run.meter.cpu() > run.job.limits.cpu / 2
    }

    fn stop_watching(&mut self) -> Typing {
        self.asked_at = None;
        Typing::Nothing
    }

    fn offer(&mut self, run: &mut Running) -> Typing {
        if self.stage == Stage::EndOffered {
            self.end_input(run);
            return Typing::Typed;
        }
        let usage = host::usage(run.leader());
        if usage.runnable && usage.cpu < self.cpu_at_last_line + WORK_BETWEEN_LINES {
            return Typing::Nothing;
        }
        self.cpu_at_last_line = usage.cpu;
        match self.lines.next() {
            Some(line) => self.keys = keys_for(line),
            None => (self.keys, self.stage) = (vec![END_OF_FILE], Stage::EndOffered),
        }
        Typing::Typed
    }

    fn end_input(&mut self, run: &mut Running) {
        self.stage = Stage::Ended;
        if let AfterInput::EndOfFile { cpu } = self.after_input {
            run.meter.allow_only(cpu);
        }
    }
}
