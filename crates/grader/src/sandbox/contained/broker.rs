//! Decides the system calls that the seccomp filter passes to the supervisor: sending a signal, and
//! changing a file's permissions. A job may do both to its own processes and files, but to no
//! others.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{io, mem};

use libc::{c_int, c_long, seccomp_notif};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;

use super::syscalls::SIGNALS;
use crate::sandbox::unix::EXTERNAL_SIGNALS;

pub struct Broker {
    pub listener: OwnedFd,
    /// The id of the job's first process. It is also the id of the job's process group and session,
    /// which none of its processes can leave.
    pub leader: Pid,
    /// The job's folder, with all symbolic links resolved.
    pub folder: PathBuf,
}

impl Broker {
    /// Receives one system call from the job and answers it. Errors are ignored, because receiving
    /// and answering fail only if the calling process has ended in the meantime.
    pub fn answer_one(&self) {
        let listener = self.listener.as_raw_fd();
        // SAFETY: the structure is plain numbers, and the kernel wants it zeroed.
        let mut call: seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: this request fills in a `seccomp_notif`.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) } != 0 {
            return;
        }
        let (decision, flags) = if SIGNALS.contains(&c_long::from(call.data.nr)) {
            // A signal's arguments are in registers, so the job cannot change them after this
            // check. The kernel can safely carry out the call.
            (
                self.permit_signal(&call),
                libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            )
        } else {
            // The job could change a path in its memory after the check, so the supervisor changes
            // the permissions itself.
            (self.change_mode(&call), 0)
        };
        let (error, flags) = match decision {
            Ok(()) => (0, flags),
            Err(error) => (-error.raw_os_error().unwrap_or(libc::EINVAL), 0),
        };
        let answer = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error,
            flags,
        };
        // SAFETY: this request reads a `seccomp_notif_resp`.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &answer) };
    }

    fn permit_signal(&self, call: &seccomp_notif) -> io::Result<()> {
        let leader = self.leader.as_raw_pid();
        let [target, second, third, ..] = call.data.args.map(|argument| argument as c_int);
        let names_a_thread =
            [libc::SYS_tgkill, libc::SYS_rt_tgsigqueueinfo].contains(&call.data.nr.into());
        let signal = if names_a_thread { third } else { second };
        let reaches_leader = [0, leader, -leader].contains(&target)
            || Path::new(&format!("/proc/{leader}/task/{target}")).exists();
        let permitted = if reaches_leader {
            // The job may not send itself one of these signals, because the grader would take its
            // death for a fault of the machine.
            !EXTERNAL_SIGNALS.contains(&signal)
        } else {
            // SAFETY: the call touches no memory.
            target > 0 && unsafe { libc::getsid(target) } == leader
        };
        if permitted {
            Ok(())
        } else {
            Err(Errno::PERM.into())
        }
    }

    fn change_mode(&self, call: &seccomp_notif) -> io::Result<()> {
        let caller = PathBuf::from(format!("/proc/{}", call.pid));

        let [first, second, third, ..] = call.data.args;
        let (path, mode) = match c_long::from(call.data.nr) {
            libc::SYS_fchmod => (descriptor(&caller, first), second),
            libc::SYS_fchmodat => (
                descriptor(&caller, first).join(path_at(&caller, second)?),
                third,
            ),
            _ => (caller.join("cwd").join(path_at(&caller, first)?), second),
        };
        // The file is opened first, so that the job cannot swap a symbolic link between the check
        // and the change.
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
        let place = fs::read_link(&handle)?;
        if !place
            .parent()
            .is_some_and(|parent| parent.starts_with(&self.folder))
        {
            return Err(Errno::PERM.into());
        }
        fs::set_permissions(handle, PermissionsExt::from_mode(mode as u32 & 0o777))
    }
}

/// Returns the path in `/proc` that leads to the file behind the caller's descriptor `number`.
/// `AT_FDCWD` stands for the caller's working folder.
fn descriptor(caller: &Path, number: u64) -> PathBuf {
    match number as c_int {
        libc::AT_FDCWD => caller.join("cwd"),
        number => caller.join(format!("fd/{number}")),
    }
}

/// Reads the path that is stored at `address` in the caller's memory. A leading `/proc/self` is
/// replaced by the caller's own folder in `/proc`, since it would otherwise mean the supervisor.
fn path_at(caller: &Path, address: u64) -> io::Result<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = File::open(caller.join("mem"))?.read_at(&mut bytes, address)?;
    let text = CStr::from_bytes_until_nul(&bytes[..length]).map_err(|_| Errno::NAMETOOLONG)?;
    let path = Path::new(OsStr::from_bytes(text.to_bytes()));
    Ok(path
        .strip_prefix("/proc/self")
        .map_or_else(|_| path.to_owned(), |rest| caller.join(rest)))
}
