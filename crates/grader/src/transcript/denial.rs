//! Recognises a *denial*: a sentence which says that there is no tour. The rules here look at one
//! sentence alone, using the lists in `words.toml`. A denial joins a negative word to a word for a
//! tour or for finding one, as in "No solution" or "Could not find a path". A question, or a
//! sentence such as "I will tell you if there is no tour", is not a denial. The tour judge learns
//! other wordings by comparing a program's outputs on different boards.

use super::words::{KNOWN, any_in, has_phrase, is_in, words};

/// Returns whether a sentence says that there is no tour.
pub fn is_denial(sentence: &str) -> bool {
    if sentence.ends_with('?') {
        return false;
    }
    if let Some(at) = sentence.rfind([':', '=', '?']) {
        let (label, value) = (words(&sentence[..at]), words(&sentence[at..]));
        if matches!(&value[..], [word] if is_in("0 no none false null nil", word))
            && !any_in("no not", &label)
        {
            return is_denying_value(&label, &value[0]);
        }
    }
    let lower = sentence.to_lowercase();
    if has_phrase(&KNOWN.phrases, &lower) {
        return !has_phrase(&KNOWN.phrase_hedges, &lower);
    }
    let clauses = sentence
        .split([',', ';', '(', ')', '—'])
        .flat_map(|part| part.split(" - "));
    let clauses: Vec<Vec<String>> = clauses.map(words).collect();
    if clauses
        .iter()
        .skip(1)
        .filter_map(|words| words.first())
        .any(|word| is_in("backtracking retrying", word))
    {
        return false;
    }
    for words in &clauses {
        let hedge = words.iter().position(|word| is_in(&KNOWN.hedges, word));
        let is_condition = words.iter().any(|word| word == "if");
        if !is_condition && clause_denies(words, hedge.unwrap_or(words.len())) {
            return true;
        }
        if hedge.is_some() {
            return false;
        }
    }
    matches!(&words(sentence)[..], [word] if is_in("no none nope false", word))
}

/// Returns whether a label and its value mean "no tour", as `Tours counted: 0` and `"solvable":
/// false` do.
fn is_denying_value(label: &[String], value: &str) -> bool {
    if any_in(&KNOWN.other_labels, label) || any_in(&KNOWN.impossible, label) {
        return false;
    }
    if value == "0" {
        return any_in(&KNOWN.many_tours, label)
            || label == ["found"]
            || (any_in(&KNOWN.tours, label) && any_in("count found", label));
    }
    // Prompts count as labels too: in "Start: none", the word after the prompt is the whole answer.
    [
        &KNOWN.tours,
        &KNOWN.achievements,
        &KNOWN.board_prompts,
        "success",
    ]
    .iter()
    .any(|list| any_in(list, label))
}

/// Returns whether the clause `words` says that there is no tour. The negative word must be among
/// the first `certain` words, which are those before any word such as "if" or "may".
fn clause_denies(words: &[String], certain: usize) -> bool {
    let names_tour = any_in(&KNOWN.tours, words);
    let is_plain = (names_tour && any_in("no", words)) || any_in("solv*", words);
    let advice = words
        .iter()
        .position(|word| word == "try")
        .unwrap_or(words.len());
    let subject = words
        .split(|word| is_in(&KNOWN.circumstances, word))
        .next()
        .unwrap_or_default();
    let topic = if any_in(&KNOWN.tours, subject) {
        subject
    } else {
        words
    };
    if any_in(&KNOWN.passing, &words[..advice]) || (any_in(&KNOWN.other_topics, topic) && !is_plain)
    {
        return false;
    }
    let is_about_a_move =
        !names_tour && any_in("move moves step jump", words) && !any_in(&KNOWN.every_square, words);
    (0..certain).any(|at| {
        let (before, word, after) = (&words[..at], words[at].as_str(), &words[at + 1..]);
        let near = &after[..after.len().min(5)];
        let is_option = before.last().is_some_and(|word| is_in("or for", word));
        if is_about_a_move
            || is_option
            || any_in("not never no nothing", &before[at.saturating_sub(2)..])
        {
            false
        } else if is_in("no 0 zero without", word) {
            denies_a_tour(near)
                && (word != "0" || any_in(&KNOWN.many_tours, &near[..near.len().min(3)]))
        } else if is_in("none nothing", word) {
            any_in("found exist* possible work*", near) || any_in("is are found", before)
        } else if is_in(&KNOWN.impossible, word) {
            !any_in("size square position value", &near[..near.len().min(1)])
        } else if is_in(&KNOWN.failure, word) && after.first().is_none_or(|next| next != "to") {
            words.len() == 1 || any_in("tour search", before)
        } else if is_in(&KNOWN.negations, word) {
            !any_in(&KNOWN.impossible, near)
                && !any_in("fail* hard difficult", near)
                && denies_an_action(words, near, names_tour)
        } else {
            is_in(&KNOWN.foreign_negations, word)
                && any_in(&KNOWN.foreign_tours, words)
                && !any_in("geschlossen ferme cerrado", words)
        }
    })
}

/// Returns whether `near`, the words that follow "no", name a tour, as in "no valid solution".
fn denies_a_tour(near: &[String]) -> bool {
    let found = near
        .iter()
        .take_while(|word| is_in("finding a", word))
        .count();
    let mut named = near[found..]
        .iter()
        .take_while(|word| !is_in(&KNOWN.breaks, word));
    named.any(|word| {
        is_in(&KNOWN.tours, word)
            || is_in(&KNOWN.foreign_tours, word)
            || word == "luck"
            || word == "success"
    })
}

/// Returns whether `near`, the words that follow "not" or a similar word, describe finding or
/// making a tour, as in "could not visit every square".
fn denies_an_action(clause: &[String], near: &[String], names_tour: bool) -> bool {
    let is_about_closing = any_in("closed reentrant entrant", near) && !any_in("find found", near);
    let is_about_a_square =
        !names_tour && any_in("exist*", near) && any_in("square position point cell", clause);
    if is_about_closing || is_about_a_square || any_in("time", near) {
        return false;
    }
    any_in(&KNOWN.achievements, near)
        || (any_in("tour tours solution*", near) && !any_in("in on during of", near))
        || (any_in(&KNOWN.deeds, near)
            && any_in(&KNOWN.every_square, clause)
            && !any_in("twice again", near))
        || (names_tour
            && near.first().is_some_and(|word| word == "be")
            && any_in(&KNOWN.deeds, &near[1..]))
        || (names_tour && near.first().is_some_and(|word| is_in("start begin", word)))
        || (any_in(&KNOWN.deeds, near) && any_in(&KNOWN.tours, near))
}
