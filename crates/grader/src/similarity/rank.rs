//! Weighs each fingerprint by how rare it is, and scores the pairs among the documents of one
//! language.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::document::{Document, WindowFingerprint};

/// Pairs that score less than this are not listed.
pub const LOWEST_SCORE: f64 = 0.25;
/// Fewer than this many submissions with the same code may be a ring of copies, even if they are
/// most of a class.
const SMALLEST_MAJORITY: usize = 10;
/// A score is out of at least this much weight, some ten lines, so that a stub cannot match
/// everything.
const LEAST_EVIDENCE: f64 = 80.0;
/// Only this many of a submission's best matches are listed, so that a large ring cannot bury the
/// other pairs.
const MOST_MATCHES: usize = 10;

pub struct Corpus {
    /// Model answers come last.
    pub documents: Vec<Document>,
    weights: HashMap<WindowFingerprint, f64>,
    /// The weight of each document's fingerprints.
    totals: Vec<f64>,
    groups: Vec<SharingGroup>,
}

/// A set of documents that share something.
struct SharingGroup {
    members: Vec<usize>,
    /// Of what they share with nobody else.
    weight: f64,
}

impl Corpus {
    /// `given` is the code that the assignment hands to everybody.
    pub fn new(documents: Vec<Document>, given: Option<&Document>) -> Self {
        let mut holders: HashMap<WindowFingerprint, Vec<usize>> = HashMap::new();
        for (index, document) in documents.iter().enumerate() {
            for fingerprint in document.fingerprints() {
                let holders = holders.entry(fingerprint).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
        }
        for fingerprint in given.iter().flat_map(|given| given.fingerprints()) {
            holders.remove(&fingerprint);
        }

        let students = documents.partition_point(|document| !document.is_model);
        let mut weights = HashMap::new();
        let mut groups = BTreeMap::new();
        for (fingerprint, holders) in holders {
            let weight = rarity(
                holders.partition_point(|&holder| holder < students),
                students,
            );
            if weight > 0.0 {
                weights.insert(fingerprint, weight);
                *groups.entry(holders).or_insert(0.0) += weight;
            }
        }
        let mut totals = vec![0.0; documents.len()];
        for (holders, weight) in &groups {
            holders.iter().for_each(|&holder| totals[holder] += weight);
        }
        Self {
            documents,
            weights,
            totals,
            groups: groups
                .into_iter()
                .map(|(members, weight)| SharingGroup { members, weight })
                .collect(),
        }
    }

    /// Whether sharing this fingerprint is any sign of copying.
    pub fn counts(&self, fingerprint: WindowFingerprint) -> bool {
        self.weights.contains_key(&fingerprint)
    }

    /// Whether a document could not be listed even beside an exact copy of itself.
    pub fn has_too_little(&self, document: usize) -> bool {
        self.totals[document] < LEAST_EVIDENCE * LOWEST_SCORE
    }

    /// The pairs worth listing, as indexes of documents with the lower first, and their scores.
    pub fn pairs(&self) -> BTreeMap<[usize; 2], f64> {
        let mut memberships = vec![Vec::new(); self.documents.len()];
        for group in &self.groups {
            for &member in &group.members {
                memberships[member].push(group);
            }
        }
        let submissions = memberships
            .par_iter()
            .enumerate()
            .filter(|(index, _)| !self.documents[*index].is_model);
        submissions
            .flat_map_iter(|(index, groups)| self.best_matches(index, groups))
            .collect()
    }

    fn best_matches(&self, own: usize, groups: &[&SharingGroup]) -> BTreeMap<[usize; 2], f64> {
        let mut scores = vec![0.0; self.documents.len()];
        for group in groups {
            for &member in &group.members {
                scores[member] += group.weight;
            }
        }
        for (score, total) in scores.iter_mut().zip(&self.totals) {
            // Out of the smaller of the two, so that padding a copy with extra code does not hide
            // it.
            *score /= total.min(self.totals[own]).max(LEAST_EVIDENCE);
        }
        let mut matches: Vec<_> = (0..scores.len())
            .filter(|&other| other != own && scores[other] >= LOWEST_SCORE)
            .collect();
        matches.sort_by(|&x, &y| scores[y].total_cmp(&scores[x]));
        matches
            .into_iter()
            .enumerate()
            .filter(|&(rank, other)| rank < MOST_MATCHES || self.documents[other].is_model)
            .map(|(_, other)| ([own.min(other), own.max(other)], scores[other]))
            .collect()
    }
}

/// 1 for code that at most two of the class hold, falling to 0 for code that most of it holds.
fn rarity(holders: usize, class: usize) -> f64 {
    if holders <= 2 {
        return 1.0;
    }
    if holders >= SMALLEST_MAJORITY && holders * 2 > class {
        return 0.0;
    }
    // In a class of three, code that all of them hold still counts for something.
    let others = class.max(4) - 1;
    1.0 - ((holders - 1) as f64).log(others as f64)
}
