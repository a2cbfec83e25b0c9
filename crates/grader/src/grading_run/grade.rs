//! Runs the whole of `grader grade`, from a download to results and feedback. It reads and checks
//! the inputs, and locks the output folder. It then *examines* (compiles, runs and judges) the
//! submissions in parallel, saves a snapshot, and publishes the results.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use rayon::prelude::*;

use super::event::{Freshness, GradingEvent, GradingListener};
use super::guards::ensure_class_is_kept;
use super::input_digest::InputDigest;
use super::inputs::{Digests, Inputs, is_filled_in};
use super::journal::Journal;
use super::out_folder::OutFolder;
use super::publish::{keep_similarity_current, publish};
use super::snapshot::{ClassRecord, ExaminedSubmission, GradingSnapshot};
use crate::assignment::Assignment;
use crate::course::{self, ClassSubmissions, Roster};
use crate::examine::{Examiner, KeptOutput};
use crate::marks::{Adjustments, template};
use crate::pipeline::{Cache, Observer, Pipeline, PipelineStage};
use crate::results::{Examination, Results};
use crate::sandbox::Sandbox;
use crate::submission::Submission;

/// The number of submissions from which a precompiled header is sure to save more time than it
/// costs.
const LARGE_CLASS: usize = 10;

/// The settings for one run of [`grade`].
pub struct GradingRequest<'a> {
    pub assignment: &'a Assignment,
    /// The text that a student types in place of `ASSIGNMENT` to repeat a test case with `grader
    /// check`.
    pub check_as: String,
    /// The path that the assignment was opened from, or `None` for a built-in assignment.
    pub assignment_path: Option<&'a Path>,
    /// The assignment's folder on disk. It may contain model answers, so it is hidden from
    /// students' programs.
    pub assignment_folder: Option<PathBuf>,
    pub submissions: &'a Path,
    pub out: &'a Path,
    pub sandbox: Sandbox,
    /// The seed for drawing test cases. If the seed, the roster or the adjustments are not given,
    /// they are taken from the last run into `out`.
    pub seed: Option<u64>,
    pub roster: Option<PathBuf>,
    pub adjustments: Vec<PathBuf>,
    /// The number of submissions to examine at once, or `None` for one on each core.
    pub jobs: Option<NonZeroUsize>,
    /// Whether the run may remove most of the submissions from the earlier results in `out`.
    pub replace: bool,
}

/// The results of a finished run, and the details that the caller needs to suggest the next step.
pub struct GradingOutcome {
    pub results: Results,
    /// The adjustments files that were applied.
    pub adjustments: Vec<PathBuf>,
    pub template: PathBuf,
    /// Whether a marker had typed in the review template, in which case the run did not overwrite
    /// it.
    pub template_is_filled_in: bool,
}

/// Grades every submission, and writes the results and the feedback to `request.out`.
pub fn grade(
    request: &GradingRequest<'_>,
    progress: GradingListener,
) -> anyhow::Result<GradingOutcome> {
    let lock = || {
        let waiting = || progress(GradingEvent::Waiting { out: request.out });
        OutFolder::lock(request.out, &request.assignment.name, waiting)
    };
    // Lock an existing folder first, because the last run's records are read from it. A new folder
    // is created only after the inputs prove valid. If another run creates the folder in the
    // meantime, start again.
    let early = OutFolder::is_in_use(request.out).then(lock).transpose()?;
    let read = read(request, progress)?;
    let out = match early {
        Some(out) => out,
        None if OutFolder::is_in_use(request.out) => return grade(request, progress),
        None => lock()?,
    };
    ensure_class_is_kept(&out, &read.class, request.replace, progress)?;
    read.inputs.remember(&out)?;
    let snapshot = examine(request, &read, &out, progress)?;
    let results = publish(&out, &snapshot, progress)?;
    keep_similarity_current(&out, &snapshot, progress)?;
    let template = request.out.join(template::NAME);
    let adjustments = read.inputs.adjustments.clone();
    read.inputs
        .remember_as_applied(read.digests, read.seen, read.adjustments.versions, &out)?;
    Ok(GradingOutcome {
        results,
        adjustments,
        template_is_filled_in: is_filled_in(&template),
        template,
    })
}

/// All the inputs of a run, after they have been read and checked.
struct LoadedInputs {
    inputs: Inputs,
    digests: Digests,
    seen: Vec<InputDigest>,
    /// The instructor's own files and folders, which must not be graded or shown to students'
    /// programs.
    own_files: Vec<PathBuf>,
    class: ClassSubmissions,
    adjustments: Adjustments,
}

fn read(request: &GradingRequest<'_>, progress: GradingListener) -> anyhow::Result<LoadedInputs> {
    let assignment = request.assignment;
    // Open the saved marking decisions now, so that a damaged file is reported before anything is
    // run.
    Journal::open(request.out)?;
    let given = Inputs::new(request.roster.clone(), request.adjustments.clone());
    let inputs = given.or_from_last_run(request.out, progress)?;
    let mut own_files: Vec<PathBuf> = inputs
        .paths()
        .chain(request.assignment_folder.clone())
        .collect();
    own_files.push(request.out.into());

    let digests = inputs.digests()?;
    let of_assignment = request
        .assignment_path
        .map(|path| InputDigest::assignment(path, assignment));
    let of_submissions = InputDigest::submissions(request.submissions, assignment, &own_files);
    let roster = inputs.roster.as_deref().map(Roster::read).transpose()?;
    let class = course::read_class(request.submissions, assignment, roster.as_ref(), &own_files)?;
    let adjustments = inputs.read_adjustments(assignment, &class)?;
    for warning in class.warnings.iter().chain(&adjustments.warnings) {
        progress(GradingEvent::Warning(warning.clone()));
    }
    let seen = of_assignment
        .into_iter()
        .chain([of_submissions])
        .collect::<Result<_, _>>()?;
    Ok(LoadedInputs {
        inputs,
        digests,
        seen,
        own_files,
        class,
        adjustments,
    })
}

/// Examines every submission, and saves the examinations as a snapshot in the output folder.
fn examine(
    request: &GradingRequest<'_>,
    read: &LoadedInputs,
    out: &OutFolder,
    progress: GradingListener,
) -> anyhow::Result<GradingSnapshot> {
    let (assignment, class) = (request.assignment, &read.class);
    let private = [&read.own_files[..], &[request.submissions.into()]].concat();
    let sandbox = request.sandbox.clone().keeping_private(private);
    let seed = out.seed(request.seed)?;
    let cases = assignment.drawn_cases(seed);
    let mut examiner = Examiner::new(assignment, &sandbox, &cases, KeptOutput::Excerpts);
    examiner.builder.expects_many_builds = class.submissions.len() >= LARGE_CLASS;
    let examinations = examine_all(&examiner, class, out, request.jobs, progress)?;

    let results = Results {
        seed,
        shows_edits: assignment.may_show_edits(),
        origin: class.origin,
        missing: class.missing.clone(),
        ignored: class.ignored.clone(),
        ..assignment.blank_results(request.check_as.clone(), sandbox.is_contained())
    };
    let works = examinations
        .into_par_iter()
        .enumerate()
        .map(|(at, examination)| {
            ExaminedSubmission::keep(
                out,
                &class.submissions[at],
                examination,
                &read.adjustments.each[at],
                &read.adjustments.of_members[at],
            )
        });
    let works = works.collect::<anyhow::Result<_>>()?;
    let record = ClassRecord {
        results,
        no_repair: assignment.repair.is_none(),
        works,
    };
    GradingSnapshot::keep(out, assignment, record)
}

/// Examines the submissions in parallel, and returns the examinations in the order of the
/// submissions.
fn examine_all(
    examiner: &Examiner<'_>,
    class: &ClassSubmissions,
    out: &OutFolder,
    jobs: Option<NonZeroUsize>,
    progress: GradingListener,
) -> anyhow::Result<Vec<Examination>> {
    let total = class.submissions.len();
    let jobs = jobs
        .or(thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.min(total.max(1)))
        .build()?;
    let cache = Cache::new(out.cache(), examiner)?;
    let pipeline = Pipeline {
        cache: Some(&cache),
        ..Pipeline::new(examiner)
    };
    progress(GradingEvent::Examining { total });
    // Start the submissions in slow languages first, so that the run does not end with one core
    // still working on a slow submission.
    let mut queue = Vec::from_iter(class.submissions.iter().enumerate());
    queue.sort_by_key(|(_, submission)| {
        let language = submission
            .language
            .as_ref()
            .and_then(|key| examiner.assignment.languages.get(key));
        language.and_then(|language| language.time_scale).is_none()
    });
    let examinations = queue
        .into_iter()
        .par_bridge()
        .map(|(place, submission)| Ok((place, examine_one(&pipeline, submission, progress)?)));
    let examinations: anyhow::Result<BTreeMap<_, _>> = threads.install(|| examinations.collect());
    progress(GradingEvent::AllExamined);
    Ok(examinations?.into_values().collect())
}

fn examine_one(
    pipeline: &Pipeline,
    submission: &Submission,
    progress: GradingListener,
) -> anyhow::Result<Examination> {
    let reporter = StageReporter {
        id: &submission.id,
        progress,
        missed_cache: Cell::new(false),
    };
    let examination = pipeline.run(submission, &reporter)?;
    let freshness = match (&submission.refused, reporter.missed_cache.get()) {
        (Some(_), _) => Freshness::Refused,
        (None, true) => Freshness::Fresh,
        (None, false) => Freshness::Cached,
    };
    progress(GradingEvent::Examined {
        id: &submission.id,
        freshness,
    });
    Ok(examination)
}

/// Watches the stages of examining one submission, and reports progress to the listener.
struct StageReporter<'a> {
    id: &'a str,
    progress: GradingListener<'a>,
    /// Whether any stage had to be run because it was not in the cache.
    missed_cache: Cell<bool>,
}

impl Observer for StageReporter<'_> {
    fn during(&self, stage: PipelineStage, work: &mut dyn FnMut()) {
        self.missed_cache.set(true);
        if stage == PipelineStage::Repairing {
            (self.progress)(GradingEvent::Repairing { id: self.id });
        }
        work();
    }
}
