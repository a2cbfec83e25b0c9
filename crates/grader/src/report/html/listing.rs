//! Prepares a submission's source files for display, with line numbers, in the staff's
//! `index.html`. That page has the source code of the whole class. So each submission gets a
//! limited number of bytes, and long files are cut short to keep the page small enough for a
//! browser.

use serde::Serialize;

use crate::text::{SourceFile, decode};

/// The number of bytes of source code in the whole page, which the submissions share equally. Each
/// share is then clamped between `MIN_BYTES_EACH` and `MAX_BYTES_EACH`.
const BYTES_FOR_CLASS: usize = 48 << 20;
const MIN_BYTES_EACH: usize = 32 << 10;
const MAX_BYTES_EACH: usize = 512 << 10;

#[derive(Serialize)]
pub struct SourceListing<'a> {
    path: &'a str,
    text: String,
    /// The line numbers to show next to `text`, separated by newlines.
    gutter: String,
    /// The number of bytes of the file that are not shown.
    left_out: usize,
}

pub fn listings(files: &[SourceFile], class_size: usize) -> Vec<SourceListing<'_>> {
    let allowance = (BYTES_FOR_CLASS / class_size.max(1)).clamp(MIN_BYTES_EACH, MAX_BYTES_EACH);
    let longest = longest_shown(
        files.iter().map(|file| file.bytes.len()).collect(),
        allowance,
    );
    files.iter().map(|file| listing(file, longest)).collect()
}

/// Returns the length at which to cut files so that their total fits in `allowance` bytes, or
/// `usize::MAX` if they all fit. Only the largest files are cut, so one huge file does not shorten
/// the small files.
fn longest_shown(mut lengths: Vec<usize>, mut allowance: usize) -> usize {
    lengths.sort_unstable();
    for (done, length) in lengths.iter().enumerate() {
        let share = allowance / (lengths.len() - done);
        if *length > share {
            return share;
        }
        allowance -= length;
    }
    usize::MAX
}

fn listing(file: &SourceFile, longest: usize) -> SourceListing<'_> {
    let whole = decode(&file.bytes);
    let is_binary = whole.contains('\0');
    let shown = if is_binary {
        ""
    } else {
        &whole[..whole.floor_char_boundary(longest)]
    };
    // Show an escape character as `␛`. Removing the whole escape sequence could hide the code after
    // it from the marker.
    let text = shown
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\x1b', "␛");
    SourceListing {
        path: &file.path,
        gutter: (1..=text.lines().count())
            .map(|line| line.to_string() + "\n")
            .collect(),
        left_out: if is_binary {
            file.bytes.len()
        } else {
            whole.len() - shown.len()
        },
        text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_huge_file_is_cut() {
        let file = |bytes: Vec<u8>| SourceFile::new("a", bytes);
        let files = [
            file(vec![b'x'; 10 * MAX_BYTES_EACH]),
            file(b"one\r\ntwo\rthree".to_vec()),
        ];
        let [huge, small] = &listings(&files, 1)[..] else {
            panic!("there are two files")
        };
        assert_eq!(huge.text.len() + files[1].bytes.len(), MAX_BYTES_EACH);
        assert_eq!(
            (small.text.as_str(), small.gutter.as_str(), small.left_out),
            ("one\ntwo\nthree", "1\n2\n3\n", 0)
        );
    }
}
