//! Runs the cases of the `tour` judge: probes first, then the cheapest cases, then the goal.

mod probing;
mod session;

use super::subject::{Patience, Subject};
use crate::assignment::tour::{Puzzle, Settings, Task};
use crate::assignment::{self, Case};
use crate::judge::tour::{Answered, Detour, Judge, Reply, conclude};
use crate::results::{CaseResult, Doubt, Examination, Exchange, Finding, Verdict};
use crate::sandbox::{Limits, SandboxError};
use session::Session;

/// A case, and what became of it.
struct Trial<'a> {
    case: &'a Case,
    task: Task,
    outcome: Outcome,
}

enum Outcome {
    Ran(Box<Reply>, Exchange),
    Skipped(Finding),
    /// The probes have the answer.
    NeedsNoRun,
}

pub(super) fn examine(
    subject: &Subject<'_>,
    settings: &Settings,
    cases: &[Case],
) -> Result<Examination, SandboxError> {
    let mut session = Session::open(subject, settings)?;
    let trials = run_all(&mut session, subject.limits, cases)?;
    let is_unclear = |trial: &Trial<'_>| {
        trial
            .answer()
            .is_some_and(|(_, reply)| reply.finished() && !reply.has_answer())
    };
    if trials.iter().any(is_unclear) {
        session.learn_wording()?;
    }
    let Session {
        finds_tours,
        detour,
        ..
    } = session;
    let judge = session.into_judge();

    let mut results: Vec<CaseResult> = trials
        .iter()
        .map(|trial| trial.result(&judge, finds_tours))
        .collect();
    let mut answers: Vec<Answered<'_>> = (trials.iter().zip(&mut results))
        .filter_map(|(trial, result)| {
            trial.answer().map(|(puzzle, reply)| Answered {
                puzzle,
                reply,
                result,
            })
        })
        .collect();
    conclude(&mut answers, finds_tours);

    let doubtful = answers
        .iter()
        .find_map(|answer| judge.doubtful_words(answer.reply));
    let review = doubtful.map(|words| Doubt::UnknownDenial { words });
    let convention = judge.convention.differences(&settings.inputs).map(|differences| {
format!("Unlike the handout's, your program {differences}. Every case was translated to suit it.")
});
    let mut examination = Examination {
        convention,
        notes: notes(&judge, &trials, &results),
        doubts: review.into_iter().collect(),
        cases: results,
        ..Examination::default()
    };
    if let Some(habit) = detour.map(Detour::description) {
        examination.notes.insert(
            0,
            format!("Your program {habit}. Make it read the rows, the columns and the start, and nothing else."),
        );
        examination.doubts.push(Doubt::OtherDialogue {
            habit: habit.into(),
        });
    }
    Ok(examination)
}

fn run_all<'a>(
    session: &mut Session<'_>,
    limits: Limits,
    cases: &'a [Case],
) -> Result<Vec<Trial<'a>>, SandboxError> {
    let mut queue: Vec<(&Case, Task)> = (cases.iter())
        .filter_map(|case| {
            if let assignment::Task::Tour(task) = case.task {
                Some((case, task))
            } else {
                None
            }
        })
        .collect();
    // A search that cannot tell when to stop still gets its marks for the tours that it finds.
    queue.sort_by_key(|(_, task)| match task {
        Task::Solve(puzzle) => (
            usize::from(!session.is_solvable(*puzzle)),
            puzzle.size.area(),
        ),
        _ => (2, 0),
    });
    let mut patience = Patience::default();
    let mut trials = Vec::new();
    for (case, task) in queue {
        let outcome = match (task, patience.exhausted()) {
            (Task::Convention, _) => Outcome::NeedsNoRun,
            (_, Some(skipped)) => Outcome::Skipped(skipped),
            (Task::Solve(puzzle), None) => {
                session.solve(puzzle, session.fair_limits(), Some(&mut patience))?
            }
            (Task::Attempt(puzzle, cpu), None) => {
                session.solve(puzzle, Limits { cpu, ..limits }, None)?
            }
            (Task::Refuse(puzzle), None) => session.offer_bad_input(puzzle)?,
        };
        trials.push(Trial {
            case,
            task,
            outcome,
        });
    }
    Ok(trials)
}

impl Trial<'_> {
    /// The reply to a proper puzzle.
    fn answer(&self) -> Option<(Puzzle, &Reply)> {
        match (self.task, &self.outcome) {
            (Task::Solve(puzzle) | Task::Attempt(puzzle, _), Outcome::Ran(reply, _)) => {
                Some((puzzle, reply))
            }
            _ => None,
        }
    }

    fn result(&self, judge: &Judge<'_>, finds_tours: bool) -> CaseResult {
        let finding = match (self.task, &self.outcome) {
            (_, Outcome::Skipped(skipped)) => skipped.clone(),
            (Task::Convention, _) | (_, Outcome::NeedsNoRun) => judge.convention(finds_tours),
            (Task::Solve(puzzle) | Task::Attempt(puzzle, _), Outcome::Ran(reply, _)) => {
                judge.solution(puzzle, reply)
            }
            (Task::Refuse(puzzle), Outcome::Ran(reply, _)) => judge.refusal(puzzle, reply),
        };
        let mut result = self.case.result(finding);
        if let Outcome::Ran(_, exchange) = &self.outcome {
            result.exchange = Some(exchange.clone());
        }
        if matches!(self.task, Task::Attempt(..)) {
            excuse_unfinished_goal(&mut result);
        }
        result
    }
}

/// The handout's search may need billions of moves on a goal, so only a wrong answer counts there.
fn excuse_unfinished_goal(result: &mut CaseResult) {
    match result.finding.verdict {
        Verdict::Timeout | Verdict::OutputFlood | Verdict::OutOfMemory | Verdict::DiskLimit => {
            result.scored = false;
            result.finding.bug = None;
            result.finding.message += ", which costs nothing";
        }
        Verdict::Skipped | Verdict::Unreadable | Verdict::WaitingForInput => result.scored = false,
        _ => {}
    }
}

fn notes(judge: &Judge<'_>, trials: &[Trial<'_>], results: &[CaseResult]) -> Vec<String> {
    let public = || {
        trials
            .iter()
            .zip(results)
            .filter(|(trial, _)| !trial.case.hidden)
    };
    let goals: Vec<(Puzzle, &CaseResult)> = public()
        .filter_map(|(trial, result)| {
            if let Task::Attempt(puzzle, _) = trial.task {
                Some((puzzle, result))
            } else {
                None
            }
        })
        .collect();
    let goal_with = |verdict| {
        goals
            .iter()
            .find(|(_, result)| result.finding.verdict == verdict)
            .map(|(puzzle, _)| puzzle)
    };
    let mut notes = Vec::new();
    if let Some(Puzzle { size, start }) = goal_with(Verdict::Tour) {
        notes.push(format!(
            "Well done: your program found a tour of {size} from {start}, which is the goal."
        ));
    }
    if let Some(Puzzle { size, start }) = goal_with(Verdict::Timeout) {
        notes.push(format!(
            "{size} from {start} did not finish in time. That costs nothing: with most orders of the moves, a correct \
             search needs billions of steps there. To speed it up, try the square with the fewest onward moves first."
        ));
    }
    let passed = public()
        .filter(|(_, result)| result.passed)
        .filter_map(|(trial, _)| trial.answer());
    let mut afterwards = passed.filter_map(|(_, reply)| reply.failure.as_ref());
    if let Some(failure) = afterwards.find(|failure| failure.verdict != Verdict::WaitingForInput) {
        notes.push(format!(
            "After its answer, your program did not end cleanly ({}). The answer counts.",
            failure.message
        ));
    }
    if let Some(words) = &judge.wording.missing_else {
        notes.push(format!(
            "Your program prints \"{words}\" right beside a tour. An `else` may be missing."
        ));
    }
    notes
}
