//! Reads a project's definition from `project.toml`. The file gives the project's name, its free
//! late days, and each part's weight and output folder. The results of each part are loaded from
//! that folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use toml::Spanned;

use crate::assignment::mistake::TomlMistake;
use crate::grading_run::{GradingListener, GradingSnapshot, Journal, results_to_export};
use crate::results::{RESULTS_NAME, Results};
use crate::text::{decode, is_same_path, read_within, with_plain_line_ends};

const MOST_MEGABYTES: u64 = 1;

pub struct Project {
    /// The path of `project.toml`.
    pub path: PathBuf,
    /// The project's title, which is also the heading of its column in the gradebook.
    pub name: String,
    /// The number of late days that cost a student nothing, over all the parts together.
    pub free_late_days: u32,
    /// The parts, in the order in which `project.toml` lists them.
    pub parts: Vec<ProjectPart>,
}

pub struct ProjectPart {
    /// The output folder that `grade` wrote for this part.
    pub folder: PathBuf,
    /// The most that this part can add to the project's mark. The weights are scaled to add up to
    /// 100.
    pub weight: f64,
    pub results: Results,
    /// The part's snapshot and saved marking decisions, from which a score can be calculated again.
    /// They are loaded only if the project has free late days.
    pub(super) snapshot: Option<(GradingSnapshot, Journal)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectToml {
    name: String,
    #[serde(default)]
    free_late_days: u32,
    part: Spanned<Vec<PartToml>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartToml {
    results: Spanned<String>,
    weight: Spanned<f64>,
}

impl Project {
    pub const MAX_SCORE: f64 = 100.0;

    /// Reads `project.toml` and each part's results. Fails if the file is invalid, or if a part's
    /// inputs have changed since that part was graded.
    pub fn open(path: &Path, progress: GradingListener) -> anyhow::Result<Self> {
        let bytes = read_within(path, MOST_MEGABYTES)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let source = with_plain_line_ends(&decode(&bytes));
        let (written, folders) = check(&source, path)
            .map_err(|mistake| anyhow!(mistake.render(&path.display().to_string(), &source)))?;
        let listed = written.part.get_ref().iter();
        let weights = Vec::from_iter(listed.map(|part| *part.weight.get_ref()));
        let mut parts = Vec::new();
        for (folder, weight) in folders.into_iter().zip(&weights) {
            let results = results_to_export(&folder, &folder, progress)?;
            let snapshot = match written.free_late_days {
                0 => None,
                _ => Some((GradingSnapshot::open(&folder)?, Journal::open(&folder)?)),
            };
            parts.push(ProjectPart {
                folder,
                weight: Self::MAX_SCORE * weight / weights.iter().sum::<f64>(),
                results,
                snapshot,
            });
        }
        ensure!(
            written.free_late_days == 0 || parts.iter().any(|part| part.due().is_some()),
            "{} has `free_late_days`, but no part has a deadline. Add a [policy] to the \
             assignments and grade them again, or remove `free_late_days`",
            path.display()
        );
        Ok(Self {
            path: path.into(),
            name: written.name,
            free_late_days: written.free_late_days,
            parts,
        })
    }
}

impl ProjectPart {
    /// Returns the part's due time without extensions, or `None` if the snapshot was not loaded or
    /// the assignment has no deadline.
    pub(super) fn due(&self) -> Option<jiff::Timestamp> {
        let policy = self.snapshot.as_ref()?.0.assignment.policy.as_ref()?;
        Some(policy.instant(policy.due))
    }
}

/// Parses and validates the text of `project.toml`. Returns its contents, and the output folder of
/// each part.
fn check(source: &str, path: &Path) -> Result<(ProjectToml, Vec<PathBuf>), TomlMistake> {
    let written: ProjectToml = toml::from_str(source)?;
    if written.part.get_ref().is_empty() {
        return Err(TomlMistake::new(
            written.part.span(),
            "a project needs at least one [[part]]",
        ));
    }
    let mut folders: Vec<PathBuf> = Vec::new();
    for PartToml { results, weight } in written.part.get_ref() {
        if !(weight.get_ref().is_normal() && (0.0..=100_000.0).contains(weight.get_ref())) {
            return Err(TomlMistake::new(
                weight.span(),
                "a weight must be above 0 and at most 100000, such as 30",
            ));
        }
        let mut folder = path.with_file_name(results.get_ref().trim().replace('\\', "/"));
        if folder.ends_with(RESULTS_NAME) {
            folder.pop();
        }
        if !folder.join(RESULTS_NAME).is_file() {
            let advice = format!(
                "there is no {RESULTS_NAME} in {}. Give the path of the folder that `grader \
                 grade` wrote, relative to this file's folder. Use / between folder names",
                folder.display()
            );
            return Err(TomlMistake::new(results.span(), advice));
        }
        if folders.iter().any(|earlier| is_same_path(earlier, &folder)) {
            return Err(TomlMistake::new(
                results.span(),
                "an earlier [[part]] already uses this results folder",
            ));
        }
        folders.push(folder);
    }
    Ok((written, folders))
}
