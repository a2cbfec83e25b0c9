//! Loads the graded class that the marking page shows, and builds the tables for looking up its
//! submissions. The session loads the class again whenever `grader grade` rewrites the output
//! folder. The search for similar submissions runs on a background thread, so that the page opens
//! quickly.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::grading_run::GradingSnapshot;
use crate::marks::Ledger;
use crate::results::{Results, Student};
use crate::similarity::ClassComparison;

/// A graded class. A submission has the same index in `results.submissions` and in each `Vec` here.
pub struct GradedClass {
    /// The stored data that is needed to score submissions again. This is `None` for a folder from
    /// the first release, and the marking page is then read-only.
    pub snapshot: Option<Arc<GradingSnapshot>>,
    graded_at: Option<[SystemTime; 2]>,
    /// The current results, with one entry for each submission and none for individual team
    /// members.
    pub results: Results,
    /// Whether each submission needed review before any action on the marking page.
    pub needed_review_at_first: Vec<bool>,
    /// A hash of each submission's id. Links use the hash, because an id contains a student's name.
    pub keys: Vec<String>,
    /// The name to display for each submission, keyed by its id.
    pub names: HashMap<String, String>,
    /// The index of each submission, keyed by its id.
    pub indices: HashMap<String, usize>,
    pub comparison: Arc<OnceLock<ClassComparison>>,
}

impl GradedClass {
    pub fn open(out: &Path, ledger: &Ledger) -> anyhow::Result<Self> {
        let graded_at = GradingSnapshot::written_at(out);
        let snapshot = graded_at
            .map(|_| GradingSnapshot::open(out))
            .transpose()?
            .map(Arc::new);
        let results = match &snapshot {
            Some(snapshot) => Results {
                submissions: snapshot.graded(ledger),
                ..snapshot.record.results.clone()
            },
            None => Results::open(out)?,
        };
        let unmarked = snapshot
            .as_ref()
            .map(|snapshot| snapshot.graded(&Ledger::default()));
        let (all, comparison) = (&results.submissions, Arc::<OnceLock<_>>::default());
        if let Some(snapshot) = snapshot.clone() {
            let comparison = Arc::clone(&comparison);
            thread::spawn(move || _ = comparison.set(snapshot.comparison()));
        }
        let unmarked = unmarked.as_ref().unwrap_or(all).iter();
        Ok(Self {
            needed_review_at_first: unmarked.map(|graded| graded.needs_review).collect(),
            keys: all.iter().map(|graded| short_digest(&graded.id)).collect(),
            names: Student::distinct_names(all.iter().map(|one| (&*one.id, &one.students[..]))),
            indices: all
                .iter()
                .map(|graded| graded.id.clone())
                .zip(0..)
                .collect(),
            snapshot,
            graded_at,
            results,
            comparison,
        })
    }

    pub fn has_been_regraded(&self, out: &Path) -> bool {
        GradingSnapshot::written_at(out) != self.graded_at
    }

    /// Returns the submission's course section, if the roster gives one.
    pub fn section(&self, index: usize) -> Option<&str> {
        let work = &self.snapshot.as_ref()?.record.works[index];
        work.submission.section.as_deref()
    }
}

pub fn short_digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}
