//! The pseudo-terminal that is a job's stdin and stdout. It is set up to pass bytes unchanged.
//!
//! The sandbox uses a terminal and not a pipe, because on a terminal a program prints each line and
//! prompt at once and reads one line at a time, just as it did when the student ran it.

use std::fs::File;
use std::io::{self, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Winsize, tcgetattr,
    tcsetattr, tcsetwinsize,
};

/// The byte that is set as the terminal's end-of-file key, in place of Ctrl+D. This byte never
/// occurs in UTF-8 text, so input needs no escaping.
pub const END_OF_FILE: u8 = 0xfe;

/// A long line of input is typed in pieces of this size, because a terminal drops the rest of a
/// line after 1024 bytes on macOS and 4096 on Linux.
const PIECE_BYTES: usize = 500;

pub struct Terminal {
    /// The grader's side of the terminal. Writing to it types input, and reading from it gives the
    /// program's output.
    pub ours: File,
    /// The program's side of the terminal. The grader keeps it open to check whether typed input is
    /// still unread.
    pub theirs: File,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let ours = rustix::fs::open("/dev/ptmx", flags, Mode::empty())?;
        rustix::pty::grantpt(&ours)?;
        rustix::pty::unlockpt(&ours)?;
        let theirs = rustix::fs::open(
            rustix::pty::ptsname(&ours, Vec::new())?,
            flags,
            Mode::empty(),
        )?;
        rustix::io::ioctl_fionbio(&ours, true)?;

        let mut modes = tcgetattr(&theirs)?;
        modes.input_modes = InputModes::empty();
        modes.output_modes = OutputModes::empty();
        modes.local_modes = LocalModes::ICANON;
        modes.special_codes[SpecialCodeIndex::VERASE] = libc::_POSIX_VDISABLE;
        modes.special_codes[SpecialCodeIndex::VKILL] = libc::_POSIX_VDISABLE;
        modes.special_codes[SpecialCodeIndex::VEOF] = END_OF_FILE;
        tcsetattr(&theirs, OptionalActions::Now, &modes)?;
        tcsetwinsize(
            &theirs,
            Winsize {
                ws_row: 50,
                ws_col: 200,
                ws_xpixel: 0,
                ws_ypixel: 0,
            },
        )?;
        Ok(Self {
            ours: ours.into(),
            theirs: theirs.into(),
        })
    }

    /// Whether something was typed that the program has not read.
    pub fn has_unread_input(&self) -> io::Result<bool> {
        // `poll` is used because a count of the waiting bytes misses input that the kernel has not
        // yet delivered.
        let mut theirs = [PollFd::new(&self.theirs, PollFlags::IN)];
        Ok(rustix::io::retry_on_intr(|| poll(&mut theirs, Some(&Timespec::default())))? > 0)
    }

    /// Types as many of `keys` as the terminal has room for, and returns how many it typed.
    pub fn press(&self, keys: &[u8]) -> io::Result<usize> {
        self.silence_echo();
        match (&self.ours).write(keys) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
                ) =>
            {
                Ok(0)
            }
            Err(error) if is_hung_up(&error) => Ok(0),
            other => other,
        }
    }

    /// Turns the terminal's echo off if the program has turned it on. A widely copied version of
    /// `getch` leaves echo on, which would mix the typed input into the program's output.
    fn silence_echo(&self) {
        if let Ok(mut modes) = tcgetattr(&self.theirs)
            && modes.local_modes.contains(LocalModes::ECHO)
        {
            modes.local_modes.remove(LocalModes::ECHO);
            let _ = tcsetattr(&self.theirs, OptionalActions::Now, &modes);
        }
    }
}

/// Returns the bytes to type for one line of input, ending in a line feed. A long line is split
/// into pieces with the end-of-file key, which after other text only passes that text on to the
/// program.
pub fn keys_for(line: &str) -> Vec<u8> {
    let pieces: Vec<&[u8]> = line.as_bytes().chunks(PIECE_BYTES).collect();
    let mut keys = pieces.join(&END_OF_FILE);
    // Directly after a line feed, the end-of-file key would really end the input, so it is removed
    // there.
    keys.dedup_by(|key, before| *key == END_OF_FILE && *before == b'\n');
    keys.push(b'\n');
    keys
}

/// Whether `error` means that the terminal has been closed. macOS closes it when the program ends.
pub fn is_hung_up(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::EIO)
}
