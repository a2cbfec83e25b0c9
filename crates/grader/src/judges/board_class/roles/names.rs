//! Finds words in a method's name that suggest its purpose, such as "free" in `isFree`. A name
//! never costs a student marks. The judge uses names only to choose between possible roles, or to
//! flag a class for review.

use crate::source::class::Method;
use crate::text::words_of_name;

const QUESTION_WORDS: [&str; 3] = ["is", "can", "has"];
/// Words in the name of a method that checks that a square is both on the board and unvisited.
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

/// Whether the method's name starts like a question, as `isFree` and `can_move` do.
pub fn is_question(method: &Method) -> bool {
    let words = words_of_name(&method.name);
    words
        .first()
        .is_some_and(|word| QUESTION_WORDS.contains(&word.as_str()))
}

/// Whether the method's name contains one of the `wanted` words, and contains neither "not" nor
/// "no".
pub fn says(method: &Method, wanted: &[&str]) -> bool {
    let words = words_of_name(&method.name);
    let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    has(wanted) && !has(&NEGATIONS)
}
