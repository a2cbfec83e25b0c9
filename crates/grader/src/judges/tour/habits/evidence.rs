//! Works out how a program numbers its squares (its *convention*) from its unscored trial runs
//! (*probes*). Each convention predicts where a tour begins on the printed board. The conventions
//! and input formats (*dialogues*) that predict the program's boards best are kept.

use std::collections::HashSet;

use super::convention::{SolverConvention, TypedPuzzle};
use super::dialogue::SolverDialogue;
use super::plan::{ProbePlan, PuzzleClue};
use crate::judges::tour::reply::{InputRead, PuzzleRun, Reply};
use crate::judges::tour::settings::Start;
use crate::transcript;
use tourboard::Size;

/// The trial runs that were made with one input format, and their outputs.
pub struct ProbeEvidence<'p> {
    plan: &'p ProbePlan,
    pub dialogue: SolverDialogue,
    pub probes: Vec<Probe>,
}

#[derive(Clone, Debug)]
pub struct Probe {
    pub typed: TypedPuzzle,
    pub reply: Reply,
    /// The first few kilobytes of the output, used to find text that is printed before every
    /// answer.
    pub opening: Vec<u8>,
    /// What the output shows about how the program read its input. This is empty if the output has
    /// no board and no count.
    pub clues: Vec<PuzzleClue>,
}

impl Probe {
    fn has_shape_of(&self, convention: SolverConvention) -> bool {
        let asked = convention.understood(self.typed).size;
        matches!(self.clues[..], [PuzzleClue::Start(size, _)] if size == asked)
    }
}

/// How well one numbering of squares explains a program's trial runs. Values are compared field by
/// field, so the earlier fields matter more.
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

    /// Records a trial run. Returns whether it printed a board or a count, and some numbering of
    /// squares still fits all the runs so far.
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

    fn fits(&self, probe: &Probe, convention: SolverConvention) -> bool {
        self.plan
            .expected(convention, probe.typed)
            .is_some_and(|clue| probe.clues.contains(&clue))
    }

    fn conventions(&self) -> impl Iterator<Item = SolverConvention> {
        self.plan.conventions.iter().copied()
    }

    /// Returns the trial runs that printed a board or a count.
    fn boards(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().filter(|probe| !probe.clues.is_empty())
    }

    /// Counts the trial runs that said that there is no tour.
    pub fn denials(&self) -> usize {
        self.probes
            .iter()
            .filter(|probe| probe.reply.denials().next().is_some())
            .count()
    }

    /// Whether more trial runs with this input format would show nothing new.
    pub fn is_complete(&self) -> bool {
        let never_answers = self.probes.len() == 2
            && !self
                .probes
                .iter()
                .any(|probe| probe.reply.finished() || probe.reply.has_answer());
        never_answers || self.is_hopeless() || self.is_settled()
    }

    /// Whether at least five boards were printed, and no numbering of squares fits even two of
    /// them.
    fn is_hopeless(&self) -> bool {
        let mut all = self.conventions();
        self.boards().count() >= 5
            && all.all(|each| self.boards().filter(|probe| self.fits(probe, each)).count() < 2)
    }

    /// Counts the numberings of squares that fit every board so far.
    fn count_candidates(&self) -> usize {
        let fits_all = |&each: &SolverConvention| self.boards().all(|probe| self.fits(probe, each));
        self.conventions().filter(fits_all).count()
    }

    /// Whether the numbering of squares is known: enough boards fit it to rule out chance, and no
    /// other numbering fits. Square boards cannot show which side comes first, so two numberings
    /// may remain if the input has only one side.
    pub fn is_settled(&self) -> bool {
        let most = if self.dialogue.has_one_side() { 2 } else { 1 };
        self.boards().count() >= self.plan.enough() && (1..=most).contains(&self.count_candidates())
    }

    /// Returns the number of different starting squares that the best-fitting numbering explains.
    pub fn starts_explained(&self) -> usize {
        self.best_support().starts_explained
    }

    /// Whether the program's answers have been seen to depend correctly on the input.
    pub fn is_followed(&self) -> bool {
        self.starts_explained() >= self.plan.enough().min(2)
    }

    /// Whether any trial run printed a board or a count.
    pub fn has_clues(&self) -> bool {
        self.boards().next().is_some()
    }

    /// Whether the program printed boards of the requested size for at least two different sizes.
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

    /// Whether the program has answered at least once, and always after reading `share` of its
    /// input.
    pub fn answers_after(&self, share: InputRead) -> bool {
        let replies = self.probes.iter().map(|probe| &probe.reply);
        let mut answers = replies.filter(|reply| reply.has_answer()).peekable();
        answers.peek().is_some() && answers.all(|reply| reply.read == Some(share))
    }

    /// Returns the lines that the program prints at the start of every output, if they contain a
    /// full board, which must then be an example. Otherwise returns nothing. This finds an example
    /// board even on systems where the grader cannot see when a program reads its input.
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

    /// Returns the pairs of input format and numbering that are still possible, the most likely
    /// first.
    pub fn survivors_among(all: &[Self]) -> Vec<(&Self, SolverConvention)> {
        // `max_by_key` returns the last of equal items, so reverse to prefer the earliest format.
        let Some(best) = all.iter().rev().max_by_key(|each| each.rank()) else {
            return Vec::new();
        };
        let mut survivors = Vec::from_iter(best.survivors().into_iter().map(|each| (best, each)));
        if best.starts_explained() == 0 || best.is_settled() {
            survivors.truncate(1);
        }
        let likeliest = survivors[0].1;
        survivors.retain(|&(_, each)| each == likeliest || !each.mirrored);
        // Keep up to two other formats. A search that seldom succeeds says "no tour" to both the
        // right format and the wrong ones, so the trial runs cannot tell them apart.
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

    /// Returns the key by which input formats are ranked. A format whose start is misread can still
    /// produce boards. So a format beats an earlier one that got answers only if its tours began on
    /// the requested squares.
    fn rank(&self) -> (Option<ConventionSupport>, bool) {
        let support = self.best_support();
        let is_answered = support.answers > 0;
        (self.is_followed().then_some(support), is_answered)
    }

    /// Returns the numberings that explain the trial runs best, with those nearest to the handout's
    /// first.
    fn survivors(&self) -> Vec<SolverConvention> {
        let best = self.best_support();
        let mut all = self.plan.conventions.clone();
        all.retain(|&convention| self.support(convention) == best);
        all
    }

    fn best_support(&self) -> ConventionSupport {
        let all = self.conventions();
        all.map(|each| self.support(each)).max().unwrap_or_default()
    }

    fn support(&self, convention: SolverConvention) -> ConventionSupport {
        let fitting = self.boards().filter(|probe| self.fits(probe, convention));
        // Count different starts, or different sizes if the input has no start.
        let has_start = self.plan.judge.start == Start::Given;
        let starts: HashSet<_> = fitting
            .map(|probe| (probe.typed.start, (!has_start).then_some(probe.typed.sides)))
            .collect();
        // A program that ignores the start fits some numbering on one start by chance, so one match
        // among several boards does not count.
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
