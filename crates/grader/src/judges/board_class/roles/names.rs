//! What a method's name suggests. A name never costs a point: it only breaks a tie, or asks a person.

use crate::source::class::Method;
use crate::text::words_of_name;

const QUESTION_WORDS: [&str; 3] = ["is", "can", "has"];
/// Words for a square that is on the board and is also unvisited.
pub const LEGAL_WORDS: [&str; 3] = ["legal", "can", "safe"];
pub const FREE_WORDS: [&str; 5] = ["free", "empty", "open", "available", "unvisited"];
pub const VISITED_WORDS: [&str; 3] = ["visited", "occupied", "taken"];
pub const FULL_WORDS: [&str; 6] = [
    "full",
    "complete",
    "completed",
    "solved",
    "finished",
    "done",
];
const NEGATIONS: [&str; 2] = ["not", "no"];

/// Whether the name begins as a question does, as `isFree` and `can_move` do.
pub fn is_question(method: &Method) -> bool {
    let words = words_of_name(&method.name);
    words
        .first()
        .is_some_and(|word| QUESTION_WORDS.contains(&word.as_str()))
}

/// Whether the name has one of these words, and no word such as "not".
pub fn says(method: &Method, wanted: &[&str]) -> bool {
    let words = words_of_name(&method.name);
    let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    has(wanted) && !has(&NEGATIONS)
}
