//! The roster and the adjustments: remembering them from run to run, and guarding what markers
//! typed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use std::{fs, io};

use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::assignment::{Assignment, TOML_NAME};
use crate::course::{Class, Roster, table};
use crate::marks::{Adjustments, Versions, template};
use crate::text::{is_same_path, shell_word};

use super::event::{Event, Listener};
use super::guards::{ensure_grades_untouched, ensure_not_written};
use super::input_digest::{InputDigest, digest};
use super::out_folder::{INPUTS, OutFolder};

/// The SHA-256 of each file, by its absolute path. For a roster it is that of what grading takes from it.
pub type Digests = BTreeMap<PathBuf, String>;

/// The instructor's own files that a run uses.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inputs {
    pub roster: Option<PathBuf>,
    pub adjustments: Vec<PathBuf>,
    /// Those files as they were when the results were made. Older records lack the roster, or all.
    digests: Option<Digests>,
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

    /// Takes whatever was not given from the last run into `out`, so that a forgotten flag changes
    /// no grade.
    pub fn or_from_last_run(mut self, out: &Path, progress: Listener) -> anyhow::Result<Self> {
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

    fn ensure_none_dropped(&self, before: &[PathBuf], progress: Listener) -> anyhow::Result<()> {
        let dropped = before.iter().filter(|path| !self.has_adjustments(path));
        let (kept, gone): (Vec<_>, Vec<_>) = dropped.partition(|path| path.exists());
        ensure!(
            kept.is_empty(),
            "this run leaves out adjustments files that the last run used. To keep their \
             adjustments, add {}\nTo stop using a file, rename or delete it",
            Vec::from_iter(kept.into_iter().map(|path| adjustments_flag(path))).join(" ")
        );
        for path in gone {
            progress(Event::Warning(format!(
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

    /// Stops a run that would pass over marks typed into the template, and warns of any kept in
    /// `out`.
    fn protect_typed_marks(&self, out: &Path, progress: Listener) -> anyhow::Result<()> {
        self.ensure_template_is_used(out)?;
        ensure_grades_untouched(out)?;
        for path in &self.adjustments {
            if absolute(path)?
                .parent()
                .is_some_and(|folder| is_same_path(folder, out))
            {
                progress(Event::Warning(format!(
                    "{} is inside the output folder, so it would be lost if that folder were \
                     deleted. Keep it in another folder",
                    path.display()
                )));
            }
        }
        Ok(())
    }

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

    /// Call it before the files are used, so that an edit during the run counts as a change.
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
        class: &Class,
    ) -> anyhow::Result<Adjustments> {
        let mut files = Vec::new();
        for path in &self.adjustments {
            files.push((path.display().to_string(), table::read(path)?));
        }
        Adjustments::parse(&files, assignment, class, &self.versions)
            .map_err(|mistakes| anyhow!(mistakes))
    }

    /// Comes after the results are written, so that a run that is cut short vouches for nothing.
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

fn reuse(flag: &'static str, path: &Path, record: &Path, progress: Listener) -> anyhow::Result<()> {
    ensure!(
        path.exists(),
        "the last run used {flag} {}, but that file no longer exists. Give its new path with \
         {flag}, or delete {} to grade without it",
        path.display(),
        record.display()
    );
    progress(Event::Reusing { flag, path });
    Ok(())
}

/// Fails if any input has changed since the results in `out` were made, or markers have typed
/// anything that those do not have.
pub fn ensure_applied(out: &Path, progress: Listener) -> anyhow::Result<()> {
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
            // The results may have been copied to another machine.
            Err(cause) => progress(Event::Warning(format!(
                "cannot check whether {} has changed since the class was graded: {cause}",
                path.display()
            ))),
        }
    }
    Ok(())
}

/// Every file that the results in `out` were made from.
pub fn recorded_inputs(out: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let inputs = Inputs::load(&out.join(INPUTS))?;
    let others = inputs
        .seen
        .iter()
        .flat_map(|seen| [seen.path.clone(), seen.path.join(TOML_NAME)]);
    Ok(inputs.paths().chain(others).collect())
}

pub fn adjustments_flag(path: &Path) -> String {
    format!("--adjustments {}", shell_word(&path.to_string_lossy()))
}

pub fn is_filled_in(template: &Path) -> bool {
    fs::read(template).is_ok_and(|bytes| template::is_filled_in(&bytes))
}
