//! Finds the passages that two documents share, wherever they have been moved, and lines them up.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::document::{Document, TokenisedFile, WINDOW, WindowFingerprint};
use super::rank::Corpus;

/// A passage carries on across this many tokens that differ, or that the whole class shares.
const LONGEST_GAP: usize = 40;
/// Fewer matching fingerprints than this are one short line, which is not worth showing alone.
const FEWEST_HITS: usize = 5;
const MOST_PASSAGES: usize = 25;
/// In very repetitive code, only this many of the places where a fingerprint occurs are tried.
const MOST_PLACES: usize = 8;

/// Matching stretches of two files.
pub struct Passage<'a> {
    pub files: [&'a TokenisedFile; 2],
    /// What each row shows on the left and on the right.
    pub rows: Vec<[Option<PassageLine>; 2]>,
}

#[derive(Clone, Copy)]
pub struct PassageLine {
    /// Counted from 0.
    pub index: usize,
    /// Whether it holds code that counts towards the score.
    pub is_evidence: bool,
}

/// Fingerprints that occur in the same order, and close together, in two files.
struct Chain {
    files: [usize; 2],
    /// Where each starts, in tokens.
    hits: Vec<[usize; 2]>,
}

/// The longest shared passages, in the first document's order.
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
            // A chain that has kept in step with this hit is a better home for it than one that
            // must jump.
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
    /// Its first token.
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

    fn leads_to(&self, [a, b]: [usize; 2]) -> bool {
        let [last_a, last_b] = self.last();
        last_a < a && last_b < b && b <= last_b + LONGEST_GAP
    }

    fn drift(&self, [a, b]: [usize; 2]) -> usize {
        let [last_a, last_b] = self.last();
        (a - last_a).abs_diff(b - last_b)
    }

    fn tokens(&self, side: usize) -> Range<usize> {
        self.hits[0][side]..self.last()[side] + WINDOW
    }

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

    /// Diffs tokens, not lines, since a copy's lines are often broken in other places.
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

/// Lays out two ranges of lines so that each pair in `anchors` shares a row, unless one of them
/// already has a row.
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
