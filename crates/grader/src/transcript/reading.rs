//! What the reader makes of one output.

use super::board::Board;
use super::denial;
use super::remark::Remark;

/// What was found in one output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The best candidate for the answer: whole or partial, and of any size.
    pub board: Option<Board>,
    /// The distinct pieces of wording outside boards, in order: all of them, or the first and last few dozen.
    pub remarks: Vec<Remark>,
}

impl Reading {
    /// Whether this output, taken alone, says that there is no tour. What comes before the program has
    /// asked for a board is a banner. With no board to go by, a later word of success takes a denial back.
    pub fn says_no(&self) -> bool {
        let asked = self.remarks.iter().position(Remark::asks_for_board);
        let takes_back = |remark: &Remark| self.board.is_none() && denial::says_found(&remark.text);
        let last_claim = self.remarks[asked.unwrap_or(0)..]
            .iter()
            .rfind(|remark| remark.denial || takes_back(remark));
        last_claim.is_some_and(|remark| remark.denial)
    }
}
