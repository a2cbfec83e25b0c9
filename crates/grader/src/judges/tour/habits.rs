//! How one program talks: what to type for it, and what its words mean.

mod convention;
mod detour;
mod evidence;
mod probing;
mod wording;

use std::time::Duration;

use super::puzzle::Puzzle;
use super::reply::{self, Asked, Reply};
use super::settings::TourJudge;
use crate::judges::runner::{Conditions, Input, Runner};
use crate::sandbox::{Limits, SandboxError};
use probing::Probed;
use wording::{BAD_INPUTS, NO_TOURS};

pub use convention::Convention;
pub use detour::Detour;
pub use probing::brief_limits;
pub use wording::{Claim, Wording};

/// The smallest boards come first, and take a few thousand calls.
const TIME_UNTIL_FIRST_ANSWER: Duration = Duration::from_secs(2);

/// All that is known of a program's ways. Probes begin it, and every later reply adds to it.
#[derive(Clone, Debug)]
pub struct Habits {
    pub convention: Convention,
    /// Set if the program works, but only in a dialogue that is not the handout's.
    pub detour: Option<Detour>,
    pub wording: Wording,
    /// Whether it has printed a full board for a puzzle that has a tour.
    pub finds_tours: bool,
    /// What is typed for it, with blanks for the size and the start.
    template: String,
    circuit: bool,
    reads_to_end: bool,
    has_answered: bool,
    spins_afterwards: bool,
}

impl Habits {
    pub fn learn(program: &mut dyn Runner, judge: &TourJudge) -> Result<Self, SandboxError> {
        let templates = judge.inputs.all();
        let Probed {
            convention,
            detour,
            reads_to_end,
            probes,
        } = probing::probe(program, templates)?;
        let template = &templates[convention.template];
        let mut habits = Self {
            convention,
            detour,
            wording: Wording::default(),
            finds_tours: detour.is_some(),
            template: detour.map_or_else(|| template.clone(), |detour| detour.template(template)),
            circuit: judge.circuit,
            reads_to_end,
            has_answered: false,
            spins_afterwards: false,
        };
        for probe in probes.iter().filter(|probe| probe.reply.has_full_board()) {
            habits.spins_afterwards |= probe.reply.ran_on;
            habits.hear(convention.understood(probe.typed), &probe.reply);
        }
        Ok(habits)
    }

    /// The time limit is generous, for slow but sound searches. It takes an answer to earn all of
    /// it.
    pub fn fair_limits(&self, conditions: &Conditions) -> Limits {
        if self.has_answered {
            conditions.limits
        } else {
            conditions.limits_within(TIME_UNTIL_FIRST_ANSWER)
        }
    }

    /// Puts any puzzle to the program in its own convention, and learns nothing.
    pub fn ask(
        &self,
        program: &mut dyn Runner,
        puzzle: Puzzle,
        limits: Limits,
    ) -> Result<Asked, SandboxError> {
        let lines = self.convention.typed(puzzle).lines(&self.template);
        let input = if self.reads_to_end {
            Input::ending(lines, limits)
        } else {
            Input::typed(lines)
        };
        reply::ask(program, input, puzzle.size, limits)
    }

    /// Puts a proper puzzle to the program, and learns from the reply.
    pub fn solve(
        &mut self,
        program: &mut dyn Runner,
        puzzle: Puzzle,
        limits: Limits,
    ) -> Result<Asked, SandboxError> {
        let asked = self.ask_sparingly(program, puzzle, limits)?;
        self.spins_afterwards |= asked.reply.ran_on && self.is_answer(&asked.reply);
        self.hear(puzzle, &asked.reply);
        Ok(asked)
    }

    /// Hears how the program says "no tour", and what it says to bad input.
    pub fn learn_wording(&mut self, program: &mut dyn Runner) -> Result<(), SandboxError> {
        let brief = brief_limits(program.conditions());
        for puzzle in NO_TOURS {
            self.solve(program, puzzle, brief)?;
        }
        for puzzle in BAD_INPUTS {
            let reply = self.ask(program, puzzle, brief)?.reply;
            self.wording.hear_refusal(&reply);
        }
        Ok(())
    }

    pub fn is_answer(&self, reply: &Reply) -> bool {
        reply.has_full_board() || self.wording.says_no(reply)
    }

    /// A program that spins after each answer would use its whole limit on every case, so once it
    /// has done that, a brief run is tried first.
    fn ask_sparingly(
        &self,
        program: &mut dyn Runner,
        puzzle: Puzzle,
        limits: Limits,
    ) -> Result<Asked, SandboxError> {
        let brief = brief_limits(program.conditions());
        if self.spins_afterwards && brief.cpu < limits.cpu {
            let asked = self.ask(program, puzzle, brief)?;
            if self.is_answer(&asked.reply) {
                return Ok(asked);
            }
        }
        self.ask(program, puzzle, limits)
    }

    fn hear(&mut self, puzzle: Puzzle, reply: &Reply) {
        let solvable = puzzle.is_solvable(self.circuit);
        self.finds_tours |= solvable && reply.has_full_board();
        self.has_answered |= reply.finished() || reply.has_full_board();
        self.wording.hear(reply, solvable);
    }
}
