//! Unscored runs that find out how a program wants to be spoken to.

use std::time::Duration;

use tourboard::Size;

use crate::assignment::tour::Templates;
use crate::examine::subject::Subject;
use crate::judge::tour::{Convention, Detour, Evidence, PROBES, ROOMY_PROBES, Reply, Typed};
use crate::sandbox::{AfterInput, Ending, Limits, Run, SandboxError};

/// A program that reads in the wrong form often asks again without end, so probes are cut short.
#[derive(Clone, Copy)]
struct Allowance {
    cpu: Duration,
    output_bytes: u64,
}

const BRIEF: Allowance = Allowance {
    cpu: Duration::from_millis(250),
    output_bytes: 64 * 1024,
};
const THOROUGH: Allowance = Allowance {
    cpu: Duration::from_millis(500),
    output_bytes: 1024 * 1024,
};

/// In each round after the first, this many probes may run out of time. Then the evidence so far has to do.
const MOST_ENDLESS_PROBES: usize = 4;

/// Lines to type, and the board that they should lead to.
pub(super) struct Input {
    pub lines: Vec<String>,
    pub size: Size,
}

/// What the probes found.
pub(super) struct Probed {
    pub convention: Convention,
    /// Set if the program works, but only in a dialogue that is not the handout's.
    pub detour: Option<Detour>,
    /// The probes that were typed in the convention's template, and their replies.
    pub replies: Vec<(Typed, Reply)>,
}

/// The probes so far with one template.
struct Try {
    evidence: Evidence,
    replies: Vec<(Typed, Reply)>,
}

impl Try {
    fn new(template: usize) -> Self {
        Self {
            evidence: Evidence::new(template),
            replies: Vec::new(),
        }
    }

    /// Takes in a reply, and says whether it showed a board that fits with the others.
    fn add(&mut self, typed: Typed, reply: Reply) -> bool {
        let fits = self.evidence.add(typed, &reply) && !self.evidence.candidates().is_empty();
        self.replies.push((typed, reply));
        fits
    }

    fn is_over(&self) -> bool {
        let is_mute = self.replies.len() == 2
            && !self
                .replies
                .iter()
                .any(|(_, reply)| reply.finished() || reply.has_answer());
        is_mute || self.evidence.is_hopeless() || self.evidence.settled().is_some()
    }

    fn found(self, convention: Convention) -> Probed {
        Probed {
            convention,
            detour: None,
            replies: self.replies,
        }
    }
}

pub(super) struct Prober<'a> {
    pub subject: &'a Subject<'a>,
    templates: &'a [String],
    /// Whether the program reads all of its input before it does anything, once that is known.
    reads_to_end: Option<bool>,
    endless_probes: usize,
    /// Only a greedy search finishes on a roomy board, so one failure there is enough.
    may_be_greedy: bool,
}

impl<'a> Prober<'a> {
    pub fn new(subject: &'a Subject<'a>, templates: &'a Templates) -> Self {
        Self {
            subject,
            templates: templates.all(),
            reads_to_end: None,
            endless_probes: 0,
            may_be_greedy: true,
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
        self.limits_within(BRIEF)
    }

    fn limits_within(&self, Allowance { cpu, output_bytes }: Allowance) -> Limits {
        let limits = self.subject.limits_within(cpu);
        Limits {
            output_bytes: limits.output_bytes.min(output_bytes),
            ..limits
        }
    }

    pub fn find_convention(&mut self) -> Result<Probed, SandboxError> {
        // A sound program is settled here, in three or four runs.
        for (index, template) in self.templates.iter().enumerate() {
            let attempt = self.try_briefly(index, template, PROBES)?;
            if let Some(convention) = attempt.evidence.settled() {
                return Ok(attempt.found(convention));
            }
        }
        self.endless_probes = 0;
        let mut attempts = Vec::new();
        for index in 0..self.templates.len() {
            let attempt = self.try_thoroughly(index)?;
            if let Some(convention) = attempt.evidence.settled() {
                return Ok(attempt.found(convention));
            }
            attempts.push(attempt);
        }
        let convention = Evidence::best_guess(attempts.iter().map(|attempt| &attempt.evidence));
        let attempt = attempts.swap_remove(convention.template);
        let detour = if attempt.evidence.follows_the_start(convention) {
            None
        } else {
            self.find_detour()?
        };
        Ok(detour.unwrap_or_else(|| attempt.found(convention)))
    }

    /// Stops at the first probe that does not fit.
    fn try_briefly(
        &mut self,
        index: usize,
        template: &str,
        probes: impl IntoIterator<Item = Typed>,
    ) -> Result<Try, SandboxError> {
        let mut attempt = Try::new(index);
        for typed in probes {
            let reply = self.probe(template, typed, self.brief_limits())?;
            if !attempt.add(typed, reply) || attempt.is_over() {
                break;
            }
        }
        Ok(attempt)
    }

    fn try_thoroughly(&mut self, index: usize) -> Result<Try, SandboxError> {
        let thorough = PROBES.map(|typed| (typed, self.limits_within(THOROUGH)));
        let roomy = ROOMY_PROBES.map(|typed| (typed, self.brief_limits()));
        let mut attempt = Try::new(index);
        for (typed, limits) in thorough.into_iter().chain(roomy) {
            let is_roomy = ROOMY_PROBES.contains(&typed);
            let is_needless = is_roomy && !(self.may_be_greedy && attempt.evidence.has_denials());
            if is_needless || attempt.is_over() || self.endless_probes >= MOST_ENDLESS_PROBES {
                break;
            }
            let reply = self.probe(&self.templates[index], typed, limits)?;
            self.may_be_greedy &= !is_roomy || reply.finished() || reply.has_answer();
            attempt.add(typed, reply);
        }
        Ok(attempt)
    }

    fn find_detour(&mut self) -> Result<Option<Probed>, SandboxError> {
        self.endless_probes = 0;
        for detour in Detour::ALL {
            for (index, template) in self.templates.iter().enumerate() {
                if self.endless_probes >= MOST_ENDLESS_PROBES {
                    return Ok(None);
                }
                let evidence = self
                    .try_briefly(index, &detour.template(template), detour.probes())?
                    .evidence;
                if let Some(convention) = evidence.plausible() {
                    return Ok(Some(Probed {
                        convention,
                        detour: Some(detour),
                        replies: Vec::new(),
                    }));
                }
            }
        }
        Ok(None)
    }

    fn probe(
        &mut self,
        template: &str,
        typed: Typed,
        limits: Limits,
    ) -> Result<Reply, SandboxError> {
        let input = Input {
            lines: typed.lines(template),
            size: Convention::default().understood(typed).size,
        };
        let (mut run, mut reply) = self.ask(&input, limits)?;
        if self.reads_to_end.is_none() && waits_in_silence(&run, &input) {
            self.reads_to_end = Some(self.still_waits_after_more(&input)?);
            (run, reply) = self.ask(&input, limits)?;
        }
        let is_endless =
            matches!(run.ending, Ending::CpuLimit | Ending::WallLimit) && !reply.has_answer();
        self.endless_probes += usize::from(is_endless);
        Ok(reply)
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
    first_read.is_some() && run.asked_for_more(input.lines.len()) == first_read
}
