//! Cleans up when the grader receives Ctrl+C or another signal to stop.

use std::{io, mem, ptr, thread};

use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::text::remove_temp_folders_and;

/// Starts a thread that waits for a signal to stop. The thread then calls `hook`, removes the
/// temporary folders, and lets the signal end the process.
pub fn clear_up_when_interrupted(hook: fn()) -> io::Result<()> {
    let wanted = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
    let mut signals = Signals::new(wanted.into_iter().filter(|&signal| !is_ignored(signal)))?;
    thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            hook();
            remove_temp_folders_and(|| drop(emulate_default_handler(signal)));
        }
    })?;
    Ok(())
}

/// Whether the process was started with `signal` set to be ignored, as `nohup` does for `SIGHUP`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: the structure is plain numbers, and a null action only asks for the present one.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
