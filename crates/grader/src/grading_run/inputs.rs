//! Keeps track of the instructor's input files: the roster and the adjustments files. Their paths
//! and digests are saved in `inputs.json` in the output folder. The next run uses the same files
//! unless others are given, and an export stops if any has changed since grading. A run also stops
//! if it would ignore marks that a marker has typed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use std::{fs, io};

use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::assignment::{Assignment, TOML_NAME};
use crate::course::{ClassSubmissions, Roster, table};
use crate::marks::{Adjustments, Versions, template};
use crate::text::{is_same_path, shell_word};

use super::event::{GradingEvent, GradingListener};
use super::guards::{ensure_grades_untouched, ensure_not_written};
use super::input_digest::{InputDigest, digest};
use super::out_folder::{INPUTS, OutFolder};

/// The SHA-256 of each input file, keyed by absolute path. For a roster, the digest covers only
/// [`Roster::grading_facts`].
pub type Digests = BTreeMap<PathBuf, String>;

/// The instructor's input files for a run. This is the contents of `inputs.json`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inputs {
    pub roster: Option<PathBuf>,
    pub adjustments: Vec<PathBuf>,
    /// The digests of the roster and the adjustments files when the results were made. Older
    /// releases stored no digest for the roster, or no digests at all.
    digests: Option<Digests>,
    /// The digests of the assignment and the download when the results were made.
    seen: Vec<InputDigest>,
    versions: Versions,
}

impl Inputs {
    pub fn new(roster: Option<PathBuf>, adjustments: Vec<PathBuf>) -> Self {
        Self {
            roster,
            adjustments,
            ..Self::default()
        }
    }

    /// Takes the roster or the adjustments from the last run into `out` if they were not given, so
    /// that a forgotten flag changes no grade. Fails if this run would overwrite an input or lose a
    /// marker's work.
    pub fn or_from_last_run(
        mut self,
        out: &Path,
        progress: GradingListener,
    ) -> anyhow::Result<Self> {
        let record = out.join(INPUTS);
        let before = Self::load(&record)?;
        if self.roster.is_none()
            && let Some(roster) = before.roster
        {
            reuse("--roster", &roster, &record, progress)?;
            self.roster = Some(roster);
        }
        if self.adjustments.is_empty() {
            for path in &before.adjustments {
                reuse("--adjustments", path, &record, progress)?;
            }
            self.adjustments = before.adjustments;
        } else {
            self.ensure_none_dropped(&before.adjustments, progress)?;
        }
        self.digests = Some(before.digests.unwrap_or_default());
        (self.seen, self.versions) = (before.seen, before.versions);
        ensure_not_written(out, self.paths())?;
        self.protect_typed_marks(out, progress)?;
        Ok(self)
    }

    /// Fails if an adjustments file from the last run still exists but was not given this time.
    /// Only warns if the file no longer exists.
    fn ensure_none_dropped(
        &self,
        before: &[PathBuf],
        progress: GradingListener,
    ) -> anyhow::Result<()> {
        let dropped = before.iter().filter(|path| !self.has_adjustments(path));
        let (kept, gone): (Vec<_>, Vec<_>) = dropped.partition(|path| path.exists());
        ensure!(
            kept.is_empty(),
            "this run leaves out adjustments files that the last run used. To keep their \
             adjustments, add {}\nTo stop using a file, rename or delete it",
            Vec::from_iter(kept.into_iter().map(|path| adjustments_flag(path))).join(" ")
        );
        for path in gone {
            progress(GradingEvent::Warning(format!(
                "the last run used the adjustments in {}, but that file no longer exists, so \
                 they no longer apply",
                path.display()
            )));
        }
        Ok(())
    }

    fn load(record: &Path) -> anyhow::Result<Self> {
        if !record.exists() {
            return Ok(Self::default());
        }
        let parsed = fs::read(record).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        parsed.with_context(|| {
            format!(
                "cannot read {}. Delete it, and give --roster and --adjustments again",
                record.display()
            )
        })
    }

    fn has_adjustments(&self, path: &Path) -> bool {
        self.adjustments
            .iter()
            .any(|given| is_same_path(given, path))
    }

    /// Fails if marks that were typed into the review template or `grades.csv` would be ignored.
    /// Also warns about any adjustments file that is kept in the output folder.
    fn protect_typed_marks(&self, out: &Path, progress: GradingListener) -> anyhow::Result<()> {
        self.ensure_template_is_used(out)?;
        ensure_grades_untouched(out)?;
        for path in &self.adjustments {
            if absolute(path)?
                .parent()
                .is_some_and(|folder| is_same_path(folder, out))
            {
                progress(GradingEvent::Warning(format!(
                    "{} is inside the output folder, so it would be lost if that folder were \
                     deleted. Keep it in another folder",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// Fails if the review template has been filled in, but is not one of the adjustments files.
    fn ensure_template_is_used(&self, out: &Path) -> anyhow::Result<()> {
        let template = out.join(template::NAME);
        ensure!(
            !is_filled_in(&template) || self.has_adjustments(&template),
            "{} has been filled in, and this run would ignore it. Move it out of the output \
             folder, and grade again with --adjustments and its new path",
            template.display()
        );
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.roster.iter().chain(&self.adjustments).cloned()
    }

    /// Returns the current digest of each input file. Call this before the files are used, so that
    /// an edit during the run is later detected as a change.
    pub fn digests(&self) -> anyhow::Result<Digests> {
        let mut digests = Digests::new();
        for path in self.paths() {
            let bytes = table::read(&path)?;
            let grading_facts =
                digest_of_roster(&bytes).filter(|_| self.roster.as_ref() == Some(&path));
            digests.insert(absolute(&path)?, grading_facts.unwrap_or(digest(&bytes)));
        }
        Ok(digests)
    }

    pub fn read_adjustments(
        &self,
        assignment: &Assignment,
        class: &ClassSubmissions,
    ) -> anyhow::Result<Adjustments> {
        let mut files = Vec::new();
        for path in &self.adjustments {
            files.push((path.display().to_string(), table::read(path)?));
        }
        Adjustments::parse(&files, assignment, class, &self.versions)
            .map_err(|mistakes| anyhow!(mistakes))
    }

    /// Saves `inputs.json` with the digests of the inputs that the results were made from. Call
    /// this only after the results are written, so that an interrupted run does not record its
    /// inputs as applied.
    pub fn remember_as_applied(
        self,
        digests: Digests,
        seen: Vec<InputDigest>,
        versions: Versions,
        out: &OutFolder,
    ) -> anyhow::Result<()> {
        Self {
            digests: Some(digests),
            seen,
            versions,
            ..self
        }
        .remember(out)
    }

    /// Saves `inputs.json`, with every path made absolute.
    pub fn remember(&self, out: &OutFolder) -> anyhow::Result<()> {
        let anchored = Self {
            roster: self.roster.as_ref().map(absolute).transpose()?,
            adjustments: self
                .adjustments
                .iter()
                .map(absolute)
                .collect::<io::Result<_>>()?,
            ..self.clone()
        };
        let json = serde_json::to_vec_pretty(&anchored).context("cannot record the inputs")?;
        Ok(out.write(INPUTS, &json)?)
    }
}

fn digest_of_roster(bytes: &[u8]) -> Option<String> {
    Some(digest(
        Roster::parse(bytes).ok()?.grading_facts().as_bytes(),
    ))
}

/// Tells the listener that a file from the last run is being used again. Fails if the file no
/// longer exists.
fn reuse(
    flag: &'static str,
    path: &Path,
    record: &Path,
    progress: GradingListener,
) -> anyhow::Result<()> {
    ensure!(
        path.exists(),
        "the last run used {flag} {}, but that file no longer exists. Give its new path with \
         {flag}, or delete {} to grade without it",
        path.display(),
        record.display()
    );
    progress(GradingEvent::Reusing { flag, path });
    Ok(())
}

/// Fails if any input has changed since the results in `out` were made. Also fails if a marker has
/// typed marks into the review template or `grades.csv` that the results do not include.
pub fn ensure_applied(out: &Path, progress: GradingListener) -> anyhow::Result<()> {
    let inputs = Inputs::load(&out.join(INPUTS))?;
    inputs.ensure_template_is_used(out)?;
    ensure_grades_untouched(out)?;
    let Some(digests) = &inputs.digests else {
        return Ok(());
    };
    let is_first_release = inputs.seen.is_empty();
    let roster = inputs.roster.iter().filter(|_| !is_first_release);
    let tables = roster.chain(&inputs.adjustments).map(|path| {
        let has_changed = |bytes: Vec<u8>| {
            let recorded = digests.get(path).cloned();
            recorded != Some(digest(&bytes))
                && (recorded.is_none() || recorded != digest_of_roster(&bytes))
        };
        (path, fs::read(path).map(has_changed))
    });
    let others = inputs
        .seen
        .iter()
        .map(|seen| (&seen.path, seen.has_changed()));
    for (path, has_changed) in tables.chain(others) {
        match has_changed {
            Ok(has_changed) => ensure!(
                !has_changed,
                "{} has changed since these results were made. Run `grader grade` again, and then \
                 export",
                path.display()
            ),
            // A missing input is only a warning, because the results may have been copied to
            // another machine.
            Err(cause) => progress(GradingEvent::Warning(format!(
                "cannot check whether {} has changed since the class was graded: {cause}",
                path.display()
            ))),
        }
    }
    Ok(())
}

/// Returns the paths of all the inputs that the results in `out` were made from.
pub fn recorded_inputs(out: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let inputs = Inputs::load(&out.join(INPUTS))?;
    let others = inputs
        .seen
        .iter()
        .flat_map(|seen| [seen.path.clone(), seen.path.join(TOML_NAME)]);
    Ok(inputs.paths().chain(others).collect())
}

/// Returns `--adjustments PATH`, with the path quoted for a shell.
pub fn adjustments_flag(path: &Path) -> String {
    format!("--adjustments {}", shell_word(&path.to_string_lossy()))
}

pub fn is_filled_in(template: &Path) -> bool {
    fs::read(template).is_ok_and(|bytes| template::is_filled_in(&bytes))
}
