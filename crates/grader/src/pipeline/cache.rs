//! One stored examination for each submission, so that only what has changed is run again.

use std::path::PathBuf;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::build::Program;
use crate::examine::{Examiner, LastPass};
use crate::results::Examination;
use crate::submission::Submission;
use crate::text::{Fingerprint, write_atomically};

pub struct Cache {
    folder: PathBuf,
    /// Has taken in all that is the same for the whole class.
    common: Fingerprint,
    /// Whether everything is to be run again. The new results are still stored.
    pub is_ignored: bool,
}

/// What is stored for one submission. The stages are kept apart so that a search for a repair that
/// is cut off loses only its own work.
#[derive(Default, Serialize, Deserialize)]
pub struct CachedExaminations {
    /// The place of the chosen program among the submission's.
    pub program: usize,
    pub judged: Examination,
    /// The examination after the search for a repair, once that has been made.
    pub searched: Option<Examination>,
}

/// One file of the cache.
pub struct CacheEntry {
    path: PathBuf,
    key: Fingerprint,
    is_ignored: bool,
}

impl Cache {
    /// Points, hints and deadlines are left out of the key, since they apply afterwards.
    pub fn new(folder: PathBuf, examiner: &Examiner<'_>) -> io::Result<Self> {
        let assignment = examiner.assignment;
        let plan = (
            examiner.cases,
            &assignment.judge,
            &assignment.case_files,
            &assignment.checker,
            &assignment.folder,
            &assignment.builds_on,
            assignment.repair.map(|repair| repair.most_edits()),
            assignment.source_checks(),
            assignment.run_limits,
            assignment.build_limits,
        );
        let common = Fingerprint::default()
            .with(this_build()?)
            .with(examiner.sandbox.describe())
            .with(format!("{plan:?}"));
        Ok(Self {
            folder,
            common,
            is_ignored: false,
        })
    }

    /// Returns `None` without a toolchain or readable files. Examining then says what is wrong.
    pub(super) fn entry(&self, examiner: &Examiner, submission: &Submission) -> Option<CacheEntry> {
        let assignment = examiner.assignment;
        let mut key = self.common.clone().with_files(&submission.files().ok()?);
        if submission.language.is_none() {
            // What such a submission is told names every language.
            key = key.with(format!("{:?}", assignment.languages));
        }
        for name in submission
            .language
            .iter()
            .chain(&submission.other_languages)
        {
            let language = &assignment.languages[name];
            key = key
                .with(format!("{language:?}"))
                .with(examiner.builder.toolchain(name).ok()?.identity())
                .with_files(&assignment.supplied(language))
                .with_files(&assignment.harness(language));
        }
        Some(self.file(&format!("{}.examination", submission.id), key))
    }

    /// The entry for the runs of one built program, whatever source it came from.
    fn entry_of(&self, program: &Program) -> Option<CacheEntry> {
        let key = self.common.clone().with(program.fingerprint()?.hex());
        Some(self.file("runs", key))
    }

    fn file(&self, name: &str, key: Fingerprint) -> CacheEntry {
        CacheEntry {
            path: self.folder.join(name),
            key,
            is_ignored: self.is_ignored,
        }
    }
}

impl LastPass for Cache {
    fn runs_of(&self, program: &Program) -> Option<Examination> {
        let runs = self.entry_of(program)?.load()?.judged;
        // A failure is explained by lines, which the edit may have moved.
        Some(runs).filter(|runs| runs.failures().next().is_none())
    }

    fn keep_runs(&self, program: &Program, runs: &Examination) {
        if let Some(entry) = self.entry_of(program) {
            entry.store(&CachedExaminations {
                judged: runs.clone(),
                ..CachedExaminations::default()
            });
        }
    }
}

impl CacheEntry {
    /// A stale entry and a damaged one alike fail to match their seal.
    pub fn load(&self) -> Option<CachedExaminations> {
        self.load_if(|checksum, json| checksum == self.checksum(json))
    }

    /// Whatever was stored here last, for whichever files.
    pub fn load_stale(&self) -> Option<CachedExaminations> {
        self.load_if(|_, _| true)
    }

    fn load_if(&self, is_wanted: impl Fn(&str, &str) -> bool) -> Option<CachedExaminations> {
        let stored = fs::read_to_string(&self.path).ok()?;
        let (checksum, json) = stored.split_once('\n')?;
        (!self.is_ignored && is_wanted(checksum, json)).then(|| serde_json::from_str(json).ok())?
    }

    /// Stores nothing if the same files may get another result next time.
    pub fn store(&self, stages: &CachedExaminations) {
        let mut examinations = [&stages.judged].into_iter().chain(&stages.searched);
        if examinations.all(|examination| !examination.unrepeatable)
            && let Ok(json) = serde_json::to_string(stages)
        {
            // An entry that cannot be written only makes the next run slower.
            let sealed = format!("{}\n{json}", self.checksum(&json));
            let _ = write_atomically(&self.path, sealed.as_bytes());
        }
    }

    fn checksum(&self, json: &str) -> String {
        self.key.clone().with(json).hex()
    }
}

/// Changes whenever the grader is rebuilt, even under the same version number.
fn this_build() -> io::Result<String> {
    let path = env::current_exe()?;
    let file = fs::metadata(&path)?;
    Ok(format!(
        "{} {} {} {:?}",
        env!("CARGO_PKG_VERSION"),
        path.display(),
        file.len(),
        file.modified()?
    ))
}
