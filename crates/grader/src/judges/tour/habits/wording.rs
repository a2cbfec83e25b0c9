//! Learns what one program's messages mean, by comparing its outputs. A *remark* is a line of text
//! outside any board, and a *denial* is a remark that says that there is no tour.
//!
//! A remark that the program prints on boards with no tour, and never with a tour, is its denial,
//! in whatever language it is written. A well-known phrase such as "no solution" is accepted
//! without that comparison. A learnt denial that looks like an error message is flagged for review.

use std::collections::{HashMap, HashSet};

use crate::judges::tour::puzzle::Puzzle;
use crate::judges::tour::reply::Reply;
use crate::transcript::Remark;

/// Quick puzzles that have no tour, used to learn how a program says "no tour".
pub const NO_TOURS: [Puzzle; 3] = [
    Puzzle::new(2, 6, 0, 0),
    Puzzle::new(4, 4, 1, 1),
    Puzzle::new(4, 5, 1, 1),
];

/// Quick puzzles that have no tour, for a program that is given only one side or no start.
pub const SQUARE_NO_TOURS: [Puzzle; 3] = [
    Puzzle::new(2, 2, 0, 0),
    Puzzle::new(3, 3, 0, 0),
    Puzzle::new(4, 4, 0, 0),
];

/// Invalid puzzles, used to learn which message a program prints for bad input.
pub const BAD_INPUTS: [Puzzle; 2] = [Puzzle::new(4, 4, 9, 9), Puzzle::new(0, 0, 0, 0)];

/// How sure the grader is that an output means "there is no tour".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoTourClaim {
    Clear,
    /// The output seems to mean "no tour", but these words need review: for example, they look like
    /// an error message.
    Doubtful(String),
}

/// A record of the situations in which a program printed each of its messages, including wordless
/// ones such as `-1`.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    uses: HashMap<String, PhraseUses>,
    /// The number of puzzles with no tour that the program has been given.
    asked_without_tour: usize,
    pub has_printed_a_board: bool,
    has_denied_in_known_words: bool,
    /// A "no tour" message that the program printed directly next to a full board, which suggests a
    /// missing `else`.
    pub missing_else: Option<String>,
}

/// The situations in which a program printed one message.
#[derive(Clone, Copy, Debug, Default)]
struct PhraseUses {
    /// Whether the message was printed along with a tour, which makes it a heading, prompt or menu.
    with_boards: bool,
    /// The number of times that the message was printed instead of a board when a tour existed.
    /// `for_no_tour` counts the times when no tour existed.
    in_place_of_tours: usize,
    for_no_tour: usize,
    to_bad_input: bool,
}

impl PhraseUses {
    /// Whether this message means "no tour". A program that does not check its input also says "no
    /// tour" to bad input, and a program that gives up says it when a tour exists. A message that
    /// is used for both of those is more likely to reject the input, unless the program printed it
    /// on every puzzle that has no tour.
    fn mean_no(self, asked_without_tour: usize) -> bool {
        let is_its_only_no = self.for_no_tour >= asked_without_tour.max(2 * NO_TOURS.len());
        !self.with_boards && self.for_no_tour >= 2 && (!self.may_refuse() || is_its_only_no)
    }

    /// Whether this message may reject the input: it was printed for bad input, and instead of a
    /// tour.
    fn may_refuse(self) -> bool {
        !self.with_boards && self.to_bad_input && self.in_place_of_tours > 0
    }
}

impl Wording {
    /// Records which messages the program printed for a valid puzzle. `solvable` is whether the
    /// puzzle has a tour.
    pub fn learn_from(&mut self, reply: &Reply, solvable: bool) {
        let denies = reply.denials().next().is_some();
        self.asked_without_tour += usize::from(!solvable);
        if !reply.has_full_board() {
            self.has_denied_in_known_words |= denies;
            let count = usize::from(reply.finished());
            self.note(reply, |uses| match solvable {
                true => uses.in_place_of_tours += count,
                false => uses.for_no_tour += count,
            });
        // Do not learn from an invalid board next to "no tour": the board may only be what the
        // failed search left behind.
        } else if solvable && (reply.has_sound_board() || !denies) {
            self.has_printed_a_board = true;
            self.note(reply, |uses| uses.with_boards = true);
            if let Some(beside) = reply.denials().find(|remark| remark.beside_board) {
                self.missing_else.get_or_insert(beside.text.clone());
            }
        }
    }

    pub fn learn_from_bad_input(&mut self, reply: &Reply) {
        self.note(reply, |uses| uses.to_bad_input = true);
    }

    fn note(&mut self, reply: &Reply, record: impl Fn(&mut PhraseUses)) {
        for key in keys(reply) {
            record(self.uses.entry(key).or_default());
        }
    }

    fn uses(&self, key: &str) -> PhraseUses {
        self.uses.get(key).copied().unwrap_or_default()
    }

    pub fn says_no(&self, reply: &Reply) -> bool {
        self.claim(reply).is_some()
    }

    /// Returns whether the output says clearly or only doubtfully that there is no tour, or `None`
    /// if it does not say that.
    pub fn claim(&self, reply: &Reply) -> Option<NoTourClaim> {
        // Only a valid tour overrules a "no tour" message. A full but invalid board may be the
        // search's last attempt. So may a board with a single 0, which can be the one square that
        // the search could not reach.
        let has_a_tour = reply.has_sound_board()
            && reply
                .board()
                .is_some_and(|board| board.other_reading().is_none());
        // A program that has never got past a "press Enter" pause may only be printing its
        // variables, such as `solved=false`.
        let may_be_pausing = reply.failure.is_some() && !self.has_printed_a_board;
        let mut denials = reply
            .denials()
            .filter(|remark| self.is_never_with_tour(remark));
        if denials.any(|remark| !(may_be_pausing && remark.is_a_variable())) {
            return (!has_a_tour).then_some(NoTourClaim::Clear);
        }
        let remarks = reply.reading.remarks.iter();
        let claims_success = remarks
            .clone()
            .any(|remark| remark.says_found() && self.is_never_with_tour(remark));
        // Use learnt messages only if nothing suggests a tour, and the program has printed a tour
        // before. Without a tour to compare with, a prompt looks the same as "no tour".
        if claims_success
            || reply.has_full_board()
            || !reply.finished()
            || !self.has_printed_a_board
        {
            return None;
        }
        let mut signs = reply.reading.signs.iter();
        let by_sign = signs
            .any(|sign| self.uses(sign).mean_no(self.asked_without_tour))
            .then_some(NoTourClaim::Clear);
        // Prefer words to a wordless sign such as `-1`. `max` picks a doubtful message over a clear
        // one, so that it is reviewed.
        remarks
            .filter_map(|remark| self.learnt_claim(remark))
            .max()
            .or(by_sign)
    }

    fn learnt_claim(&self, remark: &Remark) -> Option<NoTourClaim> {
        let means_no = self.uses(&key(remark)).mean_no(self.asked_without_tour);
        if !means_no || remark.is_good_news() || self.is_only_an_error(remark) {
            None
        // Flag the message for review if it looks like an error. Also flag it if the program prints
        // "no tour" next to its tours, because its two messages may be swapped.
        } else if remark.error || self.missing_else.is_some() {
            Some(NoTourClaim::Doubtful(remark.text.clone()))
        } else {
            Some(NoTourClaim::Clear)
        }
    }

    /// Whether the message is only an error message: it looks like one, it is printed for bad
    /// input, and the program has other words for "no tour". An example is "The start is off the
    /// board." for a board with one row.
    fn is_only_an_error(&self, remark: &Remark) -> bool {
        let uses = self.uses(&key(remark));
        remark.error && uses.to_bad_input && !uses.with_boards && self.has_denied_in_known_words
    }

    /// Returns the message in this output with which the program rejects bad input. Returns `None`
    /// if there is no such message, or if it could also mean "no tour".
    pub fn refusal<'r>(&self, reply: &'r Reply, solvable: bool) -> Option<&'r Remark> {
        let has_a_no = self.has_denied_in_known_words
            || self
                .uses
                .values()
                .any(|uses| uses.mean_no(self.asked_without_tour));
        let mut remarks = reply.reading.remarks.iter();
        let refusal = remarks.find(|remark| {
            let may_refuse = self.uses(&key(remark)).may_refuse();
            (may_refuse && (has_a_no || (solvable && remark.error)))
                || self.is_only_an_error(remark)
        });
        refusal.filter(|_| self.has_printed_a_board && reply.finished())
    }

    /// Whether the program has never printed this message along with a tour.
    pub fn is_never_with_tour(&self, remark: &Remark) -> bool {
        !self.uses(&key(remark)).with_boards
    }

    /// Whether this output has a message that the program never printed for a valid puzzle.
    pub fn has_new_words(&self, reply: &Reply) -> bool {
        reply.reading.remarks.iter().any(|remark| {
            let uses = self.uses(&key(remark));
            !uses.with_boards && uses.in_place_of_tours + uses.for_no_tour == 0
        })
    }
}

fn keys(reply: &Reply) -> HashSet<String> {
    let remarks = reply.reading.remarks.iter().map(key);
    remarks.chain(reply.reading.signs.clone()).collect()
}

/// Returns the key under which a message is recorded. Numbers are masked, except for a final zero,
/// because "Tours found: 0" may be the whole answer.
fn key(remark: &Remark) -> String {
    let zero = if remark.ends_in_zero() { "0" } else { "" };
    format!("{}{zero}", remark.masked)
}
