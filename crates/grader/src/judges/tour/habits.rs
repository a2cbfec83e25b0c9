//! Learns a tour program's *habits*, so that a program which differs from the handout in harmless
//! ways can still be graded. The habits are its input format (`dialogue`), its numbering of squares
//! (`convention`), and its own words for "no tour" (`wording`).
//!
//! They are learnt from *probes*, which are unscored trial runs (`probing`), and the test cases
//! then add to them. A *puzzle* is a board size with a starting square, and a *reply* is the
//! program's parsed output for one puzzle.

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
use evidence::{Probe, ProbeEvidence};
use plan::ProbePlan;
use probing::ProbeResults;
use wording::{BAD_INPUTS, NO_TOURS, SQUARE_NO_TOURS};

pub use convention::SolverConvention;
pub use dialogue::SolverDialogue;
pub use wording::{NoTourClaim, Wording};

/// The time limit for a test case before the program has printed any answer, and after it has
/// failed a test case. This is twenty times what an efficient search needs for the hardest case.
const SHORT_TIME: Duration = Duration::from_secs(2);

/// The most alternative guesses to keep about a program's input format and numbering. Each may need
/// another run of every test case.
const MOST_RIVALS: usize = 3;

/// What is known about a program's input format, numbering of squares and wording. It starts from
/// the unscored trial runs (probes), and each test case adds to it.
#[derive(Clone, Debug)]
pub struct SolverHabits {
    pub dialogue: SolverDialogue,
    pub convention: SolverConvention,
    /// The other guesses at the input format and numbering that the trial runs did not rule out.
    pub rivals: Vec<Self>,
    /// Whether the trial runs left several possible guesses, of which this is one.
    pub has_rivals: bool,
    pub wording: Wording,
    /// How much of a test case's input the program reads before it answers.
    pub reads: InputRead,
    probes: Vec<Probe>,
    starts_explained: usize,
    /// The text that the program prints before every answer, if that text has an example board in
    /// it. Otherwise this is empty.
    banner: Vec<u8>,
    pub plan: Arc<ProbePlan>,
    /// Whether the program waits for end-of-file before it answers.
    reads_to_end: bool,
    pub(super) has_answered: bool,
    /// Whether the program has printed a wrong tour for a test case, or has failed to finish one.
    pub(super) has_failed: bool,
    hangs_after_answer: bool,
}

impl SolverHabits {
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

    /// Works out how the program reads input and words its answers, from the unscored trial runs
    /// alone. It assumes the input format that `evidence` was gathered with, and the given
    /// numbering of squares.
    fn assuming(
        evidence: &ProbeEvidence,
        convention: SolverConvention,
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

    /// Returns each trial run's puzzle, as this program understood it, with the program's output.
    /// Runs whose start was off the board in the program's numbering are skipped.
    pub fn probes(&self) -> impl Iterator<Item = (Puzzle, &Reply)> {
        let probes = self.probes.iter();
        probes
            .map(|probe| (self.convention.understood(probe.typed), &probe.reply))
            .filter(|(puzzle, _)| puzzle.size.contains(puzzle.start))
    }

    /// Describes how the program's input format and numbering differ from the handout's, as
    /// phrases to follow "your program". The list is empty if they do not differ.
    pub fn differences(&self) -> Vec<String> {
        let mut phrases = self.dialogue.differences(&self.plan.judge);
        phrases.extend(self.convention.differences(&self.plan.judge));
        phrases
    }

    pub fn can_ask(&self, puzzle: Puzzle) -> bool {
        self.plan.judge.cannot_set(puzzle).is_none()
            && self.dialogue.can_type(self.convention.typed(puzzle))
    }

    /// Returns the orientation of the program's printed boards. Any orientation is allowed if it
    /// cannot be known: when the start is not in the input, or the only board is too slow for a
    /// trial run.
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

    /// Whether the program has printed an answer from which its numbering of squares can be seen.
    pub fn has_shown_convention(&self) -> bool {
        let needs_no_tour = matches!(self.plan.judge.prints, Prints::Count | Prints::Walk);
        self.wording.has_printed_a_board
            || (needs_no_tour && (self.starts_explained > 0 || self.probes.is_empty()))
    }

    /// Whether the trial runs left no doubt that the program reads each size and start as intended.
    pub fn are_certain(&self) -> bool {
        self.plan.judge.has_one_puzzle() || (self.follows_the_start() && !self.has_rivals)
    }

    /// Whether enough trial runs began on the requested square to show how the program numbers
    /// squares.
    pub fn follows_the_start(&self) -> bool {
        self.starts_explained >= self.plan.enough()
    }

    pub fn has_begun_a_tour_rightly(&self) -> bool {
        self.starts_explained > 0
    }

    /// Whether a trial run printed a valid tour whose first square does not fit the best guess at
    /// the program's numbering.
    pub fn has_begun_a_tour_wrongly(&self) -> bool {
        let boards = self.probes().filter_map(|(_, reply)| reply.board());
        boards.filter(|board| board.is_valid_tour()).count() > self.starts_explained
    }

    /// Returns a copy of these habits with the handout's input format and numbering of squares.
    pub fn as_in_handout(&self) -> Self {
        Self {
            dialogue: self.plan.handouts().clone(),
            convention: self.plan.conventions[0],
            ..self.clone()
        }
    }

    /// Whether an edited program may now use the handout's input format and numbering. At least one
    /// trial run must match the handout, and none may contradict it.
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

    /// Returns the limits for the next test case. The full time limit is meant for a search that is
    /// slow but correct. So a program gets it only after it has printed an answer, and only until
    /// it fails a test case.
    pub fn fair_limits(&self, conditions: &Conditions) -> Limits {
        if self.has_answered && !self.has_failed {
            conditions.limits
        } else {
            conditions.limits_within(SHORT_TIME)
        }
    }

    /// Runs the program on any puzzle, valid or not, typed in the program's own input format. The
    /// habits are not updated.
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

    /// Parses the output of a run that has already been made.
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
            input.with_end_of_file(limits)
        } else {
            input
        }
    }

    /// Whether the limits for later runs are known in advance, so that those runs can be started
    /// early.
    pub fn is_steady(&self) -> bool {
        self.has_answered && !self.hangs_after_answer
    }

    /// Runs the program on a valid puzzle, and updates the habits from its output.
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

    /// Runs the program on boards that have no tour and on bad input, to learn which messages it
    /// prints for each.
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

    /// Whether the output has a complete answer, even if the program was stopped afterwards.
    pub fn is_answer(&self, reply: &Reply) -> bool {
        !self.plan.judge.tries_every_path()
            && (reply.has_full_board() || self.wording.says_no(reply))
    }

    /// Runs the program on a puzzle. A program that hangs after printing its answer would use the
    /// whole time limit on every test case. So once it has done that, a short run is tried first.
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

/// Works out how much of its input the program reads, from the trial runs in the `best` input
/// format and in `all` the formats. A program whose tours begin on the requested squares has read
/// it all.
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
    // Detect a program that reads too few numbers. It accepts numbers however they are split into
    // lines, so it seems to read every line of some formats, but answers part of the way through
    // others.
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
