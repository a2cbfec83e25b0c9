//! What else a sentence may be: good news, a complaint or a prompt.

use super::words::{KNOWN, any_in, words};

/// Whether a sentence says that the knight got stuck, and that nothing more will be tried.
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

/// Whether a sentence that is no denial says outright that a tour was found.
pub fn says_found(sentence: &str) -> bool {
    let words = words(sentence);
    let is_lesser = any_in("longest best partial no not only", &words)
        || any_in(&KNOWN.passing, &words)
        || any_in(&KNOWN.hedges, &words)
        || sentence.contains(['?', ':']);
    any_in("tour solution", &words) && any_in("found exists", &words) && !is_lesser
}

/// Whether a sentence tells of success, or only that the work is over, with nothing in it to deny a
/// tour.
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

/// Whether a sentence reports an error, or refuses the input.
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

/// Whether a sentence is a prompt for the size or the start.
pub fn asks_for_board(sentence: &str) -> bool {
    let words = words(sentence);
    (sentence.ends_with([':', '?', '>']) || any_in("enter type", &words))
        && any_in(&KNOWN.board_prompts, &words)
        && !any_in("again another new different", &words)
}
