//! Unscored runs that find out how a program wants to be spoken to.

use std::time::Duration;

use tourboard::Size;

use super::convention::{Convention, Typed};
use super::detour::Detour;
use super::evidence::{Evidence, PROBES, Probe, ROOMY_PROBES};
use crate::judges::runner::{Conditions, Input, Runner};
use crate::judges::tour::reply::{Asked, Reply, ask};
use crate::sandbox::{Ending, Limits, SandboxError};

/// In each round after the first, this many probes may run out of time. Then the evidence so far
/// has to do.
const MOST_ENDLESS_PROBES: usize = 4;

/// For runs that a sound program finishes at once. One that reads in the wrong form often asks
/// again without end.
pub fn brief_limits(conditions: &Conditions) -> Limits {
    cut_short(conditions, Duration::from_millis(250), 64 << 10)
}

fn thorough_limits(conditions: &Conditions) -> Limits {
    cut_short(conditions, Duration::from_millis(500), 1 << 20)
}

fn cut_short(conditions: &Conditions, cpu: Duration, output_bytes: u64) -> Limits {
    let limits = conditions.limits_within(cpu);
    Limits {
        output_bytes: limits.output_bytes.min(output_bytes),
        ..limits
    }
}

/// What the probes found.
pub struct Probed {
    pub convention: Convention,
    /// Set if the program works, but only in a dialogue that is not the handout's.
    pub detour: Option<Detour>,
    pub reads_to_end: bool,
    /// Those that were typed in the convention's template.
    pub probes: Vec<Probe>,
}

pub fn probe(program: &mut dyn Runner, templates: &[String]) -> Result<Probed, SandboxError> {
    let mut prober = Prober {
        program,
        templates,
        reads_to_end: None,
        endless_probes: 0,
        may_be_greedy: true,
    };
    // A sound program is settled here, in three or four runs.
    for (index, template) in templates.iter().enumerate() {
        let evidence = prober.try_briefly(index, template, PROBES)?;
        if let Some(convention) = evidence.settled() {
            return Ok(prober.found(convention, evidence.probes));
        }
    }
    prober.endless_probes = 0;
    let mut all = Vec::new();
    for index in 0..templates.len() {
        let evidence = prober.try_thoroughly(index)?;
        if let Some(convention) = evidence.settled() {
            return Ok(prober.found(convention, evidence.probes));
        }
        all.push(evidence);
    }
    let guess = Evidence::best_guess(&all);
    let evidence = all.swap_remove(guess.template);
    if !evidence.follows_the_start(guess)
        && let Some(probed) = prober.find_detour()?
    {
        return Ok(probed);
    }
    Ok(prober.found(guess, evidence.probes))
}

struct Prober<'a> {
    program: &'a mut dyn Runner,
    templates: &'a [String],
    /// Whether the program reads all of its input before it does anything, once that is known.
    reads_to_end: Option<bool>,
    endless_probes: usize,
    /// Only a greedy search finishes on a roomy board, so one failure there is enough.
    may_be_greedy: bool,
}

impl Prober<'_> {
    fn found(&self, convention: Convention, probes: Vec<Probe>) -> Probed {
        Probed {
            convention,
            detour: None,
            reads_to_end: self.reads_to_end == Some(true),
            probes,
        }
    }

    /// Stops at the first probe that does not fit.
    fn try_briefly(
        &mut self,
        index: usize,
        template: &str,
        probes: impl IntoIterator<Item = Typed>,
    ) -> Result<Evidence, SandboxError> {
        let mut evidence = Evidence::new(index);
        for typed in probes {
            let reply = self.reply_to(template, typed, brief_limits(self.program.conditions()))?;
            if !evidence.add(typed, reply) || evidence.is_complete() {
                break;
            }
        }
        Ok(evidence)
    }

    fn try_thoroughly(&mut self, index: usize) -> Result<Evidence, SandboxError> {
        let template = &self.templates[index];
        let mut evidence = Evidence::new(index);
        for typed in PROBES {
            if self.has_enough(&evidence) {
                break;
            }
            let reply =
                self.reply_to(template, typed, thorough_limits(self.program.conditions()))?;
            evidence.add(typed, reply);
        }
        for typed in ROOMY_PROBES {
            if self.has_enough(&evidence) || !self.may_be_greedy || evidence.denials() == 0 {
                break;
            }
            let reply = self.reply_to(template, typed, brief_limits(self.program.conditions()))?;
            self.may_be_greedy = reply.finished() || reply.has_answer();
            evidence.add(typed, reply);
        }
        Ok(evidence)
    }

    fn has_enough(&self, evidence: &Evidence) -> bool {
        evidence.is_complete() || self.endless_probes >= MOST_ENDLESS_PROBES
    }

    fn find_detour(&mut self) -> Result<Option<Probed>, SandboxError> {
        self.endless_probes = 0;
        for detour in Detour::ALL {
            for (index, template) in self.templates.iter().enumerate() {
                if self.endless_probes >= MOST_ENDLESS_PROBES {
                    return Ok(None);
                }
                let evidence =
                    self.try_briefly(index, &detour.template(template), detour.probes())?;
                if let Some(convention) = evidence.plausible() {
                    return Ok(Some(Probed {
                        detour: Some(detour),
                        ..self.found(convention, Vec::new())
                    }));
                }
            }
        }
        Ok(None)
    }

    fn reply_to(
        &mut self,
        template: &str,
        typed: Typed,
        limits: Limits,
    ) -> Result<Reply, SandboxError> {
        let lines = typed.lines(template);
        let size = Convention::default().understood(typed).size;
        let mut asked = self.ask(&lines, size, limits)?;
        if self.reads_to_end.is_none() && waits_in_silence(&asked) {
            // A program that only wants another number does not take three times as many again.
            let longer = [&lines[..]; 4].concat();
            let brief = brief_limits(self.program.conditions());
            self.reads_to_end = Some(waits_in_silence(&self.ask(&longer, size, brief)?));
            asked = self.ask(&lines, size, limits)?;
        }
        let is_out_of_time = matches!(asked.run.ending, Ending::CpuLimit | Ending::WallLimit);
        self.endless_probes += usize::from(is_out_of_time && !asked.reply.has_answer());
        Ok(asked.reply)
    }

    fn ask(&mut self, lines: &[String], size: Size, limits: Limits) -> Result<Asked, SandboxError> {
        let input = match self.reads_to_end {
            Some(true) => Input::ending(lines.to_vec(), limits),
            _ => Input::typed(lines.to_vec()),
        };
        ask(self.program, input, size, limits)
    }
}

/// Whether the program took every line without a word, and then asked for more.
fn waits_in_silence(Asked { input, run, .. }: &Asked) -> bool {
    run.first_read().is_some() && run.asked_for_more(input.lines.len()) == run.first_read()
}
