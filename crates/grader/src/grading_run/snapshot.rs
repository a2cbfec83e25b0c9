//! Saves and loads the *snapshot*: the data from a grading run that is needed to calculate the
//! marks. `grade` writes it into `marking/` in the output folder. It contains the assignment, and
//! each submission's files, examination and adjustments. With the snapshot, the marking page and
//! `grader export` need neither the download nor a compiler.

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
use crate::similarity::{ClassComparison, CodeToCompare, compare};
use crate::submission::Submission;
use crate::text::{self, SourceFile, list, path};

const RECORD: &str = "marking/class.json";
const ASSIGNMENT: &str = "marking/assignment.zip";

pub struct GradingSnapshot {
    out: PathBuf,
    pub assignment: Assignment,
    pub record: ClassRecord,
}

/// The contents of `marking/class.json`.
#[derive(Serialize, Deserialize)]
pub struct ClassRecord {
    /// The fields of the results that apply to the whole class. The list of submissions in it is
    /// empty.
    pub results: Results,
    /// Whether the search for automatic fixes was turned off. The setting also applies when a
    /// marker's edited copy of a submission is graded.
    #[serde(default)]
    pub no_repair: bool,
    pub works: Vec<ExaminedSubmission>,
}

/// One submission with its examination and adjustments, from which its mark can be calculated.
#[derive(Serialize, Deserialize)]
pub struct ExaminedSubmission {
    pub submission: Submission,
    paths: Vec<String>,
    pub version: String,
    examination: Examination,
    /// Whether the examination records which wrong answers were proven (certainly read correctly,
    /// and certainly wrong). An earlier release did not record this.
    #[serde(default)]
    has_proofs: bool,
    /// The decisions that the adjustments files make about the whole submission.
    adjustment: Adjustment,
    /// The decisions that the adjustments files make about individual members of a team.
    #[serde(default)]
    of_members: MemberAdjustments,
}

impl ExaminedSubmission {
    /// Saves the submission's files as a zip in the output folder, and returns its entry for the
    /// snapshot.
    pub fn keep(
        out: &OutFolder,
        submission: &Submission,
        examination: Examination,
        adjustment: &Adjustment,
        of_members: &MemberAdjustments,
    ) -> anyhow::Result<Self> {
        // If the files cannot be read, save an empty zip. The failure has already been reported as
        // the reason why the submission has no score.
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

    /// Returns the decisions from the adjustments files, combined with those from the marking page.
    pub fn adjustment(&self, marking: &Marking) -> Adjustment {
        let mut adjustment = self.adjustment.clone();
        marking.adjust(&self.submission.id, &self.version, &mut adjustment);
        // An earlier release gave no reason for review about unproven lost points. A marker who
        // accepted the mark has already seen those points, so do not ask again.
        if !self.has_proofs && marking.is_accepted(&self.submission.id, &self.version) {
            adjustment.settle_lost_points();
        }
        adjustment
    }

    /// Returns the result of the whole submission, ignoring any adjustments for individual team
    /// members.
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

    /// Returns a separate result and adjustment for each team member who has their own row in an
    /// adjustments file. `team` is the result of the whole submission.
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

    /// Returns the result that a student would get with `days` free late days to spend. `id` is the
    /// submission's id, or the id of a team member's separate result.
    pub fn with_free_late_days(&self, marking: &Marking, id: &str, days: u32) -> Graded {
        let mut members = self.members(marking, &self.graded(marking)).into_iter();
        let own = members.find(|(member, _)| member.id == id);
        let mut adjustment =
            own.map_or_else(|| self.adjustment(marking), |(_, adjustment)| adjustment);
        adjustment.free_late_days = days;
        self.graded_with(marking.assignment, &adjustment)
    }

    /// Returns the submission's result, and a separate result for each team member who has their
    /// own adjustments. The team's result is left out if every member has a separate one.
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
    /// Saves the assignment and the class's record in the output folder, and returns them as a
    /// snapshot.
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

    /// Returns the modification times of the class's record and of the saved assignment, or `None`
    /// if the folder has no snapshot. Both times are needed, because a change to the points
    /// rewrites only the assignment.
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

    /// Reads the saved files of the submission with this id.
    pub fn files(&self, id: &str) -> io::Result<Vec<SourceFile>> {
        let name = format!("{}.zip", path::name(id));
        unzipped(&self.out.join(SOURCES).join(name))
    }

    /// Returns the result of each whole submission, in order. Team members get no separate results
    /// here.
    pub fn graded(&self, ledger: &Ledger) -> Vec<Graded> {
        let marking = Marking::new(&self.assignment, ledger);
        let works = self.record.works.iter();
        works.map(|work| work.graded(&marking)).collect()
    }

    /// Returns the class's results with all the marking decisions applied, including team members'
    /// separate results.
    pub fn results(&self, journal: &Journal) -> Results {
        let marking = Marking::new(&self.assignment, &journal.ledger);
        let works = self.record.works.iter();
        Results {
            submissions: works.flat_map(|work| work.results(&marking)).collect(),
            marks_digest: journal.digest(),
            ..self.record.results.clone()
        }
    }

    /// Compares the submissions' source files with each other for similarity.
    pub fn comparison(&self) -> ClassComparison {
        let works = self.record.works.iter().map(|work| CodeToCompare {
            id: work.submission.id.clone(),
            is_model: false,
            files: self.files(&work.submission.id).unwrap_or_default(),
        });
        compare(&self.assignment, works.collect())
    }

    /// Maps each submission's id to a name to show for its students.
    pub fn names(&self) -> HashMap<String, String> {
        let submissions = self.record.works.iter().map(|work| &work.submission);
        Student::distinct_names(submissions.map(|each| (&*each.id, &each.students[..])))
    }

    /// Returns warnings about markers' decisions that have no effect, are overruled, or are for a
    /// submission that is not in the class. `all` must be the value that [`Self::graded`] returned.
    pub fn warnings(&self, ledger: &Ledger, all: &[Graded]) -> Vec<String> {
        let (marking, mut warnings) = (Marking::new(&self.assignment, ledger), Vec::new());
        for (work, team) in self.record.works.iter().zip(all) {
            let (of_the_team, on_the_page) = (work.adjustment(&marking), ledger.standing(&team.id));
            let overruled = of_the_team.overruled.iter();
            let mut rows = of_the_team.decisions();
            // Skip decisions that were made on the marking page. The page rejects a decision with
            // no effect when it is made, so such a decision can only have been replaced by a later
            // action.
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

/// Reads every file in a zip. Fails on a path that would lead outside the folder, because the zip
/// may have come from another marker.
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
