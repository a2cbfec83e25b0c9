//! Lists the system calls that Landlock does not restrict, and builds the seccomp filter that
//! rejects or fakes them.
//!
//! The filter is the same for every version of Landlock, so every kernel runs the rules that the
//! tests cover.

use libc::*;

use super::filter::{Answer, Argument, Filter};
use crate::sandbox::job::SandboxError;

/// The number by which seccomp identifies this processor architecture, or `None` if the grader has
/// no list of system calls for it.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xc000_00b7)
} else {
    None
};

/// The number of the newest system call that a job may use: `set_mempolicy_home_node`, from Linux
/// 5.17. All libraries can work without the later ones.
const NEWEST_CALL: c_long = 450;

const REFUSE: Answer = Answer::Fail(EPERM);

const CHANGES_OF_MODE: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

pub const SIGNALS: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

/// The calls that change a file's owner or times. The filter fakes their success, because tools
/// that copy files make them, and nothing depends on their effect.
const CHANGES_OF_OWNER_OR_TIME: &[c_long] = &[SYS_fchown, SYS_fchownat, SYS_utimensat];

#[cfg(target_arch = "x86_64")]
const OLD_CHANGES_OF_OWNER_OR_TIME: &[c_long] =
    &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];

/// The calls that the filter answers with "not supported", as some file systems do anyway.
/// `fallocate` is here because it can use disk space without changing a file's size.
const OPTIONAL_ON_FILES: &[c_long] = &[
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    SYS_getxattr,
    SYS_lgetxattr,
    SYS_fallocate,
];

/// The calls with which a job could get round the other rules or the limits. The filter answers
/// "not implemented", and libraries then fall back on older calls.
const BYPASSING_CALLS: &[c_long] = &[
    SYS_clone3,
    SYS_openat2,
    SYS_io_uring_setup,
    SYS_pidfd_send_signal,
    SYS_memfd_create,
    SYS_memfd_secret,
];

/// The calls for shared memory, message queues, semaphores and keys. These objects are shared with
/// the user's other processes, or remain after the job has ended.
const SHARED_OBJECTS: &[c_long] = &[
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_add_key,
    SYS_request_key,
    SYS_keyctl,
];

/// The calls with which a job could observe the kernel or other processes.
const OBSERVING_CALLS: &[c_long] = &[
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_syslog,
    SYS_inotify_add_watch,
    SYS_fanotify_init,
];

pub fn filter() -> Result<Filter, SandboxError> {
    let mut filter = filter_for_other_user()?;
    guard_files(&mut filter);
    guard_processes(&mut filter);
    Ok(filter)
}

/// Returns the part of the filter that is needed even when the job runs as another user. It leaves
/// out the rules on files and processes, which that user's lack of permissions already covers.
pub fn filter_for_other_user() -> Result<Filter, SandboxError> {
    let architecture = ARCHITECTURE.ok_or_else(|| {
        SandboxError("the sandbox works only on x86-64 and ARM64 processors".into())
    })?;
    let mut filter = Filter::new(architecture, NEWEST_CALL);
    filter.always(BYPASSING_CALLS, Answer::Fail(ENOSYS));
    filter.always(SHARED_OBJECTS, REFUSE);
    filter.always(OBSERVING_CALLS, REFUSE);
    // A process cannot leave the job's process group, so one signal kills the whole job.
    filter.always(&[SYS_setsid, SYS_setpgid, SYS_unshare, SYS_setns], REFUSE);
    guard_network(&mut filter);
    Ok(filter)
}

fn guard_files(filter: &mut Filter) {
    filter.always(CHANGES_OF_MODE, Answer::AskSupervisor);
    filter.always(CHANGES_OF_OWNER_OR_TIME, Answer::FakeSuccess);
    filter.always(OPTIONAL_ON_FILES, Answer::Fail(EOPNOTSUPP));
    filter.always(&[SYS_truncate], REFUSE);
    // These combinations of flags are rejected. Older versions of Landlock let a job empty a file
    // by opening it read-only with `O_TRUNC`, and let it open a file for `ioctl` alone.
    let unsafe_combinations = [
        O_RDONLY | O_TRUNC,
        O_RDWR | O_WRONLY,
        O_RDWR | O_WRONLY | O_TRUNC,
    ];
    let unsafe_flags = Argument {
        index: 2,
        mask: O_RDWR | O_WRONLY | O_TRUNC,
        one_of: &unsafe_combinations,
    };
    filter.when(SYS_openat, unsafe_flags, REFUSE);
    #[cfg(target_arch = "x86_64")]
    {
        filter.when(
            SYS_open,
            Argument {
                index: 1,
                ..unsafe_flags
            },
            REFUSE,
        );
        filter.always(OLD_CHANGES_OF_OWNER_OR_TIME, Answer::FakeSuccess);
    }
    // Only the `ioctl` requests for terminals are allowed. Some others can change the attributes of
    // a file that is open only for reading.
    let for_terminals = Argument {
        index: 1,
        mask: 0xff00,
        one_of: &[(b'T' as c_int) << 8],
    };
    filter.unless(SYS_ioctl, for_terminals, Answer::Fail(ENOTTY));
    filter.when(
        SYS_ioctl,
        exactly(1, &[TIOCSTI as c_int, TIOCSETD as c_int]),
        REFUSE,
    );
}

fn guard_network(filter: &mut Filter) {
    filter.always(&[SYS_socket, SYS_connect, SYS_bind], Answer::Fail(EACCES));
    // Datagram socket pairs are rejected, because either socket of such a pair can still send to
    // any named socket.
    let connected = Argument {
        index: 1,
        mask: 0xf,
        one_of: &[SOCK_STREAM, SOCK_SEQPACKET],
    };
    filter.unless(SYS_socketpair, connected, Answer::Fail(EACCES));
    filter.unless(SYS_socketpair, exactly(0, &[AF_UNIX]), Answer::Fail(EACCES));
}

fn guard_processes(filter: &mut Filter) {
    const F_SETOWN_EX: c_int = 15;
    filter.unless(
        SYS_clone,
        Argument {
            index: 0,
            mask: CLONE_NEWUSER,
            one_of: &[0],
        },
        REFUSE,
    );
    // `PTRACE_TRACEME` would make the supervisor the job's debugger, which would then have to reap
    // each of its threads.
    filter.when(SYS_ptrace, exactly(0, &[PTRACE_TRACEME as c_int]), REFUSE);
    filter.always(SIGNALS, Answer::AskSupervisor);
    filter.when(
        SYS_fcntl,
        exactly(1, &[F_SETOWN, F_SETOWN_EX, F_SETLEASE]),
        REFUSE,
    );
    filter.unless(SYS_prlimit64, exactly(0, &[0]), REFUSE);
    // These calls are faked. A job that lowered its own priority could wait for a processor for
    // ever without using up its time.
    filter.always(
        &[SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity],
        Answer::FakeSuccess,
    );
    filter.always(
        &[
            SYS_sched_setparam,
            SYS_sched_setscheduler,
            SYS_sched_setattr,
        ],
        REFUSE,
    );
}

fn exactly(index: usize, one_of: &[c_int]) -> Argument<'_> {
    Argument {
        index,
        mask: !0,
        one_of,
    }
}
