//! The graded class that the page shows. A regrade replaces all of it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::grading_run::GradingSnapshot;
use crate::marks::Ledger;
use crate::results::{Results, Student};
use crate::similarity::Comparison;

/// A submission's *place* is its index in the results, and in each list here.
pub struct GradedClass {
    /// A folder from the first release has none, and can only be read.
    pub snapshot: Option<Arc<GradingSnapshot>>,
    graded_at: Option<[SystemTime; 2]>,
    /// It has one result for each whole submission.
    pub results: Results,
    /// Whether each needed a person before anyone marked here.
    pub needed_review_at_first: Vec<bool>,
    /// What stands for each id in a link, since an id holds a name.
    pub keys: Vec<String>,
    /// By id.
    pub names: HashMap<String, String>,
    /// By id.
    pub indices: HashMap<String, usize>,
    pub comparison: Arc<OnceLock<Comparison>>,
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

    /// The part of the course that the roster puts a submission in.
    pub fn section(&self, index: usize) -> Option<&str> {
        let work = &self.snapshot.as_ref()?.record.works[index];
        work.submission.section.as_deref()
    }
}

pub fn short_digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}
