//! Recognises copies of a file from their names, such as `board (2).cpp` and `board_old.cpp`. Other
//! modules use this to grade only one copy of each file. A *stem* is a file's name without its
//! folder and extension. A file is *set aside* if its path has a word such as `old` or `test`,
//! which suggests that it is not part of the program.

use crate::source::Source;
use crate::text::path;

const UUID_LENGTH: usize = 36;
/// The words that file managers and students add to the name of a spare copy.
const SPARE: [&str; 5] = ["copy", "old", "backup", "bak", "orig"];
/// The words in a path which suggest that a file is not part of the program.
const SET_ASIDE: [&str; 10] = [
    "test", "tests", "tester", "example", "examples", "benches", "old", "backup", "backups", "bak",
];
/// The most digits in a number that a course site or a browser adds to a copy's name. A longer
/// number, as in `board-2024`, was chosen by the student.
const UPLOAD_DIGITS: usize = 3;
const ANY_DIGITS: usize = 9;

/// A stem without its copy number, and that number. A higher number is a later copy, and 0 means
/// that there was no number.
pub struct NumberedStem<'a> {
    pub stem: &'a str,
    pub number: u32,
}

/// Removes the copy numbers that a course site or a browser adds, as in `tourboard-1` and
/// `tourboard (2)`. If there are several numbers, the highest is returned.
pub fn without_upload_number(stem: &str) -> NumberedStem<'_> {
    let mut plain = NumberedStem { stem, number: 0 };
    while let Some(last) =
        last_number(plain.stem, UPLOAD_DIGITS).filter(|last| !last.stem.is_empty())
    {
        plain = NumberedStem {
            stem: last.stem,
            number: last.number.max(plain.number),
        };
    }
    plain
}

/// Returns the file's stem in lower case, without any signs of being a copy. For example,
/// `TourBoard - Copy.cpp` gives `tourboard`.
pub fn original_stem(path: &str) -> String {
    let lower = path::stem(path).to_lowercase();
    let mut stem = lower.strip_prefix("copy of ").unwrap_or(&lower);
    while let Some(shorter) = without_copy_suffix(stem).filter(|shorter| !shorter.is_empty()) {
        stem = shorter;
    }
    stem.to_owned()
}

fn without_copy_suffix(stem: &str) -> Option<&str> {
    let spare = SPARE.iter().find_map(|word| stem.strip_suffix(word));
    let shorter = spare.or_else(|| Some(last_number(stem, ANY_DIGITS)?.stem))?;
    Some(shorter.trim_end_matches([' ', '_', '.', '-']))
}

/// Splits one number, such as `-1` or ` (2)`, from the end of a stem, or returns `None` if there is
/// none. A UUID counts as the highest possible number.
fn last_number(stem: &str, most_digits: usize) -> Option<NumberedStem<'_>> {
    if let Some(rest) = without_uuid(stem) {
        return Some(NumberedStem {
            stem: rest.strip_suffix(['-', '_'])?,
            number: u32::MAX,
        });
    }
    let (stem, digits) = match stem
        .strip_suffix(')')
        .and_then(|open| open.rsplit_once('('))
    {
        Some((rest, digits)) => (rest.trim_end_matches([' ', '+', '_']), digits),
        None => stem.rsplit_once(['-', ' '])?,
    };
    if digits.len() > most_digits || digits.starts_with('+') {
        return None;
    }
    Some(NumberedStem {
        stem,
        number: digits.parse().ok()?,
    })
}

fn without_uuid(stem: &str) -> Option<&str> {
    let (rest, uuid) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
    let is_uuid = uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    is_uuid.then_some(rest)
}

/// Returns whether the name of `path` is the name of `of` with more text added, as in `tour_final`
/// or `Project_1 (2)`. Added text that suggests a spare copy, such as `_old`, does not count.
pub fn may_be_later_version(path: &str, of: &str) -> bool {
    let [name, original] = [path, of].map(|path| path::stem(path).to_lowercase());
    let Some(added) = name
        .strip_prefix(&original)
        .filter(|added| !added.is_empty())
    else {
        return false;
    };
    let is_longer_number = original.ends_with(|c: char| c.is_ascii_digit())
        && added.starts_with(|c: char| c.is_ascii_digit());
    !is_longer_number && !is_set_aside(added) && !SPARE.iter().any(|word| added.contains(word))
}

/// Returns whether the path contains a word from [`SET_ASIDE`].
pub fn is_set_aside(path: &str) -> bool {
    let mut words = path.split(|c: char| !c.is_alphabetic());
    words.any(|word| {
        SET_ASIDE
            .iter()
            .any(|aside| aside.eq_ignore_ascii_case(word))
    })
}

/// Returns the copy that the file at `user` most likely refers to, or `None` if there are no
/// copies. It prefers the student's own files, then files that are not set aside, then the closest
/// folder.
pub fn nearest<'s>(copies: impl IntoIterator<Item = &'s Source>, user: &str) -> Option<&'s Source> {
    copies.into_iter().min_by_key(|copy| {
        let is_stray = is_set_aside(&copy.path) && !is_set_aside(user);
        (
            !copy.is_students(),
            is_stray,
            path::distance(&copy.path, user),
            copy.path.len(),
            &copy.path,
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_copy_suffix_is_removed() {
        for name in [
            "Board - Copy (2)",
            "board_old",
            "Copy of board",
            "board-2024",
            "board.bak",
        ] {
            assert_eq!(original_stem(&format!("src/{name}.cpp")), "board", "{name}");
        }
        assert_eq!(
            ["old.cpp", "board2.cpp"].map(original_stem),
            ["old", "board2"]
        );
    }

    #[test]
    fn only_a_short_number_is_an_upload_number() {
        let stems = ["board-2 (1)", "board-2024", "board_old"].map(without_upload_number);
        let found = stems.map(|numbered| (numbered.stem, numbered.number));
        assert_eq!(found, [("board", 2), ("board-2024", 0), ("board_old", 0)]);
    }
}
