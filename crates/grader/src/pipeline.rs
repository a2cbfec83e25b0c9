//! The one way from a submission to its examination, for `check`, `grade`, `validate`, the
//! autograder and a marker's edited copy.
//!
//! The pipeline looks in the cache, examines the submission's programs, and searches for a repair of
//! one that fails. A caller differs only in its examiner, its cache and its [`Observer`].

mod cache;

use crate::examine::{Examiner, examine_submission};
use crate::judges::Listener;
use crate::repair::{self, note_cause};
use crate::results::{Examination, Repair};
use crate::submission::Submission;
use cache::CachedExaminations;

pub use cache::Cache;

pub struct Pipeline<'a> {
    pub examiner: &'a Examiner<'a>,
    pub cache: Option<&'a Cache>,
    /// Whether a student is checking their own work. They also get the line behind a note, and a
    /// repair's edit is kept from them, even in their cache.
    pub is_for_the_student: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Examining,
    /// Searching for the line that is wrong.
    Repairing,
}

/// What a caller can see of the pipeline's work. The unit type is an observer that sees nothing.
pub trait Observer {
    /// Must call `work` once. A stage whose result is in the cache is left out.
    fn during(&self, _stage: Stage, work: &mut dyn FnMut()) {
        work();
    }

    /// Whoever wants to hear of each case as it is run.
    fn listener(&self) -> Option<Listener<'_>> {
        None
    }

    /// Is given the program's own results, before any search for a repair.
    fn judged(&self, _examination: &Examination) -> anyhow::Result<()> {
        Ok(())
    }

    /// Is asked between the builds and runs of a search for a repair.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl<'a> Pipeline<'a> {
    /// A pipeline for staff, with no cache.
    pub fn new(examiner: &'a Examiner<'a>) -> Self {
        Self {
            examiner,
            cache: None,
            is_for_the_student: false,
        }
    }

    /// Fails only if the observer does. A failure of the grader is recorded in the examination.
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
        observer.during(Stage::Examining, &mut || {
            let chosen = examine_submission(self.examiner, submission, observer.listener());
            (stages.judged, stages.program) = (chosen.examination, chosen.program);
            // A student sees this result at once. For staff it can wait, and a repair makes it needless.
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

    /// The examination after the search for a line, or `None` if no search was made.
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
            observer.during(Stage::Repairing, &mut || {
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
            observer.during(Stage::Repairing, &mut || {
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
