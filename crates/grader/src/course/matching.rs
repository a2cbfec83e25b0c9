//! Telling which of two lists' entries are the same person. It never guesses between two.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::results::Student;
use crate::text::squash;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PersonMatch {
    Nobody,
    /// The person at this index.
    One(usize),
    /// More than one person fits equally well, on one side or the other.
    Ambiguous,
}

/// How sure it is that two entries are one person, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MatchStrength {
    Name,
    /// An id turns up as another kind of id, or as a folder's name.
    IdOfOtherKind,
    /// This many ids of the same kind agree.
    Ids(usize),
}

/// What is known of someone, in forms that can be compared.
struct MatchKeys {
    /// The site's id, the institution's, the username and the email address.
    ids: [Option<String>; 4],
    /// Every id, and the start of the email address. For someone known by a name alone, that name.
    loose_ids: Vec<String>,
    /// The name's letters, begun at each of its words, since lists disagree on which comes first.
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
        // Two systems may give the same number to different people.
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

/// Brightspace puts `#` before an id, and spreadsheets drop its leading zeros or add `.0`.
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

/// The words of a name, without case or accents.
fn plain_words(name: &str, is_between: fn(char) -> bool) -> Vec<String> {
    let plain: String = name
        .nfkd()
        .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
        .collect();
    let words = plain.split(is_between).map(squash);
    words.filter(|word| !word.is_empty()).take(12).collect()
}

/// The runs of letters in a name.
pub fn name_words(name: &str) -> Vec<String> {
    plain_words(name, |c| !c.is_alphabetic() && c != '\'')
}

fn rotations(name: &str) -> Vec<String> {
    let words = plain_words(name, |c| c.is_whitespace() || ",._-".contains(c));
    (0..words.len())
        .map(|first| words[first..].concat() + &words[..first].concat())
        .collect()
}

/// What follows the beginning that all these names share, if they are named as classroom tools
/// name their clones: `cs2-tour-USERNAME`.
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

/// A list of people in which others can be looked up.
pub struct Directory {
    people: Vec<MatchKeys>,
    /// Who has each id or form of a name, so that a look-up compares only a few.
    index: HashMap<String, Vec<usize>>,
}

impl Directory {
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

    /// Those who fit `student` best.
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

    /// Who each of these people is in `other`. Two are paired only if each fits the other best.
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
