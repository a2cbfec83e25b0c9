//! Scores how similar each pair of documents in one language is. Each fingerprint (a hash of about
//! one line of code) gets a weight, which is higher the fewer submissions contain it. A pair's
//! score is the weight that they share, divided by the total weight of the smaller document.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::document::{Document, WindowFingerprint};

/// Pairs that score less than this are not listed.
pub const LOWEST_SCORE: f64 = 0.25;
/// Code that most of the class shares is ignored only if at least this many submissions contain it.
/// A smaller group may have copied from each other, even if it is most of a small class.
const SMALLEST_MAJORITY: usize = 10;
/// The smallest total weight that a score is divided by, which is about ten lines of code. It stops
/// a nearly empty submission from matching everything.
const LEAST_EVIDENCE: f64 = 80.0;
/// The most matches that are listed for one submission, apart from model answers. It stops a large
/// group of copies from hiding the other pairs.
const MOST_MATCHES: usize = 10;

/// All the documents in one language, with the weight of each fingerprint.
pub struct Corpus {
    /// The students' documents, followed by the model answers.
    pub documents: Vec<Document>,
    weights: HashMap<WindowFingerprint, f64>,
    /// The total weight of each document's fingerprints.
    totals: Vec<f64>,
    groups: Vec<SharingGroup>,
}

/// A set of documents that all contain some fingerprints that no other document contains.
struct SharingGroup {
    members: Vec<usize>,
    /// The total weight of the fingerprints that exactly these documents contain.
    weight: f64,
}

impl Corpus {
    /// Gives each fingerprint (the hash of a short run of code) in the `documents` a weight, which
    /// is higher the fewer submissions contain it. `given` is the code that the assignment gives to
    /// every student, which is ignored.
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

    /// Returns whether this fingerprint counts towards a score. Supplied code and code that most of
    /// the class shares do not count.
    pub fn counts(&self, fingerprint: WindowFingerprint) -> bool {
        self.weights.contains_key(&fingerprint)
    }

    /// Returns whether a document has so little code of its own that even an exact copy would score
    /// too low to be listed.
    pub fn has_too_little(&self, document: usize) -> bool {
        self.totals[document] < LEAST_EVIDENCE * LOWEST_SCORE
    }

    /// Returns the score of each pair that is worth listing. A key is two indexes into `documents`,
    /// with the lower first.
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
            // Divide by the smaller document's weight, so that padding a copy with extra code does
            // not hide the copying.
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

/// Returns the weight of a fingerprint that `holders` of the `class` submissions contain. It is 1
/// if at most two contain the fingerprint, and falls to 0 if most of the class does.
fn rarity(holders: usize, class: usize) -> f64 {
    if holders <= 2 {
        return 1.0;
    }
    if holders >= SMALLEST_MAJORITY && holders * 2 > class {
        return 0.0;
    }
    // Treat a tiny class as having four students, so that code shared by a whole class of three
    // still has some weight.
    let others = class.max(4) - 1;
    1.0 - ((holders - 1) as f64).log(others as f64)
}
