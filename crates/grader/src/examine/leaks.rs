//! Judges `[group.no_leaks]`. It repeats the other groups' cases with a copy of the program that reports
//! the memory which it never frees.

use super::examiner::{ExamineError, Examiner};
use crate::assignment::MustNotLeak;
use crate::build::{Program, Sources, Variant};
use crate::judges::{Case, JudgedCase, Judgement, Runner};
use crate::leaks::{AllocationSite, InstrumentedCopy, LeakReport};
use crate::results::{Bug, CaseResult, Doubt, Exchange, Finding, Verdict};
use crate::source::Family;
use crate::text::{counted, one_line};

/// The copy is not optimised, so it gets this many times the usual time.
const TIME_SCALE: f64 = 3.0;
/// A copy that has failed to report this often would only fail again.
const MOST_SILENT_RUNS: usize = 3;
const LONGEST_QUOTED_LINE: usize = 200;

/// What the runs of the copy showed.
enum Outcome {
    Judged(Box<Finding>, Option<Exchange>),
    /// The program gets the points, and a person is asked. This is the reason.
    Unchecked(String),
}

pub fn is_leak_case(case: &Case) -> bool {
    case.task.get::<MustNotLeak>().is_some()
}

/// Fills in the result of each leak case. The judgement's cases are in the order of the examiner's.
/// Returns whether a run hit its limit on the clock, so that the result may not be repeatable.
pub(super) fn check(
    examiner: &Examiner,
    sources: &Sources,
    program: &Program,
    judgement: &mut Judgement,
) -> Result<bool, ExamineError> {
    // Under `check --case no-leaks`, the other cases have not been run yet.
    let others = match examiner.cases.iter().all(is_leak_case) {
        true => Some(
            (examiner.assignment)
                .judge_program(&mut examiner.runner(program), examiner.other_cases)?,
        ),
        false => None,
    };
    let mut hit_wall_limit = false;
    let cases = &others.as_ref().unwrap_or(judgement).cases;
    let (finding, exchange) = match outcome(examiner, sources, cases, &mut hit_wall_limit)? {
        Outcome::Judged(finding, exchange) => (*finding, exchange),
        Outcome::Unchecked(reason) => {
            judgement.notes.push(format!(
                "Your program could not be checked for leaks: {reason}."
            ));
            judgement.doubts.push(Doubt::LeaksUnchecked { reason });
            (
                Finding::new(Verdict::Correct, "leaks could not be checked"),
                None,
            )
        }
    };
    for (case, judged) in examiner.cases.iter().zip(&mut judgement.cases) {
        if is_leak_case(case) {
            judged.result = CaseResult {
                exchange: exchange.clone(),
                ..case.result(finding.clone())
            };
        }
    }
    Ok(hit_wall_limit)
}

fn outcome(
    examiner: &Examiner,
    sources: &Sources,
    cases: &[JudgedCase],
    hit_wall_limit: &mut bool,
) -> Result<Outcome, ExamineError> {
    let judged = |finding| Ok(Outcome::Judged(Box::new(finding), None));
    // A run that crashed had no chance to free anything.
    let finished = cases
        .iter()
        .filter(|case| case.result.finding.verdict.is_answer());
    let mut runs =
        Vec::from_iter(finished.filter_map(|case| Some((&case.result, case.input.as_ref()?))));
    // A student can repeat a public case, so those come first.
    runs.sort_by_key(|(result, _)| result.hidden);
    if !runs.iter().any(|(result, _)| result.passed) {
        let message = "leaks are checked only once another test case passes";
        return judged(Finding::new(Verdict::Invalid, message).proven_if(true));
    }
    if examiner.assignment.languages[&sources.language].family != Some(Family::C) {
        return judged(Finding::new(
            Verdict::Correct,
            "this language frees memory by itself",
        ));
    }
    let copy = InstrumentedCopy::of(sources);
    let Ok(program) = examiner
        .builder
        .build(&copy.sources, Variant::Traced)?
        .program
    else {
        return Ok(Outcome::Unchecked(
            "it does not compile with the code that counts its memory".into(),
        ));
    };
    let mut runner = examiner.runner(&program);
    let limits = runner.conditions().limits.with_time_scaled(TIME_SCALE);
    let (mut doubt, mut silent_runs) = (None, 0);
    for (result, input) in runs {
        let run = runner.run(&input.clone().then_the_end(limits), limits)?;
        *hit_wall_limit |= runner.hit_wall_limit;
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
                let blocks = (!result.hidden).then_some(blocks);
                let exchange = result.exchange.as_ref().filter(|_| !result.hidden);
                let exchange = exchange.map(|exchange| Exchange {
                    input: exchange.input.clone(),
                    for_harness: exchange.for_harness,
                    ..Exchange::default()
                });
                return Ok(Outcome::Judged(
                    Box::new(leak(site, blocks, &case)),
                    exchange,
                ));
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
    match doubt {
        Some(reason) => Ok(Outcome::Unchecked(reason)),
        None => judged(Finding::new(Verdict::Correct, "all the memory is freed")),
    }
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
            "Each block from this line needs a `{word}`, both when it is no longer used and before the program ends."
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
