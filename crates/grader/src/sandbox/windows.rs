//! Runs one job on Windows. The job's processes are held in a Windows job object, which measures
//! them and can kill them all. Input and output go through pipes.

use std::io::{self, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{mem, ptr, thread};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, WaitForSingleObject};

use super::folder::Folder;
use super::job::{Death, Ending, Job, Purpose, Run, SandboxError};
use super::meter::{self, Meter, Output, Stream, Usage};

pub fn run(job: &Job) -> Result<Run, SandboxError> {
    let folder = Folder::of(job)?;
    let group = JobObject::new().map_err(SandboxError::cannot("make a job object"))?;
    let mut child = (folder.command(job))
        // The program gets a hidden console of its own, so it neither receives the user's Ctrl+C
        // nor clears the user's screen.
        .creation_flags(CREATE_NO_WINDOW)
        .stdin(folder.stdin_file(job)?.map_or(Stdio::piped(), Stdio::from))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(SandboxError::cannot(format!(
            "start {}",
            job.program.display()
        )))?;
    let (stdin, Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        unreachable!("both output streams are piped");
    };
    let output = Mutex::new(Output::within(&job.limits));
    let ending = thread::scope(|scope| {
        let adopted = group.adopt(&mut child);
        scope.spawn(|| stdin.map(|stdin| type_input(stdin, job)));
        scope.spawn(|| collect(stdout, Stream::Stdout, &output));
        scope.spawn(|| collect(stderr, Stream::Stderr, &output));
        let ending = adopted.and_then(|()| follow(job, &folder, &group, &mut child, &output));
        // Killing the processes closes the pipes, which ends the three threads.
        group.kill();
        let _ = child.kill();
        ending
    });
    child.wait().map_err(SandboxError::lost)?;
    let ending = ending.map_err(SandboxError::lost)?;
    let usage = group.usage().map_err(SandboxError::lost)?;
    let output = output.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Run {
        ending: if output.is_over_limit {
            Ending::OutputLimit
        } else {
            ending
        },
        stdout: with_plain_line_ends(output.stdout),
        stderr: with_plain_line_ends(output.stderr),
        cpu: usage.cpu,
        asked_at: None,
        files: folder.read_files(job),
    })
}

fn follow(
    job: &Job,
    folder: &Folder,
    group: &JobObject,
    child: &mut Child,
    output: &Mutex<Output>,
) -> io::Result<Ending> {
    let mut meter = Meter::start(job);
    let disk_is_over = || folder.holds_more_than(job.limits.disk_bytes);
    loop {
        // SAFETY: the handle is open for as long as `child` lives.
        unsafe { WaitForSingleObject(child.as_raw_handle(), meter.interval.as_millis() as u32) };
        if lock(output).is_over_limit {
            return Ok(Ending::OutputLimit);
        }
        if let Some(status) = child.try_wait()? {
            let passed = meter::passed(&job.limits, group.usage()?);
            return Ok(passed.unwrap_or_else(|| {
                if disk_is_over() {
                    Ending::DiskLimit
                } else {
                    ending_of(status)
                }
            }));
        }
        if let Some(ending) = meter.record(group.usage()?, disk_is_over) {
            return Ok(ending);
        }
    }
}

fn type_input(mut stdin: impl Write, job: &Job) {
    if let Purpose::Run { input, .. } = &job.purpose {
        // A write error is ignored, because a program may exit without reading its input.
        let _ = input
            .iter()
            .try_for_each(|line| stdin.write_all(format!("{line}\n").as_bytes()));
    }
}

fn collect(mut source: impl Read, stream: Stream, output: &Mutex<Output>) {
    let mut buffer = [0; 16 << 10];
    while let Ok(length @ 1..) = source.read(&mut buffer) {
        lock(output).keep(stream, &buffer[..length]);
    }
}

fn lock(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Replaces each `\r\n` with `\n`. The C library on Windows writes a carriage return before each
/// line feed.
fn with_plain_line_ends(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.dedup_by(|byte, before| {
        let is_line_end = (*before, *byte) == (b'\r', b'\n');
        if is_line_end {
            *before = b'\n';
        }
        is_line_end
    });
    bytes
}

/// Converts an exit status into an ending. On Windows, a process that crashes has the number of the
/// exception as its exit code.
fn ending_of(status: ExitStatus) -> Ending {
    const ABORT: u32 = 0xc000_0409;
    let code = status.code().unwrap_or_default();
    let name = match code as u32 {
        0xc000_0005 => "an access violation",
        0xc000_001d => "an illegal instruction",
        0xc000_0094 => "a division by zero",
        0xc000_00fd => "a stack overflow",
        0xc000_0135 | 0xc000_0139 => "a missing DLL",
        0xc000_0374 => "a damaged heap",
        ABORT => "an abort",
        0xc000_0000..0xd000_0000 => "an exception",
        _ => return Ending::Exited(code),
    };
    Ending::Killed(Death {
        name: format!("{name} ({code:#010X})"),
        is_abort: code as u32 == ABORT,
    })
}

/// A Windows job object that holds a job's processes. Windows kills the processes when the handle
/// is closed, which also happens if the grader dies.
struct JobObject(OwnedHandle);

impl JobObject {
    fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null.
        let handle = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
        succeeded(!handle.is_null())?;
        // SAFETY: the handle is new, and ours alone.
        let object = Self(unsafe { OwnedHandle::from_raw_handle(handle) });
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (address, size) = ((&raw const limits).cast(), mem::size_of_val(&limits) as u32);
        // SAFETY: the structure is the one for this class, and the call is told its size.
        succeeded(unsafe {
            SetInformationJobObject(handle, JobObjectExtendedLimitInformation, address, size)
        })?;
        Ok(object)
    }

    fn adopt(&self, child: &mut Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        match succeeded(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle())
        }) {
            Err(_) if child.try_wait()?.is_some() => Ok(()),
            other => other,
        }
    }

    fn usage(&self) -> io::Result<Usage> {
        let totals: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            self.query(JobObjectBasicAccountingInformation)?;
        let peaks: JOBOBJECT_EXTENDED_LIMIT_INFORMATION =
            self.query(JobObjectExtendedLimitInformation)?;
        Ok(Usage {
            cpu: Duration::from_nanos((totals.TotalUserTime + totals.TotalKernelTime) as u64 * 100),
            memory_bytes: peaks.PeakJobMemoryUsed as u64,
            tasks: totals.ActiveProcesses.into(),
            runnable: false,
        })
    }

    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> io::Result<T> {
        let mut answer = T::default();
        let (address, size) = ((&raw mut answer).cast(), mem::size_of::<T>() as u32);
        // SAFETY: the call writes at most `size` bytes, into a structure of plain numbers.
        succeeded(unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                address,
                size,
                ptr::null_mut(),
            )
        })?;
        Ok(answer)
    }

    fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

fn succeeded(result: impl Into<i32>) -> io::Result<()> {
    if result.into() == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
