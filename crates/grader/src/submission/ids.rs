//! Makes submission ids safe to use as file names on every operating system. An id comes from a
//! name in the download, and is used to name the student's feedback files. Ids are also made unique
//! when letter case is ignored, because Windows and macOS ignore it.

use std::collections::HashSet;

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::work::Submission;
use crate::text::printable;

/// The greatest length of an id, in bytes. It leaves room in a file's name for a suffix and an
/// extension.
const LONGEST: usize = 200;

/// Returns `name` with `_` in place of each character that Windows forbids or that could control a
/// terminal. A `_` is appended if the name is empty, or ends in a dot or a space.
pub fn without_forbidden(name: &str) -> String {
    let mut safe = name.replace(is_forbidden, "_");
    if safe.is_empty() || safe.ends_with(['.', ' ']) {
        safe.push('_');
    }
    safe
}

fn is_forbidden(c: char) -> bool {
    let is_terminal_code = !c.is_ascii() && printable(&c.to_string()).is_empty();
    c.is_control() || "<>:\"/\\|?*".contains(c) || is_terminal_code
}

/// Returns `name` if it is safe as a file's name. Otherwise returns a safe version with a short
/// digest of `name` added, so that different names get different ids.
pub fn safe(name: &str) -> String {
    let mut id = without_forbidden(&name[..name.floor_char_boundary(LONGEST)]);
    if id.starts_with('.') || is_windows_device(&id) {
        id.insert(0, '_');
    }
    if id == name {
        id
    } else {
        with_digest(&id, name)
    }
}

fn is_windows_device(id: &str) -> bool {
    let stem = id.split('.').next().unwrap_or(id).trim_end().to_lowercase();
    let port = stem.strip_suffix(|c: char| c.is_ascii_digit());
    let is_port = matches!(port, Some("com" | "lpt"));
    is_port || ["con", "prn", "aux", "nul"].contains(&stem.as_str())
}

fn with_digest(id: &str, name: &str) -> String {
    format!("{id}-{}", hex::encode(&Sha256::digest(name)[..3]))
}

/// Makes each submission's id safe and unique, and sorts the submissions by id. A clash is resolved
/// with a digest and not a counter, so that ids do not depend on the order of the submissions.
pub fn make_unique(submissions: &mut [Submission]) {
    submissions.sort_by(|a, b| a.id.cmp(&b.id));
    let mut taken = HashSet::new();
    for submission in submissions.iter_mut() {
        let mut id = safe(&submission.id);
        while !taken.insert(id.to_uppercase().to_lowercase().nfc().collect::<String>()) {
            id = with_digest(&id, &id);
        }
        submission.id = id;
    }
    submissions.sort_by(|a, b| a.id.cmp(&b.id));
}
