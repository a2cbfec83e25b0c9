//! The roster and the adjustments: remembering them from run to run, and guarding what markers
//! typed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use std::{fs, io};

use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::assignment::Assignment;
use crate::course::Class;
use crate::marks::{Adjustments, template};
use crate::submission::InputError;
use crate::text::{is_same_path, shell_word};

use super::event::{Event, Listener};
use super::out_folder::OutFolder;

const NAME: &str = "inputs.json";

/// The SHA-256 of each file, by its absolute path.
type Digests = BTreeMap<PathBuf, String>;

/// The instructor's own files that a run uses.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inputs {
    pub roster: Option<PathBuf>,
    pub adjustments: Vec<PathBuf>,
    /// The adjustments as they were when the results were made. Older records lack this.
    digests: Option<Digests>,
}

impl Inputs {
    pub fn new(roster: Option<PathBuf>, adjustments: Vec<PathBuf>) -> Self {
        Self {
            roster,
            adjustments,
            digests: None,
        }
    }

    /// Takes whatever was not given from the last run into `out`, so that a forgotten flag changes
    /// no grade.
    pub fn or_as_before(mut self, out: &Path, progress: Listener) -> anyhow::Result<Self> {
        let record = out.join(NAME);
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
            self.guard_dropping(&before.adjustments, progress)?;
        }
        self.digests = Some(before.digests.unwrap_or_default());
        self.guard_typing(out, progress)?;
        Ok(self)
    }

    fn guard_dropping(&self, before: &[PathBuf], progress: Listener) -> anyhow::Result<()> {
        for dropped in before.iter().filter(|path| !self.has_adjustments(path)) {
            ensure!(
                !dropped.exists(),
                "this run would drop the adjustments that the last one had. To keep them, add {}\n\
                 To drop them, rename or delete that file",
                adjustments_flag(dropped)
            );
            progress(Event::Warning(format!(
                "the adjustments in {} applied to the last run, and no longer do",
                dropped.display()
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
    fn guard_typing(&self, out: &Path, progress: Listener) -> anyhow::Result<()> {
        self.ensure_template_is_used(out)?;
        for path in &self.adjustments {
            if absolute(path)?
                .parent()
                .is_some_and(|folder| is_same_path(folder, out))
            {
                progress(Event::Warning(format!(
                    "{} would be lost with the results. Keep it in another folder",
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
            "{} has been filled in, and this run would ignore it. Move it out of that folder, \
             and give its new place to `grader grade` with --adjustments",
            template.display()
        );
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.roster.iter().chain(&self.adjustments).cloned()
    }

    pub fn read_adjustments(
        &self,
        assignment: &Assignment,
        class: &Class,
    ) -> anyhow::Result<(Adjustments, Digests)> {
        let (mut files, mut digests) = (Vec::new(), Digests::new());
        for path in &self.adjustments {
            let bytes = fs::read(path).map_err(|cause| InputError::unreadable(path, cause))?;
            digests.insert(absolute(path)?, digest(&bytes));
            files.push((path.display().to_string(), bytes));
        }
        Ok((
            Adjustments::parse(&files, assignment, class).map_err(|mistakes| anyhow!(mistakes))?,
            digests,
        ))
    }

    /// Comes after the results are written, so that a run that is cut short vouches for nothing.
    pub fn remember_as_applied(self, digests: Digests, out: &OutFolder) -> anyhow::Result<()> {
        Self {
            digests: Some(digests),
            ..self
        }
        .remember(out)
    }

    pub fn remember(&self, out: &OutFolder) -> anyhow::Result<()> {
        if self.paths().next().is_some() {
            let anchored = Self {
                roster: self.roster.as_ref().map(absolute).transpose()?,
                adjustments: self
                    .adjustments
                    .iter()
                    .map(absolute)
                    .collect::<io::Result<_>>()?,
                digests: self.digests.clone(),
            };
            let json = serde_json::to_vec_pretty(&anchored)
                .context("cannot record --roster and --adjustments")?;
            out.write(NAME, &json)?;
        }
        Ok(())
    }
}

fn reuse(flag: &'static str, path: &Path, record: &Path, progress: Listener) -> anyhow::Result<()> {
    ensure!(
        path.exists(),
        "the last run used {flag} {}, which is gone. \
         Give {flag} its new place, or delete {} to do without",
        path.display(),
        record.display()
    );
    progress(Event::Reusing { flag, path });
    Ok(())
}

/// Fails if markers have written anything that the results in `out` do not have.
pub fn ensure_applied(out: &Path, progress: Listener) -> anyhow::Result<()> {
    let inputs = Inputs::load(&out.join(NAME))?;
    inputs.ensure_template_is_used(out)?;
    let Some(digests) = &inputs.digests else {
        return Ok(());
    };
    for path in &inputs.adjustments {
        match fs::read(path) {
            Ok(bytes) => ensure!(
                digests.get(path) == Some(&digest(&bytes)),
                "{} has changed since these results were made. Run `grader grade` again, and then \
                 export",
                path.display()
            ),
            // The results may have been copied to another machine.
            Err(cause) => progress(Event::Warning(format!(
                "cannot check {} for later edits: {cause}",
                path.display()
            ))),
        }
    }
    Ok(())
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn adjustments_flag(path: &Path) -> String {
    format!("--adjustments {}", shell_word(&path.to_string_lossy()))
}

pub fn is_filled_in(template: &Path) -> bool {
    fs::read(template).is_ok_and(|bytes| template::is_filled_in(&bytes))
}
