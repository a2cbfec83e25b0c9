//! Turns a program's output for one test case into a finding. There is a method for each kind of
//! test case: solving a board, handling bad input, and numbering squares as the handout does. Each
//! uses what was learnt about the program, such as its own words for "no tour".

use super::answer::{self, TourQuestion, UNCERTAIN_BUGS, all};
use super::answers::{JudgedReplies, JudgedReply};
use super::habits::SolverHabits;
use super::puzzle::Puzzle;
use super::reply::Reply;
use super::settings::{Prints, Start, TourJudge};
use crate::results::{Bug, Finding, TourFault, Verdict};
use crate::text::joined;

/// Judges a program's outputs, using what is known about its numbering of squares and its wording.
pub struct ReplyJudge<'a> {
    pub judge: &'a TourJudge,
    pub habits: &'a SolverHabits,
}

impl ReplyJudge<'_> {
    /// Judges the output for a valid board and start. If the output has no answer, the finding says
    /// what happened instead, such as a crash. `confirmed` lists the [`UNCERTAIN_BUGS`] that may be
    /// reported.
    pub fn solution(&self, puzzle: Puzzle, reply: &Reply, confirmed: &[Bug]) -> Finding {
        let finding = self
            .answer(puzzle, reply, confirmed)
            .filter(|answer| !is_unfinished_search(answer, reply))
            .or_else(|| self.refused(puzzle, reply))
            .or_else(|| self.failure(reply))
            .unwrap_or_else(|| self.unreadable(reply));
        // On a board with no tour, a message such as "This board is too small" may be meant as the
        // correct answer, so it is not certainly wrong.
        let may_be_a_denial =
            finding.bug == Some(Bug::RefusesGoodInput) && !self.judge.is_solvable(puzzle);
        let is_certain =
            self.habits.are_certain() && is_certainly_read(&finding, reply) && !may_be_a_denial;
        finding.proven_if(is_certain)
    }

    fn answer(&self, puzzle: Puzzle, reply: &Reply, confirmed: &[Bug]) -> Option<Finding> {
        let Self { judge, habits } = self;
        let (question, says_no) = (self.question(puzzle), habits.wording.says_no(reply));
        match judge.prints {
            Prints::Tour | Prints::Walk => answer::judge(reply, says_no, &question, confirmed),
            Prints::Count => all::count(reply, says_no, &question, judge.count(puzzle)?),
            Prints::EveryTour => {
                // Printing no board means "no tour" only with some evidence. If tours exist, they
                // may have been printed in a layout that the grader cannot read.
                let is_read = habits.wording.has_printed_a_board && reply.board().is_none();
                let may_be_silent = says_no || is_read || !judge.is_solvable(puzzle);
                all::every_tour(
                    reply,
                    may_be_silent,
                    &question,
                    judge.count(puzzle)?,
                    confirmed,
                )
            }
        }
    }

    fn question(&self, puzzle: Puzzle) -> TourQuestion {
        let judge = self.judge;
        TourQuestion {
            puzzle,
            circuit: judge.circuit,
            facing: self.habits.facing(),
            any_start: judge.start == Start::Any,
            is_a_walk: judge.prints == Prints::Walk,
            by_the_rule: judge.follows_the_rule(),
            naming: judge.naming,
        }
    }

    /// Judges the outputs of the trial runs and of the test cases, each alone and with every bug
    /// allowed to be reported. `cases` has each test case's group, puzzle and output.
    pub fn answers<'a>(
        &'a self,
        cases: impl Iterator<Item = (&'a str, Puzzle, &'a Reply)>,
    ) -> JudgedReplies<'a> {
        let probes = self
            .habits
            .probes()
            .map(|(puzzle, reply)| ("", puzzle, reply));
        let answers = probes.chain(cases).map(|(group, puzzle, reply)| {
            let finding = self.solution(puzzle, reply, &UNCERTAIN_BUGS);
            let mut fits = UNCERTAIN_BUGS.to_vec();
            fits.retain(|&suspect| {
                finding.fault.is_some()
                    && self.solution(puzzle, reply, &[suspect]).bug == Some(suspect)
            });
            JudgedReply {
                group,
                puzzle,
                board: reply.board(),
                finding,
                fits,
            }
        });
        JudgedReplies(answers.collect())
    }

    fn failure(&self, reply: &Reply) -> Option<Finding> {
        let mut failure = reply.failure.clone()?;
        if failure.verdict == Verdict::Timeout
            && (!self.habits.has_answered || self.habits.has_failed)
        {
            failure.add_detail(
                "The grader uses a shorter time limit until your program has printed its first \
                 answer, and again after it has failed a test case.",
            );
        }
        Some(failure)
    }

    /// Returns a finding if the program answered valid input with its message for bad input.
    fn refused(&self, puzzle: Puzzle, reply: &Reply) -> Option<Finding> {
        let solvable = self.judge.is_solvable(puzzle);
        let words = &self.habits.wording.refusal(reply, solvable)?.text;
        let message = format!(
            "your program printed \"{words}\", but the board size and starting square are valid"
        );
        Some(Finding::wrong(Bug::RefusesGoodInput, message))
    }

    /// Returns the finding for a run that ended normally but has no answer that the grader can
    /// read.
    fn unreadable(&self, reply: &Reply) -> Finding {
        let complaint = reply
            .reading
            .remarks
            .iter()
            .find(|remark| remark.error && self.habits.wording.is_never_with_tour(remark));
        let mut message = match complaint {
            _ if reply.printed_nothing => "your program printed nothing".to_owned(),
            Some(complaint) => format!(
                "your program printed \"{}\", but the board size and starting square are valid",
                complaint.text
            ),
            _ => match self.judge.prints {
                Prints::Count => {
                    "the grader could not find the number of tours in your program's output"
                }
                Prints::Walk => "the grader could not find a board in your program's output",
                _ => {
                    "your program's output has no board that the grader can read, and it does not \
                     say that no tour exists"
                }
            }
            .to_owned(),
        };
        if let Some(code) = reply.exit_code.filter(|&code| code != 0) {
            message += &format!(" (the exit code was {code})");
        }
        let mut finding = Finding::new(Verdict::Unreadable, message).with_bug(Bug::NoAnswer);
        if complaint.is_some() {
            (finding.bug, finding.guessed) = (Some(Bug::RefusesGoodInput), true);
        }
        match reply
            .denials()
            .next()
            .filter(|_| self.judge.prints != Prints::Walk)
        {
            Some(denial) => finding.with_detail(format!(
                "Your program also prints \"{}\" when it does find a tour, so the grader cannot \
                 take that message as the answer.",
                denial.text
            )),
            None => finding,
        }
    }

    /// Judges the output for bad input. A program may either reject a board that is too large or
    /// reduce it to the largest size. It must reject a start that is off the board.
    pub fn refusal(&self, puzzle: Puzzle, reply: &Reply) -> Finding {
        let too_large = puzzle.size.rows.max(puzzle.size.cols) > self.judge.max_side;
        let what = if too_large {
            format!("a board with a side longer than {}", self.judge.max_side)
        } else {
            "a starting square that is off the board".into()
        };
        let objects = self.habits.wording.has_new_words(reply);
        let board = reply.board().filter(|board| board.is_full());
        match &reply.failure {
            // Too much output is accepted if the program also printed an error message. A careful
            // program asks again for valid input, and repeats that for ever once its input has
            // ended.
            Some(failure)
                if !(reply.finished() || objects && failure.verdict == Verdict::OutputFlood) =>
            {
                mishandled(
                    &what,
                    failure.verdict,
                    &format!("fails: {}", failure.message),
                )
            }
            _ if objects => Finding::new(Verdict::Correct, format!("your program rejects {what}")),
            _ if board.is_some_and(|board| !too_large || board.size() == puzzle.size) => {
                mishandled(
                    &what,
                    Verdict::Invalid,
                    "prints a board as if nothing were wrong",
                )
            }
            _ if !too_large && self.habits.wording.says_no(reply) => mishandled(
                &what,
                Verdict::Invalid,
                "says that there is no tour, and does not say that the input is invalid",
            ),
            _ => Finding::new(Verdict::Correct, format!("your program handles {what}")),
        }
    }

    /// Judges whether the program's input format and numbering of squares match the handout's.
    pub fn convention(&self) -> Finding {
        match joined(&self.habits.differences()) {
            _ if !self.habits.has_shown_convention() => Finding::new(
                Verdict::Invalid,
                "your program printed no board, so the grader could not check how it numbers its \
                 squares",
            ),
            Some(differences) => {
                Finding::wrong(Bug::OtherConvention, format!("your program {differences}"))
            }
            None => Finding::new(
                Verdict::Correct,
                "your program numbers its squares as the handout does",
            ),
        }
    }
}

/// Whether a wrong "answer" may be only the progress output of a search that was stopped, such as a
/// partial board or "no way on" at a dead end. A single full board with no debugging output around
/// it does count as an answer.
fn is_unfinished_search(answer: &Finding, reply: &Reply) -> bool {
    let is_one_board = reply.has_full_board() && !reply.reading.has_trace;
    reply.ran_on && !is_one_board && !answer.verdict.is_right()
}

/// Whether the grader is sure that it read a wrong answer correctly. A layout that the grader does
/// not know tends to look cut off, the wrong size or like no path at all, or to hide some of the
/// tours.
fn is_certainly_read(finding: &Finding, reply: &Reply) -> bool {
    let may_be_misread = match finding.bug {
        Some(Bug::NotATour | Bug::MissedTours) => true,
        Some(Bug::WrongCount) => !reply.counts.are_named,
        _ => matches!(
            finding.fault,
            Some(TourFault::Truncated | TourFault::WrongSize)
        ),
    };
    let is_among_attempts = finding.fault.is_some() && reply.reading.has_trace;
    // A program may print the board so far and then wait for Enter, so a partial board may not be
    // its answer.
    let may_go_on = reply.failure.is_some() && reply.board().is_some() && !reply.has_full_board();
    reply.finished()
        && !(may_be_misread || is_among_attempts || may_go_on || reply.reading.numbers_touch)
}

fn mishandled(bad_input: &str, verdict: Verdict, what_it_does: &str) -> Finding {
    Finding::new(
        verdict,
        format!("when it is given {bad_input}, your program {what_it_does}"),
    )
    .with_bug(Bug::AcceptsBadInput)
}
