//! Lists and measures a job's processes on Linux, by reading `/proc`.

use std::cmp::Reverse;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use rustix::process::{Pid, Signal};

use crate::sandbox::meter::Usage;

/// Prepares the forked child just before `exec`. The child will be killed if its parent dies, gets
/// fixed memory addresses, and inherits no extra file descriptors.
pub fn prepare_child(parent: Pid) -> io::Result<()> {
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if rustix::process::getppid() != Some(parent) {
        return Err(io::ErrorKind::BrokenPipe.into());
    }
    // SAFETY: neither call touches memory. Some containers refuse them, and the job runs without.
    unsafe {
        // Address randomisation is turned off, so that an out-of-range index has the same effect in
        // every run.
        libc::personality(libc::ADDR_NO_RANDOMIZE as _);
        // The job must not inherit the file descriptors that the grader inherited from its own
        // parent.
        libc::syscall(
            libc::SYS_close_range,
            3,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        );
    }
    Ok(())
}

/// Returns the ids of the processes in the leader's session.
pub fn members(leader: Pid) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let all = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    // SAFETY: the call touches no memory. Kernel threads have session 0, which no `Pid` can hold.
    all.filter(move |pid| unsafe { libc::getsid(pid.as_raw_pid()) } == leader.as_raw_pid())
}

pub fn folder_of(process: Pid) -> PathBuf {
    PathBuf::from(format!("/proc/{}", process.as_raw_pid()))
}

/// Returns the folder in `/proc` of each of the process's threads.
pub fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    entries(&folder_of(process).join("task"))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The fields of a `stat` file in `/proc` that the sandbox uses.
pub struct Stat {
    pub state: State,
    ticks: u64,
    threads: u64,
    address_space: u64,
    resident_pages: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Runnable,
    Asleep,
    /// The thread is blocked by the disk or by a lock in the kernel, and will continue without any
    /// input.
    Blocked,
    Stopped,
}

impl Stat {
    /// Reads the `stat` file in the `/proc` folder of a process or a thread. Returns `None` if the
    /// process or thread has ended.
    pub fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        // The program's name is in brackets and may contain any character, so the fields are taken
        // from after the last `)`.
        let after_name = bytes.rsplit(|&byte| byte == b')').next()?;
        let fields: Vec<&str> = str::from_utf8(after_name)
            .ok()?
            .split_ascii_whitespace()
            .collect();
        let state = match *fields.first()? {
            "R" => State::Runnable,
            "S" => State::Asleep,
            "D" => State::Blocked,
            _ => State::Stopped,
        };
        Some(Self {
            state,
            ticks: (14..=17).filter_map(|number| field(&fields, number)).sum(),
            threads: field(&fields, 20)?,
            address_space: field(&fields, 23)?,
            resident_pages: field(&fields, 24)?,
        })
    }
}

/// Returns the field that has this `number` in the manual page proc(5). `fields` starts at field 3,
/// after the program's name.
fn field(fields: &[&str], number: usize) -> Option<u64> {
    fields.get(number - 3)?.parse().ok()
}

pub fn usage(leader: Pid) -> Usage {
    let mut usage = Usage::default();
    let mut stats = Vec::new();
    for process in members(leader) {
        let Some(mut stat) = Stat::read(&folder_of(process)) else {
            continue;
        };
        usage.runnable |= stat.state == State::Runnable;
        if stat.threads > 1 && (!usage.runnable || stat.resident_pages == 0) {
            // The process's own `stat` shows the state of its first thread only, and shows no
            // memory once that thread has ended. So the other threads are read too.
            for thread in threads(process).filter_map(|thread| Stat::read(&thread)) {
                usage.runnable |= thread.state == State::Runnable;
                stat.resident_pages = stat.resident_pages.max(thread.resident_pages);
            }
        }
        usage.tasks += stat.threads.max(1);
        stats.push(stat);
    }
    let ticks: u64 = stats.iter().map(|stat| stat.ticks).sum();
    usage.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    usage.memory_bytes = resident_pages(stats) * rustix::param::page_size() as u64;
    usage
}

fn resident_pages(mut stats: Vec<Stat>) -> u64 {
    stats.sort_by_key(|stat| Reverse(stat.resident_pages));
    // Between `fork` and `exec`, as in `system("clear")`, a child reports the same memory as its
    // parent. That memory is counted once.
    if stats.len() > 1 && stats[0].address_space == stats[1].address_space {
        stats.swap_remove(1);
    }
    stats.iter().map(|stat| stat.resident_pages).sum()
}

/// Returns the total size of the files that the job has deleted but still has open. They use disk
/// space, but a walk of the folder does not find them.
pub fn deleted_file_bytes(leader: Pid) -> u64 {
    let descriptors = members(leader).flat_map(|process| entries(&folder_of(process).join("fd")));
    let files = descriptors.filter_map(|descriptor| fs::metadata(descriptor).ok());
    let nameless = files.filter(|file| file.is_file() && file.nlink() == 0);
    let sizes: std::collections::BTreeMap<u64, u64> =
        nameless.map(|file| (file.ino(), file.len())).collect();
    sizes.values().sum()
}

/// Returns how many processes the kernel has killed for lack of memory since the machine started.
pub fn memory_kills() -> Option<u64> {
    let counts = fs::read_to_string("/proc/vmstat").ok()?;
    counts
        .lines()
        .find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}
