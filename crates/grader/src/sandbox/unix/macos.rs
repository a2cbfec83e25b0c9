//! Lists and measures a job's processes on macOS, through `libproc`. macOS cannot provide some of
//! the facts that Linux does, so those functions return "unknown" or zero.

use std::sync::LazyLock;
use std::time::Duration;
use std::{io, mem};

use rustix::process::Pid;

use super::activity::{Activity, StopAt};
use super::terminal::Terminal;
use crate::sandbox::meter::Usage;

/// The size of the buffer for a job's process ids. It is larger than any sensible limit on
/// processes.
const MOST_MEMBERS: usize = 4096;

/// The length of one tick of processor time in nanoseconds, as a numerator and a denominator.
static TICK: LazyLock<[u32; 2]> = LazyLock::new(|| {
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> libc::c_int;
    }
    let mut fraction = [1, 1];
    // SAFETY: the call fills in two 32-bit numbers.
    unsafe { mach_timebase_info(&mut fraction) };
    fraction
});

/// Does nothing. On Linux this function asks for a signal when the parent dies, but macOS has no
/// such signal. There, the hang-up of the terminal ends a job whose grader has died.
pub fn prepare_child(_parent: Pid) -> io::Result<()> {
    Ok(())
}

/// Returns the ids of the processes in the leader's process group.
pub fn members(leader: Pid) -> impl Iterator<Item = Pid> {
    let mut ids: Vec<libc::pid_t> = vec![0; MOST_MEMBERS];
    let bytes = mem::size_of_val(&ids[..]) as libc::c_int;
    // SAFETY: the buffer holds `bytes` bytes. What is not filled in stays zero, which is no `Pid`.
    unsafe { libc::proc_listpgrppids(leader.as_raw_pid(), ids.as_mut_ptr().cast(), bytes) };
    ids.into_iter().map_while(Pid::from_raw)
}

pub fn usage(leader: Pid) -> Usage {
    let mut usage = Usage::default();
    for task in members(leader).filter_map(task_info) {
        let ticks = task.pti_total_user + task.pti_total_system;
        usage.cpu += Duration::from_nanos(ticks) * TICK[0] / TICK[1];
        usage.memory_bytes += task.pti_resident_size;
        usage.tasks += task.pti_threadnum as u64;
        usage.runnable |= task.pti_numrunning > 0;
    }
    usage
}

fn task_info(process: Pid) -> Option<libc::proc_taskinfo> {
    let bytes = mem::size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: the structure is plain numbers, and the call is told its size.
    unsafe {
        let mut info: libc::proc_taskinfo = mem::zeroed();
        let filled = libc::proc_pidinfo(
            process.as_raw_pid(),
            libc::PROC_PIDTASKINFO,
            0,
            (&raw mut info).cast(),
            bytes,
        );
        (filled == bytes).then_some(info)
    }
}

pub fn activity(_leader: Pid, _terminal: &Terminal, _stop_at: StopAt) -> Activity {
    Activity::Unknown
}

pub fn deleted_file_bytes(_leader: Pid) -> u64 {
    0
}

pub fn memory_kills() -> Option<u64> {
    None
}
