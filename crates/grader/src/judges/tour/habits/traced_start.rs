//! Confirms the input format of a program that prints few tours, by tracing its search.
//!
//! A broken search says "no tour" whatever the input format, so its output cannot show which format
//! is right, and over a hundred would be tried. But if the search takes different steps when either
//! coordinate of the start changes, then the program has read the start.

use super::convention::TypedPuzzle;
use super::evidence::ProbeEvidence;
use super::plan::ProbePlan;
use crate::judges::runner::Runner;
use crate::results::Verdict;
use crate::sandbox::SandboxError;
use crate::trace::{Index, TraceEvent};

/// The starting squares to trace. The second and the third each change one coordinate of the first.
/// The last repeats the first, to detect a search that chooses its moves at random and so differs
/// on every run.
const STARTS: [[i32; 2]; 4] = [[3, 1], [1, 1], [3, 3], [3, 1]];
/// The number of steps that are compared at the beginning of each trace.
const MOST_EVENTS: usize = 2000;

/// The function calls and array accesses of one run. Each has its place in the source, and an
/// access also has its index.
type SearchSteps = Vec<(usize, Option<Index>)>;

/// Whether tracing shows that the program reads the starting square, when it is given the input
/// format of `evidence`.
pub fn is_read(
    program: &mut dyn Runner,
    plan: &ProbePlan,
    evidence: &ProbeEvidence,
) -> Result<bool, SandboxError> {
    let wants_more_input = evidence.probes.iter().any(|probe| {
        let verdict = probe.reply.failure.as_ref().map(|failure| failure.verdict);
        verdict == Some(Verdict::WaitingForInput) && !probe.reply.has_answer()
    });
    let misreads_the_size = evidence.has_clues() && !evidence.follows_the_size();
    if !plan.has_the_usual_probes() || wants_more_input || misreads_the_size {
        return Ok(false);
    }
    let limits = plan.thorough_limits(program.conditions());
    let mut runs: Vec<SearchSteps> = Vec::new();
    for (place, start) in STARTS.into_iter().enumerate() {
        let input = evidence.dialogue.input(TypedPuzzle {
            sides: [5, 5],
            start,
        });
        let Some(trace) = program.trace(&input, limits)? else {
            return Ok(false);
        };
        let steps = search_steps(&trace.events);
        if runs.contains(&steps) != STARTS[..place].contains(&start) {
            return Ok(false);
        }
        runs.push(steps);
    }
    Ok(true)
}

fn search_steps(events: &[TraceEvent]) -> SearchSteps {
    let steps = events.iter().filter_map(|event| match *event {
        TraceEvent::Access(access) => Some((access.site, Some(access.index))),
        TraceEvent::Add { site, item, .. } => Some((site, Some(item))),
        TraceEvent::Call { site, .. } => Some((site, None)),
        _ => None,
    });
    steps.take(MOST_EVENTS).collect()
}
