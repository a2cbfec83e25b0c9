//! One stored examination for each submission, so that only what has changed is run again.

use std::path::PathBuf;
use std::{env, fs, io};

use crate::build::Program;
use crate::examine::Examiner;
use crate::results::Examination;
use crate::submission::Submission;
use crate::text::{Fingerprint, write_atomically};

pub struct Cache {
    folder: PathBuf,
    /// Has taken in all that is the same for the whole class.
    common: Fingerprint,
}

/// The place for one submission's examination.
pub struct Entry {
    path: PathBuf,
    key: Fingerprint,
}

impl Cache {
    /// Points, hints and deadlines are left out of the key, since they apply afterwards.
    pub fn new(folder: PathBuf, examiner: &Examiner<'_>) -> io::Result<Self> {
        let assignment = examiner.assignment;
        let plan = (
            examiner.cases,
            &assignment.judge,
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
        Ok(Self { folder, common })
    }

    /// For the runs of one built program, whatever source it came from.
    pub fn entry_of(&self, program: &Program) -> Option<Entry> {
        Some(Entry {
            path: self.folder.join("runs"),
            key: self.common.clone().with(program.fingerprint()?.hex()),
        })
    }

    /// There is none without a toolchain or readable files, and examining then says what is wrong.
    pub fn entry(
        &self,
        name: &str,
        examiner: &Examiner<'_>,
        submission: &Submission,
    ) -> Option<Entry> {
        let assignment = examiner.assignment;
        let key = self.common.clone().with_files(&submission.files().ok()?);
        let key = match &submission.language {
            Some(name) => {
                let language = &assignment.languages[name];
                key.with(format!("{language:?}"))
                    .with(examiner.builder.toolchain(name).ok()?.identity())
                    .with_files(&assignment.supplied(language))
                    .with_files(&assignment.harness(language))
            }
            // What it is told names every language.
            None => key.with(format!("{:?}", assignment.languages)),
        };
        Some(Entry {
            path: self.folder.join(format!("{name}.examination")),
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

    /// Whatever was stored here last, for whichever files.
    pub fn load_stale(&self) -> Option<Examination> {
        serde_json::from_str(fs::read_to_string(&self.path).ok()?.split_once('\n')?.1).ok()
    }

    /// Unless a busy machine may have shaped it.
    pub fn store(&self, examination: &Examination) {
        if !examination.unrepeatable
            && let Ok(json) = serde_json::to_string(examination)
        {
            // An entry that cannot be written only makes the next run slower.
            let _ = write_atomically(
                &self.path,
                format!("{}\n{json}", self.seal(&json)).as_bytes(),
            );
        }
    }

    fn seal(&self, json: &str) -> String {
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
