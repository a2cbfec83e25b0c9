//! From a download to results and feedback.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use rayon::prelude::*;

use super::cache::{Cache, Entry};
use super::event::{Event, Freshness, Listener};
use super::inputs::Inputs;
use super::out_folder::OutFolder;
use super::publish::{publish, write_template};
use crate::assignment::Assignment;
use crate::course::{self, Class, Roster};
use crate::examine::{Examiner, Keep};
use crate::marks::{score_in_class, template};
use crate::results::{Examination, Results};
use crate::sandbox::Sandbox;
use crate::submission::Submission;

pub struct Request<'a> {
    pub assignment: &'a Assignment,
    /// What a student types in place of `ASSIGNMENT` to repeat a case.
    pub check_as: String,
    /// Where the assignment lies on disk, perhaps with model answers beside it.
    pub assignment_folder: Option<PathBuf>,
    pub submissions: &'a Path,
    pub out: &'a Path,
    pub sandbox: Sandbox,
    /// The rest are as in the last run into `out`, unless they are given.
    pub seed: Option<u64>,
    pub roster: Option<PathBuf>,
    pub adjustments: Vec<PathBuf>,
    /// With none, one for each core.
    pub jobs: Option<NonZeroUsize>,
}

/// What is now in the output folder.
pub struct Outcome {
    pub results: Results,
    /// The markers' files that were applied.
    pub adjustments: Vec<PathBuf>,
    pub template: PathBuf,
    /// Whether someone had typed in the template, so that it was left as it is.
    pub template_is_filled_in: bool,
}

pub fn grade(request: Request<'_>, progress: Listener) -> anyhow::Result<Outcome> {
    let assignment = request.assignment;
    let inputs =
        Inputs::new(request.roster, request.adjustments).or_as_before(request.out, progress)?;
    let mut own_files: Vec<PathBuf> = inputs.paths().chain(request.assignment_folder).collect();
    own_files.push(request.out.into());
    let private = [&own_files[..], &[request.submissions.into()]].concat();
    let sandbox = request.sandbox.keeping_private(private);

    let roster = inputs.roster.as_deref().map(Roster::read).transpose()?;
    let class = course::read_class(request.submissions, assignment, roster.as_ref(), &own_files)?;
    let (adjustments, digests) = inputs.read_adjustments(assignment, &class)?;
    for warning in class.warnings.iter().chain(&adjustments.warnings) {
        progress(Event::Warning(warning.clone()));
    }

    let out = OutFolder::lock(request.out, &assignment.name, || {
        progress(Event::Waiting { out: request.out })
    })?;
    inputs.remember(&out)?;
    let seed = out.seed(request.seed)?;
    let cases = assignment.drawn_cases(seed);
    let examiner = Examiner::new(assignment, &sandbox, &cases, Keep::Excerpts);
    let examinations = examine_all(&examiner, &class, &out, request.jobs, progress)?;

    let mut results = Results {
        seed,
        origin: class.origin,
        missing: class.missing.clone(),
        ignored: class.ignored.clone(),
        ..assignment.blank_results(request.check_as, sandbox.is_contained())
    };
    for (at, examination) in examinations.into_iter().enumerate() {
        let (submission, adjustment) = (&class.submissions[at], &adjustments.each[at]);
        results.submissions.push(score_in_class(
            assignment,
            submission,
            examination,
            adjustment,
        ));
    }
    let template_is_filled_in = !write_template(&out, assignment, &results, &class.submissions)?;
    publish(&out, &results, &class.submissions)?;
    let adjustments = inputs.adjustments.clone();
    inputs.remember_as_applied(digests, &out)?;
    Ok(Outcome {
        results,
        adjustments,
        template: request.out.join(template::NAME),
        template_is_filled_in,
    })
}

/// The examinations come in the order of the submissions.
fn examine_all(
    examiner: &Examiner<'_>,
    class: &Class,
    out: &OutFolder,
    jobs: Option<NonZeroUsize>,
    progress: Listener,
) -> anyhow::Result<Vec<Examination>> {
    let total = class.submissions.len();
    let jobs = jobs
        .or(thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.min(total.max(1)))
        .build()?;
    let cache = Cache::new(out, examiner)?;
    progress(Event::Examining { total });
    let examinations = class
        .submissions
        .par_iter()
        .with_max_len(1)
        .map(|submission| {
            let (examination, freshness) = examine_one(examiner, submission, &cache);
            progress(Event::Examined {
                id: &submission.id,
                freshness,
            });
            examination
        });
    let examinations = threads.install(|| examinations.collect());
    progress(Event::AllExamined);
    Ok(examinations)
}

fn examine_one(
    examiner: &Examiner<'_>,
    submission: &Submission,
    cache: &Cache,
) -> (Examination, Freshness) {
    if submission.refused.is_some() {
        return (examiner.examine(submission), Freshness::Refused);
    }
    let entry = cache.entry(examiner, submission);
    if let Some(examination) = entry.as_ref().and_then(Entry::load) {
        return (examination, Freshness::Cached);
    }
    let examination = examiner.examine(submission);
    if let Some(entry) = entry.filter(|_| !examination.unrepeatable) {
        entry.store(&examination);
    }
    (examination, Freshness::Fresh)
}
