//! All that a class's marks are worked out from, as `grade` leaves it in `marking/`. With it, the
//! marking page and `export` need neither the download nor a compiler.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::out_folder::{OutFolder, SOURCES};
use crate::assignment::{Assignment, TOML_NAME};
use crate::marks::{Adjustment, Ledger, Marking, reason_for_no_effect, score_in_class, template};
use crate::results::{Examination, Graded, Results};
use crate::submission::Submission;
use crate::text::{self, SourceFile, list, path};

const RECORD: &str = "marking/class.json";
const ASSIGNMENT: &str = "marking/assignment.zip";

pub struct GradingSnapshot {
    out: PathBuf,
    pub assignment: Assignment,
    pub record: Record,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// The class's results, with an empty list of submissions.
    pub results: Results,
    /// Whether `grade` was told not to search for repairs, which then holds for edited copies too.
    #[serde(default)]
    pub no_repair: bool,
    pub works: Vec<Examined>,
}

/// One submission, before any points.
#[derive(Serialize, Deserialize)]
pub struct Examined {
    pub submission: Submission,
    paths: Vec<String>,
    pub version: String,
    examination: Examination,
    /// Whether the examination says which wrong answers were proven. An earlier release's does not.
    #[serde(default)]
    has_proofs: bool,
    /// What markers' files say.
    adjustment: Adjustment,
}

impl Examined {
    /// Copies the submission's files into the output folder.
    pub fn keep(
        out: &OutFolder,
        submission: &Submission,
        examination: Examination,
        adjustment: &Adjustment,
    ) -> anyhow::Result<Self> {
        // Files that cannot be read have been reported already, as the reason why there is no
        // score.
        out.write(
            &format!("{SOURCES}/{}.zip", submission.id),
            &text::zip(&submission.files().unwrap_or_default())?,
        )?;
        Ok(Self {
            paths: submission.paths(),
            version: template::version(submission),
            submission: submission.clone(),
            adjustment: adjustment.clone(),
            examination,
            has_proofs: true,
        })
    }

    pub fn adjustment(&self, marking: &Marking) -> Adjustment {
        let mut adjustment = self.adjustment.clone();
        marking.adjust(&self.submission.id, &self.version, &mut adjustment);
        // A marker who accepted such a mark has seen its lost points, though no doubt named them.
        if !self.has_proofs && marking.is_accepted(&self.submission.id, &self.version) {
            adjustment.settle_lost_points();
        }
        adjustment
    }

    pub fn graded(&self, marking: &Marking) -> Graded {
        let examination = self.examination.clone();
        Graded {
            files: self.paths.clone(),
            ..score_in_class(
                marking.assignment,
                &self.submission,
                examination,
                &self.adjustment(marking),
            )
        }
    }
}

impl GradingSnapshot {
    pub fn keep(out: &OutFolder, assignment: &Assignment, record: Record) -> anyhow::Result<Self> {
        out.write(ASSIGNMENT, &text::zip(&assignment.files)?)?;
        out.write(RECORD, &serde_json::to_vec(&record)?)?;
        Ok(Self {
            out: out.path().into(),
            assignment: assignment.clone(),
            record,
        })
    }

    /// The file that changes when a regrade does.
    pub fn path_in(out: &Path) -> PathBuf {
        out.join(RECORD)
    }

    pub fn open(out: &Path) -> anyhow::Result<Self> {
        let read = || -> anyhow::Result<Self> {
            let record: Record = serde_json::from_slice(&fs::read(out.join(RECORD))?)?;
            let mut assignment =
                Assignment::from_files(TOML_NAME, unzipped(&out.join(ASSIGNMENT))?)?;
            assignment.repair.take_if(|_| record.no_repair);
            Ok(Self {
                record,
                assignment,
                out: out.into(),
            })
        };
        read().with_context(|| {
            format!(
                "cannot read {}. Run `grader grade` again, which keeps the marks",
                out.join("marking").display()
            )
        })
    }

    pub fn files(&self, place: usize) -> io::Result<Vec<SourceFile>> {
        let id = &self.record.works[place].submission.id;
        unzipped(
            &self
                .out
                .join(SOURCES)
                .join(format!("{}.zip", path::name(id))),
        )
    }

    pub fn results(&self, ledger: &Ledger) -> Results {
        let marking = Marking::new(&self.assignment, ledger);
        Results {
            submissions: self
                .record
                .works
                .iter()
                .map(|work| work.graded(&marking))
                .collect(),
            marks_digest: ledger.digest(),
            ..self.record.results.clone()
        }
    }

    /// About marks that cannot count as they were meant.
    pub fn warnings(&self, ledger: &Ledger, results: &Results) -> Vec<String> {
        let (marking, mut warnings) = (Marking::new(&self.assignment, ledger), Vec::new());
        for (work, graded) in self.record.works.iter().zip(&results.submissions) {
            let (adjustment, id) = (work.adjustment(&marking), &graded.id);
            let on_the_page = ledger.standing(id);
            for (decision, place) in adjustment.decisions() {
                // The page has already refused its own, unless a later action replaced their effect.
                let mut slots = on_the_page.iter();
                if !slots.any(|slot| slot.latest.change.decision.slot() == decision.slot())
                    && let Some(reason) =
                        reason_for_no_effect(&self.assignment, graded, &adjustment, &decision)
                {
                    warnings.push(format!(
                        "{place} {}. That is refused for {id} and changes nothing, because {reason}",
                        marking.describe(&decision)
                    ));
                }
            }
            warnings.extend(
                adjustment
                    .overruled
                    .iter()
                    .map(|sentence| format!("for {id}, {sentence}")),
            );
        }
        let ids: HashSet<&str> = results
            .submissions
            .iter()
            .map(|graded| &*graded.id)
            .collect();
        let mut gone = Vec::from_iter(
            ledger
                .submissions()
                .filter(|id| !ids.contains(id))
                .map(String::from),
        );
        gone.sort();
        if !gone.is_empty() {
            warnings.push(format!("the marking page has marks for {}, who are not in this class. They are kept, and count for nobody", list(&gone)));
        }
        warnings
    }
}

/// The folder may have come from another marker, so a name that would lead out of it is refused.
fn unzipped(path: &Path) -> io::Result<Vec<SourceFile>> {
    let (mut archive, mut files) = (ZipArchive::new(File::open(path)?)?, Vec::new());
    for place in 0..archive.len() {
        let (mut file, mut bytes) = (archive.by_index(place)?, Vec::new());
        let path = String::from_utf8_lossy(file.name_raw()).into_owned();
        if path.starts_with('/') || path.split('/').any(|part| part == "..") {
            return Err(io::Error::other(format!("it holds the path {path}")));
        }
        file.read_to_end(&mut bytes)?;
        files.push(SourceFile::new(path, bytes));
    }
    Ok(files)
}
