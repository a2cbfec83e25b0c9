//! Classifies a sentence that a program printed as a report of success, an error, a prompt, or a
//! report that the knight is stuck. Each test looks for keywords, many of them from `words.toml`.
//! `denial` has the separate rules for sentences that mean "no tour".

use super::words::{KNOWN, any_in, words};

/// Returns whether a sentence says that the knight is stuck, with no sign that the search will
/// continue.
pub fn says_stuck(sentence: &str) -> bool {
    let words = words(sentence);
    let is_unsure = [
        &KNOWN.hedges,
        &KNOWN.passing,
        "no not never times back* retry* try* undo*",
    ]
    .iter()
    .any(|list| any_in(list, &words));
    any_in("stuck trapped", &words) && !is_unsure && !sentence.contains(['?', ':', '='])
}

/// Returns whether a sentence clearly says that a tour was found. The caller must already have
/// checked that the sentence does not mean "no tour".
pub fn says_found(sentence: &str) -> bool {
    let words = words(sentence);
    let is_lesser = any_in("longest best partial no not only", &words)
        || any_in(&KNOWN.passing, &words)
        || any_in(&KNOWN.hedges, &words)
        || sentence.contains(['?', ':']);
    any_in("tour solution", &words) && any_in("found exists", &words) && !is_lesser
}

/// Returns whether a sentence reports success or completion, such as "Solved!" or "Done", and has
/// no negative word.
pub fn is_good_news(sentence: &str) -> bool {
    let words = words(sentence);
    let is_negative = [
        &KNOWN.negations,
        &KNOWN.foreign_negations,
        "no none nothing without zero 0 only",
    ]
    .iter()
    .any(|list| any_in(list, &words));
    any_in(&KNOWN.good_news, &words) && !is_negative
}

/// Returns whether a sentence reports an error or rejects the input.
pub fn is_error(sentence: &str) -> bool {
    let words = words(sentence);
    let is_negative = any_in("no not unable fail*", &words);
    !sentence.ends_with('?')
        && (any_in(&KNOWN.errors, &words)
            || words
                .iter()
                .any(|word| word.ends_with("error") || word.ends_with("exception"))
            || (any_in(&KNOWN.complaints, &words) && !any_in("turns", &words))
            || (is_negative
                && (any_in(&KNOWN.other_topics, &words)
                    || any_in("valid allowed supported", &words)))
            || ["off the board", "not on the board"]
                .iter()
                .any(|phrase| words.join(" ").contains(phrase)))
}

/// Returns whether a sentence is a prompt for the board size or the starting square.
pub fn asks_for_board(sentence: &str) -> bool {
    let words = words(sentence);
    (sentence.ends_with([':', '?', '>']) || any_in("enter type", &words))
        && any_in(&KNOWN.board_prompts, &words)
        && !any_in("again another new different", &words)
}
