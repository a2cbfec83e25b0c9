//! Stores one examination on disk for each submission, so that only changed submissions are run
//! again.
//!
//! Each entry has a *key*: a hash of everything that could change the result, such as the student's
//! files, the assignment, the compilers and the grader itself. A cache file has a checksum of the
//! key and the contents on its first line, followed by JSON.

use std::path::PathBuf;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::build::Program;
use crate::examine::{Examiner, PassingRunCache};
use crate::results::Examination;
use crate::submission::Submission;
use crate::text::{Fingerprint, write_atomically};

pub struct Cache {
    folder: PathBuf,
    /// The part of the key that is the same for every submission.
    common: Fingerprint,
    /// Whether to ignore stored results and run everything again. The new results are still stored.
    pub is_ignored: bool,
}

/// The results that are stored for one submission. The examination before the search for a repair
/// is stored separately, so an interrupted search loses only its own work.
#[derive(Default, Serialize, Deserialize)]
pub struct CachedExaminations {
    /// The index of the chosen program in `Submission::programs`.
    pub program: usize,
    pub judged: Examination,
    /// The examination after the search for a repair, or `None` if no search has been made.
    pub searched: Option<Examination>,
}

/// The cache file for one submission. `key` is a hash of the inputs to grading, and the file is
/// used only if it was stored with the same hash.
pub struct CacheEntry {
    path: PathBuf,
    key: Fingerprint,
    is_ignored: bool,
}

impl Cache {
    /// Creates a cache in `folder` for this examiner's assignment and test cases. Points, hints and
    /// deadlines are not part of the key, since they are applied after examining.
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

    /// Returns the cache entry for a submission. Returns `None` if its files cannot be read or its
    /// language's tools are missing; examining the submission then reports the problem.
    pub(super) fn entry(&self, examiner: &Examiner, submission: &Submission) -> Option<CacheEntry> {
        let assignment = examiner.assignment;
        let mut key = self.common.clone().with_files(&submission.files().ok()?);
        if submission.language.is_none() {
            // The message for a submission in no known language lists every allowed language, so
            // the key must include them.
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

    /// Returns the entry for the runs of one compiled program. It is keyed by the program's bytes,
    /// and not by its source.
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

impl PassingRunCache for Cache {
    fn runs_of(&self, program: &Program) -> Option<Examination> {
        let runs = self.entry_of(program)?.load()?.judged;
        // Reuse only runs with no failures. A failure's explanation has line numbers, which an edit
        // to comments or layout may have changed.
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
    /// Returns the stored results, or `None` if they are missing, out of date or damaged. The
    /// checksum detects both of the last two.
    pub fn load(&self) -> Option<CachedExaminations> {
        self.load_if(|checksum, json| checksum == self.checksum(json))
    }

    /// Returns the results that were stored last, even if the submission has changed since.
    pub fn load_stale(&self) -> Option<CachedExaminations> {
        self.load_if(|_, _| true)
    }

    fn load_if(&self, is_wanted: impl Fn(&str, &str) -> bool) -> Option<CachedExaminations> {
        let stored = fs::read_to_string(&self.path).ok()?;
        let (checksum, json) = stored.split_once('\n')?;
        (!self.is_ignored && is_wanted(checksum, json)).then(|| serde_json::from_str(json).ok())?
    }

    /// Stores the results, unless the same files might get a different result next time.
    pub fn store(&self, stages: &CachedExaminations) {
        let mut examinations = [&stages.judged].into_iter().chain(&stages.searched);
        if examinations.all(|examination| !examination.unrepeatable)
            && let Ok(json) = serde_json::to_string(stages)
        {
            // Ignore a failure to write the entry, which only makes the next run slower.
            let sealed = format!("{}\n{json}", self.checksum(&json));
            let _ = write_atomically(&self.path, sealed.as_bytes());
        }
    }

    fn checksum(&self, json: &str) -> String {
        self.key.clone().with(json).hex()
    }
}

/// Returns a description of the running executable that changes whenever the grader is rebuilt,
/// even with the same version number.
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
