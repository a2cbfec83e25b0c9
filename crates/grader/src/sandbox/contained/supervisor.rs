//! The main loop of a supervisor process. The supervisor receives one job at a time from the
//! grader, starts it under Landlock and seccomp, decides the system calls that seccomp passes on,
//! and cleans up when the job ends.

use std::io::{self, BufRead, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::{fs, thread};

use landlock::RulesetCreated;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::broker::Broker;
use super::filter::Filter;
use super::{files, links, syscalls, wire};
use crate::sandbox::job::{Job, Run, SandboxError};
use crate::sandbox::unix::{Launch, follow};

/// How many threads the kernel allows the user beyond the job's own limit. This margin leaves room
/// for the user's other programs to start threads while the job runs.
const SPARE_TASKS: u64 = 2048;

/// Reads jobs from stdin until it closes. Runs each job, and writes its result to stdout.
pub fn serve() -> io::Result<()> {
    // SAFETY: these calls install no signal handler.
    unsafe {
        // Signals are ignored, so that only the closing of stdin ends a supervisor and it always
        // cleans up first.
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
            libc::signal(signal, libc::SIG_IGN);
        }
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
    // Orphaned processes of the job become children of the supervisor, so that it can still count
    // them and wait for them.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    // The kernel does not limit the number of root's processes. A supervisor run by root therefore
    // raises its own priority, so that it can still stop a fork bomb. For other users the call
    // fails, which is harmless.
    let priority = rustix::process::getpriority_process(None)?;
    let _ = rustix::process::setpriority_process(None, -20);

    while !io::stdin().lock().fill_buf()?.is_empty() {
        let (job, private) = wire::read_request(io::stdin().lock())?;
        let outcome = supervise(&job, &private, priority);
        reap_all();
        let outcome = outcome.and_then(|run| links::remove_unsafe_files(&job).map(|()| run));
        wire::write_reply(io::stdout().lock(), outcome)?;
    }
    Ok(())
}

fn reap_all() {
    while rustix::process::wait(WaitOptions::empty()).is_ok() {}
}

fn supervise(job: &Job, private: &[PathBuf], priority: i32) -> Result<Run, SandboxError> {
    let mut launch = Launch::prepare(job)?;
    let folder = launch
        .folder()
        .canonicalize()
        .map_err(SandboxError::cannot("find the job's folder"))?;
    let mut rules = Some(files::rules(job, &folder, launch.terminal(), private)?);
    let filter = syscalls::filter()?;
    let task_limit = task_limit(job);
    let (ours, theirs) =
        UnixStream::pair().map_err(SandboxError::cannot("connect to a program"))?;
    let confine = move || {
        let rules = rules.take().ok_or(io::ErrorKind::InvalidInput)?;
        rustix::process::setpriority_process(None, priority)?;
        confine_self(rules, &filter, task_limit, &theirs)
    };
    // SAFETY: a supervisor has only one thread between jobs, so the forked child may allocate and
    // take locks.
    unsafe { launch.command.pre_exec(confine) };
    let running = launch.start().map_err(explain_busy_listener)?;

    // The descriptor of the job's folder in /proc is kept open, because the Landlock rule for that
    // folder refers to an inode that exists only while it is open.
    let [listener, _own_proc] =
        receive(&ours).map_err(SandboxError::cannot("take over a program's requests"))?;
    let leader = running.leader();
    let broker = Broker {
        listener,
        leader,
        folder,
    };
    let guard = thread::Builder::new()
        .spawn(move || guard(&broker, leader))
        .map_err(SandboxError::cannot("start a thread"))?;
    let outcome = follow(running, true);
    // The guard thread ends when the job's last process has been reaped.
    reap_all();
    let _ = guard.join();
    outcome
}

/// Applies the process limit, the Landlock rules and the seccomp filter to the current process. It
/// runs in the forked child just before `exec`, and sends the seccomp listener to the supervisor.
fn confine_self(
    rules: RulesetCreated,
    filter: &Filter,
    task_limit: Option<u64>,
    parent: &UnixStream,
) -> io::Result<()> {
    if task_limit.is_some() {
        rustix::process::setrlimit(
            Resource::Nproc,
            Rlimit {
                current: task_limit,
                maximum: task_limit,
            },
        )?;
    }
    let own_proc = files::enforce(rules)?;
    drop_capabilities()?;
    let listener = filter.install_with_listener()?;
    send(parent, [listener, own_proc])
}

fn drop_capabilities() -> io::Result<()> {
    // Landlock has already forbidden new privileges, so root cannot regain any capability. But
    // root's attempt to regain them at each `exec` would turn address randomisation back on, and
    // this bit prevents the attempt. The call fails for other users, who do not need it.
    let _ = rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
    let none = CapabilitySet::empty();
    Ok(rustix::thread::set_capabilities(
        None,
        CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        },
    )?)
}

/// Returns the value for the kernel's limit on threads (`RLIMIT_NPROC`). The kernel counts all of a
/// user's threads, not only the job's, so this limit is a generous backup for the one that the
/// meter enforces.
fn task_limit(job: &Job) -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let on_the_machine: u64 = load.split_once('/')?.1.split(' ').next()?.parse().ok()?;
    let ceiling = rustix::process::getrlimit(Resource::Nproc)
        .maximum
        .unwrap_or(u64::MAX);
    Some(ceiling.min(on_the_machine + job.limits.processes + SPARE_TASKS))
}

/// Replaces a "resource busy" error with a message that names its cause: a process can have only
/// one seccomp listener, and this one has a listener already. Other errors are returned unchanged.
fn explain_busy_listener(error: SandboxError) -> SandboxError {
    if error
        .0
        .ends_with(&io::Error::from_raw_os_error(libc::EBUSY).to_string())
    {
        let reason = "something else already answers this process's system calls (seccomp \
             notifications), as LXD does, and WSL with mirrored networking. In WSL, take \
             `networkingMode=mirrored` out of .wslconfig and run `wsl --shutdown`";
        return SandboxError(reason.into());
    }
    error
}

/// Answers the system calls that seccomp passes on from the job, until the job has no process left.
/// If the grader dies first, which closes the supervisor's stdin, this kills the job.
fn guard(broker: &Broker, leader: Pid) {
    let grader_pipe = rustix::stdio::stdin();
    loop {
        let mut sources = [
            PollFd::new(&grader_pipe, PollFlags::IN),
            PollFd::new(&broker.listener, PollFlags::IN),
        ];
        let polled = rustix::io::retry_on_intr(|| poll(&mut sources, None));
        if polled.is_err() || !sources[0].revents().is_empty() {
            let _ = rustix::process::kill_process_group(leader, Signal::KILL);
            return;
        }
        if !sources[1].revents().contains(PollFlags::IN) {
            // The job has no process left.
            return;
        }
        broker.answer_one();
    }
}

fn send(socket: &UnixStream, descriptors: [OwnedFd; 2]) -> io::Result<()> {
    let borrowed = descriptors.each_ref().map(AsFd::as_fd);
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&borrowed));
    rustix::net::sendmsg(
        socket,
        &[IoSlice::new(&[0])],
        &mut control,
        SendFlags::empty(),
    )?;
    Ok(())
}

fn receive(socket: &UnixStream) -> io::Result<[OwnedFd; 2]> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    rustix::net::recvmsg(
        socket,
        &mut [IoSliceMut::new(&mut [0])],
        &mut control,
        RecvFlags::DONTWAIT,
    )?;
    let descriptors: Vec<OwnedFd> = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    };
    descriptors
        .try_into()
        .map_err(|_| io::ErrorKind::UnexpectedEof.into())
}
