//! Judges `[group.no_leaks]`. It repeats the other groups' cases with a copy of the program that reports
//! the memory which it never frees.

use super::examiner::Examiner;
use super::outcome::ExamineError;
use crate::assignment::MustNotLeak;
use crate::build::{Program, Sources, Variant};
use crate::judges::{Case, Input, JudgedCase, Judgement, Runner};
use crate::leaks::{AllocationSite, InstrumentedCopy, LeakReport};
use crate::results::{Bug, CaseResult, Doubt, Exchange, Finding, Verdict};
use crate::sandbox::SandboxError;
use crate::source::Family;
use crate::text::{counted, one_line};

/// The copy is not optimised, so it gets this many times the usual time.
const TIME_SCALE: f64 = 3.0;
/// A copy that has failed to report this often would only fail again.
const MOST_SILENT_RUNS: usize = 3;
const LONGEST_QUOTED_LINE: usize = 200;

/// What the check for leaks showed.
enum LeakOutcome {
    /// The finding, and the input that shows a leak.
    Judged(Box<Finding>, Option<Exchange>),
    /// The program gets the points, and a person is asked. This is the reason.
    Unchecked(String),
}

pub fn is_leak_case(case: &Case) -> bool {
    case.task.get::<MustNotLeak>().is_some()
}

impl Examiner<'_> {
    /// Judges `[group.no_leaks]`. Returns whether a run hit its limit on the clock.
    pub(super) fn check_leaks(
        &self,
        sources: &Sources,
        program: &Program,
        judgement: &mut Judgement,
    ) -> Result<bool, ExamineError> {
        // Under `check --case no-leaks`, the other cases have not been run yet.
        let others = (self.cases.iter().all(is_leak_case))
            .then(|| (self.assignment).judge_program(&mut self.runner(program), self.other_cases))
            .transpose()?;
        let cases = &others.as_ref().unwrap_or(judgement).cases;
        let family = self.assignment.languages[&sources.language].family;
        if let Some(outcome) = LeakOutcome::without_a_copy(cases, family) {
            outcome.record_in(judgement, self.cases);
            return Ok(false);
        }
        let copy = InstrumentedCopy::of(sources);
        let Ok(built) = self.builder.build(&copy.sources, Variant::Traced)?.program else {
            let reason = "it does not compile with the code that counts its memory";
            LeakOutcome::Unchecked(reason.into()).record_in(judgement, self.cases);
            return Ok(false);
        };
        let mut runner = self.runner(&built);
        LeakOutcome::of_runs(&copy, &mut runner, cases)?.record_in(judgement, self.cases);
        Ok(runner.hit_wall_limit)
    }
}

/// The cases worth repeating, with the public ones first. A run that crashed had no chance to free anything.
fn finished_runs(cases: &[JudgedCase]) -> Vec<(&CaseResult, &Input)> {
    let finished = (cases.iter()).filter(|case| case.result.finding.verdict.is_answer());
    let mut runs =
        Vec::from_iter(finished.filter_map(|case| Some((&case.result, case.input.as_ref()?))));
    runs.sort_by_key(|(result, _)| result.hidden);
    runs
}

impl LeakOutcome {
    /// The outcome, if the other `cases` and the language settle it with no copy being built.
    fn without_a_copy(cases: &[JudgedCase], family: Option<Family>) -> Option<Self> {
        if !finished_runs(cases).iter().any(|(result, _)| result.passed) {
            let message =
                "memory leaks are checked only after your program passes another test case";
            let finding = Finding::new(Verdict::Invalid, message).proven_if(true);
            return Some(Self::Judged(Box::new(finding), None));
        }
        (family != Some(Family::C)).then(|| Self::passed("this language frees memory by itself"))
    }

    /// Repeats the other `cases` until one shows a leak. `runner` runs the `copy`.
    fn of_runs(
        copy: &InstrumentedCopy,
        runner: &mut dyn Runner,
        cases: &[JudgedCase],
    ) -> Result<Self, SandboxError> {
        let limits = runner.conditions().limits.with_time_scaled(TIME_SCALE);
        let (mut doubt, mut silent_runs) = (None, 0);
        for (result, input) in finished_runs(cases) {
            let run = runner.run(&input.clone().then_the_end(limits), limits)?;
            let case = match result.hidden {
                true => "a hidden test case".to_owned(),
                false => format!("the test case {}", result.title()),
            };
            match copy.report(&run.stderr) {
                Some(LeakReport::AllFreed) => {}
                Some(LeakReport::Leaked {
                    site,
                    has_called_exit: true,
                    ..
                }) => {
                    doubt.get_or_insert(format!(
                        "in {case} it calls `exit` while memory from {}, line {} is still in use",
                        site.file, site.line
                    ));
                }
                Some(LeakReport::Leaked { site, blocks, .. }) => {
                    let finding = leak(site, (!result.hidden).then_some(blocks), &case);
                    return Ok(Self::Judged(Box::new(finding), public_input(result)));
                }
                None => {
                    doubt.get_or_insert(format!(
                        "in {case} it did not reach its end when its memory was counted"
                    ));
                    silent_runs += 1;
                    if silent_runs == MOST_SILENT_RUNS {
                        break;
                    }
                }
            }
        }
        Ok(doubt.map_or_else(|| Self::passed("all the memory is freed"), Self::Unchecked))
    }

    fn passed(message: &str) -> Self {
        Self::Judged(Box::new(Finding::new(Verdict::Correct, message)), None)
    }

    /// Writes this outcome into the judgement, as the result of each `[group.no_leaks]` case. The judgement
    /// must list its results in the same order as `cases`.
    fn record_in(self, judgement: &mut Judgement, cases: &[Case]) {
        let (finding, exchange) = match self {
            Self::Judged(finding, exchange) => (*finding, exchange),
            Self::Unchecked(reason) => {
                (judgement.notes).push(format!(
                    "Your program could not be checked for memory leaks: {reason}."
                ));
                judgement.doubts.push(Doubt::LeaksUnchecked { reason });
                (
                    Finding::new(
                        Verdict::Correct,
                        "your program could not be checked for memory leaks",
                    ),
                    None,
                )
            }
        };
        for (case, judged) in cases.iter().zip(&mut judgement.cases) {
            if is_leak_case(case) {
                judged.result = CaseResult {
                    exchange: exchange.clone(),
                    ..case.result(finding.clone())
                };
            }
        }
    }
}

fn public_input(result: &CaseResult) -> Option<Exchange> {
    let exchange = result.exchange.as_ref().filter(|_| !result.hidden)?;
    Some(Exchange {
        input: exchange.input.clone(),
        for_harness: exchange.for_harness,
        ..Exchange::default()
    })
}

/// `blocks` is `None` for a hidden case, since the count would tell what that case does.
fn leak(site: &AllocationSite, blocks: Option<usize>, case: &str) -> Finding {
    let AllocationSite {
        file, line, code, ..
    } = site;
    let code = one_line(&code[..code.floor_char_boundary(LONGEST_QUOTED_LINE)]);
    let amount = blocks.map_or("some memory".into(), |blocks| {
        counted(blocks, "block") + " of memory"
    });
    let advice = match site.released_by {
        Some(word) => format!(
            "This line itself may be correct. Find where your program last uses that memory, and \
             `{word}` it there."
        ),
        None => {
            "Look for smart pointers that point at each other, and for a call of `release`.".into()
        }
    };
    let message = format!("the memory that is allocated in {file}, line {line} is never freed");
    let detail =
        format!("{line} | {code}\nIn {case}, the program ended with {amount} not freed.\n{advice}");
    (Finding::wrong(Bug::MemoryLeak, one_line(&message)).with_detail(detail)).proven_if(true)
}
