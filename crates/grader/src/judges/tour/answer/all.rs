//! Judges the answers of programs that must find all the tours. With `prints = "every-tour"` the
//! program prints each tour, and with `prints = "count"` it prints how many there are. Both are
//! compared with the true count, which the grader computes.

use super::question::TourQuestion;
use super::view::OrientedBoard;
use super::{fault, judge_denial};
use crate::judges::tour::reply::Reply;
use crate::results::{Bug, Finding, Verdict};
use crate::text::{counted, list};

/// Checks that every printed tour is valid, that none is repeated, and that none is missing.
/// `may_be_silent` is whether an output with no board means "there is no tour". Returns `None` if
/// the output has no complete answer.
pub fn every_tour(
    reply: &Reply,
    may_be_silent: bool,
    question: &TourQuestion,
    true_count: u64,
    confirmed: &[Bug],
) -> Option<Finding> {
    let tour_summary = &reply.tour_summary;
    let mut findings = tour_summary
        .examples
        .iter()
        .map(|board| fault::judge_board(&OrientedBoard::new(board, question), question, confirmed));
    if let Some(mut wrong) = findings.find(|finding| !finding.verdict.is_right()) {
        // If all the tours are there, one extra invalid board may be a heading or an example that
        // the grader misread.
        if tour_summary.unsound == 1
            && true_count > 1
            && tour_summary.different as u64 == true_count
        {
            wrong.verdict = Verdict::Unreadable;
        }
        return Some(wrong);
    }
    let goal = question.goal();
    if let Some(board) = &tour_summary.repeated {
        let finding = Finding::wrong(
            Bug::RepeatedTour,
            format!("this {goal} is printed more than once"),
        );
        return Some(Finding {
            drawing: OrientedBoard::new(board, question).drawing(&[]),
            ..finding
        });
    }
    let all = counted(true_count as usize, goal);
    match tour_summary.different as u64 {
        0 if reply.finished() && may_be_silent => Some(judge_denial(question)),
        0 => super::judge(reply, false, question, confirmed),
        printed if printed == true_count => Some(Finding::new(
            Verdict::Tour,
            format!("your program prints all {all}, each exactly once"),
        )),
        printed => reply.finished().then(|| {
            Finding::wrong(
                Bug::MissedTours,
                format!("your program prints only {printed} of the {all}"),
            )
            .with_detail(
                "Every board that your program prints is valid, but the others are missing.",
            )
        }),
    }
}

/// Judges the number of tours that the program printed. Returns `None` if there is no number, or if
/// a program that was stopped early printed a wrong one.
pub fn count(
    reply: &Reply,
    says_no: bool,
    question: &TourQuestion,
    true_count: u64,
) -> Option<Finding> {
    let (counts, goal) = (&reply.counts, question.goal());
    // If the output says "no tours", the count is 0. Any number that is not labelled as a count is
    // then an echo of the input or a timing.
    let values = if says_no && !counts.are_named {
        &[0]
    } else {
        &counts.values[..]
    };
    let has_true_count = values.contains(&(true_count as i64));
    let is_another_total = has_true_count && counts.are_named;
    // The true count may appear among the other printed numbers. Ignore it if it is small enough to
    // be the board's size or a coordinate.
    let is_in_passing = !has_true_count
        && true_count > question.puzzle.size.rows.max(question.puzzle.size.cols) as u64
        && counts.others.contains(&(true_count as i64));
    let right = counted(true_count as usize, goal);
    let finding = match *values {
        [] => return None,
        [.., last] if last != true_count as i64 && (is_another_total || is_in_passing) => {
            let all = counts.others.iter().chain(values);
            let numbers = list(&Vec::from_iter(all.map(i64::to_string)));
            Finding::new(
                Verdict::Unreadable,
                format!(
                    "the output does not make clear which of these is the number of {goal}s: \
                     {numbers}"
                ),
            )
            .with_detail("Print only one total, at the end of the output.")
            .with_bug(Bug::NoAnswer)
        }
        _ if has_true_count && true_count > 0 => Finding::new(
            Verdict::Correct,
            format!("your program counts {right}, which is correct"),
        ),
        _ if has_true_count => judge_denial(question),
        [.., 0] => judge_denial(question),
        [.., last] => Finding::wrong(
            Bug::WrongCount,
            format!(
                "your program counts {last}, but the {} board has {right}{}",
                question.puzzle.size,
                question.start_phrase()
            ),
        ),
    };
    // A wrong count from a program that was stopped may be a running total, so it is not an answer.
    Some(finding).filter(|finding| reply.finished() || finding.verdict.is_right())
}
