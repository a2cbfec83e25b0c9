//! Gives a Windows folder a path that MinGW's programs can use.
//!
//! Those programs read paths in the system's one-byte code page. They cannot open anything under
//! `C:\Users\Łucja` on a computer that is set up for Western Europe. Windows keeps a second, short
//! name for such a folder, which is in ASCII.

use std::path::PathBuf;

/// Returns the short ASCII path of `folder`. Returns `folder` unchanged if its path is already
/// ASCII, or if it has no short name.
#[cfg(windows)]
pub fn with_short_name(folder: PathBuf) -> PathBuf {
    use std::ffi::OsString;
    use std::os::windows::ffi::{OsStrExt, OsStringExt};

    use windows_sys::Win32::Foundation::MAX_PATH;
    use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

    if folder.as_os_str().is_ascii() {
        return folder;
    }
    let long = Vec::from_iter(folder.as_os_str().encode_wide().chain([0]));
    let mut short = [0; MAX_PATH as usize];
    // SAFETY: `long` ends with a zero, and the call is told the size of `short`.
    match unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), MAX_PATH) } {
        length @ 1..MAX_PATH => OsString::from_wide(&short[..length as usize]).into(),
        _ => folder,
    }
}

/// Returns `folder` unchanged, because only Windows needs short names.
#[cfg(not(windows))]
pub fn with_short_name(folder: PathBuf) -> PathBuf {
    folder
}
