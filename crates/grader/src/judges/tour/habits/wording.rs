//! What one program's words mean, learnt by comparing its replies.
//!
//! What it prints where there is no tour, and never with a tour, is its "no". The words that the
//! reader knows only spare the comparison, or make a person check its result.

use std::collections::{HashMap, HashSet};

use crate::judges::tour::puzzle::Puzzle;
use crate::judges::tour::reply::Reply;
use crate::transcript::Remark;

/// Quick puzzles that show how a program says "no tour".
pub const NO_TOURS: [Puzzle; 3] = [
    Puzzle::new(2, 6, 0, 0),
    Puzzle::new(4, 4, 1, 1),
    Puzzle::new(4, 5, 1, 1),
];

/// The same, where the board is square or the start is not given.
pub const SQUARE_NO_TOURS: [Puzzle; 3] = [
    Puzzle::new(2, 2, 0, 0),
    Puzzle::new(3, 3, 0, 0),
    Puzzle::new(4, 4, 0, 0),
];

/// Puzzles that show what a program says to bad input.
pub const BAD_INPUTS: [Puzzle; 2] = [Puzzle::new(4, 4, 9, 9), Puzzle::new(0, 0, 0, 0)];

/// How a reply says that there is no tour.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoTourClaim {
    Clear,
    /// In these words, which read as an error.
    Doubtful(String),
}

/// Where each remark and sign was heard, by its `key`.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    uses: HashMap<String, PhraseUses>,
    /// How many puzzles with no tour it has been given.
    asked_without_tour: usize,
    pub has_printed_a_board: bool,
    has_denied_in_known_words: bool,
    /// A denial printed right beside a full board.
    pub missing_else: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
struct PhraseUses {
    /// So it is a banner, a prompt or a menu.
    with_boards: bool,
    /// How often it stood in place of a board, on puzzles with a tour and on those without.
    in_place_of_tours: usize,
    for_no_tour: usize,
    to_bad_input: bool,
}

impl PhraseUses {
    /// A program that checks no input says "no tour" to bad input too, and one that gives up says
    /// it where there is a tour. Words that are used for both are more likely a refusal, unless the
    /// program says nothing else on any of the puzzles that have no tour.
    fn mean_no(self, asked_without_tour: usize) -> bool {
        let is_its_only_no = self.for_no_tour >= asked_without_tour.max(2 * NO_TOURS.len());
        !self.with_boards && self.for_no_tour >= 2 && (!self.may_refuse() || is_its_only_no)
    }

    fn may_refuse(self) -> bool {
        !self.with_boards && self.to_bad_input && self.in_place_of_tours > 0
    }
}

impl Wording {
    /// Learns from a reply to a proper puzzle.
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
        // A wrong board with a denial may be what the search left behind.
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

    pub fn claim(&self, reply: &Reply) -> Option<NoTourClaim> {
        // A full board that is no tour may be the search's last attempt. So may one with a lone 0,
        // which can be the one square that a search from 1 could not reach.
        let has_a_tour = reply.has_sound_board()
            && reply
                .board()
                .is_some_and(|board| board.other_reading().is_none());
        // A program that has never got past a pause may only be showing its variables.
        let may_be_pausing = reply.failure.is_some() && !self.has_printed_a_board;
        let mut denials = reply.denials().filter(|remark| self.is_unusual(remark));
        if denials.any(|remark| !(may_be_pausing && remark.is_a_variable())) {
            return (!has_a_tour).then_some(NoTourClaim::Clear);
        }
        let remarks = reply.reading.remarks.iter();
        let claims_success = remarks
            .clone()
            .any(|said| said.says_found() && self.is_unusual(said));
        // Without a board to compare with, a prompt cannot be told from a claim.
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
        // Words say more than a sign does, and one that reads as an error needs checking.
        remarks
            .filter_map(|remark| self.learnt_claim(remark))
            .max()
            .or(by_sign)
    }

    fn learnt_claim(&self, remark: &Remark) -> Option<NoTourClaim> {
        let means_no = self.uses(&key(remark)).mean_no(self.asked_without_tour);
        if !means_no || remark.is_good_news() || self.is_only_an_error(remark) {
            None
        // A program that denies its own tours may have its two messages the wrong way round.
        } else if remark.error || self.missing_else.is_some() {
            Some(NoTourClaim::Doubtful(remark.text.clone()))
        } else {
            Some(NoTourClaim::Clear)
        }
    }

    /// Whether the remark reads as an error and is said to bad input, by a program that has other
    /// words for "no tour". An example is "The start is off the board." for a board with one row.
    fn is_only_an_error(&self, remark: &Remark) -> bool {
        let uses = self.uses(&key(remark));
        remark.error && uses.to_bad_input && !uses.with_boards && self.has_denied_in_known_words
    }

    /// The words in this reply with which the program refuses bad input, if they cannot be its
    /// "no" as well.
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

    /// Whether the program never says this along with a tour.
    pub fn is_unusual(&self, remark: &Remark) -> bool {
        !self.uses(&key(remark)).with_boards
    }

    /// Whether the reply says something that the program says to no proper puzzle.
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

/// Numbers are masked, except that a closing zero may be the whole answer.
fn key(remark: &Remark) -> String {
    let zero = if remark.ends_in_zero() { "0" } else { "" };
    format!("{}{zero}", remark.masked)
}
