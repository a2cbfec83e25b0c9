//! Detects on Linux whether a job is waiting for input. For each sleeping thread, `/proc` shows the
//! system call that it is blocked in. The job is waiting if that call reads from or polls the job's
//! terminal.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::path::Path;

use rustix::process::Pid;

use super::activity::{Activity, StopAt};
use super::linux::{Stat, State, members, threads};
use super::terminal::Terminal;

const READS: &[libc::c_long] = &[
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_preadv2,
    libc::SYS_splice,
];
const POLLS: &[libc::c_long] = &[
    libc::SYS_ppoll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
];
const SELECTS: &[libc::c_long] = &[
    libc::SYS_pselect6,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
];
const EPOLLS: &[libc::c_long] = &[
    libc::SYS_epoll_pwait,
    libc::SYS_epoll_pwait2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_epoll_wait,
];

/// The most file descriptors that a job may have open, and so the most that are read from a `poll`
/// or `select` call.
const MOST_DESCRIPTORS: u64 = 1024;

/// Returns whether the job is waiting for input on `terminal`. `stop_at` says how early the scan of
/// its threads may stop.
pub fn activity(leader: Pid, terminal: &Terminal, stop_at: StopAt) -> Activity {
    let Ok(device) = terminal.theirs.metadata().map(|metadata| metadata.rdev()) else {
        return Activity::Unknown;
    };
    // Listing the job's other processes is slow, so it is done only if the first process does not
    // decide the answer.
    match look(&[leader], device, stop_at) {
        Some(Activity::Waiting) | None => {}
        Some(settled) => return settled,
    }
    let processes: Vec<Pid> = members(leader).collect();
    match look(&processes, device, stop_at) {
        // The scan is repeated, because a thread may have woken a process that was already scanned,
        // and then begun to wait itself.
        Some(Activity::Waiting) if processes != [leader] => look(&processes, device, stop_at),
        other => other,
    }
    .unwrap_or(Activity::Other)
}

/// Scans the threads of `processes` and returns their combined activity. Returns `None` if all of
/// the threads are asleep but none is waiting for the terminal.
fn look(processes: &[Pid], device: u64, stop_at: StopAt) -> Option<Activity> {
    let (mut waits, mut works) = (false, false);
    for folder in processes.iter().copied().flat_map(threads) {
        let thread = Thread {
            folder: &folder,
            device,
        };
        match thread.state() {
            State::Runnable | State::Blocked => works = true,
            State::Stopped => {}
            State::Asleep => match fs::read_to_string(folder.join("syscall")) {
                Ok(call) if call.starts_with("running") => works = true,
                Ok(call) => waits |= thread.is_waiting_in(&call).unwrap_or(false),
                Err(_) if thread.state() == State::Asleep => return Some(Activity::Unknown),
                Err(_) => works = true,
            },
        }
        match (waits, works) {
            (true, _) if stop_at != StopAt::Working => return Some(Activity::Listening),
            (_, true) if stop_at != StopAt::Waiting => return Some(Activity::Other),
            _ => {}
        }
    }
    if works {
        Some(Activity::Other)
    } else {
        waits.then_some(Activity::Waiting)
    }
}

struct Thread<'a> {
    folder: &'a Path,
    /// The device number of the job's terminal.
    device: u64,
}

impl Thread<'_> {
    fn state(&self) -> State {
        Stat::read(self.folder).map_or(State::Stopped, |stat| stat.state)
    }

    /// Whether the system call `call` waits for input from the job's terminal. `call` is the text
    /// of the thread's `syscall` file in `/proc`: the call's number, and then its arguments.
    /// Returns `None` if the text or the arguments cannot be read.
    fn is_waiting_in(&self, call: &str) -> Option<bool> {
        let mut words = call.split_ascii_whitespace();
        let number = words.next()?.parse().ok()?;
        let (first, second) = (hexadecimal(words.next()?)?, hexadecimal(words.next()?)?);
        let awaited = if READS.contains(&number) {
            vec![first]
        } else if number == libc::SYS_sendfile {
            vec![second]
        } else if POLLS.contains(&number) {
            self.polled(first, second)?
        } else if SELECTS.contains(&number) {
            self.selected(second, first)?
        } else if EPOLLS.contains(&number) {
            self.registered_with(first)?
        } else {
            return Some(false);
        };
        Some(
            awaited
                .into_iter()
                .any(|descriptor| self.is_terminal(descriptor)),
        )
    }

    fn is_terminal(&self, descriptor: u64) -> bool {
        let dev_tty = rustix::fs::makedev(5, 0);
        fs::metadata(self.folder.join(format!("fd/{descriptor}"))).is_ok_and(|file| {
            file.file_type().is_char_device() && [self.device, dev_tty].contains(&file.rdev())
        })
    }

    /// Returns the descriptors that a `poll` call waits to read from. They come from the array of
    /// `count` `pollfd` entries at `address` in the thread's memory.
    fn polled(&self, address: u64, count: u64) -> Option<Vec<u64>> {
        let entries = self.words_at(address, count.min(MOST_DESCRIPTORS))?;
        let for_reading = entries
            .into_iter()
            .filter(|entry| (entry >> 32) & libc::POLLIN as u64 != 0);
        Some(
            for_reading
                .map(|entry| entry & u64::from(u32::MAX))
                .collect(),
        )
    }

    /// Returns the descriptors that a `select` call waits to read from. They come from the `fd_set`
    /// at `address` in the thread's memory.
    fn selected(&self, address: u64, count: u64) -> Option<Vec<u64>> {
        let count = count.min(MOST_DESCRIPTORS);
        let words = self.words_at(address, count.div_ceil(64))?;
        Some(
            (0..count)
                .filter(|bit| words[*bit as usize / 64] >> (bit % 64) & 1 == 1)
                .collect(),
        )
    }

    /// Returns the descriptors that the `epoll` instance waits to read from. `/proc` lists them in
    /// lines such as `tfd: 0 events: 19 data: 0`.
    fn registered_with(&self, epoll: u64) -> Option<Vec<u64>> {
        let listing = fs::read_to_string(self.folder.join(format!("fdinfo/{epoll}"))).ok()?;
        Some(listing.lines().filter_map(registered_for_reading).collect())
    }

    fn words_at(&self, address: u64, count: u64) -> Option<Vec<u64>> {
        let mut bytes = vec![0; count as usize * 8];
        File::open(self.folder.join("mem"))
            .ok()?
            .read_exact_at(&mut bytes, address)
            .ok()?;
        Some(
            bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u64::from_le_bytes)
                .collect(),
        )
    }
}

fn hexadecimal(word: &str) -> Option<u64> {
    u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()
}

fn registered_for_reading(line: &str) -> Option<u64> {
    let mut words = line.strip_prefix("tfd:")?.split_ascii_whitespace();
    let descriptor = words.next()?.parse().ok()?;
    let events = u32::from_str_radix(words.nth(1)?, 16).ok()?;
    (events & libc::EPOLLIN as u32 != 0).then_some(descriptor)
}
