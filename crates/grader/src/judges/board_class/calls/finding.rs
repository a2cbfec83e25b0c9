//! Turns one run of the harness (the grader's test code) into the finding for a test case. It goes
//! through the calls in order, and stops at the first call that answered wrongly or never answered.

use std::iter::repeat_n;

use super::call::BoardCall;
use super::compare;
use super::expected::{self, ExpectedAnswer, NONE, REFUSED};
use super::history::ChangeHistory;
use super::requests;
use super::settings::CallsJudge;
use crate::build::UnbuiltHarnessPart;
use crate::judges::board_class::protocol::HarnessResponse;
use crate::judges::ending::{failure, missing_method};
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::{Ending, Limits, Run};
use crate::text::{excerpt, one_line};

const LONGEST_QUOTE: usize = 40;

/// The name of the part of the harness that every call needs. Not every harness has this part.
const HEADER: &str = "header";

/// Words in the error output which show that a program was stopped for going outside an array. Such
/// a stop is a crash, and does not count as rejecting a board size.
const OVERRUNS: [&str; 6] = [
    "out of bounds",
    "out of range for slice",
    "smashing",
    "corrupt",
    "malloc",
    "buffer overflow",
];

/// Returns a "missing method" finding if these calls need a part of the harness that did not
/// compile with the student's class. Returns `None` if all of the calls can be made.
pub fn blocked(calls: &[BoardCall], unbuilt_parts: &[UnbuiltHarnessPart]) -> Option<Finding> {
    let mut needed = [HEADER]
        .into_iter()
        .chain(calls.iter().map(|call| call.name()));
    let unbuilt_part = needed.find_map(|name| {
        unbuilt_parts
            .iter()
            .find(|unbuilt_part| unbuilt_part.part == name)
    })?;
    Some(missing_method(unbuilt_part))
}

/// Judges one run. The finding describes the first answer that differs from the `tourboard` crate's
/// answer, with the calls that led to it, or says that every answer is correct.
pub fn of_run(judge: &CallsJudge, calls: &[BoardCall], run: &Run, limits: &Limits) -> Finding {
    let responses = requests::responses(calls, &run.stdout);
    let mut unread = &responses[..];
    let mut history = ChangeHistory::default();
    for step in expected::steps(calls) {
        let wanted = requests::for_step(&step).len();
        let answered = unread
            .iter()
            .take(wanted)
            .take_while(|response| response.answer.is_some())
            .count();
        let (own, rest) = unread.split_at(answered);
        if step.expected == ExpectedAnswer::RefusedOrCut && is_refusal(unread.first(), run) {
            return Finding::new(
                Verdict::Correct,
                "your class correctly rejects a size above the limit",
            );
        }
        if answered < wanted {
            return history.add_calls_to(stopped(rest.first(), run, limits), rest.first());
        }
        if let Some(finding) = compare::difference(judge, &step, own) {
            let bug = finding.bug.unwrap_or_else(|| history.likely_bug(&step));
            let last = match step.call {
                BoardCall::Squares if bug == Bug::WrongEdges => own
                    .iter()
                    .find(|asked| asked.answer.as_deref() == Some(NONE)),
                BoardCall::Squares => None,
                _ => own.first(),
            };
            return history.add_calls_to(finding.with_bug(bug), last);
        }
        history.add(&step, &own[0]);
        unread = rest;
    }
    Finding::new(Verdict::Correct, "every call gives the correct result")
}

/// Returns a note about the first call that printed something when it should not, such as a
/// debugging message, or `None` if no call did. A method is allowed to print why it rejects a move
/// or a size.
pub fn extra_output_note(calls: &[BoardCall], run: &Run) -> Option<String> {
    let steps = expected::steps(calls);
    let each = steps
        .iter()
        .flat_map(|step| repeat_n(step, requests::for_step(step).len()));
    let (_, response) =
        each.zip(requests::responses(calls, &run.stdout))
            .find(|(step, response)| {
                step.call != BoardCall::Print
                    && step.expected != ExpectedAnswer::RefusedOrCut
                    && response
                        .answer
                        .as_ref()
                        .is_some_and(|answer| answer != REFUSED)
                    && !response.printed.trim_ascii().is_empty()
            })?;
    let printed = String::from_utf8_lossy(response.printed.trim_ascii());
    let words = String::from_iter(printed.lines().next()?.chars().take(LONGEST_QUOTE));
    Some(format!(
        "`{}` prints \"{}\". You lose no marks for this, but remove the printing before you write \
         the search, which makes millions of calls.",
        response.code,
        one_line(&words)
    ))
}

/// Whether the class rejected a board size. It may do so by returning an error, throwing an
/// exception, failing an assertion or ending the program.
fn is_refusal(response: Option<&HarnessResponse>, run: &Run) -> bool {
    let chose_to_stop = match &run.ending {
        Ending::Exited(_) => true,
        Ending::Killed(death) => death.is_abort,
        _ => false,
    };
    let errors = excerpt(&run.stderr, 4096);
    response.is_some_and(|response| match &response.answer {
        Some(answer) => answer == REFUSED,
        None => chose_to_stop && !OVERRUNS.iter().any(|words| errors.contains(words)),
    })
}

/// Returns the finding for a run that ended before every call had answered. `during` is the call
/// that was in progress, if any.
fn stopped(during: Option<&HarnessResponse>, run: &Run, limits: &Limits) -> Finding {
    match (failure(run, limits), during) {
        (Some(failure), Some(response)) => Finding {
            message: format!("`{}`: {}", response.code, failure.message),
            ..failure
        },
        (Some(failure), None) => failure,
        (None, Some(response)) => Finding::new(
            Verdict::Crashed,
            format!(
                "`{}` ends the whole program, but it should return",
                response.code
            ),
        )
        .with_bug(Bug::Crash),
        (None, None) => Finding::new(
            Verdict::Unreadable,
            "the program ended before the grader's test code had made all of its calls",
        )
        .with_bug(Bug::NoAnswer),
    }
}
