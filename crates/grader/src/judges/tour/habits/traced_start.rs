//! Confirms the dialogue of a program that prints few tours, by watching its search.
//!
//! A broken search says "no tour" to every way of typing, so its output cannot show which way is
//! right, and over a hundred would be tried. But if the search takes another course when either
//! coordinate of the start changes, then the program has read that start.

use super::convention::TypedPuzzle;
use super::evidence::ProbeEvidence;
use super::plan::ProbePlan;
use crate::judges::runner::Runner;
use crate::results::Verdict;
use crate::sandbox::SandboxError;
use crate::trace::{Event, Index};

/// The second and the third each change one coordinate. The last repeats the first, since a search
/// that chooses its moves at random takes another course whatever is typed.
const STARTS: [[i32; 2]; 4] = [[3, 1], [1, 1], [3, 3], [3, 1]];
/// Only the beginning of each run is compared.
const MOST_EVENTS: usize = 2000;

/// The calls that a run made and the cells that it used, each by its site.
type SearchSteps = Vec<(usize, Option<Index>)>;

/// Whether the program was seen to read the start, in the dialogue that `evidence` is about.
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

fn search_steps(events: &[Event]) -> SearchSteps {
    let steps = events.iter().filter_map(|event| match *event {
        Event::Access(access) => Some((access.site, Some(access.index))),
        Event::Add { site, item, .. } => Some((site, Some(item))),
        Event::Call { site, .. } => Some((site, None)),
        _ => None,
    });
    steps.take(MOST_EVENTS).collect()
}
