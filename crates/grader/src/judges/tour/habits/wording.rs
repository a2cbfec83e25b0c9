//! What one program's words mean, learnt by comparing its replies.

use std::collections::{HashMap, HashSet};

use crate::judges::tour::puzzle::Puzzle;
use crate::judges::tour::reply::Reply;
use crate::transcript::Remark;

/// Quick puzzles that show how a program says "no tour".
pub const NO_TOURS: [Puzzle; 3] = [
    Puzzle::new(3, 5, 0, 0),
    Puzzle::new(4, 4, 1, 1),
    Puzzle::new(4, 5, 1, 1),
];

/// Puzzles that show what a program says to bad input.
pub const BAD_INPUTS: [Puzzle; 2] = [Puzzle::new(3, 4, 9, 9), Puzzle::new(0, 0, 0, 0)];

/// How a reply says that there is no tour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Clear,
    /// In these unknown words, which could mean something else.
    Doubtful(String),
}

/// Remarks are held by their `key`.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    has_printed_a_board: bool,
    /// Printed along with full boards, so a banner, a prompt or a menu.
    with_boards: HashSet<String>,
    /// Those of them that sound like "no tour".
    empty_denials: HashSet<String>,
    in_place_of_boards: HashMap<String, Uses>,
    to_bad_input: HashSet<String>,
    /// A denial printed right beside a full board.
    pub missing_else: Option<String>,
}

/// How often a remark stood in place of a board.
#[derive(Clone, Debug, Default)]
struct Uses {
    with_a_tour: usize,
    without_a_tour: usize,
}

impl Wording {
    /// Learns from a reply to a proper puzzle.
    pub fn hear(&mut self, reply: &Reply, solvable: bool) {
        let remarks = &reply.reading.remarks;
        if reply.has_full_board() {
            // A board with "no tour" where there is none may be a true claim over the search's
            // leavings.
            if solvable {
                self.has_printed_a_board = true;
                self.with_boards.extend(keys(remarks));
                self.empty_denials.extend(keys(reply.denials()));
                let beside = reply.denials().find(|remark| remark.beside_board);
                self.missing_else = self
                    .missing_else
                    .take()
                    .or(beside.map(|remark| remark.text.clone()));
            }
        } else if reply.finished() {
            for remark in keys(remarks) {
                let uses = self.in_place_of_boards.entry(remark).or_default();
                if solvable {
                    uses.with_a_tour += 1;
                } else {
                    uses.without_a_tour += 1;
                }
            }
        }
    }

    pub fn hear_refusal(&mut self, reply: &Reply) {
        self.to_bad_input.extend(keys(&reply.reading.remarks));
    }

    pub fn says_no(&self, reply: &Reply) -> bool {
        self.claim(reply).is_some()
    }

    pub fn claim(&self, reply: &Reply) -> Option<Claim> {
        if reply
            .denials()
            .any(|remark| !self.empty_denials.contains(&key(remark)))
        {
            return Some(Claim::Clear);
        }
        // Without a board to compare with, a prompt cannot be told from a claim.
        if !reply.finished() || !self.has_printed_a_board {
            return None;
        }
        if reply
            .reading
            .remarks
            .iter()
            .any(|remark| remark.is_good_news() && self.is_unusual(remark))
        {
            return None;
        }
        let claims: Vec<Claim> = reply
            .reading
            .remarks
            .iter()
            .filter_map(|remark| self.unknown_claim(remark))
            .collect();
        claims
            .iter()
            .find(|claim| **claim == Claim::Clear)
            .or(claims.first())
            .cloned()
    }

    fn unknown_claim(&self, remark: &Remark) -> Option<Claim> {
        let uses = self.in_place_of_boards.get(&key(remark))?;
        // A program that denies its own tours may have its two messages the wrong way round.
        let is_doubtful = self.to_bad_input.contains(&key(remark))
            || remark.ends_in_zero()
            || self.missing_else.is_some();
        if remark.error || !self.is_unusual(remark) || uses.without_a_tour < 2 {
            None
        } else if !is_doubtful {
            Some(Claim::Clear)
        } else {
            // A program that checks no input says "no tour" to bad input too, and one that never
            // says it where a tour exists has most likely searched.
            (uses.with_a_tour == 0).then(|| Claim::Doubtful(remark.text.clone()))
        }
    }

    /// Whether the program never says this along with a tour.
    pub fn is_unusual(&self, remark: &Remark) -> bool {
        !self.with_boards.contains(&key(remark))
    }

    /// Whether the reply says something that the program says to no proper puzzle.
    pub fn has_new_words(&self, reply: &Reply) -> bool {
        keys(&reply.reading.remarks).iter().any(|words| {
            !self.with_boards.contains(words) && !self.in_place_of_boards.contains_key(words)
        })
    }
}

fn keys<'a>(remarks: impl IntoIterator<Item = &'a Remark>) -> HashSet<String> {
    remarks.into_iter().map(key).collect()
}

/// Numbers are masked, except that a closing zero may be the whole answer.
fn key(remark: &Remark) -> String {
    format!(
        "{}{}",
        remark.masked,
        if remark.ends_in_zero() { "0" } else { "" }
    )
}
