//! Which conventions are left, given where a program's tours began on some unscored inputs.

use std::collections::HashSet;

use super::convention::{Convention, Typed};
use crate::judges::tour::puzzle::Puzzle;
use crate::judges::tour::reply::Reply;

const fn probe(sides: [usize; 2], start: [i32; 2]) -> Typed {
    Typed { sides, start }
}

/// The first four are on the board, and start a tour, in every convention, and together tell all
/// conventions apart. The rest are for programs that fail some of those. All are fair to the
/// handout's search.
pub const PROBES: [Typed; 7] = [
    probe([3, 7], [1, 1]),
    probe([5, 5], [1, 3]),
    probe([7, 3], [2, 2]),
    probe([5, 5], [2, 4]),
    probe([5, 5], [3, 3]),
    probe([3, 7], [1, 3]),
    probe([7, 3], [2, 0]),
];

/// Roomy boards, for a greedy search that gave up on the others.
pub const ROOMY_PROBES: [Typed; 2] = [probe([6, 9], [1, 3]), probe([8, 7], [3, 2])];

/// The probes that were typed with one template, and their replies.
pub struct Evidence {
    pub template: usize,
    pub probes: Vec<Probe>,
}

pub struct Probe {
    pub typed: Typed,
    pub reply: Reply,
    /// The size of its board, and where that begins as it was printed.
    printed: Option<Puzzle>,
}

impl Probe {
    fn has_shape_of(&self, convention: Convention) -> bool {
        self.printed
            .is_some_and(|printed| printed.size == convention.understood(self.typed).size)
    }

    fn fits(&self, convention: Convention) -> bool {
        let asked = convention.understood(self.typed);
        self.printed
            == Some(Puzzle {
                start: convention.printed_start(asked),
                ..asked
            })
    }
}

/// How well a convention explains the replies. The earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Support {
    starts_explained: usize,
    shapes_explained: usize,
    answers: usize,
}

impl Evidence {
    pub fn new(template: usize) -> Self {
        Self {
            template,
            probes: Vec::new(),
        }
    }

    /// Takes in a reply, and says whether it showed a board that fits with the others.
    pub fn add(&mut self, typed: Typed, reply: Reply) -> bool {
        let board = reply
            .reading
            .board
            .as_ref()
            .filter(|board| board.is_full() || reply.finished());
        let printed = board.and_then(|board| {
            Some(Puzzle {
                size: board.size(),
                start: board.first()?,
            })
        });
        self.probes.push(Probe {
            typed,
            reply,
            printed,
        });
        printed.is_some() && !self.candidates().is_empty()
    }

    fn boards(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().filter(|probe| probe.printed.is_some())
    }

    pub fn denials(&self) -> usize {
        self.probes
            .iter()
            .filter(|probe| probe.reply.denials().next().is_some())
            .count()
    }

    /// Whether more probes with this template would tell nothing.
    pub fn is_complete(&self) -> bool {
        let is_mute = self.probes.len() == 2
            && !self
                .probes
                .iter()
                .any(|probe| probe.reply.finished() || probe.reply.has_answer());
        is_mute || self.is_hopeless() || self.settled().is_some()
    }

    /// Whether many boards fit no convention.
    fn is_hopeless(&self) -> bool {
        let mut all = Convention::all_with(self.template).into_iter();
        self.boards().count() >= 5
            && all.all(|each| self.boards().filter(|probe| probe.fits(each)).count() < 2)
    }

    /// The conventions that fit every board so far.
    fn candidates(&self) -> Vec<Convention> {
        let mut all = Convention::all_with(self.template);
        all.retain(|&convention| self.boards().all(|probe| probe.fits(convention)));
        all
    }

    /// The likeliest convention that fits, once there are too many boards for that to be chance.
    pub fn plausible(&self) -> Option<Convention> {
        self.candidates()
            .first()
            .copied()
            .filter(|_| self.boards().count() >= 3)
    }

    /// The convention, once the boards leave only one.
    pub fn settled(&self) -> Option<Convention> {
        self.plausible().filter(|_| self.candidates().len() == 1)
    }

    /// Whether the program has shown that it understood the start, read in this convention.
    pub fn follows_the_start(&self, convention: Convention) -> bool {
        self.support(convention).starts_explained >= 2
    }

    /// The best reading of evidence that settled nothing, given for each template in turn. Ties go
    /// to the handout's convention.
    pub fn best_guess(all: &[Self]) -> Convention {
        let conventions = all
            .iter()
            .flat_map(|evidence| Convention::all_with(evidence.template));
        // `max_by_key` takes the last of equals.
        conventions
            .rev()
            .max_by_key(|&each| all[each.template].support(each))
            .unwrap_or_default()
    }

    fn support(&self, convention: Convention) -> Support {
        let fitting = self.boards().filter(|probe| probe.fits(convention));
        let starts: HashSet<[i32; 2]> = fitting.map(|probe| probe.typed.start).collect();
        // A program that ignores the start fits some convention on one start by chance.
        let by_chance = starts.len() == 1 && self.boards().count() > 1;
        Support {
            starts_explained: if by_chance { 0 } else { starts.len() },
            shapes_explained: self
                .boards()
                .filter(|probe| probe.has_shape_of(convention))
                .count(),
            answers: self.boards().count() + self.denials(),
        }
    }
}
