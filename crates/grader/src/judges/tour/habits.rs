//! How one program talks: what to type for it, and what its words mean.

mod convention;
mod dialogue;
mod early_failure;
mod evidence;
mod plan;
mod probing;
mod traced_start;
mod wording;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::answer::Facing;
use super::puzzle::Puzzle;
use super::reply::{self, InputRead, PuzzleRun, Reply, ReplyContext};
use super::settings::{Prints, SizeInput, Start, TourJudge};
use crate::judges::runner::{Conditions, Input, Runner};
use crate::sandbox::{Limits, Run, SandboxError};
use crate::text::joined;
use evidence::{Probe, ProbeEvidence};
use plan::ProbePlan;
use probing::ProbeResults;
use wording::{BAD_INPUTS, NO_TOURS, SQUARE_NO_TOURS};

pub use convention::Convention;
pub use dialogue::SolverDialogue;
pub use wording::{NoTourClaim, Wording};

/// The time for a case before the program has given any answer, and after it has failed a case. This is
/// twenty times what a tidy search needs for the hardest case.
const SHORT_TIME: Duration = Duration::from_secs(2);

/// Each costs a run of every case.
const MOST_RIVALS: usize = 3;

/// All that is known of a program's ways. Probes begin it, and every later reply adds to it.
#[derive(Clone, Debug)]
pub struct Habits {
    pub dialogue: SolverDialogue,
    pub convention: Convention,
    /// The other ways of talking that the probes have not struck out.
    pub rivals: Vec<Self>,
    /// Whether the probes left several ways of talking, of which this is one.
    pub has_rivals: bool,
    pub wording: Wording,
    /// How much of a case it reads before it answers.
    pub reads: InputRead,
    probes: Vec<Probe>,
    starts_explained: usize,
    /// What it prints before every answer, if that has a board in it.
    banner: Vec<u8>,
    pub plan: Arc<ProbePlan>,
    reads_to_end: bool,
    pub(super) has_answered: bool,
    /// Whether it has printed a wrong tour for a case, or has not finished one.
    pub(super) has_failed: bool,
    hangs_after_answer: bool,
}

impl Habits {
    pub fn learn(program: &mut dyn Runner, judge: &TourJudge) -> Result<Self, SandboxError> {
        let plan = Arc::new(ProbePlan::new(judge));
        let probed = probing::probe(program, &plan)?;
        let survivors = ProbeEvidence::survivors_among(&probed.evidence).into_iter();
        let mut all = survivors
            .map(|(evidence, convention)| Self::assuming(evidence, convention, &probed, &plan));
        let likeliest = all.next().expect("an assignment has at least one form");
        let rivals = Vec::from_iter(all.take(MOST_RIVALS).map(|rival| Self {
            has_rivals: true,
            ..rival
        }));
        Ok(Self {
            has_rivals: !rivals.is_empty(),
            rivals,
            ..likeliest
        })
    }

    /// What the probes alone show, if the program has this dialogue and this convention.
    fn assuming(
        evidence: &ProbeEvidence,
        convention: Convention,
        probed: &ProbeResults,
        plan: &Arc<ProbePlan>,
    ) -> Self {
        let mut habits = Self {
            dialogue: evidence.dialogue.clone(),
            convention,
            rivals: Vec::new(),
            has_rivals: false,
            wording: Wording::default(),
            reads: input_read(evidence, &probed.evidence),
            probes: evidence.probes.clone(),
            starts_explained: evidence.starts_explained(),
            banner: evidence.banner(),
            plan: Arc::clone(plan),
            reads_to_end: probed.reads_to_end,
            has_answered: !plan.judge.has_quick_cases(),
            has_failed: false,
            hangs_after_answer: false,
        };
        for probe in &evidence.probes {
            if probe.reply.has_full_board() {
                habits.hangs_after_answer |= probe.reply.ran_on && habits.is_answer(&probe.reply);
                habits.learn_from(convention.understood(probe.typed), &probe.reply);
            }
        }
        habits
    }

    /// The probes that were proper puzzles to this program, and its replies.
    pub fn probes(&self) -> impl Iterator<Item = (Puzzle, &Reply)> {
        let probes = self.probes.iter();
        probes
            .map(|probe| (self.convention.understood(probe.typed), &probe.reply))
            .filter(|(puzzle, _)| puzzle.size.contains(puzzle.start))
    }

    /// How it differs from the handout's program, as a phrase to follow "it".
    pub fn differences(&self) -> Option<String> {
        let mut phrases = self.dialogue.differences(&self.plan.judge);
        phrases.extend(self.convention.differences(&self.plan.judge));
        joined(&phrases)
    }

    pub fn can_ask(&self, puzzle: Puzzle) -> bool {
        self.plan.judge.cannot_set(puzzle).is_none()
            && self.dialogue.can_type(self.convention.typed(puzzle))
    }

    /// It cannot be known where the start is never typed, or where the only board is too slow to
    /// probe.
    pub fn facing(&self) -> Facing {
        let judge = &self.plan.judge;
        let is_unseen =
            judge.fixed_size().is_some() && self.probes.iter().all(|probe| probe.clues.is_empty());
        if judge.start != Start::Given || is_unseen {
            Facing::Any
        } else {
            self.convention.facing()
        }
    }

    /// Whether it has given an answer that could show its convention.
    pub fn has_shown_convention(&self) -> bool {
        let needs_no_tour = matches!(self.plan.judge.prints, Prints::Count | Prints::Walk);
        self.wording.has_printed_a_board
            || (needs_no_tour && (self.starts_explained > 0 || self.probes.is_empty()))
    }

    /// Whether the probes left no doubt that the program takes each puzzle as it is meant.
    pub fn are_certain(&self) -> bool {
        self.plan.judge.has_one_puzzle() || (self.follows_the_start() && !self.has_rivals)
    }

    /// Whether the probes' tours showed how it names squares.
    pub fn follows_the_start(&self) -> bool {
        self.starts_explained >= self.plan.enough()
    }

    pub fn has_begun_a_tour_rightly(&self) -> bool {
        self.starts_explained > 0
    }

    /// Whether a probe got a tour whose start no way of naming squares explains.
    pub fn has_begun_a_tour_wrongly(&self) -> bool {
        let boards = self.probes().filter_map(|(_, reply)| reply.board());
        boards.filter(|board| board.is_sound()).count() > self.starts_explained
    }

    pub fn as_in_handout(&self) -> Self {
        Self {
            dialogue: self.plan.handouts().clone(),
            convention: self.plan.conventions[0],
            ..self.clone()
        }
    }

    /// Whether an edited program answers a probe as the handout's would, and none otherwise.
    pub fn may_follow_handout(&self, program: &mut dyn Runner) -> Result<bool, SandboxError> {
        let (handouts, limits) = (self.as_in_handout(), program.conditions().limits);
        let mut has_fitted = self.plan.probes.is_empty();
        for &typed in &self.plan.probes {
            let puzzle = handouts.convention.understood(typed);
            let reply = handouts.ask(program, puzzle, limits)?.reply;
            let expected = self.plan.expected(handouts.convention, typed);
            match &self.plan.clues(&reply)[..] {
                [] if reply.ran_on && !has_fitted => break,
                [] => {}
                clues if expected.is_some_and(|clue| clues.contains(&clue)) => has_fitted = true,
                _ => return Ok(false),
            }
        }
        Ok(has_fitted)
    }

    /// The whole time limit is meant for a search that is slow but right. So a program gets it only
    /// after it has given an answer, and only until it fails a case.
    pub fn fair_limits(&self, conditions: &Conditions) -> Limits {
        if self.has_answered && !self.has_failed {
            conditions.limits
        } else {
            conditions.limits_within(SHORT_TIME)
        }
    }

    /// Puts any puzzle to the program in its own convention, and learns nothing.
    pub fn ask(
        &self,
        program: &mut dyn Runner,
        puzzle: Puzzle,
        limits: Limits,
    ) -> Result<PuzzleRun, SandboxError> {
        reply::ask(
            program,
            self.input(puzzle, limits),
            limits,
            self.context(puzzle),
        )
    }

    /// Reads a run that has already been made.
    pub fn read(&self, run: &Run, input: &Input, limits: Limits, puzzle: Puzzle) -> Reply {
        Reply::new(run, input, &limits, self.context(puzzle))
    }

    fn context(&self, puzzle: Puzzle) -> ReplyContext<'_> {
        ReplyContext {
            size: puzzle.size,
            judge: &self.plan.judge,
            banner: &self.banner,
            closing_lines: self.dialogue.closing_lines(),
        }
    }

    pub fn input(&self, puzzle: Puzzle, limits: Limits) -> Input {
        let input = self.dialogue.input(self.convention.typed(puzzle));
        if self.reads_to_end {
            input.then_the_end(limits)
        } else {
            input
        }
    }

    /// Whether the limits of its runs no longer depend on the runs before them.
    pub fn is_steady(&self) -> bool {
        self.has_answered && !self.hangs_after_answer
    }

    /// Puts a proper puzzle to the program, and learns from the reply.
    pub fn solve(
        &mut self,
        program: &mut dyn Runner,
        puzzle: Puzzle,
        limits: Limits,
    ) -> Result<PuzzleRun, SandboxError> {
        let asked = self.ask_briefly_first(program, puzzle, limits)?;
        self.hangs_after_answer |= asked.reply.ran_on && self.is_answer(&asked.reply);
        self.learn_from(puzzle, &asked.reply);
        Ok(asked)
    }

    /// Hears how the program says "no tour", and what it says to bad input.
    pub fn learn_wording(&mut self, program: &mut dyn Runner) -> Result<(), SandboxError> {
        let brief = self.plan.brief_limits(program.conditions());
        let judge = &self.plan.judge;
        if judge.prints != Prints::Tour || judge.fixed_size().is_some() {
            return Ok(());
        }
        let has_start = judge.start == Start::Given;
        let no_tours = if has_start && judge.sides == SizeInput::Both {
            NO_TOURS
        } else {
            SQUARE_NO_TOURS
        };
        for puzzle in no_tours {
            if self.can_ask(puzzle) {
                self.solve(program, puzzle, brief)?;
            }
        }
        for puzzle in BAD_INPUTS.into_iter().skip(usize::from(!has_start)) {
            let reply = self.ask(program, puzzle, brief)?.reply;
            self.wording.learn_from_bad_input(&reply);
        }
        Ok(())
    }

    /// Whether a run that was stopped had already given all of its answer.
    pub fn is_answer(&self, reply: &Reply) -> bool {
        !self.plan.judge.tries_every_path()
            && (reply.has_full_board() || self.wording.says_no(reply))
    }

    /// A program that spins after each answer would use its whole limit on every case, so once it
    /// has done that, a brief run is tried first.
    fn ask_briefly_first(
        &self,
        program: &mut dyn Runner,
        puzzle: Puzzle,
        limits: Limits,
    ) -> Result<PuzzleRun, SandboxError> {
        let brief = self.plan.brief_limits(program.conditions());
        if self.hangs_after_answer && brief.cpu < limits.cpu {
            let asked = self.ask(program, puzzle, brief)?;
            if self.is_answer(&asked.reply) {
                return Ok(asked);
            }
        }
        self.ask(program, puzzle, limits)
    }

    fn learn_from(&mut self, puzzle: Puzzle, reply: &Reply) {
        let solvable = self.plan.judge.is_solvable(puzzle);
        self.has_answered |= reply.finished() || reply.has_full_board();
        self.wording.learn_from(reply, solvable);
    }
}

/// Only a program that has not been seen to follow the start can have missed it.
fn input_read(best: &ProbeEvidence, all: &[ProbeEvidence]) -> InputRead {
    if best.is_followed() || best.dialogue.lines() == 0 {
        return InputRead::All;
    }
    if best
        .probes
        .iter()
        .all(|probe| probe.reply.read == Some(InputRead::None))
    {
        return InputRead::None;
    }
    // One that takes numbers however they are spaced, and answers after three, has not read four.
    let whole_forms = all
        .iter()
        .filter(|other| other.answers_after(InputRead::All));
    let lengths: HashSet<usize> = whole_forms.map(|other| other.dialogue.lines()).collect();
    let takes_too_few = best.starts_explained() == 0
        && !best.follows_the_size()
        && lengths.len() > 1
        && all.iter().any(|other| other.answers_after(InputRead::Part));
    if takes_too_few || best.answers_after(InputRead::Part) {
        InputRead::Part
    } else {
        InputRead::All
    }
}
