//! Checks for memory leaks, for an assignment that has `[group.no_leaks]`. The other groups' test
//! cases are run again on an instrumented copy of the program, which reports any memory that it
//! never frees. The result becomes the finding of the leak test case.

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

/// The factor by which the instrumented copy's time limits are multiplied, since it is not
/// optimised.
const TIME_SCALE: f64 = 3.0;
/// The check gives up after this many runs that end without a memory report, since further runs
/// would end in the same way.
const MOST_SILENT_RUNS: usize = 3;
const LONGEST_QUOTED_LINE: usize = 200;

/// The result of checking a program for memory leaks.
enum LeakOutcome {
    /// The check reached a verdict. Contains the finding and, for a leak in a public test case, the
    /// input that shows the leak.
    Judged(Box<Finding>, Option<Exchange>),
    /// The check could not be made, for this reason. The program gets the points, but needs review.
    Unchecked(String),
}

pub fn is_leak_case(case: &Case) -> bool {
    case.task.get::<MustNotLeak>().is_some()
}

impl Examiner<'_> {
    /// Checks the program for leaks, and records the result in `judgement`. Returns whether a run
    /// hit its wall-clock limit.
    pub(super) fn check_leaks(
        &self,
        sources: &Sources,
        program: &Program,
        judgement: &mut Judgement,
    ) -> Result<bool, ExamineError> {
        // With `check --case no-leaks`, the other test cases have not been run yet, so run them
        // first.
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
            let reason = "the program does not compile with the extra code that tracks its memory";
            LeakOutcome::Unchecked(reason.into()).record_in(judgement, self.cases);
            return Ok(false);
        };
        let mut runner = self.runner(&built);
        LeakOutcome::of_runs(&copy, &mut runner, cases)?.record_in(judgement, self.cases);
        Ok(runner.hit_wall_limit)
    }
}

/// Returns the result and the input of each test case in which the program gave an answer, with
/// public test cases first. A run that crashed is left out, since it had no chance to free its
/// memory.
fn finished_runs(cases: &[JudgedCase]) -> Vec<(&CaseResult, &Input)> {
    let finished = (cases.iter()).filter(|case| case.result.finding.verdict.is_answer());
    let mut runs =
        Vec::from_iter(finished.filter_map(|case| Some((&case.result, case.input.as_ref()?))));
    runs.sort_by_key(|(result, _)| result.hidden);
    runs
}

impl LeakOutcome {
    /// Returns the outcome if no instrumented copy is needed, because the program passed no other
    /// test case or is not in C or C++. Returns `None` if the copy must be run.
    fn without_a_copy(cases: &[JudgedCase], family: Option<Family>) -> Option<Self> {
        if !finished_runs(cases).iter().any(|(result, _)| result.passed) {
            let message =
                "memory leaks are checked only after your program passes another test case";
            let finding = Finding::new(Verdict::Invalid, message).proven_if(true);
            return Some(Self::Judged(Box::new(finding), None));
        }
        (family != Some(Family::C)).then(|| Self::passed("this language frees memory by itself"))
    }

    /// Runs the other test `cases` again until one shows a leak. `runner` must run the instrumented
    /// `copy`.
    fn of_runs(
        copy: &InstrumentedCopy,
        runner: &mut dyn Runner,
        cases: &[JudgedCase],
    ) -> Result<Self, SandboxError> {
        let limits = runner.conditions().limits.with_time_scaled(TIME_SCALE);
        let (mut doubt, mut silent_runs) = (None, 0);
        for (result, input) in finished_runs(cases) {
            let run = runner.run(&input.clone().with_end_of_file(limits), limits)?;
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
                        "in {case}, the program calls `exit` while memory from {}, line {} is \
                         still in use",
                        site.file, site.line
                    ));
                }
                Some(LeakReport::Leaked { site, blocks, .. }) => {
                    let finding = leak(site, (!result.hidden).then_some(blocks), &case);
                    return Ok(Self::Judged(Box::new(finding), public_input(result)));
                }
                None => {
                    doubt.get_or_insert(format!(
                        "in {case}, the program did not finish while its memory was being tracked"
                    ));
                    silent_runs += 1;
                    if silent_runs == MOST_SILENT_RUNS {
                        break;
                    }
                }
            }
        }
        let doubt = doubt.or_else(|| {
            let (file, line) = copy.untracked_new.as_ref()?;
            Some(format!(
                "the grader cannot track the `new` in {file}, line {line}, which may be inside a \
                 macro"
            ))
        });
        Ok(doubt.map_or_else(|| Self::passed("all the memory is freed"), Self::Unchecked))
    }

    fn passed(message: &str) -> Self {
        Self::Judged(Box::new(Finding::new(Verdict::Correct, message)), None)
    }

    /// Writes this outcome into the judgement, as the result of each `[group.no_leaks]` test case.
    /// The judgement must list its results in the same order as `cases`.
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

/// Returns a test case's input for the feedback, without its output. Returns `None` for a hidden
/// test case.
fn public_input(result: &CaseResult) -> Option<Exchange> {
    let exchange = result.exchange.as_ref().filter(|_| !result.hidden)?;
    Some(Exchange {
        input: exchange.input.clone(),
        for_harness: exchange.for_harness,
        ..Exchange::default()
    })
}

/// Returns the finding for memory that is allocated at `site` and never freed. `blocks` is the
/// number of leaked blocks. It is `None` for a hidden test case, since the number would reveal what
/// that test case does.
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
    let detail = format!(
        "{line} | {code}\nIn {case}, {amount} that this line allocated had not been freed when \
         the program ended.\n{advice}"
    );
    (Finding::wrong(Bug::MemoryLeak, one_line(&message)).with_detail(detail)).proven_if(true)
}
