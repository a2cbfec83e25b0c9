//! Judges a student's class by what it answers to a sequence of calls, beside the `tourboard` crate.

mod compare;
mod expected;
mod protocol;

use crate::assignment::calls::{Call, Settings, Task};
use crate::build::Misfit;
use crate::judge::ending::failure;
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::{Ending, Limits, Run};
use crate::text::excerpt;
use expected::{Expected, Step};
use protocol::Reply;

pub use protocol::{input, readable};

/// The part of a harness that every call needs, if the harness has one.
const HEADER: &str = "header";

/// What a runtime says when a program stops because it overran its array, and not by its own choice.
const OVERRUNS: [&str; 6] = [
    "out of bounds",
    "out of range for slice",
    "smashing",
    "corrupt",
    "malloc",
    "buffer overflow",
];

/// The finding for a task that needs a part of the harness which the class does not fit.
pub fn blocked(task: &Task, misfits: &[Misfit]) -> Option<Finding> {
    let mut needed = [HEADER]
        .into_iter()
        .chain(task.calls.iter().map(|call| call.name()));
    let misfit = needed.find_map(|name| misfits.iter().find(|misfit| misfit.part == name))?;
    let message = format!(
        "this needs `{}`, which is missing or not as the handout has it",
        misfit.declaration
    );
    let finding = Finding::new(Verdict::BuildFailed, message).with_bug(Bug::MissingMethod);
    Some(finding.with_detail(format!("The compiler says: {}", misfit.reason)))
}

/// The first answer that differs from the crate's, with the calls that led to it.
pub fn judge(settings: &Settings, task: &Task, run: &Run, limits: &Limits) -> Finding {
    let replies = protocol::replies(&run.stdout);
    let mut unread = &replies[..];
    let mut story = Story::default();
    for step in expected::steps(task) {
        let wanted = protocol::requests(&step).len();
        let answered = unread
            .iter()
            .take(wanted)
            .take_while(|reply| reply.answer.is_some())
            .count();
        let (own, rest) = unread.split_at(answered);
        if step.expected == Expected::RefusedOrCut && is_refusal(unread.first(), run) {
            return Finding::new(Verdict::Correct, "the size is refused");
        }
        if answered < wanted {
            return story.told_before(stopped(rest.first(), run, limits), rest.first());
        }
        if let Some(finding) = compare::difference(settings, &step, own) {
            let bug = story.bug_behind(&step);
            let last = own.first().filter(|_| step.call != Call::Squares);
            return story.told_before(finding.with_bug(bug), last);
        }
        story.add(&step, &own[0]);
        unread = rest;
    }
    Finding::new(Verdict::Correct, "every answer is right")
}

/// A class may refuse a size with an error, an exception, a failed assertion or by ending the program.
fn is_refusal(reply: Option<&Reply>, run: &Run) -> bool {
    let chose_to_stop = match &run.ending {
        Ending::Exited(_) => true,
        Ending::Killed(death) => death.is_abort,
        _ => false,
    };
    let errors = excerpt(&run.stderr, 4096);
    reply.is_some_and(|reply| match &reply.answer {
        Some(answer) => answer == protocol::REFUSED,
        None => chose_to_stop && !OVERRUNS.iter().any(|words| errors.contains(words)),
    })
}

/// The finding for a run that ended before a call had answered.
fn stopped(during: Option<&Reply>, run: &Run, limits: &Limits) -> Finding {
    match (failure(run, limits), during) {
        (Some(failure), Some(reply)) => Finding {
            message: format!("`{}`: {}", reply.code, failure.message),
            ..failure
        },
        (Some(failure), None) => failure,
        (None, Some(reply)) => Finding::new(
            Verdict::Crashed,
            format!("`{}` ends the program, where it should return", reply.code),
        )
        .with_bug(Bug::Crash),
        (None, None) => Finding::new(Verdict::Unreadable, "the harness did not make every call")
            .with_bug(Bug::NoAnswer),
    }
}

/// The calls that have changed the latest board. Questions are left out, which keeps it short.
#[derive(Default)]
struct Story {
    calls: Vec<Call>,
    lines: Vec<String>,
}

impl Story {
    fn add(&mut self, step: &Step, reply: &Reply) {
        if matches!(step.call, Call::New(..)) {
            *self = Self::default();
        }
        if matches!(
            step.call,
            Call::New(..) | Call::Place(..) | Call::Move(..) | Call::Undo
        ) {
            let is_refused = reply.answer.as_deref() == Some(protocol::REFUSED);
            self.calls.push(step.call);
            self.lines.push(format!(
                "{};{}",
                reply.code,
                if is_refused { "  // refused" } else { "" }
            ));
        }
    }

    fn told_before(&self, finding: Finding, last: Option<&Reply>) -> Finding {
        if self.lines.is_empty() {
            return finding;
        }
        let last = last.map(|reply| format!("{};  // goes wrong", reply.code));
        let calls = self
            .lines
            .iter()
            .chain(&last)
            .map(|line| format!("    {line}"));
        let lines: Vec<String> = ["These calls show it:".into()]
            .into_iter()
            .chain(calls)
            .chain(finding.detail.clone())
            .collect();
        finding.with_detail(lines.join("\n"))
    }

    fn bug_behind(&self, step: &Step) -> Bug {
        match step.call {
            Call::Moves => Bug::WrongMoves,
            Call::Print => Bug::WrongPrinting,
            Call::Complete => Bug::WrongCompletion,
            _ if matches!(
                step.expected,
                Expected::RefusedOrCut | Expected::WithinLimit
            ) =>
            {
                Bug::SizeLimit
            }
            Call::New(..) | Call::Size => Bug::WrongSize,
            _ if self.calls.contains(&Call::Undo) => Bug::WrongUndo,
            Call::Place(..) | Call::Legal(..) | Call::Move(..) => Bug::WrongLegality,
            _ if self.calls.len() == 1 => Bug::WrongSize,
            _ => Bug::WrongNumbering,
        }
    }
}
