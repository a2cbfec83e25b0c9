//! The system calls that reach past Landlock, and how each is answered.
//!
//! Nothing here depends on the version of Landlock, so every kernel runs the rules that are tested.

use libc::*;

use super::filter::{Answer, Argument, Filter};
use crate::sandbox::job::SandboxError;

/// The kernel's name for this architecture, if its calls are listed here.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xc000_00b7)
} else {
    None
};

/// `set_mempolicy_home_node`, of Linux 5.17. Libraries can all do without what came later.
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

/// Tools that copy files make these calls, and nothing depends on their effect.
const CHANGES_OF_OWNER_OR_TIME: &[c_long] = &[SYS_fchown, SYS_fchownat, SYS_utimensat];

#[cfg(target_arch = "x86_64")]
const OLD_CHANGES_OF_OWNER_OR_TIME: &[c_long] =
    &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];

/// A file system may lack any of these. `fallocate` can take space without growing a file.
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

/// Ways around the other rules or around the limits. Callers take them for missing, and fall back.
const DETOURS: &[c_long] = &[
    SYS_clone3,
    SYS_openat2,
    SYS_io_uring_setup,
    SYS_pidfd_send_signal,
    SYS_memfd_create,
    SYS_memfd_secret,
];

/// What is shared with the user's other processes, or outlasts the job.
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

/// Views into the kernel and into what others do.
const WINDOWS_ON_THE_SYSTEM: &[c_long] = &[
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

/// The rules that a change of user does not make needless.
pub fn filter_for_other_user() -> Result<Filter, SandboxError> {
    let architecture = ARCHITECTURE
        .ok_or_else(|| SandboxError("programs can be contained only on x86-64 and ARM64".into()))?;
    let mut filter = Filter::new(architecture, NEWEST_CALL);
    filter.always(DETOURS, Answer::Fail(ENOSYS));
    filter.always(SHARED_OBJECTS, REFUSE);
    filter.always(WINDOWS_ON_THE_SYSTEM, REFUSE);
    // With no way out of its group, the whole job is killed by one signal.
    filter.always(&[SYS_setsid, SYS_setpgid, SYS_unshare, SYS_setns], REFUSE);
    guard_network(&mut filter);
    Ok(filter)
}

fn guard_files(filter: &mut Filter) {
    filter.always(CHANGES_OF_MODE, Answer::AskSupervisor);
    filter.always(CHANGES_OF_OWNER_OR_TIME, Answer::Pretend);
    filter.always(OPTIONAL_ON_FILES, Answer::Fail(EOPNOTSUPP));
    filter.always(&[SYS_truncate], REFUSE);
    // Older Landlock lets a file be emptied by opening it to read, and opened for `ioctl` alone.
    let sly = [
        O_RDONLY | O_TRUNC,
        O_RDWR | O_WRONLY,
        O_RDWR | O_WRONLY | O_TRUNC,
    ];
    let sly_flags = Argument {
        index: 2,
        mask: O_RDWR | O_WRONLY | O_TRUNC,
        one_of: &sly,
    };
    filter.when(SYS_openat, sly_flags, REFUSE);
    #[cfg(target_arch = "x86_64")]
    {
        filter.when(
            SYS_open,
            Argument {
                index: 1,
                ..sly_flags
            },
            REFUSE,
        );
        filter.always(OLD_CHANGES_OF_OWNER_OR_TIME, Answer::Pretend);
    }
    // Only a terminal's controls: others change the attributes of files that are open to read.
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
    // One of a pair of datagram sockets can still write to any named socket.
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
    // This would make the supervisor a debugger, which must then reap every thread.
    filter.when(SYS_ptrace, exactly(0, &[PTRACE_TRACEME as c_int]), REFUSE);
    filter.always(SIGNALS, Answer::AskSupervisor);
    filter.when(
        SYS_fcntl,
        exactly(1, &[F_SETOWN, F_SETOWN_EX, F_SETLEASE]),
        REFUSE,
    );
    filter.unless(SYS_prlimit64, exactly(0, &[0]), REFUSE);
    // A job that lowered its own priority could keep a place in the queue for ever.
    filter.always(
        &[SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity],
        Answer::Pretend,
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
