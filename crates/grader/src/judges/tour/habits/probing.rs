//! Unscored runs that strike out dialogues and conventions, until those are left that suit a
//! program.

use std::time::Duration;

use tourboard::Size;

use super::convention::{Convention, Typed};
use super::dialogue::Dialogue;
use super::evidence::{Evidence, OPENING_PROBES, PROBES, ROOMY_PROBES};
use crate::judges::remembering::Remembering;
use crate::judges::runner::{Conditions, Input, Runner};
use crate::judges::tour::reply::{Asked, Share, ask};
use crate::sandbox::{Ending, Limits, SandboxError};

/// In each round after the first, this many probes may run out of time. Then the evidence so far
/// has to do.
const MOST_ENDLESS_PROBES: usize = 4;
/// A convention that explains this many starts shows that the dialogue is the right one.
const CONVINCING_STARTS: usize = 3;
/// How many of the unlisted dialogues may have all the probes, for having got a board.
const MOST_FOLLOWED_UP: usize = 8;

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
    /// For each dialogue that was tried in earnest, the assignment's own first.
    pub evidence: Vec<Evidence>,
    pub reads_to_end: bool,
}

pub fn probe(program: &mut dyn Runner, forms: &[String]) -> Result<Probed, SandboxError> {
    let mut prober = Prober {
        program: Remembering::new(program),
        reads_to_end: None,
        endless_probes: 0,
        may_be_greedy: true,
    };
    let evidence = prober.eliminate(forms)?;
    Ok(Probed {
        evidence,
        reads_to_end: prober.reads_to_end == Some(true),
    })
}

struct Prober<'a> {
    program: Remembering<'a>,
    /// Whether the program reads all of its input before it does anything, once that is known.
    reads_to_end: Option<bool>,
    endless_probes: usize,
    /// Only a greedy search finishes on a roomy board, so one failure there is enough.
    may_be_greedy: bool,
}

impl Prober<'_> {
    fn eliminate(&mut self, forms: &[String]) -> Result<Vec<Evidence>, SandboxError> {
        // A sound program is settled here, in three or four runs.
        for form in forms {
            let evidence = self.try_briefly(Dialogue::plain(form), &PROBES)?;
            if evidence.is_settled() {
                return Ok(vec![evidence]);
            }
        }
        self.endless_probes = 0;
        let mut all = Vec::new();
        for form in forms {
            all.push(self.try_thoroughly(Dialogue::plain(form))?);
            if all.iter().any(is_convincing) {
                return Ok(all);
            }
        }
        self.endless_probes = 0;
        for dialogue in others_worth_trying(forms, &all) {
            if self.is_out_of_patience() || all.len() >= forms.len() + MOST_FOLLOWED_UP {
                break;
            }
            let opening = self.try_briefly(dialogue, &OPENING_PROBES)?;
            if opening.starts_explained() == 0 {
                continue;
            }
            let evidence = self.try_thoroughly(opening.dialogue)?;
            if is_convincing(&evidence) {
                return Ok(vec![evidence]);
            }
            all.push(evidence);
        }
        // It takes a start that was followed to show that the handout's dialogue was not used.
        let others = all.split_off(forms.len());
        all.extend(
            others
                .into_iter()
                .filter(|other| other.starts_explained() >= 2),
        );
        Ok(all)
    }

    /// Stops at the first probe that does not fit.
    fn try_briefly(
        &mut self,
        dialogue: Dialogue,
        probes: &[Typed],
    ) -> Result<Evidence, SandboxError> {
        let mut evidence = Evidence::new(dialogue);
        let limits = brief_limits(self.program.conditions());
        for &typed in probes {
            let asked = self.type_in(&evidence.dialogue, typed, limits)?;
            if !evidence.add(typed, asked) || evidence.is_complete() {
                break;
            }
        }
        Ok(evidence)
    }

    fn try_thoroughly(&mut self, dialogue: Dialogue) -> Result<Evidence, SandboxError> {
        let mut evidence = Evidence::new(dialogue);
        let conditions = self.program.conditions().clone();
        for typed in PROBES {
            if self.is_worth_typing(typed, &evidence) {
                let asked =
                    self.type_in(&evidence.dialogue, typed, thorough_limits(&conditions))?;
                evidence.add(typed, asked);
            }
        }
        for typed in ROOMY_PROBES {
            if self.is_worth_typing(typed, &evidence)
                && self.may_be_greedy
                && evidence.denials() > 0
            {
                let asked = self.type_in(&evidence.dialogue, typed, brief_limits(&conditions))?;
                self.may_be_greedy = asked.reply.finished() || asked.reply.has_answer();
                evidence.add(typed, asked);
            }
        }
        Ok(evidence)
    }

    fn is_worth_typing(&self, typed: Typed, evidence: &Evidence) -> bool {
        evidence.dialogue.can_type(typed) && !evidence.is_complete() && !self.is_out_of_patience()
    }

    fn is_out_of_patience(&self) -> bool {
        self.endless_probes >= MOST_ENDLESS_PROBES
    }

    fn type_in(
        &mut self,
        dialogue: &Dialogue,
        typed: Typed,
        limits: Limits,
    ) -> Result<Asked, SandboxError> {
        let input = dialogue.input(typed);
        let size = Convention::default().understood(typed).size;
        let mut asked = self.ask(input.clone(), size, limits)?;
        if self.reads_to_end.is_none() && waits_in_silence(&asked) {
            // A program that only wants another number does not take three times as many again.
            let longer = Input::typed([&input.lines[..]; 4].concat());
            let brief = brief_limits(self.program.conditions());
            self.reads_to_end = Some(waits_in_silence(&self.ask(longer, size, brief)?));
            asked = self.ask(input, size, limits)?;
        }
        let is_out_of_time = matches!(asked.run.ending, Ending::CpuLimit | Ending::WallLimit);
        self.endless_probes += usize::from(is_out_of_time && !asked.reply.has_answer());
        Ok(asked)
    }

    fn ask(&mut self, mut input: Input, size: Size, limits: Limits) -> Result<Asked, SandboxError> {
        if self.reads_to_end == Some(true) {
            input = input.then_the_end(limits);
        }
        ask(&mut self.program, input, size, limits, &[])
    }
}

fn is_convincing(evidence: &Evidence) -> bool {
    evidence.is_settled() || evidence.starts_explained() >= CONVINCING_STARTS
}

/// What the assignment's own forms have shown strikes out whole kinds of dialogue.
fn others_worth_trying(forms: &[String], listed: &[Evidence]) -> Vec<Dialogue> {
    let mut probes = listed.iter().flat_map(|evidence| &evidence.probes);
    if probes.all(|probe| probe.reply.read == Some(Share::None)) {
        return Dialogue::with_arguments();
    }
    let mut others = Dialogue::others(forms);
    if listed.iter().any(Evidence::follows_the_size) {
        others.retain(Dialogue::begins_with_the_size);
    }
    others
}

/// Whether the program took every line without a word, and then asked for more.
fn waits_in_silence(Asked { input, run, .. }: &Asked) -> bool {
    run.first_read().is_some() && run.asked_for_more(input.lines.len()) == run.first_read()
}
