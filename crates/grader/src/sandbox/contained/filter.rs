//! Builds and installs a seccomp filter, which is a small BPF program that the kernel runs for each
//! system call of a job.
//!
//! The filter is assembled by hand because the available libraries allow only one action for each
//! filter. They can neither pass a call to a supervisor nor reject all calls that are newer than
//! the filter.

use std::io;
use std::mem::offset_of;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
use libc::{c_int, c_long, c_ulong, seccomp_data, sock_filter};

#[derive(Clone, Copy)]
pub enum Answer {
    Fail(c_int),
    /// The call reports success but does nothing.
    FakeSuccess,
    AskSupervisor,
}

/// A condition on one argument of a system call: the argument's low 32 bits, after `mask` is
/// applied, equal one of the values in `one_of`.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub index: usize,
    pub mask: c_int,
    pub one_of: &'a [c_int],
}

/// A seccomp filter. It allows every system call for which no rule was added.
pub struct Filter(Vec<sock_filter>);

impl Filter {
    /// Returns a filter with two rules. A call fails with "not implemented" (`ENOSYS`) if it is
    /// made for another architecture, or if its number is above `newest`.
    pub fn new(architecture: u32, newest: c_long) -> Self {
        let unknown = give(Answer::Fail(libc::ENOSYS));
        Self(vec![
            load(offset_of!(seccomp_data, arch)),
            jump(BPF_JEQ, architecture, 1, 0),
            unknown,
            load(offset_of!(seccomp_data, nr)),
            jump(BPF_JGT, newest as u32, 0, 1),
            unknown,
            statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW),
        ])
    }

    pub fn always(&mut self, calls: &[c_long], answer: Answer) {
        for &call in calls {
            self.add([jump(BPF_JEQ, call as u32, 0, 1), give(answer)]);
        }
    }

    pub fn when(&mut self, call: c_long, argument: Argument, answer: Answer) {
        self.test(call, argument, true, answer);
    }

    pub fn unless(&mut self, call: c_long, argument: Argument, answer: Answer) {
        self.test(call, argument, false, answer);
    }

    /// Adds a rule that gives `answer` to `call` when the truth of the `argument` condition equals
    /// `wanted`. Otherwise the filter goes on to its next rule.
    fn test(&mut self, call: c_long, argument: Argument, wanted: bool, answer: Answer) {
        let count = argument.one_of.len();
        self.add([
            jump(BPF_JEQ, call as u32, 0, count + 4),
            load(offset_of!(seccomp_data, args) + argument.index * 8),
            statement(BPF_ALU | BPF_AND | BPF_K, argument.mask as u32),
        ]);
        for (position, &value) in argument.one_of.iter().enumerate() {
            let to_answer = count - 1 - position;
            let on_match = to_answer + usize::from(!wanted);
            let on_mismatch = usize::from(wanted && to_answer == 0);
            self.add([jump(BPF_JEQ, value as u32, on_match, on_mismatch)]);
        }
        self.add([give(answer), load(offset_of!(seccomp_data, nr))]);
    }

    /// Applies the filter to the current process. It can never be removed again.
    pub fn install(&self) -> io::Result<()> {
        self.install_with(0).map(drop)
    }

    /// Does the same as [`Self::install`], and returns the descriptor on which a supervisor
    /// receives the calls whose answer is `AskSupervisor`.
    pub fn install_with_listener(&self) -> io::Result<OwnedFd> {
        let listener = self.install_with(libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
        // SAFETY: with that flag, the call returns a new descriptor.
        Ok(unsafe { OwnedFd::from_raw_fd(listener) })
    }

    fn install_with(&self, flags: c_ulong) -> io::Result<c_int> {
        let program = libc::sock_fprog {
            len: self.0.len() as u16,
            filter: self.0.as_ptr().cast_mut(),
        };
        // SAFETY: the kernel only reads `program`, and only during the call.
        match unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &program,
            )
        } {
            -1 => Err(io::Error::last_os_error()),
            result => Ok(result as c_int),
        }
    }

    /// Inserts a rule before the filter's last statement, which is the one that allows the call.
    fn add(&mut self, rule: impl IntoIterator<Item = sock_filter>) {
        let end = self.0.len() - 1;
        self.0.splice(end..end, rule);
    }
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn load(offset: usize) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

/// Returns a conditional jump. It skips `if_true` statements if the comparison with `value` is
/// true, and `if_false` statements otherwise.
fn jump(comparison: u32, value: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter {
        jt: if_true as u8,
        jf: if_false as u8,
        ..statement(BPF_JMP | comparison | BPF_K, value)
    }
}

fn give(answer: Answer) -> sock_filter {
    let value = match answer {
        Answer::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Answer::FakeSuccess => libc::SECCOMP_RET_ERRNO,
        Answer::AskSupervisor => libc::SECCOMP_RET_USER_NOTIF,
    };
    statement(BPF_RET | BPF_K, value)
}
