//! The search itself, within its budgets.

use std::io;

use super::batches::batches;
use super::best_candidate::{BestCandidate, Step, failures};
use super::copy::EditedProgram;
use super::edit::{Edit, Problem};
use super::fixes;
use super::quick_filter::QuickFilter;
use super::schemata::Schema;
use crate::build::{Build, BuildError, Diagnostics, Program, Variant};
use crate::examine::Examiner;
use crate::results::{Bug, Examination, RepairEdit};
use crate::sandbox::SandboxError;
use crate::source::{Family, Source};
use crate::submission::Submission;

/// So that the files can still be parsed, and Java's methods are not too long.
const MOST_BYTES_IN_A_BATCH: usize = 250_000;
/// Each round takes out the edits that did not compile.
const MOST_ROUNDS: usize = 9;
/// A compiler may report one error at a time. So after this many rounds, each also drops the less
/// likely half.
const PATIENT_ROUNDS: usize = 5;
const MOST_FIXES: usize = 25;

pub struct Search<'a> {
    pub examiner: &'a Examiner<'a>,
    pub should_stop: &'a dyn Fn() -> bool,
    pub most_edits: usize,
    /// The edits that are worth trying in some files.
    pub propose: &'a dyn Fn(&[&Source]) -> Vec<Edit>,
}

pub struct Found {
    pub edits: Vec<RepairEdit>,
    /// Of the repaired program.
    pub examination: Examination,
    /// Whether an edit is to the output's layout, or to what another compiler may accept.
    pub may_only_suit_us: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error("time ran out")]
    ByCaller,
    #[error("{0}")]
    Grader(String),
    #[error(transparent)]
    Files(#[from] io::Error),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

/// One build, and the places in their batch of the edits that it holds.
struct BatchBuild {
    program: Program,
    numbers: Vec<usize>,
}

pub fn builds(examination: &Examination) -> bool {
    examination.main_bug() != Some(Bug::DoesNotBuild)
}

impl<'a> Search<'a> {
    pub fn run(
        &self,
        submission: &Submission,
        program: usize,
        examination: &Examination,
    ) -> Result<Option<Found>, Stopped> {
        let assignment = self.examiner.assignment;
        let Some(mut copy) = submission
            .program(program, assignment)?
            .and_then(|sources| EditedProgram::new(assignment, sources))
        else {
            return Ok(None);
        };
        let mut found = Found {
            edits: Vec::new(),
            examination: examination.clone(),
            may_only_suit_us: false,
        };
        for _ in 0..self.most_edits {
            let step = if builds(&found.examination) {
                self.best_edit(&copy, &found.examination)?
            } else {
                self.best_fix(&copy)?
            };
            let Some(step) = step else { break };
            found.may_only_suit_us |= match step.edit.problem {
                Problem::Output => true,
                Problem::Declaration => copy.family == Family::C,
                _ => false,
            };
            found.edits.push(copy.describe(&step.edit));
            (copy, found.examination) = (step.copy, step.examination);
            if failures(&found.examination) == 0 {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn go_on(&self) -> Result<(), Stopped> {
        if (self.should_stop)() {
            Err(Stopped::ByCaller)
        } else {
            Ok(())
        }
    }

    fn build(&self, copy: &EditedProgram, variant: Variant) -> Result<Build, Stopped> {
        self.go_on()?;
        Ok(self.examiner.builder.build(&copy.sources, variant)?)
    }

    /// Makes an edit for real, and runs every case.
    fn confirm(
        &self,
        original: &EditedProgram<'a>,
        edit: &Edit,
        best_candidate: &mut BestCandidate<'a>,
    ) -> Result<(), Stopped> {
        let Some(copy) = original.edited(edit) else {
            return Ok(());
        };
        self.go_on()?;
        let mut examination = self.examiner.examine_sources(&copy.sources);
        if let Some(cause) = examination.error {
            return Err(Stopped::Grader(cause));
        }
        if failures(&examination) == 0 {
            (self.examiner).consult_earlier_part(&copy.sources, &mut examination);
        }
        best_candidate.consider(Step {
            edit: edit.clone(),
            copy,
            examination,
        });
        Ok(())
    }

    /// One after which it builds or, failing that, gets further.
    fn best_fix(&self, original: &EditedProgram<'a>) -> Result<Option<Step<'a>>, Stopped> {
        let said = self.build(original, Variant::Draft)?.said;
        let mut best_candidate = BestCandidate::new(usize::MAX);
        for fix in fixes::propose(&original.files(), &said)
            .into_iter()
            .take(MOST_FIXES)
        {
            let Some(copy) = original.edited(&fix) else {
                continue;
            };
            let build = self.build(&copy, Variant::Draft)?;
            if build.program.is_ok() {
                self.confirm(original, &fix, &mut best_candidate)?;
            } else if best_candidate.nearest.is_none() && gets_further(&build.said, &said) {
                best_candidate.nearest = Some((0, fix));
            }
            if best_candidate.is_over() {
                break;
            }
        }
        self.best_of(original, best_candidate)
    }

    /// One after which it passes every case or, failing that, more of them.
    fn best_edit(
        &self,
        original: &EditedProgram<'a>,
        examination: &Examination,
    ) -> Result<Option<Step<'a>>, Stopped> {
        let mut best_candidate = BestCandidate::new(failures(examination));
        let (mut quick_filter, mut tried) = (None, 0);
        for batch in batches((self.propose)(&original.files()), original.family) {
            if !best_candidate.wants(&batch)
                || quick_filter
                    .as_ref()
                    .is_some_and(|quick_filter: &QuickFilter| tried >= quick_filter.most_edits())
            {
                continue;
            }
            let batch_build = self.build_batch(original, &batch)?;
            if quick_filter.is_none() {
                quick_filter = self.quick_filter(original, batch_build.as_ref(), examination)?;
            }
            let Some(quick_filter) = &quick_filter else {
                break;
            };
            for (number, edit) in batch.iter().enumerate() {
                if tried < quick_filter.most_edits()
                    && best_candidate.is_open_to(edit.rank)
                    && !best_candidate.has_repaired(edit)
                    && let Some(depth) =
                        self.depth(original, edit, number, batch_build.as_ref(), quick_filter)?
                {
                    tried += 1;
                    self.weigh(original, edit, depth, quick_filter, &mut best_candidate)?;
                }
            }
        }
        self.best_of(original, best_candidate)
    }

    /// With no edit chosen, a build of many is the student's own program.
    fn quick_filter(
        &self,
        original: &EditedProgram,
        batch_build: Option<&BatchBuild>,
        examination: &Examination,
    ) -> Result<Option<QuickFilter<'a>>, Stopped> {
        let alone = if batch_build.is_none() {
            self.build_alone(original)?
        } else {
            None
        };
        let program = batch_build
            .map(|batch_build| &batch_build.program)
            .or(alone.as_ref());
        Ok(program
            .map(|program| QuickFilter::new(self.examiner, program, examination, original.family))
            .transpose()?)
    }

    fn build_alone(&self, copy: &EditedProgram) -> Result<Option<Program>, Stopped> {
        let variant = if copy.family == Family::Python {
            Variant::Unchecked
        } else {
            Variant::Draft
        };
        Ok(self.build(copy, variant)?.program.ok())
    }

    /// How far an edit gets through the quick filter, if it builds.
    fn depth(
        &self,
        original: &EditedProgram,
        edit: &Edit,
        number: usize,
        batch_build: Option<&BatchBuild>,
        quick_filter: &QuickFilter,
    ) -> Result<Option<usize>, Stopped> {
        self.go_on()?;
        let alone = match original.family != Family::Python && edit.unit.is_some() {
            true => None,
            false => original
                .edited(edit)
                .map(|copy| self.build_alone(&copy))
                .transpose()?
                .flatten(),
        };
        let shared = batch_build.filter(|batch_build| batch_build.numbers.contains(&number));
        let program = alone
            .as_ref()
            .or(shared.map(|batch_build| &batch_build.program));
        Ok(program
            .map(|program| quick_filter.depth(program, number))
            .transpose()?)
    }

    fn weigh(
        &self,
        original: &EditedProgram<'a>,
        edit: &Edit,
        depth: usize,
        quick_filter: &QuickFilter,
        best_candidate: &mut BestCandidate<'a>,
    ) -> Result<(), Stopped> {
        if depth == quick_filter.len() {
            return self.confirm(original, edit, best_candidate);
        }
        if depth
            > best_candidate
                .nearest
                .as_ref()
                .map_or(0, |(furthest, _)| *furthest)
        {
            best_candidate.nearest = Some((depth, edit.clone()));
        }
        Ok(())
    }

    fn best_of(
        &self,
        original: &EditedProgram<'a>,
        mut best_candidate: BestCandidate<'a>,
    ) -> Result<Option<Step<'a>>, Stopped> {
        if let Some((_, edit)) = best_candidate
            .nearest
            .take()
            .filter(|_| best_candidate.best.is_none())
        {
            self.confirm(original, &edit, &mut best_candidate)?;
        }
        Ok(best_candidate.best)
    }

    /// Python needs no build, so its edits are made one at a time.
    fn build_batch(
        &self,
        original: &EditedProgram,
        batch: &[Edit],
    ) -> Result<Option<BatchBuild>, Stopped> {
        if original.family == Family::Python || batch.iter().all(|edit| edit.unit.is_none()) {
            return Ok(None);
        }
        let (mut numbers, mut bytes) = (Vec::from_iter(0..batch.len()), 0);
        numbers.retain(|&number| {
            batch[number].unit.as_ref().is_some_and(|unit| {
                bytes += unit.len();
                bytes <= MOST_BYTES_IN_A_BATCH
            })
        });
        for round in 1..=MOST_ROUNDS {
            let edits = numbers.iter().map(|&number| (number, &batch[number]));
            let files = original.files().into_iter().enumerate();
            let schemata =
                Vec::from_iter(files.map(|(place, file)| Schema::new(file, place, edits.clone())));
            let Some(copy) = original.with_files(schemata.iter().map(Schema::file).collect())
            else {
                break;
            };
            let build = self.build(&copy, Variant::Draft)?;
            if let Ok(program) = build.program {
                return Ok(Some(BatchBuild { program, numbers }));
            }
            let uncompilable_edits = Vec::from_iter(
                schemata
                    .iter()
                    .flat_map(|schema| schema.uncompilable_edits(&build.said)),
            );
            numbers.retain(|number| !uncompilable_edits.contains(number));
            if uncompilable_edits.is_empty() || round >= PATIENT_ROUNDS {
                numbers.truncate(numbers.len() / 2);
            }
        }
        Ok(None)
    }
}

/// Whether the first error now comes on a later line or in another file, with no more errors in
/// all.
fn gets_further(now: &Diagnostics, before: &Diagnostics) -> bool {
    let [first_now, first_before] =
        [now, before].map(|said| said.errors().find_map(|error| error.place.as_ref()));
    let is_later = first_now
        .zip(first_before)
        .is_some_and(|(now, before)| now.file != before.file || now.line > before.line + 1);
    is_later && now.errors().count() <= before.errors().count()
}
