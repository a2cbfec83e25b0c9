//! The process that confines one job at a time, answers for it, and clears up after it.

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

/// How many more threads the user may start while a job runs, before its forks fail.
const SPARE_TASKS: u64 = 2048;

/// Reads each job from stdin, runs it, and writes what it did to stdout.
pub fn serve() -> io::Result<()> {
    // SAFETY: no handler is involved.
    unsafe {
        // The end of stdin is what ends a supervisor, so that it always clears up first.
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
            libc::signal(signal, libc::SIG_IGN);
        }
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
    // Orphans come to us, so that they are still counted, and can be waited for.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    // Root has no limit on processes, but may put itself ahead of a crowd of them. Others may not.
    let priority = rustix::process::getpriority_process(None)?;
    let _ = rustix::process::setpriority_process(None, -20);

    while !io::stdin().lock().fill_buf()?.is_empty() {
        let (job, private) = wire::read_request(io::stdin().lock())?;
        let outcome = supervise(&job, &private, priority);
        reap_all();
        let outcome = outcome.and_then(|run| links::defuse(&job).map(|()| run));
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
    // SAFETY: between jobs a supervisor has one thread, so the child may do anything.
    unsafe { launch.command.pre_exec(confine) };
    let running = launch.start().map_err(name_a_busy_listener)?;

    // Landlock knows the job's folder in /proc by an inode that lasts only while it is held open.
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
    // The thread ends when the last process is reaped.
    reap_all();
    let _ = guard.join();
    outcome
}

/// Runs in the child, just before it becomes the job.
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
    // Landlock has ruled out new privileges, so root cannot regain any. But its mere claim to them
    // at each `exec` would turn address randomisation back on. Other users may not set this bit.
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

/// The kernel counts all of a user's threads, so its limit can only be a loose one behind ours.
fn task_limit(job: &Job) -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let on_the_machine: u64 = load.split_once('/')?.1.split(' ').next()?.parse().ok()?;
    let ceiling = rustix::process::getrlimit(Resource::Nproc)
        .maximum
        .unwrap_or(u64::MAX);
    Some(ceiling.min(on_the_machine + job.limits.processes + SPARE_TASKS))
}

/// A process can have only one seccomp listener, and the system's word for that says little.
fn name_a_busy_listener(error: SandboxError) -> SandboxError {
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

/// Answers the job's requests until the grader goes away, and then kills the job.
fn guard(broker: &Broker, leader: Pid) {
    let lifeline = rustix::stdio::stdin();
    loop {
        let mut sources = [
            PollFd::new(&lifeline, PollFlags::IN),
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
