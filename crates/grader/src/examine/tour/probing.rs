//! Unscored runs that find out how a program wants to be spoken to.

use tourboard::Size;

use crate::assignment::Limits;
use crate::assignment::tour::Templates;
use crate::examine::subject::Subject;
use crate::judge::ending::asked_for_more;
use crate::judge::tour::{Convention, Evidence, PROBES, ROOMY_PROBES, Reply, Typed};
use crate::sandbox::{AfterInput, Ending, Run, SandboxError};

/// A program that reads in the wrong form often asks again without end, so a first try is cut short.
const BRIEF_OUTPUT_BYTES: u64 = 256 * 1024;
const BRIEF_SHARE_OF_TIME: f64 = 1.0 / 8.0;
const THOROUGH_SHARE_OF_TIME: f64 = 1.0 / 4.0;
/// After this many probes that never end, the evidence so far has to do.
const MOST_ENDLESS_PROBES: usize = 4;

/// Lines to type, and the board that they should lead to.
pub(super) struct Input {
    pub lines: Vec<String>,
    pub size: Size,
}

/// The probes that were typed with one template, and their replies.
type Replies = Vec<(Typed, Reply)>;

pub(super) struct Prober<'a> {
    pub subject: &'a Subject<'a>,
    templates: &'a Templates,
    /// Whether the program reads all of its input before it does anything, once that is known.
    reads_to_end: Option<bool>,
}

impl<'a> Prober<'a> {
    pub fn new(subject: &'a Subject<'a>, templates: &'a Templates) -> Self {
        Self {
            subject,
            templates,
            reads_to_end: None,
        }
    }

    pub fn ask(&self, input: &Input, limits: Limits) -> Result<(Run, Reply), SandboxError> {
        let (after_input, lines) = match self.reads_to_end {
            Some(true) => (AfterInput::EndOfFile { cpu: limits.cpu }, None),
            _ => (AfterInput::Stop, Some(input.lines.len())),
        };
        let run = self.subject.run(&input.lines, after_input, limits)?;
        let reply = Reply::new(&run, lines, input.size, &limits);
        Ok((run, reply))
    }

    /// For runs that a sound program finishes at once.
    pub fn brief_limits(&self) -> Limits {
        let limits = self.subject.limits.with_time_scaled(BRIEF_SHARE_OF_TIME);
        Limits {
            output_bytes: limits.output_bytes.min(BRIEF_OUTPUT_BYTES),
            ..limits
        }
    }

    /// The program's convention, with the replies that were typed in it.
    pub fn find_convention(&mut self) -> Result<(Convention, Replies), SandboxError> {
        for template in 0..self.templates.all().len() {
            if let Some(found) = self.try_briefly(template)? {
                return Ok(found);
            }
        }
        let (mut evidence, mut replies) = (Vec::new(), Vec::new());
        let mut endless = 0;
        for template in 0..self.templates.all().len() {
            let (seen, heard) = self.try_thoroughly(template, &mut endless)?;
            if let Some(convention) = seen.settled() {
                return Ok((convention, heard));
            }
            evidence.push(seen);
            replies.push(heard);
        }
        let convention = Evidence::best_guess(&evidence);
        Ok((convention, replies.swap_remove(convention.template)))
    }

    /// A sound program settles its convention here. The first probe that does not fit ends the try.
    fn try_briefly(
        &mut self,
        template: usize,
    ) -> Result<Option<(Convention, Replies)>, SandboxError> {
        let mut evidence = Evidence::new(template);
        let mut replies = Vec::new();
        for typed in PROBES {
            let (_, reply) = self.probe(template, typed, self.brief_limits())?;
            if !evidence.add(typed, &reply) || evidence.candidates().is_empty() {
                break;
            }
            replies.push((typed, reply));
            if let Some(convention) = evidence.settled() {
                return Ok(Some((convention, replies)));
            }
        }
        Ok(None)
    }

    fn try_thoroughly(
        &mut self,
        template: usize,
        endless: &mut usize,
    ) -> Result<(Evidence, Replies), SandboxError> {
        let limits = self.subject.limits.with_time_scaled(THOROUGH_SHARE_OF_TIME);
        let mut evidence = Evidence::new(template);
        let mut replies: Replies = Vec::new();
        for typed in PROBES.into_iter().chain(ROOMY_PROBES) {
            let is_roomy = ROOMY_PROBES.contains(&typed);
            if is_roomy && !evidence.has_denials() {
                break;
            }
            let is_mute = replies.len() == 2
                && !replies
                    .iter()
                    .any(|(_, reply)| reply.finished() || reply.has_answer());
            if is_mute
                || evidence.is_hopeless()
                || evidence.settled().is_some()
                || *endless >= MOST_ENDLESS_PROBES
            {
                break;
            }
            let (run, reply) = self.probe(
                template,
                typed,
                if is_roomy {
                    self.brief_limits()
                } else {
                    limits
                },
            )?;
            evidence.add(typed, &reply);
            *endless += usize::from(
                matches!(run.ending, Ending::CpuLimit | Ending::WallLimit) && !reply.has_answer(),
            );
            replies.push((typed, reply));
        }
        Ok((evidence, replies))
    }

    fn probe(
        &mut self,
        template: usize,
        typed: Typed,
        limits: Limits,
    ) -> Result<(Run, Reply), SandboxError> {
        let size = Convention::default().understood(typed).size;
        let input = Input {
            lines: typed.lines(&self.templates.all()[template]),
            size,
        };
        let (run, reply) = self.ask(&input, limits)?;
        if self.reads_to_end.is_none() && waits_in_silence(&run, &input) {
            self.reads_to_end = Some(self.still_waits_after_more(&input)?);
            return self.ask(&input, limits);
        }
        Ok((run, reply))
    }

    /// Tells a program that reads to the end of its input from one that wants another number.
    fn still_waits_after_more(&self, input: &Input) -> Result<bool, SandboxError> {
        let longer = Input {
            lines: [&input.lines[..]; 4].concat(),
            size: input.size,
        };
        Ok(waits_in_silence(
            &self.ask(&longer, self.brief_limits())?.0,
            &longer,
        ))
    }
}

/// Whether the program took every line without a word, and then asked for more.
fn waits_in_silence(run: &Run, input: &Input) -> bool {
    let first_read = run
        .asked_at
        .as_ref()
        .and_then(|offsets| offsets.first().copied());
    first_read.is_some() && asked_for_more(run, input.lines.len()) == first_read
}
