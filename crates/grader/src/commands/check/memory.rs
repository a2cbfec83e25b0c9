//! What the last check of a folder found, which stands for as long as nothing has changed.

use std::path::Path;

use super::show::Stage;
use crate::build::Program;
use crate::examine::{Examiner, LastPass};
use crate::grading_run::{Cache, Entry};
use crate::results::{CaseResult, Examination};
use crate::submission::Submission;
use crate::text::Fingerprint;

#[derive(Default)]
pub struct Memory {
    /// By stage, so that a search for the line that was cut off loses no more than itself.
    entries: [Option<Entry>; 2],
    cache: Option<Cache>,
    /// Whether everything is to be run again all the same.
    pub is_ignored: bool,
}

impl Memory {
    pub fn of(folder: &Path, examiner: &Examiner, submission: &Submission) -> Option<Self> {
        let key = Fingerprint::default()
            .with(folder.canonicalize().ok()?.as_os_str().as_encoded_bytes())
            .with(&examiner.assignment.name);
        let cache =
            Cache::new(examiner.builder.build_cache.as_ref()?.place(key)?, examiner).ok()?;
        Some(Self {
            entries: ["judged", "finished"].map(|name| cache.entry(name, examiner, submission)),
            cache: Some(cache),
            is_ignored: false,
        })
    }

    pub fn recall(&self, stage: Stage) -> Option<Examination> {
        self.entry(stage).filter(|_| !self.is_ignored)?.load()
    }

    pub fn keep(&self, stage: Stage, examination: &Examination) {
        if let Some(entry) = self.entry(stage) {
            entry.store(examination);
        }
    }

    pub fn failed_before(&self) -> Vec<CaseResult> {
        let earlier = self.entry(Stage::Judged).and_then(Entry::load_stale);
        earlier
            .iter()
            .flat_map(Examination::failures)
            .cloned()
            .collect()
    }

    /// What the last search for a line came to, whatever the files were then.
    pub fn finished_before(&self) -> Option<Examination> {
        let entry = self.entry(Stage::Finished).filter(|_| !self.is_ignored)?;
        entry.load_stale()
    }

    fn entry(&self, stage: Stage) -> Option<&Entry> {
        self.entries[stage as usize].as_ref()
    }
}

impl LastPass for Memory {
    fn runs_of(&self, program: &Program) -> Option<Examination> {
        let cache = self.cache.as_ref().filter(|_| !self.is_ignored)?;
        let runs = cache.entry_of(program)?.load();
        // A failure is explained by lines, which the edit may have moved.
        runs.filter(|runs| runs.failures().next().is_none())
    }

    fn keep_runs(&self, program: &Program, runs: &Examination) {
        if let Some(entry) = self
            .cache
            .as_ref()
            .and_then(|cache| cache.entry_of(program))
        {
            entry.store(runs);
        }
    }
}
