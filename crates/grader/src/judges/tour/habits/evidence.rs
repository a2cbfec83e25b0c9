//! Which conventions are left, given where a program's tours began on some unscored inputs.

use std::collections::HashSet;

use super::convention::{Convention, TypedPuzzle};
use super::dialogue::SolverDialogue;
use super::plan::{ProbePlan, PuzzleClue};
use crate::judges::tour::reply::{InputRead, PuzzleRun, Reply};
use crate::judges::tour::settings::Start;
use crate::transcript;
use tourboard::Size;

/// The probes that were typed in one dialogue, and their replies.
pub struct ProbeEvidence<'p> {
    plan: &'p ProbePlan,
    pub dialogue: SolverDialogue,
    pub probes: Vec<Probe>,
}

#[derive(Clone, Debug)]
pub struct Probe {
    pub typed: TypedPuzzle,
    pub reply: Reply,
    /// The beginning of its output.
    pub opening: Vec<u8>,
    /// Empty if it has no board and no count.
    pub clues: Vec<PuzzleClue>,
}

impl Probe {
    fn has_shape_of(&self, convention: Convention) -> bool {
        let asked = convention.understood(self.typed).size;
        matches!(self.clues[..], [PuzzleClue::Start(size, _)] if size == asked)
    }
}

/// How well a convention explains the replies. The earlier fields count for more.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct ConventionSupport {
    starts_explained: usize,
    shapes_explained: usize,
    answers: usize,
}

impl<'p> ProbeEvidence<'p> {
    pub fn new(plan: &'p ProbePlan, dialogue: SolverDialogue) -> Self {
        Self {
            plan,
            dialogue,
            probes: Vec::new(),
        }
    }

    /// Takes in a reply, and says whether it showed a board that fits with the others.
    pub fn add(&mut self, typed: TypedPuzzle, PuzzleRun { run, reply, .. }: PuzzleRun) -> bool {
        const LONGEST_BANNER: usize = 8 << 10;
        let clues = self.plan.clues(&reply);
        let shows_something = !clues.is_empty();
        self.probes.push(Probe {
            typed,
            reply,
            opening: run.stdout.into_iter().take(LONGEST_BANNER).collect(),
            clues,
        });
        shows_something && self.count_candidates() > 0
    }

    fn fits(&self, probe: &Probe, convention: Convention) -> bool {
        self.plan
            .expected(convention, probe.typed)
            .is_some_and(|clue| probe.clues.contains(&clue))
    }

    fn conventions(&self) -> impl Iterator<Item = Convention> {
        self.plan.conventions.iter().copied()
    }

    fn boards(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().filter(|probe| !probe.clues.is_empty())
    }

    pub fn denials(&self) -> usize {
        self.probes
            .iter()
            .filter(|probe| probe.reply.denials().next().is_some())
            .count()
    }

    /// Whether more probes in this dialogue would tell nothing.
    pub fn is_complete(&self) -> bool {
        let never_answers = self.probes.len() == 2
            && !self
                .probes
                .iter()
                .any(|probe| probe.reply.finished() || probe.reply.has_answer());
        never_answers || self.is_hopeless() || self.is_settled()
    }

    /// Whether many boards fit no convention.
    fn is_hopeless(&self) -> bool {
        let mut all = self.conventions();
        self.boards().count() >= 5
            && all.all(|each| self.boards().filter(|probe| self.fits(probe, each)).count() < 2)
    }

    /// The conventions that fit every board so far.
    fn count_candidates(&self) -> usize {
        let fits_all = |&each: &Convention| self.boards().all(|probe| self.fits(probe, each));
        self.conventions().filter(fits_all).count()
    }

    /// Whether there are too many boards for chance, and they leave nothing to find out. Square
    /// boards cannot show which side comes first.
    pub fn is_settled(&self) -> bool {
        let most = if self.dialogue.has_one_side() { 2 } else { 1 };
        self.boards().count() >= self.plan.enough() && (1..=most).contains(&self.count_candidates())
    }

    /// How many different starts the best convention explains.
    pub fn starts_explained(&self) -> usize {
        self.best_support().starts_explained
    }

    /// Whether the answers have been seen to follow what was typed.
    pub fn is_followed(&self) -> bool {
        self.starts_explained() >= self.plan.enough().min(2)
    }

    /// Whether any probe got a board or a count.
    pub fn has_clues(&self) -> bool {
        self.boards().next().is_some()
    }

    /// Whether boards of several shapes show that the size was understood.
    pub fn follows_the_size(&self) -> bool {
        let shaped = self
            .boards()
            .filter(|probe| self.conventions().any(|each| probe.has_shape_of(each)));
        shaped
            .map(|probe| probe.typed.sides)
            .collect::<HashSet<_>>()
            .len()
            >= 2
    }

    /// Whether it has answered, and always after reading this much.
    pub fn answers_after(&self, share: InputRead) -> bool {
        let replies = self.probes.iter().map(|probe| &probe.reply);
        let mut answers = replies.filter(|reply| reply.has_answer()).peekable();
        answers.peek().is_some() && answers.all(|reply| reply.read == Some(share))
    }

    /// The lines with which its answers on boards of several sizes all begin, if they hold a board.
    /// This finds an example board even where the system cannot tell when a program reads.
    pub fn banner(&self) -> Vec<u8> {
        let mut boards = self.boards();
        let Some(first) = boards.next().filter(|_| self.follows_the_size()) else {
            return Vec::new();
        };
        let mut common = &first.opening[..];
        for other in boards {
            let alike = common
                .iter()
                .zip(&other.opening)
                .take_while(|(a, b)| a == b);
            common = &common[..alike.count()];
        }
        let lines = &common[..common.iter().rposition(|&byte| byte == b'\n').unwrap_or(0)];
        let board = transcript::read(lines, Size { rows: 8, cols: 8 }).board;
        if board.is_some_and(|board| board.is_full()) {
            lines.to_vec()
        } else {
            Vec::new()
        }
    }

    /// The dialogues and conventions that are left, the likeliest first.
    pub fn survivors_among(all: &[Self]) -> Vec<(&Self, Convention)> {
        // `max_by_key` takes the last of equals.
        let Some(best) = all.iter().rev().max_by_key(|each| each.rank()) else {
            return Vec::new();
        };
        let mut survivors = Vec::from_iter(best.survivors().into_iter().map(|each| (best, each)));
        if best.starts_explained() == 0 || best.is_settled() {
            survivors.truncate(1);
        }
        let likeliest = survivors[0].1;
        survivors.retain(|&(_, each)| each == likeliest || !each.mirrored);
        // A search that seldom succeeds says no alike to the right dialogue and to the wrong ones.
        if !best.is_followed() {
            let others = all.iter().filter(|other| other.dialogue != best.dialogue);
            let answered = others.filter(|other| other.best_support().answers > 0);
            survivors.splice(
                1..1,
                answered.take(2).map(|other| (other, other.survivors()[0])),
            );
        }
        survivors
    }

    /// A dialogue that garbles the start gets boards as well, so only starts that were followed
    /// put it ahead of an earlier one that was answered.
    fn rank(&self) -> (Option<ConventionSupport>, bool) {
        let support = self.best_support();
        let is_answered = support.answers > 0;
        (self.is_followed().then_some(support), is_answered)
    }

    /// The conventions that explain most, those nearest to the handout's first.
    fn survivors(&self) -> Vec<Convention> {
        let best = self.best_support();
        let mut all = self.plan.conventions.clone();
        all.retain(|&convention| self.support(convention) == best);
        all
    }

    fn best_support(&self) -> ConventionSupport {
        let all = self.conventions();
        all.map(|each| self.support(each)).max().unwrap_or_default()
    }

    fn support(&self, convention: Convention) -> ConventionSupport {
        let fitting = self.boards().filter(|probe| self.fits(probe, convention));
        // With no start to type, it is the sizes that differ.
        let has_start = self.plan.judge.start == Start::Given;
        let starts: HashSet<_> = fitting
            .map(|probe| (probe.typed.start, (!has_start).then_some(probe.typed.sides)))
            .collect();
        // A program that ignores the start fits some convention on one start by chance.
        let by_chance = starts.len() == 1 && self.boards().count() > 1;
        ConventionSupport {
            starts_explained: if by_chance { 0 } else { starts.len() },
            shapes_explained: self
                .boards()
                .filter(|probe| probe.has_shape_of(convention))
                .count(),
            answers: self.boards().count() + self.denials(),
        }
    }
}
