//! Runs the tour test cases, with the cheapest first and the goals (optional, hard cases) last. The
//! outputs are judged only after all the runs, because a later output may show what an earlier
//! message meant.

use std::time::Duration;

use super::diagnosis::Diagnosis;
use super::findings::ReplyJudge;
use super::habits::SolverHabits;
use super::puzzle::{Puzzle, TourTask};
use super::reply::{PuzzleRun, Reply};
use super::settings::TourJudge;
use crate::judges::cases::Case;
use crate::judges::judgement::{EndlessRunLimit, JudgedCase};
use crate::judges::runner::{CaseProgress, Conditions, Input, Runner};
use crate::results::{Bug, CaseResult, Exchange, Finding, Verdict};
use crate::sandbox::{Limits, SandboxError};

/// A test case, with its run or the reason why it was not run.
pub struct CaseRun<'a> {
    pub case: &'a Case<TourTask>,
    outcome: CaseOutcome,
}

enum CaseOutcome {
    Ran(Box<RecordedRun>),
    NotRun(Finding),
    /// The test case is about the program's numbering of squares, which the trial runs already
    /// showed.
    NeedsNoRun,
}

/// The parts of a run that are kept. They are small, unlike the raw output.
struct RecordedRun {
    input: Input,
    reply: Reply,
    exchange: Exchange,
}

pub fn run_all<'a>(
    program: &mut dyn Runner,
    habits: &mut SolverHabits,
    judge: &TourJudge,
    cases: &'a [Case<TourTask>],
) -> Result<Vec<CaseRun<'a>>, SandboxError> {
    let mut queue: Vec<&Case<TourTask>> = cases.iter().collect();
    // Run only the easiest board with no tour among the first cases, and the others later. A search
    // that never stops on such boards then still earns its marks for the tours that it finds,
    // before the remaining cases are skipped.
    let without_tour = cases.iter().filter_map(|case| case.task.required_puzzle());
    let easiest_without_tour = without_tour
        .filter(|&puzzle| !judge.is_solvable(puzzle))
        .min_by_key(|puzzle| puzzle.size.area());
    queue.sort_by_key(|case| match case.task.required_puzzle() {
        Some(puzzle) if judge.is_solvable(puzzle) || Some(puzzle) == easiest_without_tour => {
            (0, puzzle.size.area())
        }
        Some(puzzle) => (1, puzzle.size.area()),
        None => (2, 0),
    });
    expect(program, &queue, habits);
    let mut endless_limit = EndlessRunLimit::default();
    let mut trials = Vec::new();
    for (place, &case) in queue.iter().enumerate() {
        if case.task.required_puzzle().is_some() {
            case.announce(program);
        }
        let outcome = run_one(program, habits, case.task, &mut endless_limit)?;
        let case_run = CaseRun { case, outcome };
        let failure = case_run.certain_failure(&ReplyJudge { judge, habits });
        if let Some((tell, failure)) = program.listener().zip(failure.as_ref()) {
            tell(CaseProgress::Failed(failure));
        }
        let is_wrong = failure.is_some_and(|case| case.finding.verdict == Verdict::Invalid);
        if (is_wrong || endless_limit.endless_runs > 0)
            && !habits.has_failed
            && judge.has_quick_cases()
        {
            habits.has_failed = true;
            expect(program, &queue[place + 1..], habits);
        }
        trials.push(case_run);
    }
    Ok(trials)
}

/// Tells the runner which runs the queue will need, in order, so that it can start them early.
fn expect(program: &mut dyn Runner, queue: &[&Case<TourTask>], habits: &SolverHabits) {
    if !habits.is_steady() {
        return;
    }
    let limits = habits.fair_limits(program.conditions());
    let mut runs = Vec::from_iter(queue.iter().filter_map(|case| match case.task {
        TourTask::Solve(puzzle) | TourTask::Backtrack(puzzle) => Some((puzzle, limits)),
        TourTask::Attempt(puzzle, cpu) => Some((puzzle, goal_limits(cpu, program.conditions()))),
        TourTask::Refuse(_) | TourTask::Convention => None,
    }));
    runs.retain(|&(puzzle, _)| habits.can_ask(puzzle));
    let runs = runs
        .into_iter()
        .map(|(puzzle, limits)| (habits.input(puzzle, limits), limits));
    program.expect(&Vec::from_iter(runs));
}

/// Returns the limits for a goal (an optional, hard test case). Its time is not scaled for the
/// language. But Java and Python would spend a very short limit on starting up, so a slower
/// language gets at least enough time to finish a quick search.
fn goal_limits(cpu: Duration, conditions: &Conditions) -> Limits {
    const LEAST_FOR_A_SLOWER_LANGUAGE: Duration = Duration::from_millis(200);
    let cpu = match conditions.time_scale > 1.0 {
        true => cpu.max(LEAST_FOR_A_SLOWER_LANGUAGE),
        false => cpu,
    };
    Limits {
        cpu,
        ..conditions.limits
    }
}

fn run_one(
    program: &mut dyn Runner,
    habits: &mut SolverHabits,
    task: TourTask,
    endless_limit: &mut EndlessRunLimit,
) -> Result<CaseOutcome, SandboxError> {
    let conditions = program.conditions().clone();
    let PuzzleRun { input, run, reply } = match (task, endless_limit.skip_reason()) {
        (TourTask::Convention, _) => return Ok(CaseOutcome::NeedsNoRun),
        (_, Some(skipped)) => return Ok(CaseOutcome::NotRun(skipped)),
        _ if task
            .valid_puzzle()
            .is_some_and(|puzzle| !habits.can_ask(puzzle)) =>
        {
            let message = "your program asks for only one number for the board size, so the \
                 grader cannot give it this rectangular board";
            return Ok(CaseOutcome::NotRun(Finding::wrong(Bug::FixedSize, message)));
        }
        (TourTask::Solve(puzzle) | TourTask::Backtrack(puzzle), None) => {
            let asked = habits.solve(program, puzzle, habits.fair_limits(&conditions))?;
            endless_limit.endless_runs +=
                usize::from(asked.reply.ran_on && !habits.is_answer(&asked.reply));
            asked
        }
        (TourTask::Attempt(puzzle, cpu), None) => {
            habits.solve(program, puzzle, goal_limits(cpu, &conditions))?
        }
        (TourTask::Refuse(puzzle), None) => {
            habits.ask(program, puzzle, habits.plan.brief_limits(&conditions))?
        }
    };
    let exchange = conditions.exchange(&input, &run);
    Ok(CaseOutcome::Ran(Box::new(RecordedRun {
        input,
        reply,
        exchange,
    })))
}

impl CaseRun<'_> {
    /// Returns the parsed output, or `None` if the test case was not run or is about bad input.
    pub fn reply(&self) -> Option<&Reply> {
        match &self.outcome {
            CaseOutcome::Ran(recorded) if self.case.task.valid_puzzle().is_some() => {
                Some(&recorded.reply)
            }
            _ => None,
        }
    }

    /// Returns the test case's group, puzzle and parsed output, or `None` if the case was not run
    /// or is about bad input.
    pub fn answered(&self) -> Option<(&str, Puzzle, &Reply)> {
        Some((
            &self.case.group,
            self.case.task.valid_puzzle()?,
            self.reply()?,
        ))
    }

    /// Returns the test case's result if it is a failure that the remaining test cases cannot
    /// change.
    fn certain_failure(&self, findings: &ReplyJudge) -> Option<CaseResult> {
        let finding = findings.solution(self.case.task.required_puzzle()?, self.reply()?, &[]);
        let may_change = match finding.verdict {
            // The output may turn out to mean "no tour" once the program's own wording has been
            // learnt.
            Verdict::Unreadable | Verdict::WaitingForInput => true,
            Verdict::FalseNoTour if findings.judge.follows_the_rule() => true,
            // The test cases may be run again with another input format or numbering.
            _ => findings.habits.has_rivals,
        };
        Some(self.case.result(finding)).filter(|result| result.is_failure() && !may_change)
    }

    pub fn judged(&self, findings: &ReplyJudge, diagnosis: &Diagnosis) -> JudgedCase {
        let finding = match (self.case.task, &self.outcome) {
            (_, CaseOutcome::NotRun(finding)) => finding.clone(),
            (TourTask::Convention, _) | (_, CaseOutcome::NeedsNoRun) => findings.convention(),
            (
                TourTask::Solve(puzzle)
                | TourTask::Backtrack(puzzle)
                | TourTask::Attempt(puzzle, _),
                CaseOutcome::Ran(recorded),
            ) => {
                let mut finding =
                    findings.solution(puzzle, &recorded.reply, &diagnosis.confirmed_bugs);
                diagnosis.name(puzzle, &mut finding);
                finding
            }
            (TourTask::Refuse(puzzle), CaseOutcome::Ran(recorded)) => {
                findings.refusal(puzzle, &recorded.reply)
            }
        };
        let mut judged = JudgedCase {
            result: self.case.result(finding),
            input: None,
        };
        if let CaseOutcome::Ran(recorded) = &self.outcome {
            judged.result.exchange = Some(recorded.exchange.clone());
            judged.input = Some(recorded.input.clone());
        }
        if matches!(self.case.task, TourTask::Attempt(..)) {
            excuse_unfinished_goal(&mut judged.result);
        }
        judged
    }
}

/// Leaves a goal (an optional, hard test case) out of the score if the program ran out of time,
/// memory or space, or printed no readable answer. A correct search may need billions of moves on a
/// goal.
fn excuse_unfinished_goal(result: &mut CaseResult) {
    match result.finding.verdict {
        Verdict::Timeout | Verdict::OutputFlood | Verdict::OutOfMemory | Verdict::DiskLimit => {
            result.finding.bug = None;
            result.excuse("which costs no points in this test case");
        }
        Verdict::Skipped | Verdict::Unreadable | Verdict::WaitingForInput => result.scored = false,
        _ => {}
    }
}
