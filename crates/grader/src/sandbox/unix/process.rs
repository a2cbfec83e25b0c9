//! A job's group of processes: ending them, and learning how the first one ended.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::time::Duration;
use std::{io, mem};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::host;
use crate::sandbox::job::Death;
use crate::sandbox::meter::Usage;

/// The unit of `ru_maxrss`.
const PEAK_UNIT_BYTES: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// The signals by which people and systems end a program. No fault of its own sends them.
pub const FROM_OUTSIDE: [i32; 5] = [
    libc::SIGKILL,
    libc::SIGTERM,
    libc::SIGINT,
    libc::SIGHUP,
    libc::SIGQUIT,
];

/// The leader stays unreaped until the group is killed, so that its id cannot pass to a stranger.
pub struct Group {
    leader: Pid,
    reaped: bool,
}

pub struct Exit {
    pub status: ExitStatus,
    pub usage: Usage,
}

impl Group {
    pub fn led_by(child: &Child) -> Self {
        Self {
            leader: Pid::from_child(child),
            reaped: false,
        }
    }

    pub fn leader(&self) -> Pid {
        self.leader
    }

    pub fn leader_has_ended(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.leader), options)?.is_some())
    }

    /// Like the sweep below, it fails only for processes that have ended already.
    pub fn kill(&self) {
        let _ = kill_process_group(self.leader, Signal::KILL);
    }

    /// Kills the processes that have moved to other groups of the session, as `timeout` does.
    pub fn sweep(&self) {
        for member in host::members(self.leader) {
            let _ = kill_process(member, Signal::KILL);
        }
    }

    pub fn reap(&mut self) -> io::Result<Exit> {
        let mut status = 0;
        // SAFETY: `rusage` is plain numbers, for which zero is a value.
        let (mut theirs, mut ours): (libc::rusage, libc::rusage) = unsafe { mem::zeroed() };
        // SAFETY: the pointers are to live values of the right types.
        while unsafe { libc::wait4(self.leader.as_raw_pid(), &mut status, 0, &mut theirs) } < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        self.reaped = true;
        // SAFETY: as above.
        unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut ours) };
        // A child's peak starts at its parent's size, so only a clearly higher one is its own.
        let peak = if theirs.ru_maxrss > ours.ru_maxrss * 2 {
            theirs.ru_maxrss
        } else {
            0
        };
        let usage = Usage {
            cpu: duration(theirs.ru_utime) + duration(theirs.ru_stime),
            memory_bytes: peak as u64 * PEAK_UNIT_BYTES,
            ..Usage::default()
        };
        Ok(Exit {
            status: ExitStatus::from_raw(status),
            usage,
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.reaped {
            self.kill();
            let _ = self.reap();
        }
    }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

pub fn death_by(signal: i32) -> Death {
    Death {
        name: signal_name(signal),
        is_abort: signal == libc::SIGABRT,
    }
}

fn signal_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGSEGV => "a segmentation fault (SIGSEGV)",
        libc::SIGABRT => "an abort (SIGABRT)",
        libc::SIGFPE => "an arithmetic error (SIGFPE)",
        libc::SIGILL => "an illegal instruction (SIGILL)",
        libc::SIGBUS => "a bus error (SIGBUS)",
        libc::SIGTRAP => "a trap (SIGTRAP)",
        libc::SIGSYS => "a forbidden system call (SIGSYS)",
        libc::SIGPIPE => "a broken pipe (SIGPIPE)",
        libc::SIGALRM => "an alarm (SIGALRM)",

        _ => return format!("signal {signal}"),
    };
    name.to_owned()
}
