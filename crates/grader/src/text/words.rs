//! Formats the small parts of messages: counts, points, lists and "did you mean" suggestions. It
//! also wraps text for the terminal, and splits or normalises names so that they can be compared.

/// Wraps each line of `text` that is wider than `width`, breaking between words. Lines that contain
/// `|` (boards and quoted output) or `grader check` are not wrapped, so that they can be compared
/// or pasted.
pub fn wrap(text: &str, width: usize) -> String {
    Vec::from_iter(text.split('\n').map(|line| wrap_line(line, width))).join("\n")
}

fn wrap_line(line: &str, width: usize) -> String {
    if line.contains('|') || line.contains("grader check") {
        return line.to_owned();
    }
    let words = line.trim_start();
    let indent = &line[..line.len() - words.len()];
    let hanging = format!("{indent}  ");
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(indent)
        .subsequent_indent(&hanging);
    textwrap::fill(words, options)
}

/// Formats a count with its noun, such as "1 file" or "3 files". The plural is always made by
/// adding "s".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Formats a number of points to two decimal places, without trailing zeros.
pub fn points(value: f64) -> String {
    // Adding 0.0 turns -0.0 into 0.0, so that "-0" is never printed.
    let text = format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Formats a change in points with its sign, such as "+2" or "-1.5".
pub fn signed(change: f64) -> String {
    format!("{}{}", if change > 0.0 { "+" } else { "" }, points(change))
}

/// Returns the candidate that `typed` is most likely a misspelling of, or `None` if no candidate is
/// similar enough.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Formats names as "a, b and c". A long list is cut short, as in "a, b, c, d and 2 more". The
/// result is empty if there are no names.
pub fn list(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 4;
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match &names[..] {
        [] | [_] => names.concat(),
        _ if names.len() > SHOWN + 1 => {
            format!(
                "{} and {} more",
                names[..SHOWN].join(", "),
                names.len() - SHOWN
            )
        }
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// Returns only the letters and digits of `text`, in lower case. For example, `Tour_Board` becomes
/// `tourboard`.
pub fn lowercase_alphanumerics(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Whether `name` is not empty and has only letters, digits, `-` and `_`.
pub fn is_one_word(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}

/// Joins all of the phrases as "a, b and c", however many there are. Returns `None` if there are
/// none.
pub fn joined(phrases: &[String]) -> Option<String> {
    Some(match phrases.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} and {last}", others.join(", ")),
    })
}

/// Splits a name such as `isOnBoard` or `is_on_board` into lower-case words. Digits are dropped.
pub fn words_of_name(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sentences_are_wrapped() {
        let text = "  - one two three\n  2 | 10 11 12 13\n";
        assert_eq!(
            wrap(text, 12),
            "  - one two\n    three\n  2 | 10 11 12 13\n"
        );
    }

    #[test]
    fn points_have_no_trailing_zeros() {
        assert_eq!(
            [100.0, 92.5, 1.0 / 3.0, -0.001].map(points),
            ["100", "92.5", "0.33", "0"]
        );
    }

    #[test]
    fn a_long_list_is_cut_short() {
        let names = ["a", "b", "c", "d", "e", "f"];
        let lists = [1, 2, 5, 6].map(|count| list(&names[..count]));
        assert_eq!(
            lists,
            ["a", "a and b", "a, b, c, d and e", "a, b, c, d and 2 more"]
        );
    }
}
