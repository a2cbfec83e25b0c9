//! Settling a program's convention from where its tours begin on some unscored inputs.

use std::collections::HashSet;

use tourboard::{Point, Size};

use super::{Convention, Reply, Typed};

const fn probe(sides: [usize; 2], start: [i32; 2]) -> Typed {
    Typed { sides, start }
}

/// The first four are on the board, and start a tour, in every convention, and together tell all
/// conventions apart. The rest are for programs that fail some of those. All are fair to the handout's search.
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

/// The boards that a program printed for probes that were typed with one template.
#[derive(Clone, Debug)]
pub struct Evidence {
    template: usize,
    sightings: Vec<Sighting>,
    denials: usize,
}

#[derive(Clone, Copy, Debug)]
struct Sighting {
    typed: Typed,
    size: Size,
    first: Point,
}

impl Sighting {
    fn has_shape_of(&self, convention: Convention) -> bool {
        convention.understood(self.typed).size == self.size
    }

    fn fits(&self, convention: Convention) -> bool {
        self.has_shape_of(convention)
            && convention.printed_start(convention.understood(self.typed)) == self.first
    }
}

impl Evidence {
    pub fn new(template: usize) -> Self {
        Self {
            template,
            sightings: Vec::new(),
            denials: 0,
        }
    }

    /// Takes in a probe's reply, and says whether it showed where a tour begins.
    pub fn add(&mut self, typed: Typed, reply: &Reply) -> bool {
        let board = reply
            .reading
            .board
            .as_ref()
            .filter(|board| board.is_full() || reply.finished());
        let sighting = board.and_then(|board| {
            Some(Sighting {
                typed,
                size: board.size(),
                first: board.first()?,
            })
        });
        self.denials += usize::from(reply.denials().next().is_some());
        self.sightings.extend(sighting);
        sighting.is_some()
    }

    pub fn has_denials(&self) -> bool {
        self.denials > 0
    }

    /// Whether so many boards fit no convention that more would not help.
    pub fn is_hopeless(&self) -> bool {
        let fitting = |convention| {
            self.sightings
                .iter()
                .filter(|sighting| sighting.fits(convention))
                .count()
        };
        self.sightings.len() >= 5
            && Convention::all_with(self.template)
                .into_iter()
                .all(|each| fitting(each) < 2)
    }

    /// The conventions that fit every board so far.
    pub fn candidates(&self) -> Vec<Convention> {
        let fits_all = |convention: &Convention| {
            self.sightings
                .iter()
                .all(|sighting| sighting.fits(*convention))
        };
        Convention::all_with(self.template)
            .into_iter()
            .filter(fits_all)
            .collect()
    }

    /// The likeliest convention that fits, once there are too many boards for that to be chance.
    pub fn plausible(&self) -> Option<Convention> {
        self.candidates()
            .first()
            .copied()
            .filter(|_| self.sightings.len() >= 3)
    }

    /// The convention, once the boards leave only one.
    pub fn settled(&self) -> Option<Convention> {
        self.plausible().filter(|_| self.candidates().len() == 1)
    }

    /// Whether the program has shown that it understood the start, read in this convention.
    pub fn follows_the_start(&self, convention: Convention) -> bool {
        self.support(convention).0 > 1
    }

    /// The best reading of evidence that settled nothing. Ties go to the handout's convention.
    pub fn best_guess<'a>(all: impl DoubleEndedIterator<Item = &'a Self>) -> Convention {
        let guesses = all.flat_map(|evidence| {
            let rank = move |convention| (evidence.support(convention), convention);
            Convention::all_with(evidence.template)
                .into_iter()
                .map(rank)
        });
        // `max_by_key` takes the last of equals.
        guesses
            .rev()
            .max_by_key(|(support, _)| *support)
            .map(|(_, convention)| convention)
            .unwrap_or_default()
    }

    /// Starts explained, then shapes explained, then any answers at all.
    fn support(&self, convention: Convention) -> (usize, usize, usize) {
        let fitting = self
            .sightings
            .iter()
            .filter(|sighting| sighting.fits(convention));
        let starts: HashSet<[i32; 2]> = fitting.map(|sighting| sighting.typed.start).collect();
        // A program that ignores the start fits some convention on one start by chance.
        let by_chance = starts.len() == 1 && self.sightings.len() > 1;
        let shapes = self
            .sightings
            .iter()
            .filter(|sighting| sighting.has_shape_of(convention))
            .count();
        (
            if by_chance { 0 } else { starts.len() },
            shapes,
            self.sightings.len() + self.denials,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assignment::tour::Puzzle;

    fn evidence(probes: &[Typed], printed: impl Fn(Typed) -> (Size, Point)) -> Evidence {
        let sighting = |&typed: &Typed| Sighting {
            typed,
            size: printed(typed).0,
            first: printed(typed).1,
        };
        Evidence {
            template: 0,
            sightings: probes.iter().map(sighting).collect(),
            denials: 0,
        }
    }

    #[test]
    fn four_probes_settle_every_convention() {
        for convention in Convention::all_with(0) {
            let evidence = evidence(&PROBES[..4], |typed| {
                let puzzle = convention.understood(typed);
                assert!(puzzle.is_solvable(false), "{puzzle}");
                (puzzle.size, convention.printed_start(puzzle))
            });
            assert_eq!(evidence.settled(), Some(convention));
        }
    }

    #[test]
    fn no_convention_excuses_ignoring_the_start() {
        for convention in Convention::all_with(0) {
            let evidence = evidence(&PROBES, |typed| {
                let size = convention.understood(typed).size;
                (
                    size,
                    convention.printed_start(Puzzle {
                        size,
                        start: Point::new(0, 0),
                    }),
                )
            });
            let handout_but_for_the_sides = Convention {
                columns_first: convention.columns_first,
                ..Convention::default()
            };
            assert_eq!(evidence.settled(), None);
            assert_eq!(
                Evidence::best_guess([&evidence].into_iter()),
                handout_but_for_the_sides
            );
        }
    }
}
