//! The process group of a job. This module kills the group's processes, and collects the exit
//! status and resource use of the job's first process, which is called the leader.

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

/// The number of bytes in one unit of `ru_maxrss`, the peak memory use that the system reports.
const PEAK_UNIT_BYTES: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// The signals with which a user or the system ends a program. A bug in the program does not cause
/// them.
pub const EXTERNAL_SIGNALS: [i32; 5] = [
    libc::SIGKILL,
    libc::SIGTERM,
    libc::SIGINT,
    libc::SIGHUP,
    libc::SIGQUIT,
];

/// A job's process group. The leader is not reaped until the group has been killed, so that the
/// system cannot give its id to an unrelated process in between.
pub struct ProcessGroup {
    leader: Pid,
    reaped: bool,
}

pub struct Exit {
    pub status: ExitStatus,
    pub usage: Usage,
}

impl ProcessGroup {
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

    /// Kills every process in the group. An error is ignored, because it only means that the
    /// processes have already ended.
    pub fn kill(&self) {
        let _ = kill_process_group(self.leader, Signal::KILL);
    }

    /// Kills the job's processes that have moved to another process group in the same session, as
    /// the `timeout` command does.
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
        // SAFETY: the pointer is to a live `rusage`.
        unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut ours) };
        // A child's peak memory starts at the size of its parent, the grader. The peak therefore
        // counts as the job's own only if it is more than twice the grader's.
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

impl Drop for ProcessGroup {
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
