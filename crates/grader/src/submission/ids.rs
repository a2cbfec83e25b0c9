//! Ids that are safe as file names on every system, and unique even where letter case is ignored.

use std::collections::HashSet;

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::work::Submission;
use crate::text::printable;

/// In bytes, which leaves room for a suffix and an extension.
const LONGEST: usize = 200;

/// `name` with `_` for whatever Windows forbids or a terminal obeys.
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

/// `name` itself if that is safe. Otherwise a likeness of it, which no other name shares.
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

/// Makes each id safe and unique, and sorts by them. No id depends on its place in the class.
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
