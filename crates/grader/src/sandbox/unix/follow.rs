//! The loop that runs while a job does. It collects the job's output, checks its limits and types
//! its input, until the job ends or must be stopped.

use std::{io, thread};

use super::input_feeder::{FeedResult, InputFeeder};
use super::running::{Running, SHORTEST_PAUSE};
use crate::sandbox::job::{Ending, Run, SandboxError};

/// After this many wake-ups in a row with new output, the loop sleeps briefly and lets output
/// accumulate. Waking the grader for every line would add to the program's own processor time.
const LONGEST_STREAK: u64 = 64;

/// Follows a started job to its end, and returns what it did. If `watch_input` is `false`, the
/// sandbox does not try to detect when the job waits for input.
pub fn follow(mut running: Running<'_>, watch_input: bool) -> Result<Run, SandboxError> {
    let mut input_feeder = InputFeeder::new(running.job, watch_input);
    let stopped = until_it_ends(&mut running, &mut input_feeder).map_err(SandboxError::lost)?;
    let exit = running.stop().map_err(SandboxError::lost)?;
    let ending = match stopped {
        Some(ending) => ending,
        None => running.own_ending(&exit)?,
    };
    Ok(Run {
        files: running.folder.read_files(running.job),
        stdout: running.output.stdout,
        stderr: running.output.stderr,
        cpu: exit.usage.cpu.max(running.meter.cpu()),
        ending,
        asked_at: input_feeder.asked_at(),
    })
}

/// Loops until the job exits by itself, which returns `None`, or must be stopped, which returns the
/// reason.
fn until_it_ends(
    running: &mut Running,
    input_feeder: &mut InputFeeder,
) -> io::Result<Option<Ending>> {
    let (mut pause, mut streak) = (SHORTEST_PAUSE, 0_u64);
    loop {
        let eventful = running.await_event(pause, input_feeder.has_keys())?;
        if eventful {
            pause = SHORTEST_PAUSE;
            streak += 1;
        } else {
            pause = (pause + pause / 4).min(running.meter.interval);
            streak = 0;
        }
        if streak > LONGEST_STREAK {
            thread::sleep(SHORTEST_PAUSE);
        }
        running.collect_output()?;
        if running.output.is_over_limit {
            return Ok(Some(Ending::OutputLimit));
        }
        if running.group.leader_has_ended()? {
            return Ok(None);
        }
        let due = running.meter.is_due();
        if due && let Some(ending) = running.measure() {
            return Ok(Some(ending));
        }
        // While output keeps arriving, the check for a waiting program is made only with each
        // measurement. A check after every line would take longer than the program itself.
        if due || !eventful {
            match input_feeder.feed_if_wanted(running, due)? {
                FeedResult::Stop => return Ok(Some(Ending::WaitingForInput)),
                FeedResult::Typed => pause = SHORTEST_PAUSE,
                FeedResult::Nothing => {}
            }
        }
        input_feeder.press_keys(&running.terminal)?;
    }
}
