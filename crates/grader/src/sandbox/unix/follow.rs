//! Feeds and measures a job until it ends.

use std::{io, thread};

use super::running::{Running, SHORTEST_PAUSE};
use super::typist::{Typing, Typist};
use crate::sandbox::job::{Ending, Run, SandboxError};

/// After this many events in a row, output is left to gather, since it is the program that pays
/// for waking us at every line.
const LONGEST_STREAK: u64 = 64;

/// Unless `watch_input`, the job is never seen to wait.
pub fn follow(mut running: Running<'_>, watch_input: bool) -> Result<Run, SandboxError> {
    let mut typist = Typist::new(running.job, watch_input);
    let stopped = until_it_ends(&mut running, &mut typist).map_err(SandboxError::lost)?;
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
        asked_at: typist.asked_at(),
    })
}

/// Returns when the job has ended, or with the reason to stop it.
fn until_it_ends(running: &mut Running, typist: &mut Typist) -> io::Result<Option<Ending>> {
    let (mut pause, mut streak) = (SHORTEST_PAUSE, 0_u64);
    loop {
        let eventful = running.await_event(pause, typist.has_keys())?;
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
        if running.output.flooded {
            return Ok(Some(Ending::OutputLimit));
        }
        if running.group.leader_has_ended()? {
            return Ok(None);
        }
        let due = running.meter.is_due();
        if due && let Some(ending) = running.measure() {
            return Ok(Some(ending));
        }
        // While output pours in, looking after every line would cost more than the program does.
        if due || !eventful {
            match typist.attend(running, due)? {
                Typing::Stop => return Ok(Some(Ending::WaitingForInput)),
                Typing::Typed => pause = SHORTEST_PAUSE,
                Typing::Nothing => {}
            }
        }
        typist.press_keys(&running.terminal)?;
    }
}
