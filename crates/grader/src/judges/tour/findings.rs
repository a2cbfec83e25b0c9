//! Each kind of tour case, judged in the program's own convention and wording.

use super::answer::{self, Question, UNCERTAIN_BUGS, all};
use super::answers::{JudgedReplies, JudgedReply};
use super::habits::Habits;
use super::puzzle::Puzzle;
use super::reply::Reply;
use super::settings::{Prints, Start, TourJudge};
use crate::results::{Bug, Fault, Finding, Verdict};

/// Judges replies by what is known of the program that gave them.
pub struct ReplyJudge<'a> {
    pub judge: &'a TourJudge,
    pub habits: &'a Habits,
}

impl ReplyJudge<'_> {
    /// The answer that the reply holds, or else what went wrong before one was printed.
    pub fn solution(&self, puzzle: Puzzle, reply: &Reply, confirmed: &[Bug]) -> Finding {
        let finding = self
            .answer(puzzle, reply, confirmed)
            .filter(|answer| !is_unfinished_search(answer, reply))
            .or_else(|| self.refused(puzzle, reply))
            .or_else(|| self.failure(reply))
            .unwrap_or_else(|| self.unreadable(reply));
        // Where there is no tour, "This board is too small" may be meant as the right answer.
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
                // Where there are tours, silence may as well be a layout that cannot be read.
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

    fn question(&self, puzzle: Puzzle) -> Question {
        let judge = self.judge;
        Question {
            puzzle,
            circuit: judge.circuit,
            facing: self.habits.facing(),
            any_start: judge.start == Start::Any,
            is_a_walk: judge.prints == Prints::Walk,
            by_the_rule: judge.follows_the_rule(),
            naming: judge.naming,
        }
    }

    /// The replies to the probes and to the cases, each taken at its face value.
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

    fn refused(&self, puzzle: Puzzle, reply: &Reply) -> Option<Finding> {
        let solvable = self.judge.is_solvable(puzzle);
        let words = &self.habits.wording.refusal(reply, solvable)?.text;
        let message = format!(
            "your program printed \"{words}\", but the board size and starting square are valid"
        );
        Some(Finding::wrong(Bug::RefusesGoodInput, message))
    }

    fn unreadable(&self, reply: &Reply) -> Finding {
        let complaint = reply
            .reading
            .remarks
            .iter()
            .find(|remark| remark.error && self.habits.wording.is_unusual(remark));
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
                    "the grader could not find a board, or a message that there is no tour, in \
                     your program's output"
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

    /// Refusing and clamping both cope with a board that is too large. A start off the board must
    /// be refused.
    pub fn refusal(&self, puzzle: Puzzle, reply: &Reply) -> Finding {
        let too_large = puzzle.size.rows.max(puzzle.size.cols) > self.judge.max_side;
        let what = if too_large {
            format!("a side above {}", self.judge.max_side)
        } else {
            "a start off the board".into()
        };
        let objects = self.habits.wording.has_new_words(reply);
        let board = reply.board().filter(|board| board.is_full());
        match &reply.failure {
            // Asking again and again is what a careful program does when its input has ended.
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
                "says that there is no tour, and not what is wrong",
            ),
            _ => Finding::new(Verdict::Correct, format!("your program handles {what}")),
        }
    }

    pub fn convention(&self) -> Finding {
        match self.habits.differences() {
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

/// A search that was stopped may have printed its work so far, or "no way on" at a dead end. That is
/// not held against it as an answer, unless it is one full board with no trace around it.
fn is_unfinished_search(answer: &Finding, reply: &Reply) -> bool {
    let is_one_board = reply.has_full_board() && !reply.reading.has_trace;
    reply.ran_on && !is_one_board && !answer.verdict.is_right()
}

/// Whether a wrong answer cannot be the reader's mistake. A layout that the reader does not know
/// tends to look cut off, misshapen or like no path at all, or to hide some of the tours.
fn is_certainly_read(finding: &Finding, reply: &Reply) -> bool {
    let may_be_misread = match finding.bug {
        Some(Bug::NotATour | Bug::MissedTours) => true,
        Some(Bug::WrongCount) => !reply.counts.are_named,
        _ => matches!(finding.fault, Some(Fault::Truncated | Fault::WrongSize)),
    };
    let is_among_attempts = finding.fault.is_some() && reply.reading.has_trace;
    // A program may show the board so far, and then wait to be told to go on.
    let may_go_on = reply.failure.is_some() && reply.board().is_some() && !reply.has_full_board();
    reply.finished()
        && !(may_be_misread || is_among_attempts || may_go_on || reply.reading.numbers_touch)
}

fn mishandled(bad_input: &str, verdict: Verdict, what_it_does: &str) -> Finding {
    Finding::new(verdict, format!("given {bad_input}, it {what_it_does}"))
        .with_bug(Bug::AcceptsBadInput)
}
