//! The single route from a submission to its examination. It is used by `check`, `grade`,
//! `validate`, the autograder, and the grading of a marker's edited copy.
//!
//! The pipeline looks in the cache, examines the submission's programs, and searches for a repair
//! if the chosen program fails. Callers differ only in their examiner, their cache and their
//! [`Observer`].

mod cache;

use crate::examine::{Examiner, examine_submission};
use crate::judges::CaseListener;
use crate::repair::{self, note_cause};
use crate::results::{Examination, Repair};
use crate::submission::Submission;
use cache::CachedExaminations;

pub use cache::Cache;

pub struct Pipeline<'a> {
    pub examiner: &'a Examiner<'a>,
    pub cache: Option<&'a Cache>,
    /// Whether a student is checking their own work. If so, the pipeline also looks for the line
    /// that causes a note, and removes a repair's diff before returning or caching it.
    pub is_for_the_student: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PipelineStage {
    Examining,
    /// Searching for the line that contains the mistake.
    Repairing,
}

/// Lets a caller follow the pipeline's progress and cancel a search for a repair. Pass `&()` to do
/// neither.
pub trait Observer {
    /// Wraps one stage, for example to show a progress message. It must call `work` exactly once.
    /// It is not called for a stage whose result is in the cache.
    fn during(&self, _stage: PipelineStage, work: &mut dyn FnMut()) {
        work();
    }

    /// Returns the listener to tell about each test case as it runs, if there is one.
    fn listener(&self) -> Option<CaseListener<'_>> {
        None
    }

    /// Receives the results of the unedited program, before any search for a repair.
    fn judged(&self, _examination: &Examination) -> anyhow::Result<()> {
        Ok(())
    }

    /// Returns `true` to cancel the search for a repair. It is called between the search's
    /// compilations and runs.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl<'a> Pipeline<'a> {
    /// Creates a pipeline for staff, with no cache.
    pub fn new(examiner: &'a Examiner<'a>) -> Self {
        Self {
            examiner,
            cache: None,
            is_for_the_student: false,
        }
    }

    /// Examines a submission and searches for a repair, using cached results where possible.
    /// Returns an error only if the observer does: a failure of the grader is recorded in the
    /// examination.
    pub fn run(
        &self,
        submission: &Submission,
        observer: &dyn Observer,
    ) -> anyhow::Result<Examination> {
        let cache = self.cache.filter(|_| submission.refused.is_none());
        let entry = cache.and_then(|cache| cache.entry(self.examiner, submission));
        let store =
            |stages: &CachedExaminations| entry.iter().for_each(|entry| entry.store(stages));
        let mut earlier_search = None;
        let mut stages = entry
            .as_ref()
            .and_then(|entry| entry.load())
            .unwrap_or_else(|| {
                let earlier = entry.as_ref().and_then(|entry| entry.load_stale());
                earlier_search = earlier.and_then(|stages| stages.searched);
                let fresh = self.examine(submission, observer);
                store(&fresh);
                fresh
            });
        observer.judged(&stages.judged)?;
        if stages.searched.is_none() {
            stages.searched = self.search(submission, &stages, earlier_search, observer);
            if stages.searched.is_some() {
                store(&stages);
            }
        }
        Ok(stages.searched.unwrap_or(stages.judged))
    }

    fn examine(&self, submission: &Submission, observer: &dyn Observer) -> CachedExaminations {
        let mut stages = CachedExaminations::default();
        observer.during(PipelineStage::Examining, &mut || {
            let chosen = examine_submission(self.examiner, submission, observer.listener());
            (stages.judged, stages.program) = (chosen.examination, chosen.program);
            // Test the board class now for a student, who sees this result at once. For staff, wait
            // until after the search for a repair, since a repair makes that test unnecessary.
            if self.is_for_the_student || !repair::is_worth_looking(self.examiner, &stages.judged) {
                (self.examiner).consult_earlier_part(
                    submission,
                    stages.program,
                    &mut stages.judged,
                );
            }
        });
        stages
    }

    /// Searches for a repair or, for a student, for the line that causes a note. Returns the
    /// updated examination, or `None` if no search was needed or the search for a note's cause was
    /// cut short.
    fn search(
        &self,
        submission: &Submission,
        stages: &CachedExaminations,
        earlier_search: Option<Examination>,
        observer: &dyn Observer,
    ) -> Option<Examination> {
        let (examiner, program) = (self.examiner, stages.program);
        let should_stop = || observer.should_stop();
        if repair::is_worth_looking(examiner, &stages.judged) {
            let mut examination = stages.judged.clone();
            observer.during(PipelineStage::Repairing, &mut || {
                repair::look_for(
                    examiner,
                    submission,
                    program,
                    &mut examination,
                    &should_stop,
                );
            });
            if self.is_for_the_student {
                examination.repair = examination.repair.as_ref().map(Repair::without_diffs);
            } else if examination.repair.is_none() && !should_stop() {
                examiner.consult_earlier_part(submission, program, &mut examination);
            }
            return Some(examination);
        }
        if !self.is_for_the_student || !note_cause::is_worth_looking(examiner, &stages.judged) {
            return None;
        }
        let mut outcome =
            note_cause::reuse_earlier_result(earlier_search, &stages.judged, submission);
        if outcome.is_none() {
            observer.during(PipelineStage::Repairing, &mut || {
                outcome = note_cause::look_for(
                    examiner,
                    submission,
                    program,
                    &stages.judged,
                    &should_stop,
                )
                .ok();
            });
        }
        Some(Examination {
            repair: outcome?,
            ..stages.judged.clone()
        })
    }
}
