//! A pseudo-terminal that passes bytes unchanged. On a terminal, programs print each line and each
//! prompt at once and read one line at a time, as they did for their authors.

use std::fs::File;
use std::io::{self, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Winsize, tcgetattr,
    tcsetattr, tcsetwinsize,
};

/// The key that ends a read. It is no part of any UTF-8 text, so input needs no escaping.
pub const END_OF_FILE: u8 = 0xfe;

/// A terminal drops the rest of a line after 1024 bytes on macOS and 4096 on Linux.
const PIECE_BYTES: usize = 500;

pub struct Terminal {
    /// The keyboard and the screen.
    pub ours: File,
    /// The program's side. We keep it open to see what is still unread.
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
        // Unlike a count of the waiting bytes, `poll` also sees keys that are still on their way.
        let mut theirs = [PollFd::new(&self.theirs, PollFlags::IN)];
        Ok(rustix::io::retry_on_intr(|| poll(&mut theirs, Some(&Timespec::default())))? > 0)
    }

    /// Types as many of `keys` as there is room for, and returns their number.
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

    /// A well-known stand-in for `getch` leaves echo on, which would mix input into the output.
    fn silence_echo(&self) {
        if let Ok(mut modes) = tcgetattr(&self.theirs)
            && modes.local_modes.contains(LocalModes::ECHO)
        {
            modes.local_modes.remove(LocalModes::ECHO);
            let _ = tcsetattr(&self.theirs, OptionalActions::Now, &modes);
        }
    }
}

/// The keys that enter a line. After text, the end-of-file key only hands that text over.
pub fn keys_for(line: &str) -> Vec<u8> {
    let pieces: Vec<&[u8]> = line.as_bytes().chunks(PIECE_BYTES).collect();
    let mut keys = pieces.join(&END_OF_FILE);
    // After a line feed it would be a true end of file, and is not needed.
    keys.dedup_by(|key, before| *key == END_OF_FILE && *before == b'\n');
    keys.push(b'\n');
    keys
}

/// macOS takes the terminal away when the program ends.
pub fn is_hung_up(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::EIO)
}
