//! All that a class's marks are worked out from, as `grade` leaves it in `marking/`. With it, the
//! marking page and `export` need neither the download nor a compiler.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::journal::Journal;
use super::out_folder::{OutFolder, SOURCES};
use crate::assignment::{Assignment, TOML_NAME};
use crate::marks::{
    Adjustment, Ledger, Marking, MemberAdjustments, reason_for_no_effect, score_in_class, template,
};
use crate::results::{Examination, Graded, Results, Student};
use crate::similarity::{Comparison, Work, compare};
use crate::submission::Submission;
use crate::text::{self, SourceFile, list, path};

const RECORD: &str = "marking/class.json";
const ASSIGNMENT: &str = "marking/assignment.zip";

pub struct GradingSnapshot {
    out: PathBuf,
    pub assignment: Assignment,
    pub record: ClassRecord,
}

#[derive(Serialize, Deserialize)]
pub struct ClassRecord {
    /// The class's results, with an empty list of submissions.
    pub results: Results,
    /// Whether `grade` was told not to search for repairs, which then holds for edited copies too.
    #[serde(default)]
    pub no_repair: bool,
    pub works: Vec<ExaminedSubmission>,
}

/// One submission, before any points.
#[derive(Serialize, Deserialize)]
pub struct ExaminedSubmission {
    pub submission: Submission,
    paths: Vec<String>,
    pub version: String,
    examination: Examination,
    /// Whether the examination says which wrong answers were proven. An earlier release's does not.
    #[serde(default)]
    has_proofs: bool,
    /// What markers' files say.
    adjustment: Adjustment,
    /// What they say of single members of a team.
    #[serde(default)]
    of_members: MemberAdjustments,
}

impl ExaminedSubmission {
    /// Copies the submission's files into the output folder.
    pub fn keep(
        out: &OutFolder,
        submission: &Submission,
        examination: Examination,
        adjustment: &Adjustment,
        of_members: &MemberAdjustments,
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
            of_members: of_members.clone(),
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

    /// The mark of the whole submission.
    pub fn graded(&self, marking: &Marking) -> Graded {
        self.graded_with(marking.assignment, &self.adjustment(marking))
    }

    fn graded_with(&self, assignment: &Assignment, adjustment: &Adjustment) -> Graded {
        let examination = self.examination.clone();
        Graded {
            files: self.paths.clone(),
            ..score_in_class(assignment, &self.submission, examination, adjustment)
        }
    }

    /// The mark and the adjustment of each member whom a row sets apart from the `team`.
    pub fn members(&self, marking: &Marking, team: &Graded) -> Vec<(Graded, Adjustment)> {
        let members = self.of_members.iter().filter_map(|(&place, own)| {
            let mut adjustment = self.adjustment(marking);
            adjustment.set_apart(own, team);
            let graded = Graded {
                id: format!("{}-member-{}", self.submission.id, place + 1),
                team: Some(self.submission.id.clone()),
                students: vec![self.submission.students.get(place)?.clone()],
                ..self.graded_with(marking.assignment, &adjustment)
            };
            Some((graded, adjustment))
        });
        members.collect()
    }

    /// The mark for one of this submission's results, if its student had these free late days to spend.
    /// `id` is the submission's own, or that of a member who is set apart.
    pub fn with_free_late_days(&self, marking: &Marking, id: &str, days: u32) -> Graded {
        let mut members = self.members(marking, &self.graded(marking)).into_iter();
        let own = members.find(|(member, _)| member.id == id);
        let mut adjustment =
            own.map_or_else(|| self.adjustment(marking), |(_, adjustment)| adjustment);
        adjustment.free_late_days = days;
        self.graded_with(marking.assignment, &adjustment)
    }

    /// One result for the submission, and one more for each member who is set apart from their team.
    fn results(&self, marking: &Marking) -> Vec<Graded> {
        let mut team = self.graded(marking);
        let members = self.members(marking, &team);
        let mut places = 0..;
        team.students.retain(|_| {
            places
                .next()
                .is_some_and(|place| !self.of_members.contains_key(&place))
        });
        let rest = (members.is_empty() || !team.students.is_empty()).then_some(team);
        rest.into_iter()
            .chain(members.into_iter().map(|(graded, _)| graded))
            .collect()
    }
}

impl GradingSnapshot {
    pub fn keep(
        out: &OutFolder,
        assignment: &Assignment,
        record: ClassRecord,
    ) -> anyhow::Result<Self> {
        out.write(ASSIGNMENT, &text::zip(&assignment.files)?)?;
        out.write(RECORD, &serde_json::to_vec(&record)?)?;
        Ok(Self {
            out: out.path().into(),
            assignment: assignment.clone(),
            record,
        })
    }

    /// When its files were written. New points change only the assignment's. Returns `None` for a folder
    /// that has no snapshot.
    pub fn written_at(out: &Path) -> Option<[SystemTime; 2]> {
        let time = |name| fs::metadata(out.join(name)).ok()?.modified().ok();
        Some([
            time(RECORD)?,
            time(ASSIGNMENT).unwrap_or(SystemTime::UNIX_EPOCH),
        ])
    }

    pub fn open(out: &Path) -> anyhow::Result<Self> {
        let read = || -> anyhow::Result<Self> {
            let record: ClassRecord = serde_json::from_slice(&fs::read(out.join(RECORD))?)?;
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

    /// The source of the submission with this id.
    pub fn files(&self, id: &str) -> io::Result<Vec<SourceFile>> {
        let name = format!("{}.zip", path::name(id));
        unzipped(&self.out.join(SOURCES).join(name))
    }

    /// The mark of each whole submission, in order.
    pub fn graded(&self, ledger: &Ledger) -> Vec<Graded> {
        let marking = Marking::new(&self.assignment, ledger);
        let works = self.record.works.iter();
        works.map(|work| work.graded(&marking)).collect()
    }

    pub fn results(&self, journal: &Journal) -> Results {
        let marking = Marking::new(&self.assignment, &journal.ledger);
        let works = self.record.works.iter();
        Results {
            submissions: works.flat_map(|work| work.results(&marking)).collect(),
            marks_digest: journal.digest(),
            ..self.record.results.clone()
        }
    }

    /// Compares the submissions' sources with each other.
    pub fn comparison(&self) -> Comparison {
        let works = self.record.works.iter().map(|work| Work {
            id: work.submission.id.clone(),
            is_model: false,
            files: self.files(&work.submission.id).unwrap_or_default(),
        });
        compare(&self.assignment, works.collect())
    }

    /// A name for each submission's id.
    pub fn names(&self) -> HashMap<String, String> {
        let submissions = self.record.works.iter().map(|work| &work.submission);
        Student::distinct_names(submissions.map(|each| (&*each.id, &each.students[..])))
    }

    /// About marks that cannot count as they were meant. `all` is what [`Self::graded`] gives.
    pub fn warnings(&self, ledger: &Ledger, all: &[Graded]) -> Vec<String> {
        let (marking, mut warnings) = (Marking::new(&self.assignment, ledger), Vec::new());
        for (work, team) in self.record.works.iter().zip(all) {
            let (of_the_team, on_the_page) = (work.adjustment(&marking), ledger.standing(&team.id));
            let overruled = of_the_team.overruled.iter();
            let mut rows = of_the_team.decisions();
            // The page has already refused its own, unless a later action replaced their effect.
            rows.retain(|(decision, _)| {
                let mut slots = on_the_page.iter();
                !slots.any(|slot| slot.latest.change.decision.slot() == decision.slot())
            });
            let members = work.members(&marking, team);
            let of_members = (members.iter().zip(work.of_members.values()))
                .map(|((graded, adjustment), own)| (graded, adjustment, own.decisions()));
            for (graded, adjustment, rows) in
                [(team, &of_the_team, rows)].into_iter().chain(of_members)
            {
                warnings.extend(rows.iter().filter_map(|(decision, place)| {
                    let reason =
                        reason_for_no_effect(&self.assignment, graded, adjustment, decision)?;
                    Some(format!(
                        "{place} {}. That decision has no effect on the mark of {}, because \
                         {reason}",
                        marking.describe(decision),
                        graded.id
                    ))
                }));
            }
            warnings.extend(overruled.map(|sentence| format!("for {}, {sentence}", team.id)));
        }
        let ids: HashSet<&str> = all.iter().map(|graded| &*graded.id).collect();
        let mut gone = Vec::from_iter(ledger.submissions().filter(|id| !ids.contains(id)));
        gone.sort();
        if !gone.is_empty() {
            warnings.push(format!(
                "the marking page has marks for {}, but this class has no such submission. \
                 Those marks are kept, but do not count for anyone",
                list(&gone)
            ));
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
            return Err(io::Error::other(format!(
                "a zip file contains the unsafe path {path}"
            )));
        }
        file.read_to_end(&mut bytes)?;
        files.push(SourceFile::new(path, bytes));
    }
    Ok(files)
}
