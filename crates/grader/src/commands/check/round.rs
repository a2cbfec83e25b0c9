//! One check, of the files as they are now.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::ensure;

use super::args::Args;
use super::memory::Memory;
use super::ready;
use super::show::{Show, Stage};
use super::target::Target;
use crate::assignment::Assignment;
use crate::build::BuildCache;
use crate::commands::waiting::{Progress, with_progress};
use crate::examine::{Examiner, FirstLook, Keep};
use crate::judges::Case;
use crate::marks::score;
use crate::repair::{self, noted};
use crate::results::{CaseResult, Examination, Graded, HandedIn, Repair, Results};
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::submission::disk::file_name;
use crate::text::one_line;

/// More would heat a laptop for little gain.
const MOST_LANES: usize = 4;

/// What is the same for every check of a watch.
pub struct Checker<'a> {
    pub args: &'a Args,
    pub target: &'a Target,
    pub sandbox: Sandbox,
    pub cases: Vec<Case>,
    /// The assignment's cases, when only one is asked for.
    pub others: Vec<Case>,
}

pub struct Round<'a> {
    /// Whether to run everything, even if nothing has changed.
    pub is_rerun: bool,
    /// Whether a new save has made the work pointless.
    pub is_stale: &'a dyn Fn() -> bool,
    pub show: Show<'a>,
}

impl Checker<'_> {
    pub fn check(&self, round: &Round) -> anyhow::Result<Graded> {
        let progress = Progress::default();
        let tell = |case: &CaseResult| progress.add(&first_failure(case));
        let mut memory = Memory::default();
        let mut examiner = self.examiner();
        if let Some(program) = &self.args.program {
            return self.check_program(&examiner, program, round);
        }
        let submission = self.target.submission()?;
        if self.args.case.is_none() {
            memory = Memory::of(&self.target.folder, &examiner, &submission).unwrap_or_default();
            memory.is_ignored = round.is_rerun;
            examiner.first_look = Some(FirstLook::new(memory.failed_before(), &tell));
            examiner.last_pass = Some(&memory);
        }
        let mut examination = memory.recall(Stage::Judged).unwrap_or_else(|| {
            let fresh = progress.during("Building and checking", || examiner.examine(&submission));
            memory.keep(Stage::Judged, &fresh);
            fresh
        });
        self.show(round, Stage::Judged, &submission, &examination)?;
        if let Some(finished) = memory.recall(Stage::Finished) {
            examination = finished;
        } else if repair::is_worth_looking(&examiner, &examination) {
            with_progress("Looking for the line", || {
                repair::look_for(&examiner, &submission, &mut examination, round.is_stale)
            });
            examination.repair = examination.repair.as_ref().map(Repair::without_diffs);
            memory.keep(Stage::Finished, &examination);
        } else if noted::is_worth_looking(&examiner, &examination) {
            let before = memory.finished_before();
            let repair = match noted::still_true(before, &examination, &submission) {
                Some(known) => Ok(known),
                None => with_progress("Looking for the line", || {
                    noted::look_for(&examiner, &submission, &examination, round.is_stale)
                }),
            };
            if let Ok(repair) = repair {
                examination.repair = repair;
                memory.keep(Stage::Finished, &examination);
            }
        }
        self.show(round, Stage::Finished, &submission, &examination)
    }

    /// Made anew each time, so that a watch finds a compiler that has been installed meanwhile.
    fn examiner(&self) -> Examiner<'_> {
        let keep = match self.args.case {
            Some(_) => Keep::Everything,
            None => Keep::Excerpts,
        };
        let mut examiner = Examiner::new(&self.target.assignment, &self.sandbox, &self.cases, keep);
        examiner.other_cases = &self.others;
        examiner.builder.build_cache = BuildCache::open();
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        examiner.lanes = cores.min(MOST_LANES);
        examiner
    }

    fn check_program(
        &self,
        examiner: &Examiner,
        program: &Path,
        round: &Round,
    ) -> anyhow::Result<Graded> {
        let assignment = examiner.assignment;
        ensure!(
            !assignment.judge.needs_source(),
            "`{}` checks a class, not a program. Give the folder with its source",
            assignment.name
        );
        let submission = Submission::new(file_name(program), Vec::new(), HandedIn::Unknown);
        let program = ready::program(program, &self.args.args)?;
        let examination = with_progress("Checking", || examiner.examine_program(&program));
        self.show(round, Stage::Judged, &submission, &examination)?;
        self.show(round, Stage::Finished, &submission, &examination)
    }

    fn show(
        &self,
        round: &Round,
        stage: Stage,
        submission: &Submission,
        examination: &Examination,
    ) -> anyhow::Result<Graded> {
        let assignment = &self.target.assignment;
        let check_as = match &self.args.assignment {
            Some(typed) => typed.display().to_string(),
            None => assignment.name.clone(),
        };
        let mut graded = score(assignment, submission, examination.clone());
        let missing = missing_from_hand_in(assignment, &graded);
        graded.examination.notes.extend(missing);
        let results = Results {
            submissions: vec![graded.clone()],
            ..assignment.blank_results(check_as, self.sandbox.is_contained())
        };
        (round.show)(&results, stage)?;
        Ok(graded)
    }
}

fn first_failure(case: &CaseResult) -> String {
    let name = case.label.as_ref().unwrap_or(&case.name);
    one_line(&format!("So far: ✗ {name}: {}", case.finding.message))
}

/// A note on the files that the handout asks for and the student does not have.
fn missing_from_hand_in(assignment: &Assignment, graded: &Graded) -> Option<String> {
    let name = graded.examination.language.as_ref()?;
    let language = assignment
        .languages
        .values()
        .find(|language| language.name == *name)?;
    let paths: Vec<PathBuf> = graded
        .files
        .iter()
        .map(|path| path.to_lowercase().into())
        .collect();
    let mut missing = language.hand_in.clone();
    missing.retain(|asked| {
        !paths
            .iter()
            .any(|path| path.ends_with(asked.to_lowercase()))
    });
    (!missing.is_empty()).then(|| {
        let asked = language.hand_in.join(", ");
        format!(
            "Missing from what you must hand in: {}. The handout asks for {asked}.",
            missing.join(", ")
        )
    })
}
