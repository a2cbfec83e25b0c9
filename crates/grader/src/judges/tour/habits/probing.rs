//! Runs the *probes*: the unscored trial runs that find a tour program's input format (its
//! *dialogue*) and its numbering of squares. The assignment's own formats are tried briefly, and
//! then thoroughly. Other formats are tried only if none of those works.

use super::convention::{SolverConvention, TypedPuzzle};
use super::dialogue::SolverDialogue;
use super::evidence::ProbeEvidence;
use super::plan::ProbePlan;
use super::{early_failure, traced_start};
use crate::judges::probe::{self, CachingRunner, DialogueTest, MOST_TIMEOUTS};
use crate::judges::runner::{Input, Runner};
use crate::judges::tour::reply::{InputRead, PuzzleRun, ReplyContext, ask};
use crate::sandbox::{Limits, SandboxError};

/// The results of a program's trial runs.
pub struct ProbeResults<'p> {
    /// The trial runs for each input format that is still possible, with the assignment's own
    /// first.
    pub evidence: Vec<ProbeEvidence<'p>>,
    pub reads_to_end: bool,
}

pub fn probe<'p>(
    program: &mut dyn Runner,
    plan: &'p ProbePlan,
) -> Result<ProbeResults<'p>, SandboxError> {
    let mut prober = SolverProber {
        plan,
        program: CachingRunner::new(program),
        reads_to_end: None,
        endless_probes: 0,
        may_be_greedy: true,
        unconvincing: Vec::new(),
    };
    let evidence = prober.eliminate()?;
    Ok(ProbeResults {
        evidence,
        reads_to_end: prober.reads_to_end == Some(true),
    })
}

struct SolverProber<'a, 'p> {
    plan: &'p ProbePlan,
    program: CachingRunner<'a>,
    /// Whether the program reads until end-of-file before it does anything, or `None` if that is
    /// not known yet.
    reads_to_end: Option<bool>,
    endless_probes: usize,
    /// Whether large boards are still worth trying. Only a search that never backtracks finishes on
    /// them, so one run that does not finish rules them out.
    may_be_greedy: bool,
    /// The trial runs of unlisted input formats that produced a board, but were not confirmed.
    unconvincing: Vec<ProbeEvidence<'p>>,
}

impl<'p> DialogueTest for SolverProber<'_, 'p> {
    type Dialogue = SolverDialogue;
    type Found = ProbeEvidence<'p>;

    fn passes_short_probe(&mut self, dialogue: &SolverDialogue) -> Result<bool, SandboxError> {
        let opening = self.try_briefly(dialogue.clone(), &self.plan.opening_probes)?;
        Ok(opening.starts_explained() > 0)
    }

    fn follow_up(
        &mut self,
        dialogue: SolverDialogue,
    ) -> Result<Option<ProbeEvidence<'p>>, SandboxError> {
        let evidence = self.try_thoroughly(dialogue)?;
        if is_convincing(&evidence, self.plan) {
            return Ok(Some(evidence));
        }
        self.unconvincing.push(evidence);
        Ok(None)
    }

    fn timeouts(&self) -> usize {
        self.endless_probes
    }
}

impl<'p> SolverProber<'_, 'p> {
    /// Tries input formats until one is confirmed. Returns the trial runs of the formats that
    /// remain possible.
    fn eliminate(&mut self) -> Result<Vec<ProbeEvidence<'p>>, SandboxError> {
        let (plan, forms) = (self.plan, &self.plan.dialogues);
        // For a correct program, this loop finds the format and numbering in three or four runs.
        let mut brief_tries = Vec::new();
        for form in forms {
            let evidence = self.try_briefly(form.clone(), &plan.probes)?;
            if evidence.is_settled() {
                return Ok(vec![evidence]);
            }
            brief_tries.push(evidence);
            if brief_tries.len() == forms.len() || self.endless_probes >= 2 {
                early_failure::report(&self.program, plan, &brief_tries);
            }
        }
        self.endless_probes = 0;
        let mut all = Vec::new();
        for form in forms {
            let evidence = self.try_thoroughly(form.clone())?;
            let is_convinced = is_convincing(&evidence, plan);
            if !is_convinced && traced_start::is_read(&mut self.program, plan, &evidence)? {
                return Ok(vec![evidence]);
            }
            all.push(evidence);
            if is_convinced {
                return Ok(all);
            }
        }
        self.endless_probes = 0;
        if let Some(evidence) = probe::search(self, others_worth_trying(plan, &all))? {
            return Ok(vec![evidence]);
        }
        // Keep an unlisted format only if tours began on the requested squares. Nothing less shows
        // that the program does not use the handout's format.
        all.extend(
            self.unconvincing
                .drain(..)
                .filter(ProbeEvidence::is_followed),
        );
        Ok(all)
    }

    /// Makes the trial runs with short limits, and stops at the first run that fits no numbering or
    /// that leaves nothing more to learn.
    fn try_briefly(
        &mut self,
        dialogue: SolverDialogue,
        probes: &[TypedPuzzle],
    ) -> Result<ProbeEvidence<'p>, SandboxError> {
        let mut evidence = ProbeEvidence::new(self.plan, dialogue);
        let limits = self.plan.brief_limits(self.program.conditions());
        for &typed in probes {
            let asked = self.type_in(&evidence.dialogue, typed, limits)?;
            if !evidence.add(typed, asked) || evidence.is_complete() {
                break;
            }
        }
        Ok(evidence)
    }

    fn try_thoroughly(
        &mut self,
        dialogue: SolverDialogue,
    ) -> Result<ProbeEvidence<'p>, SandboxError> {
        let mut evidence = ProbeEvidence::new(self.plan, dialogue);
        let thorough = self.plan.thorough_limits(self.program.conditions());
        let brief = self.plan.brief_limits(self.program.conditions());
        for &typed in &self.plan.probes {
            if self.is_worth_typing(typed, &evidence) {
                let asked = self.type_in(&evidence.dialogue, typed, thorough)?;
                evidence.add(typed, asked);
            }
        }
        for &typed in &self.plan.large_probes {
            if self.is_worth_typing(typed, &evidence)
                && self.may_be_greedy
                && evidence.denials() > 0
            {
                let asked = self.type_in(&evidence.dialogue, typed, brief)?;
                self.may_be_greedy = asked.reply.finished() || asked.reply.has_answer();
                evidence.add(typed, asked);
            }
        }
        Ok(evidence)
    }

    fn is_worth_typing(&self, typed: TypedPuzzle, evidence: &ProbeEvidence) -> bool {
        evidence.dialogue.can_type(typed)
            && !evidence.is_complete()
            && self.endless_probes < MOST_TIMEOUTS
    }

    fn type_in(
        &mut self,
        dialogue: &SolverDialogue,
        typed: TypedPuzzle,
        limits: Limits,
    ) -> Result<PuzzleRun, SandboxError> {
        let input = dialogue.input(typed);
        let context = ReplyContext {
            size: SolverConvention::default().understood(typed).size,
            judge: &self.plan.judge,
            banner: &[],
            closing_lines: dialogue.closing_lines(),
        };
        let mut asked = self.ask(input.clone(), context, limits)?;
        if self.reads_to_end.is_none() && waits_in_silence(&asked) {
            // Send the input four times over. A program that waits for end-of-file reads it all in
            // silence, but a program that only wants one more number does not.
            let longer = Input {
                lines: [&input.lines[..]; 4].concat(),
                ..input.clone()
            };
            let brief = self.plan.brief_limits(self.program.conditions());
            self.reads_to_end = Some(waits_in_silence(&self.ask(longer, context, brief)?));
            asked = self.ask(input, context, limits)?;
        }

        self.endless_probes += usize::from(asked.run.is_out_of_time() && !asked.reply.has_answer());
        Ok(asked)
    }

    fn ask(
        &mut self,
        mut input: Input,
        context: ReplyContext,
        limits: Limits,
    ) -> Result<PuzzleRun, SandboxError> {
        if self.reads_to_end == Some(true) {
            input = input.with_end_of_file(limits);
        }
        ask(&mut self.program, input, limits, context)
    }
}

/// Whether enough tours began on the requested squares to confirm the input format.
fn is_convincing(evidence: &ProbeEvidence, plan: &ProbePlan) -> bool {
    evidence.is_settled() || evidence.starts_explained() >= plan.enough()
}

/// Returns the unlisted input formats to try. The trial runs with the assignment's own formats rule
/// out whole families of them.
fn others_worth_trying(plan: &ProbePlan, listed: &[ProbeEvidence]) -> Vec<SolverDialogue> {
    // The program already prints answers, and each further trial would be a slow search of every
    // path.
    if plan.judge.tries_every_path() && listed.iter().any(ProbeEvidence::has_clues) {
        return Vec::new();
    }
    let mut probes = listed.iter().flat_map(|evidence| &evidence.probes);
    if probes.all(|probe| probe.reply.read == Some(InputRead::None)) {
        return SolverDialogue::with_arguments(&plan.judge);
    }
    let mut others = SolverDialogue::others(&plan.judge);
    if listed.iter().any(ProbeEvidence::follows_the_size) && plan.handouts().begins_with_the_size()
    {
        others.retain(SolverDialogue::begins_with_the_size);
    }
    others
}

/// Whether the program read every line without printing anything, and then tried to read more.
fn waits_in_silence(PuzzleRun { input, run, .. }: &PuzzleRun) -> bool {
    run.first_read().is_some() && run.asked_for_more(input.lines.len()) == run.first_read()
}
