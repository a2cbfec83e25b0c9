//! Finds the passages of code that two documents share, even if they are in a different order, and
//! lines them up for display. A *hit* is a fingerprint that occurs in both documents. Nearby hits
//! are linked into a *chain*, and each long chain becomes one passage.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::document::{Document, TokenisedFile, WINDOW, WindowFingerprint};
use super::rank::Corpus;

/// The longest gap inside a passage, in tokens. A gap is code that differs, or that the whole class
/// shares.
const LONGEST_GAP: usize = 40;
/// The fewest matching fingerprints in a passage. Fewer would be one short line, which is not worth
/// showing.
const FEWEST_HITS: usize = 5;
const MOST_PASSAGES: usize = 25;
/// The most occurrences of one fingerprint that are tried as a match. This keeps very repetitive
/// code quick to compare.
const MOST_PLACES: usize = 8;

/// A stretch of code that two files share, laid out side by side.
pub struct Passage<'a> {
    pub files: [&'a TokenisedFile; 2],
    /// The line on the left and the line on the right of each row. `None` is a blank cell.
    pub rows: Vec<[Option<PassageLine>; 2]>,
}

#[derive(Clone, Copy)]
pub struct PassageLine {
    /// The line's index in its file, counted from 0.
    pub index: usize,
    /// Whether the line has matching code that counts towards the similarity score.
    pub is_evidence: bool,
}

/// A series of fingerprints that occur in the same order, and close together, in two files.
struct Chain {
    files: [usize; 2],
    /// The token index at which each fingerprint starts, in each of the two files.
    hits: Vec<[usize; 2]>,
}

/// Returns the longest passages that two documents share, in the order of the first document.
pub fn passages<'a>(corpus: &Corpus, [a, b]: [&'a Document; 2]) -> Vec<Passage<'a>> {
    let mut chains = chains(corpus, a, b);
    chains.sort_by_key(|chain| std::cmp::Reverse(chain.hits.len()));
    let mut chosen: Vec<Chain> = Vec::new();
    for chain in chains {
        let is_new = !chosen.iter().any(|longer| chain.is_mostly_within(longer));
        if is_new && chain.hits.len() >= FEWEST_HITS && chosen.len() < MOST_PASSAGES {
            chosen.push(chain);
        }
    }
    chosen.sort_by_key(|chain| (chain.files[0], chain.hits[0]));
    chosen
        .iter()
        .map(|chain| chain.line_up([&a.files[chain.files[0]], &b.files[chain.files[1]]]))
        .collect()
}

/// Links into chains the fingerprints that `a` and `b` share and that count towards the score.
fn chains(corpus: &Corpus, a: &Document, b: &Document) -> Vec<Chain> {
    let mut in_b: HashMap<WindowFingerprint, Vec<FingerprintPlace>> = HashMap::new();
    for place in places(b).filter(|place| corpus.counts(place.fingerprint)) {
        in_b.entry(place.fingerprint).or_default().push(place);
    }
    let (mut open, mut closed) = (Vec::<Chain>::new(), Vec::new());
    for here in places(a) {
        closed.extend(open.extract_if(.., |chain| {
            chain.files[0] != here.file || chain.last()[0] + LONGEST_GAP < here.at
        }));
        let matches = in_b.get(&here.fingerprint).into_iter().flatten();
        for there in matches.take(MOST_PLACES) {
            let hit = [here.at, there.at];
            // Add the hit to the chain that needs the most similar step forward in both files, or
            // else start a new chain.
            let home = open
                .iter_mut()
                .filter(|chain| chain.files[1] == there.file && chain.leads_to(hit))
                .min_by_key(|chain| chain.drift(hit));
            match home {
                Some(chain) => chain.hits.push(hit),
                None => open.push(Chain {
                    files: [here.file, there.file],
                    hits: vec![hit],
                }),
            }
        }
    }
    closed.append(&mut open);
    closed
}

/// Where a fingerprint occurs in a document.
struct FingerprintPlace {
    fingerprint: WindowFingerprint,
    file: usize,
    /// The index of the fingerprint's first token in its file.
    at: usize,
}

fn places(document: &Document) -> impl Iterator<Item = FingerprintPlace> {
    document.files.iter().enumerate().flat_map(|(file, code)| {
        let fingerprints = code.fingerprints.iter().enumerate();
        fingerprints.map(move |(at, &fingerprint)| FingerprintPlace {
            fingerprint,
            file,
            at,
        })
    })
}

impl Chain {
    fn last(&self) -> [usize; 2] {
        self.hits[self.hits.len() - 1]
    }

    /// Returns whether a hit can extend this chain: it is later in both files, and not too far
    /// ahead in the second.
    fn leads_to(&self, [a, b]: [usize; 2]) -> bool {
        let [last_a, last_b] = self.last();
        last_a < a && last_b < b && b <= last_b + LONGEST_GAP
    }

    /// Returns the difference between the distances from the chain's last hit to this hit in the
    /// two files.
    fn drift(&self, [a, b]: [usize; 2]) -> usize {
        let [last_a, last_b] = self.last();
        (a - last_a).abs_diff(b - last_b)
    }

    fn tokens(&self, side: usize) -> Range<usize> {
        self.hits[0][side]..self.last()[side] + WINDOW
    }

    /// Returns whether `other` covers more than half of this chain's tokens, in either file.
    fn is_mostly_within(&self, other: &Self) -> bool {
        (0..2).any(|side| {
            let (own, others) = (self.tokens(side), other.tokens(side));
            let overlap = own
                .end
                .min(others.end)
                .saturating_sub(own.start.max(others.start));
            self.files[side] == other.files[side] && overlap * 2 > own.len()
        })
    }

    /// Lays out the chain's code as rows, with matching lines side by side. It compares tokens and
    /// not lines, since copied code often has its line breaks in different places.
    fn line_up<'a>(&self, files: [&'a TokenisedFile; 2]) -> Passage<'a> {
        let [tokens_a, tokens_b] = [0, 1].map(|side| &files[side].tokens[self.tokens(side)]);
        let lines = [0, 1].map(|side| &files[side].lines[self.tokens(side)]);
        let evidence = [0, 1].map(|side| {
            let windows = self
                .hits
                .iter()
                .flat_map(|hit| &files[side].lines[hit[side]..hit[side] + WINDOW]);
            windows.copied().collect::<HashSet<usize>>()
        });

        let deadline = Instant::now() + Duration::from_millis(200);
        let mut anchors = Vec::new();
        for op in capture_diff_slices_deadline(Algorithm::Myers, tokens_a, tokens_b, Some(deadline))
        {
            if let DiffOp::Equal {
                old_index,
                new_index,
                len,
            } = op
            {
                anchors.extend(
                    (0..len).map(|step| [lines[0][old_index + step], lines[1][new_index + step]]),
                );
            }
        }
        let bounds = lines.map(|lines| lines[0]..lines[lines.len() - 1] + 1);
        let rows = rows(bounds, &anchors).into_iter().map(|row| {
            [0, 1].map(|side| {
                row[side].map(|index| PassageLine {
                    index,
                    is_evidence: evidence[side].contains(&index),
                })
            })
        });
        Passage {
            files,
            rows: rows.collect(),
        }
    }
}

/// Lays out two ranges of line indexes as rows. The two lines of each pair in `anchors` share a
/// row, unless either line is already in an earlier row.
fn rows(mut left_over: [Range<usize>; 2], anchors: &[[usize; 2]]) -> Vec<[Option<usize>; 2]> {
    let mut rows = Vec::new();
    let ends = [left_over[0].end, left_over[1].end];
    for anchor in anchors.iter().chain([&ends]) {
        if anchor[0] < left_over[0].start || anchor[1] < left_over[1].start {
            continue;
        }
        while left_over[0].start < anchor[0] || left_over[1].start < anchor[1] {
            rows.push([0, 1].map(|side| {
                if left_over[side].start < anchor[side] {
                    left_over[side].next()
                } else {
                    None
                }
            }));
        }
        if *anchor != ends {
            rows.push([left_over[0].next(), left_over[1].next()]);
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::rows;

    #[test]
    fn matching_lines_share_a_row_and_every_line_appears_once() {
        let laid_out = rows([0..3, 10..15], &[[0, 10], [0, 11], [1, 13], [1, 13]]);
        let expected = [
            [Some(0), Some(10)],
            [None, Some(11)],
            [None, Some(12)],
            [Some(1), Some(13)],
            [Some(2), Some(14)],
        ];
        assert_eq!(laid_out, expected);
    }
}
