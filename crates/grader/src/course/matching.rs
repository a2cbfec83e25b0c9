//! Decides which entries in two lists of people are the same person, as when a download is matched
//! to a roster. Ids are compared first, and names only if the entries have no kind of id in common.
//! If two people fit equally well, the match is reported as ambiguous and nobody is chosen.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::results::Student;
use crate::text::lowercase_alphanumerics;

/// The result of looking up one person in another list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PersonMatch {
    Nobody,
    /// The match is the person at this index of the other list.
    One(usize),
    /// The match is not unique: another person, in either list, fits at least as well.
    Ambiguous,
}

/// The strength of the evidence that two entries are the same person. The weakest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MatchStrength {
    Name,
    /// An id in one entry equals a different kind of id, or a folder's name, in the other entry.
    IdOfOtherKind,
    /// The number of ids of the same kind that are equal in both entries.
    Ids(usize),
}

/// A person's ids and name, normalised so that they can be compared.
struct MatchKeys {
    /// The course site's id, the institution's id, the username and the email address.
    ids: [Option<String>; 4],
    /// Every id regardless of its kind, and the part of the email address before the `@`. If the
    /// person has no id, this contains their name, which may really be an id.
    loose_ids: Vec<String>,
    /// Each rotation of the name's words, such as `adaquill` and `quillada`. Lists differ on
    /// whether the family name comes first.
    names: Vec<String>,
}

impl MatchKeys {
    fn of(student: &Student) -> Self {
        let ids = [
            &student.site_id,
            &student.student_id,
            &student.username,
            &student.email,
        ]
        .map(|id| id.as_deref().map(plain_id));
        let mailbox = student
            .email
            .as_deref()
            .and_then(|email| email.split_once('@'))
            .map(|(mailbox, _)| plain_id(mailbox));
        let mut loose_ids: Vec<String> = ids.iter().flatten().cloned().chain(mailbox).collect();
        if loose_ids.is_empty() {
            loose_ids.extend(student.name.as_deref().map(plain_id));
        }
        Self {
            ids,
            loose_ids,
            names: student.name.as_deref().map(rotations).unwrap_or_default(),
        }
    }

    fn has_ids(&self) -> bool {
        self.ids.iter().any(Option::is_some)
    }

    /// Returns how strongly two entries match, or `None` if they do not match.
    fn strength(&self, other: &Self) -> Option<MatchStrength> {
        let pairs = self.ids.iter().zip(&other.ids);
        let compared: Vec<bool> = pairs
            .filter_map(|(a, b)| Some(a.as_ref()? == b.as_ref()?))
            .collect();
        if !compared.is_empty() {
            let agreeing = compared.into_iter().filter(|same| *same).count();
            return (agreeing > 0).then_some(MatchStrength::Ids(agreeing));
        }
        let same_name = self.names.iter().any(|name| other.names.contains(name));
        // Two systems may give the same number to different people, so equal ids of different kinds
        // do not count if the names differ.
        let is_coincidence = !same_name
            && [self, other]
                .iter()
                .all(|keys| keys.has_ids() && !keys.names.is_empty());
        let shares_an_id = (self.has_ids() || other.has_ids())
            && self.loose_ids.iter().any(|id| other.loose_ids.contains(id));
        if shares_an_id && !is_coincidence {
            Some(MatchStrength::IdOfOtherKind)
        } else {
            same_name.then_some(MatchStrength::Name)
        }
    }
}

/// Normalises an id so that it can be compared. Brightspace puts `#` before an id, and spreadsheets
/// drop leading zeros or add `.0`.
fn plain_id(id: &str) -> String {
    let id = id
        .trim()
        .trim_start_matches(['#', '\''])
        .nfc()
        .collect::<String>()
        .to_lowercase();
    let number = id.strip_suffix(".0").unwrap_or(&id);
    if number.bytes().all(|byte| byte.is_ascii_digit()) {
        format!("0{}", number.trim_start_matches('0'))
    } else {
        id
    }
}

/// Splits a name into words at the characters that `is_between` accepts. The words are in lower
/// case, without accents or punctuation.
fn plain_words(name: &str, is_between: fn(char) -> bool) -> Vec<String> {
    let plain: String = name
        .nfkd()
        .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
        .collect();
    let words = plain.split(is_between).map(lowercase_alphanumerics);
    words.filter(|word| !word.is_empty()).take(12).collect()
}

/// Splits a name into lower-case words without accents, dropping any digits and punctuation.
pub fn name_words(name: &str) -> Vec<String> {
    plain_words(name, |c| !c.is_alphabetic() && c != '\'')
}

/// Returns the name's words joined together, once starting from each word. `Ada Quill` gives
/// `adaquill` and `quillada`.
fn rotations(name: &str) -> Vec<String> {
    let words = plain_words(name, |c| c.is_whitespace() || ",._-".contains(c));
    (0..words.len())
        .map(|first| words[first..].concat() + &words[..first].concat())
        .collect()
}

/// Returns the usernames in folder names such as `cs2-tour-USERNAME`, which classroom tools give to
/// cloned repositories. Returns `None` unless there are at least two names, they all start with the
/// same prefix ending in `-`, and the rest of each name contains a letter.
pub fn usernames_of_clones<'a>(names: &[&'a str]) -> Option<Vec<&'a str>> {
    let [first, _, ..] = names else {
        return None;
    };
    let mut starts = first.rmatch_indices('-').map(|(at, _)| &first[..=at]);
    let shared = starts.find(|start| names.iter().all(|name| name.starts_with(start)))?;
    let rests = names.iter().map(|name| &name[shared.len()..]);
    rests
        .map(|rest| rest.contains(char::is_alphabetic).then_some(rest))
        .collect()
}

/// A list of people that is indexed for looking up by id or by name.
pub struct PersonIndex {
    people: Vec<MatchKeys>,
    /// Maps each id and each form of a name to the people who have it, so that a lookup compares
    /// only a few people.
    index: HashMap<String, Vec<usize>>,
}

impl PersonIndex {
    pub fn new<'a>(people: impl IntoIterator<Item = &'a Student>) -> Self {
        let students = Vec::from_iter(people);
        let mut people: Vec<MatchKeys> = students.iter().copied().map(MatchKeys::of).collect();
        if !people.iter().any(MatchKeys::has_ids) {
            let names = Vec::from_iter(students.iter().map(|student| student.label()));
            let usernames = usernames_of_clones(&names).unwrap_or_default();
            for (keys, username) in people.iter_mut().zip(usernames) {
                keys.loose_ids.push(plain_id(username));
            }
        }
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, keys) in people.iter().enumerate() {
            for key in keys.loose_ids.iter().chain(&keys.names) {
                index.entry(key.clone()).or_default().push(at);
            }
        }
        Self { people, index }
    }

    /// Returns the indices of the people who match `student` best. There are several if there is a
    /// tie, and none if nobody matches.
    pub fn find(&self, student: &Student) -> Vec<usize> {
        self.best_for(&MatchKeys::of(student))
    }

    fn best_for(&self, keys: &MatchKeys) -> Vec<usize> {
        let near: BTreeSet<usize> = keys
            .loose_ids
            .iter()
            .chain(&keys.names)
            .filter_map(|key| self.index.get(key))
            .flatten()
            .copied()
            .collect();
        let fits: Vec<(MatchStrength, usize)> = near
            .into_iter()
            .filter_map(|at| Some((keys.strength(&self.people[at])?, at)))
            .collect();
        let best = fits.iter().map(|(strength, _)| *strength).max();
        fits.into_iter()
            .filter(|(strength, _)| Some(*strength) == best)
            .map(|(_, at)| at)
            .collect()
    }

    /// Returns the match in `other` for each person in this list. Two people are paired only if
    /// each is the other's single best match.
    pub fn pair_with(&self, other: &Self) -> Vec<PersonMatch> {
        (0..self.people.len())
            .map(|own| self.match_in(other, own))
            .collect()
    }

    fn match_in(&self, other: &Self, own: usize) -> PersonMatch {
        match other.best_for(&self.people[own])[..] {
            [] => PersonMatch::Nobody,
            [at] if self.best_for(&other.people[at]) == [own] => PersonMatch::One(at),
            _ => PersonMatch::Ambiguous,
        }
    }
}
