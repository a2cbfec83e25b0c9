//! Putting puzzles to one program in its own convention, and learning its wording on the way.

use std::time::Duration;

use super::Outcome;
use super::probing::{Input, Probed, Prober};
use crate::assignment::tour::{Puzzle, Settings};
use crate::examine::subject::{Patience, Subject};
use crate::judge::tour::{BAD_INPUTS, Convention, Detour, Judge, NO_TOURS, Reply, Wording};
use crate::sandbox::{Limits, Run, SandboxError};

/// The smallest boards come first, and take a few thousand calls.
const TIME_UNTIL_FIRST_ANSWER: Duration = Duration::from_secs(2);

pub(super) struct Session<'a> {
    prober: Prober<'a>,
    settings: &'a Settings,
    convention: Convention,
    wording: Wording,
    has_answered: bool,
    spins_afterwards: bool,
    /// Whether it has printed a full board for a puzzle that has a tour.
    pub finds_tours: bool,
    pub detour: Option<Detour>,
}

impl<'a> Session<'a> {
    /// Settles the program's convention.
    pub fn open(subject: &'a Subject<'a>, settings: &'a Settings) -> Result<Self, SandboxError> {
        let mut prober = Prober::new(subject, &settings.inputs);
        let Probed {
            convention,
            detour,
            replies,
        } = prober.find_convention()?;
        let mut session = Self {
            prober,
            settings,
            convention,
            wording: Wording::default(),
            finds_tours: detour.is_some(),
            has_answered: false,
            spins_afterwards: replies
                .iter()
                .any(|(_, reply)| reply.has_full_board() && reply.ran_on()),
            detour,
        };
        for (typed, reply) in replies.iter().filter(|(_, reply)| reply.has_full_board()) {
            session.hear(convention.understood(*typed), reply);
        }
        Ok(session)
    }

    /// The time limit is generous, for slow but sound searches. It takes an answer to earn all of it.
    pub fn fair_limits(&self) -> Limits {
        let subject = self.prober.subject;
        if self.has_answered {
            subject.limits
        } else {
            subject.limits_within(TIME_UNTIL_FIRST_ANSWER)
        }
    }

    pub fn is_solvable(&self, puzzle: Puzzle) -> bool {
        puzzle.is_solvable(self.settings.circuit)
    }

    pub fn solve(
        &mut self,
        puzzle: Puzzle,
        limits: Limits,
        patience: Option<&mut Patience>,
    ) -> Result<Outcome, SandboxError> {
        let input = self.input(puzzle);
        let (run, reply) = self.ask_sparingly(&input, limits)?;
        self.hear(puzzle, &reply);
        if let Some(patience) = patience.filter(|_| !self.is_answer(&reply)) {
            patience.spend_on(&run);
        }
        Ok(Outcome::Ran(
            Box::new(reply),
            self.prober.subject.exchange(&input.lines, &run),
        ))
    }

    pub fn offer_bad_input(&self, puzzle: Puzzle) -> Result<Outcome, SandboxError> {
        let input = self.input(puzzle);
        let (run, reply) = self.prober.ask(&input, self.prober.brief_limits())?;
        Ok(Outcome::Ran(
            Box::new(reply),
            self.prober.subject.exchange(&input.lines, &run),
        ))
    }

    /// Hears how the program says "no tour", and what it says to bad input.
    pub fn learn_wording(&mut self) -> Result<(), SandboxError> {
        for puzzle in NO_TOURS {
            self.solve(puzzle, self.prober.brief_limits(), None)?;
        }
        for puzzle in BAD_INPUTS {
            let (_, reply) = self
                .prober
                .ask(&self.input(puzzle), self.prober.brief_limits())?;
            self.wording.hear_refusal(&reply);
        }
        Ok(())
    }

    pub fn into_judge(self) -> Judge<'a> {
        Judge {
            settings: self.settings,
            convention: self.convention,
            wording: self.wording,
        }
    }

    /// A program that spins after each answer would use its whole limit on every case, so once it has
    /// done that, a brief run is tried first.
    fn ask_sparingly(
        &mut self,
        input: &Input,
        limits: Limits,
    ) -> Result<(Run, Reply), SandboxError> {
        let brief = self.prober.brief_limits();
        if self.spins_afterwards && brief.cpu < limits.cpu {
            let (run, reply) = self.prober.ask(input, brief)?;
            if self.is_answer(&reply) {
                return Ok((run, reply));
            }
        }
        let (run, reply) = self.prober.ask(input, limits)?;
        self.spins_afterwards |= reply.ran_on() && self.is_answer(&reply);
        Ok((run, reply))
    }

    fn is_answer(&self, reply: &Reply) -> bool {
        reply.has_full_board() || self.wording.says_no(reply)
    }

    fn input(&self, puzzle: Puzzle) -> Input {
        let template = &self.settings.inputs.all()[self.convention.template];
        Input {
            lines: self.convention.typed(puzzle).lines(template),
            size: puzzle.size,
        }
    }

    fn hear(&mut self, puzzle: Puzzle, reply: &Reply) {
        let solvable = self.is_solvable(puzzle);
        self.finds_tours |= solvable && reply.has_full_board();
        self.has_answered |= reply.finished() || reply.has_full_board();
        self.wording.hear(reply, solvable);
    }
}
