//! Runs one round of `grader check`: it reads the student's files, compiles and tests them, and
//! shows the results. A plain check has one round, and `--watch` starts a round after each save.
//! Results are shown twice: once when the test cases have been judged, and again after the slower
//! search for the line with the bug.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::ensure;

use super::args::Args;
use super::compiled;
use super::show::{CheckStage, ShowResults};
use super::target::CheckTarget;
use crate::assignment::Assignment;
use crate::build::BuildCache;
use crate::commands::spinner::{StatusLine, with_spinner, with_status_line};
use crate::examine::{Examiner, KeptOutput, PassingRunCache};
use crate::judges::{Case, CaseListener, CaseProgress};
use crate::marks::score;
use crate::pipeline::{self, Cache, Observer, Pipeline};
use crate::results::{Examination, Graded, HandedIn, Results};
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::submission::disk::file_name;
use crate::text::{Fingerprint, one_line};

/// The most test cases that run at the same time. More would heat a laptop for little gain.
const MAX_PARALLEL_RUNS: usize = 4;

/// The settings and test cases that stay the same for every round of a check.
pub struct CheckSession<'a> {
    pub args: &'a Args,
    pub target: &'a CheckTarget,
    pub sandbox: Sandbox,
    pub cases: Vec<Case>,
    /// With `--case`, all of the assignment's test cases, because the judge may need them to judge
    /// the chosen test case. Otherwise empty.
    pub others: Vec<Case>,
}

pub struct CheckRound<'a> {
    /// Whether to ignore cached results and run everything, even if no file has changed.
    pub is_rerun: bool,
    /// Returns true if the round should stop early, for example because the student has saved
    /// again.
    pub is_stale: &'a dyn Fn() -> bool,
    pub show: ShowResults<'a>,
}

impl CheckSession<'_> {
    pub fn check(&self, round: &CheckRound) -> anyhow::Result<Graded> {
        let mut examiner = self.examiner();
        if let Some(program) = &self.args.program {
            return self.check_program(&examiner, program, round);
        }
        let submission = self.target.submission()?;
        let cache = self.cache(&examiner, round);

        examiner.last_pass = cache.as_ref().map(|cache| cache as &dyn PassingRunCache);
        let pipeline = Pipeline {
            examiner: &examiner,
            cache: cache.as_ref(),
            is_for_the_student: true,
        };
        let status_line = StatusLine::default();
        let listener = |progress: CaseProgress| report_progress(progress, &status_line);
        let observer = CheckObserver {
            session: self,
            round,
            submission: &submission,
            status_line: &status_line,
            listener: &listener,
        };
        let examination = pipeline.run(&submission, &observer)?;
        self.show(round, CheckStage::Finished, &submission, &examination)
    }

    /// Opens the cache of this folder's last check. Returns `None` if there is no cache folder, or
    /// with `--case`, because a single test case is always run again.
    fn cache(&self, examiner: &Examiner, round: &CheckRound) -> Option<Cache> {
        let build_cache = examiner.builder.build_cache.as_ref();
        let folder = self.target.folder.canonicalize().ok()?;
        let key = Fingerprint::default()
            .with(folder.as_os_str().as_encoded_bytes())
            .with(&examiner.assignment.name);
        let place = build_cache
            .filter(|_| self.args.case.is_none())?
            .place(key)?;
        let mut cache = Cache::new(place, examiner).ok()?;
        cache.is_ignored = round.is_rerun;
        Some(cache)
    }

    /// Creates the examiner, which compiles and runs the code. Each round creates a new examiner,
    /// so that watch mode finds a compiler that was installed after it started.
    fn examiner(&self) -> Examiner<'_> {
        let keep = match self.args.case {
            Some(_) => KeptOutput::Everything,
            None => KeptOutput::Excerpts,
        };
        let mut examiner = Examiner::new(&self.target.assignment, &self.sandbox, &self.cases, keep);
        examiner.other_cases = &self.others;
        examiner.builder.build_cache = BuildCache::open();
        examiner.builder.is_students_computer = true;
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        // Allow two runs for each core, because a short run spends much of its time waiting for
        // input.
        examiner.lanes = (2 * cores).min(MAX_PARALLEL_RUNS);
        examiner
    }

    fn check_program(
        &self,
        examiner: &Examiner,
        program: &Path,
        round: &CheckRound,
    ) -> anyhow::Result<Graded> {
        let assignment = examiner.assignment;
        ensure!(
            !assignment.judge.needs_source(),
            "the assignment `{}` tests a class, not a whole program, so --program cannot be used. \
             Give the folder with your source code instead",
            assignment.name
        );
        let submission = Submission::new(file_name(program), Vec::new(), HandedIn::Unknown);
        let program = compiled::program(program, &self.args.args)?;
        let examination = with_spinner("Checking", || examiner.examine_program(&program));
        self.show(round, CheckStage::Judged, &submission, &examination)?;
        self.show(round, CheckStage::Finished, &submission, &examination)
    }

    fn show(
        &self,
        round: &CheckRound,
        stage: CheckStage,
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

/// Shows the student a spinner, progress messages and early results while the pipeline runs.
struct CheckObserver<'a> {
    session: &'a CheckSession<'a>,
    round: &'a CheckRound<'a>,
    submission: &'a Submission,
    status_line: &'a StatusLine,
    listener: CaseListener<'a>,
}

impl Observer for CheckObserver<'_> {
    fn during(&self, stage: pipeline::PipelineStage, work: &mut dyn FnMut()) {
        match stage {
            pipeline::PipelineStage::Examining => {
                with_status_line("Compiling and checking", self.status_line, work)
            }
            pipeline::PipelineStage::Repairing => {
                with_spinner("Looking for the line with the bug", work)
            }
        }
    }

    fn listener(&self) -> Option<CaseListener<'_>> {
        self.session.args.case.is_none().then_some(self.listener)
    }

    fn judged(&self, examination: &Examination) -> anyhow::Result<()> {
        let shown =
            (self.session).show(self.round, CheckStage::Judged, self.submission, examination);
        shown.map(drop)
    }

    fn should_stop(&self) -> bool {
        (self.round.is_stale)()
    }
}

fn report_progress(progress: CaseProgress, status_line: &StatusLine) {
    match progress {
        CaseProgress::Starting(title) => {
            status_line.show_if_slow(one_line(&format!("Still running the test case {title}")));
        }
        CaseProgress::Failed(case) if !case.hidden => {
            let (title, message) = (case.title(), &case.finding.message);
            status_line.show_until_done(one_line(&format!("So far: ✗ {title}: {message}")));
        }
        CaseProgress::Failed(_) => {}
    }
}

/// Returns a note that names the files that the handout asks for but the student does not have, or
/// `None` if no file is missing.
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
