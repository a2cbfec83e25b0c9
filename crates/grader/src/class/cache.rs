//! One stored examination for each submission, so that a regrade runs only what has changed.

use std::path::PathBuf;
use std::{env, fs, io};

use sha2::{Digest, Sha256};

use super::out_folder::OutFolder;
use crate::examine::Examiner;
use crate::results::Examination;
use crate::submission::Submission;
use crate::text::{SourceFile, write_atomically};

pub struct Cache {
    folder: PathBuf,
    /// Has taken in all that is the same for the whole class.
    common: Sha256,
}

/// The place for one submission's examination.
pub struct Entry {
    path: PathBuf,
    key: Sha256,
}

impl Cache {
    /// Points, hints and deadlines are left out of the key, since they apply afterwards.
    pub fn new(out: &OutFolder, examiner: &Examiner<'_>) -> io::Result<Self> {
        let assignment = examiner.assignment;
        let plan = (
            examiner.cases,
            &assignment.judge,
            &assignment.folder,
            assignment.repair.map(|repair| repair.most_edits()),
            assignment.source_checks(),
            assignment.run_limits,
            assignment.build_limits,
        );
        let mut common = Sha256::new();
        add(&mut common, this_build()?.as_bytes());
        add(&mut common, examiner.sandbox.describe().as_bytes());
        add(&mut common, format!("{plan:?}").as_bytes());
        Ok(Self {
            folder: out.cache(),
            common,
        })
    }

    /// There is none without a toolchain or readable files, and examining then says what is wrong.
    pub fn entry(&self, examiner: &Examiner<'_>, submission: &Submission) -> Option<Entry> {
        let assignment = examiner.assignment;
        let mut key = self.common.clone();
        add_files(&mut key, &submission.files().ok()?);
        match &submission.language {
            Some(name) => {
                let language = &assignment.languages[name];
                add(&mut key, format!("{language:?}").as_bytes());
                add(
                    &mut key,
                    examiner.builder.toolchain(name).ok()?.identity().as_bytes(),
                );
                add_files(&mut key, &assignment.supplied(language));
                add_files(&mut key, &assignment.harness(language));
            }
            // What it is told names every language.
            None => add(&mut key, format!("{:?}", assignment.languages).as_bytes()),
        }
        Some(Entry {
            path: self.folder.join(format!("{}.examination", submission.id)),
            key,
        })
    }
}

impl Entry {
    /// A stale entry and a damaged one alike fail to match their seal.
    pub fn load(&self) -> Option<Examination> {
        let stored = fs::read_to_string(&self.path).ok()?;
        let (seal, json) = stored.split_once('\n')?;
        (seal == self.seal(json)).then(|| serde_json::from_str(json).ok())?
    }

    pub fn store(&self, examination: &Examination) {
        if let Ok(json) = serde_json::to_string(examination) {
            // An entry that cannot be written only makes the next run slower.
            let _ = write_atomically(
                &self.path,
                format!("{}\n{json}", self.seal(&json)).as_bytes(),
            );
        }
    }

    fn seal(&self, json: &str) -> String {
        hex::encode(self.key.clone().chain_update(json).finalize())
    }
}

/// The length goes first, so that no two lists of parts run together into the same bytes.
fn add(hash: &mut Sha256, part: &[u8]) {
    hash.update((part.len() as u64).to_le_bytes());
    hash.update(part);
}

fn add_files(hash: &mut Sha256, files: &[SourceFile]) {
    hash.update((files.len() as u64).to_le_bytes());
    for file in files {
        add(hash, file.path.as_bytes());
        add(hash, &file.bytes);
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
