//! Prepares code for comparison. A *document* is one submission's code in one language. Its files
//! are split into tokens, and every run of `WINDOW` consecutive tokens is hashed into a
//! *fingerprint*. Two documents are similar if they share many rare fingerprints.

use std::collections::BTreeMap;
use std::iter::zip;

use super::tokens::{CodeToken, tokens};
use crate::assignment::Assignment;
use crate::source::{MOST_BYTES, Source};
use crate::text::SourceFile;

/// The number of tokens in one fingerprint, which is about one line of code. Shorter runs would
/// match by chance, and longer runs would be easy to disguise.
pub const WINDOW: usize = 9;
/// The most tokens that are compared from one submission, which is some thousands of lines. A
/// larger submission is mostly a library or generated data.
pub const MOST_TOKENS: usize = 50_000;

/// The hash that is used for every name, so that renaming a variable changes nothing.
const NAME: u64 = 0;

pub type WindowFingerprint = u64;

/// The files of a submission or of a model answer, to be compared.
pub struct CodeToCompare {
    pub id: String,
    pub is_model: bool,
    pub files: Vec<SourceFile>,
}

pub struct Document {
    pub id: String,
    pub is_model: bool,
    pub files: Vec<TokenisedFile>,
    pub is_cut_short: bool,
}

pub struct TokenisedFile {
    pub path: String,
    pub text: String,
    /// A hash of each token. All names have the same hash.
    pub tokens: Vec<u64>,
    /// The line of each token, counted from 0.
    pub lines: Vec<usize>,
    /// The fingerprint of the window of tokens that starts at each token.
    pub fingerprints: Vec<WindowFingerprint>,
}

impl Document {
    /// Splits a submission into one document for each language. Languages of one family, such as C
    /// and C++, share a document.
    pub fn by_language(assignment: &Assignment, work: &CodeToCompare) -> BTreeMap<String, Self> {
        let mut documents = BTreeMap::new();
        let mut room = MOST_TOKENS;
        for file in &work.files {
            let Some(language) = assignment
                .languages
                .values()
                .find(|language| language.owns(&file.path))
            else {
                continue;
            };
            let key = language
                .family
                .map_or_else(|| language.name.clone(), |family| format!("{family:?}"));
            let document = documents.entry(key).or_insert_with(|| Self {
                id: work.id.clone(),
                is_model: work.is_model,
                files: Vec::new(),
                is_cut_short: false,
            });
            let file = TokenisedFile::new(&Source::read(file), room);
            room -= file.tokens.len();
            document.is_cut_short |= room == 0 || file.text.len() > MOST_BYTES;
            document.files.push(file);
        }
        documents
    }

    /// Returns the fingerprints of all the files, including repeats.
    pub fn fingerprints(&self) -> impl Iterator<Item = WindowFingerprint> {
        self.files
            .iter()
            .flat_map(|file| &file.fingerprints)
            .copied()
    }
}

impl TokenisedFile {
    fn new(source: &Source, most_tokens: usize) -> Self {
        let mut read = tokens(source);
        read.truncate(most_tokens);
        let tokens: Vec<u64> = read.iter().map(hash).collect();
        let distances = distances_to_last_use(&read);
        let fingerprints = zip(tokens.windows(WINDOW), distances.windows(WINDOW))
            .map(|(tokens, distances)| fingerprint(tokens, distances))
            .collect();
        let lines = read.iter().map(|token| token.line).collect();
        Self {
            path: source.path.clone(),
            text: source.text().into(),
            tokens,
            lines,
            fingerprints,
        }
    }
}

/// Returns, for each token that is a name, how many tokens earlier the same name was last used. The
/// value is `usize::MAX` for other tokens, and for a name that was not used within the last
/// `WINDOW` tokens.
fn distances_to_last_use(tokens: &[CodeToken]) -> Vec<usize> {
    let mut distances = Vec::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        let reach = if token.is_name { at.min(WINDOW) } else { 0 };
        let distance = (1..=reach).find(|back| tokens[at - back].text == token.text);
        distances.push(distance.unwrap_or(usize::MAX));
    }
    distances
}

/// Hashes one window of tokens. The hash records which names in the window are equal, but not what
/// they are called. So `a[i] = a[j]` matches `board[x] = board[y]`, but not `a[i] = b[i]`.
fn fingerprint(tokens: &[u64], distances: &[usize]) -> WindowFingerprint {
    let mut hash = 1;
    // Give all windows with no names the same fingerprint. Plain data, such as the table of a
    // knight's moves, is alike even in honest work.
    if !tokens.contains(&NAME) {
        return hash;
    }
    for at in 0..WINDOW {
        let is_repeat = distances[at] <= at;
        hash = mix(
            hash,
            if is_repeat {
                distances[at] as u64
            } else {
                tokens[at]
            },
        );
    }
    hash
}

fn hash(token: &CodeToken) -> u64 {
    if token.is_name {
        NAME
    } else {
        token.text.bytes().map(u64::from).fold(1, mix)
    }
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
