//! The search itself: builds the edits in batches, filters them, and confirms the best.

use std::cell::Cell;
use std::io;

use super::batch::{self, Numbered};
use super::budget::Budget;
use super::copy::EditedProgram;
use super::edit::{Edit, Kind};
use super::quick_filter::QuickFilter;
use super::{fixes, leads, shared_jvm};
use crate::build::{Build, BuildError, Diagnostics, Program, Variant};
use crate::examine::Examiner;
use crate::results::{Bug, Examination, RepairEdit};
use crate::sandbox::SandboxError;
use crate::source::{Family, Source};
use crate::submission::Submission;

/// How many edits go into each build. A slip is usually found in the first.
const BATCHES: [usize; 3] = [120, 380, 500];
/// With each batch, this many edits that need a build of their own are tried.
const MOST_BUILT_ALONE: usize = 3;
const MOST_CONFIRMATIONS: usize = 4;
const MOST_FIXES: usize = 16;
/// Comments do not count.
const MOST_TOKENS: usize = 12_000;

pub struct Search<'a> {
    pub examiner: &'a Examiner<'a>,
    pub should_stop: &'a dyn Fn() -> bool,
    pub most_edits: usize,
    /// Lists the edits that are worth trying in some files.
    pub propose: &'a dyn Fn(&[&Source]) -> Vec<Edit>,
}

pub struct Found {
    pub edits: Vec<RepairEdit>,
    /// The examination of the repaired program.
    pub examination: Examination,
    /// Whether an edit is to the output's layout, or to what another compiler may accept.
    pub may_only_suit_us: bool,
}

/// Why a search ended before it had tried all that it would on another day, or in a simpler program.
#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error("time ran out")]
    ByCaller,
    #[error("the program is too large to search")]
    TooLarge,
    #[error("the program is too slow for edits to be tried in it")]
    TooSlow,
    #[error("the program did not build with the edits in it")]
    Unbuilt,
    #[error("{0}")]
    Grader(String),
    #[error(transparent)]
    Files(#[from] io::Error),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

/// A program with one more edit made, and how it does on every case.
struct Confirmed<'a> {
    edit: Edit,
    copy: EditedProgram<'a>,
    examination: Examination,
}

/// The search for one slip.
struct Round<'r, 'a> {
    search: &'r Search<'a>,
    original: &'r EditedProgram<'a>,
    examination: &'r Examination,
    budget: &'r Budget,
    /// Whether batches are built with the program's units joined into one, which is quicker.
    may_join_units: Cell<bool>,
    confirmed: Vec<Confirmed<'a>>,
    /// The edit that got furthest without passing, and how far. A second slip may stop it.
    nearest: Option<(usize, Edit)>,
}

fn builds(examination: &Examination) -> bool {
    !examination.main_bug().is_some_and(Bug::is_a_failed_build)
}

impl<'a> Search<'a> {
    pub fn run(
        &self,
        submission: &Submission,
        program: usize,
        examination: &Examination,
    ) -> Result<Option<Found>, Stopped> {
        let assignment = self.examiner.assignment;
        let sources = submission.program(program, assignment)?;
        let Some(mut copy) = sources
            .and_then(|sources| EditedProgram::new(assignment, sources))
            .filter(|copy| !copy.is_the_starter())
        else {
            return Ok(None);
        };
        let nodes = copy.files().into_iter().flat_map(|file| file.root().all());
        if nodes
            .filter(|node| node.is_leaf() && !node.is_comment())
            .count()
            > MOST_TOKENS
        {
            return Err(Stopped::TooLarge);
        }
        let mut found = Found {
            edits: Vec::new(),
            examination: examination.clone(),
            may_only_suit_us: false,
        };
        for edits_left in (0..self.most_edits).rev() {
            let budget = Budget::for_one_slip(copy.family);
            let round = Round {
                search: self,
                original: &copy,
                examination: &found.examination,
                budget: &budget,
                may_join_units: self.examiner.builder.can_join_units(&copy.sources).into(),
                confirmed: Vec::new(),
                nearest: None,
            };
            let Some(step) = round.best(edits_left > 0)? else {
                break;
            };
            found.may_only_suit_us |= step.edit.kind == Kind::Layout
                || (step.edit.kind == Kind::Declaration && copy.family == Family::C);
            found.edits.push(copy.describe(&step.edit));
            (copy, found.examination) = (step.copy, step.examination);
            if found.examination.failures().next().is_none() {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

impl<'a> Round<'_, 'a> {
    /// The edit after which the program passes every case or, failing that, passes more of them.
    fn best(mut self, has_another_round: bool) -> Result<Option<Confirmed<'a>>, Stopped> {
        if builds(self.examination) {
            self.try_edits()?
        } else {
            self.try_fixes()?
        }
        if let Some((_, edit)) = self
            .nearest
            .take()
            .filter(|_| has_another_round && self.confirmed.is_empty())
        {
            self.confirm(&edit)?;
        }
        let failures = |examination: &Examination| examination.failures().count();
        let most = if builds(self.examination) {
            failures(self.examination)
        } else {
            usize::MAX
        };
        let better = self
            .confirmed
            .into_iter()
            .filter(|one| failures(&one.examination) < most);
        Ok(better.min_by_key(|one| {
            (
                failures(&one.examination),
                one.examination.convention.as_ref().map(String::len),
            )
        }))
    }

    /// An edit elsewhere can make up for a slip by turning the whole board round. So a repair that
    /// gives the program a convention of its own is not enough while edits of a like rank are left.
    fn is_over(&self, rank: u8) -> bool {
        let settles_it = |one: &Confirmed| {
            let is_plain = one.examination.convention.is_none();
            one.examination.failures().next().is_none() && (is_plain || rank > one.edit.rank + 3)
        };
        self.budget.is_spent()
            || self.confirmed.len() >= MOST_CONFIRMATIONS
            || self.confirmed.iter().any(settles_it)
    }

    fn go_on(&self) -> Result<(), Stopped> {
        if (self.search.should_stop)() {
            Err(Stopped::ByCaller)
        } else {
            Ok(())
        }
    }

    fn build(&self, copy: &EditedProgram, variant: Variant) -> Result<Build, Stopped> {
        self.go_on()?;
        self.budget.charge_build();
        Ok(self.search.examiner.builder.build(&copy.sources, variant)?)
    }

    /// Makes an edit for real, and runs every case.
    fn confirm(&mut self, edit: &Edit) -> Result<(), Stopped> {
        self.go_on()?;
        let copy = self.original.edited(edit);
        let Some((awake, copy)) = copy
            .as_ref()
            .and_then(EditedProgram::without_sleeps)
            .zip(copy)
        else {
            return Ok(());
        };
        let examination = self
            .search
            .examiner
            .examine_sources(&awake.sources, self.examination.search.as_ref());
        match examination.error {
            Some(cause) => return Err(Stopped::Grader(cause)),
            None if examination.unrepeatable => return Err(Stopped::TooSlow),
            None if self.avoids_a_case(&examination) => {}
            None => self.confirmed.push(Confirmed {
                edit: edit.clone(),
                copy,
                examination,
            }),
        }
        Ok(())
    }

    /// Whether a case that the program failed no longer counts. An edit can hide a broken method from
    /// the judge, which then has nothing to test.
    fn avoids_a_case(&self, edited: &Examination) -> bool {
        let examiner = self.search.examiner;
        let mut results =
            (examiner.cases.iter()).zip(self.examination.cases.iter().zip(&edited.cases));
        builds(self.examination)
            && results.any(|(case, (before, after))| {
                let can_be_tried = examiner.assignment.judge.effort_of(case).is_some();
                can_be_tried && before.is_failure() && !after.passed && !after.scored
            })
    }

    fn try_fixes(&mut self) -> Result<(), Stopped> {
        let said = self.build(self.original, Variant::Draft)?.said;
        for fix in fixes::propose(&self.original.files(), &said)
            .into_iter()
            .take(MOST_FIXES)
        {
            let Some(copy) = self
                .original
                .edited(&fix)
                .filter(|_| !self.is_over(u8::MAX))
            else {
                continue;
            };
            let build = self.build(&copy, Variant::Draft)?;
            if build.program.is_ok() {
                self.confirm(&fix)?;
            } else if self.nearest.is_none() && gets_further(&build.said, &said) {
                self.nearest = Some((0, fix));
            }
        }
        Ok(())
    }

    fn try_edits(&mut self) -> Result<(), Stopped> {
        let (files, examiner) = (self.original.files(), self.search.examiner);
        let (mut edits, is_python) = (
            (self.search.propose)(&files),
            self.original.family == Family::Python,
        );
        for edit in &mut edits {
            match edit.unit {
                // Python needs no build, so each of its edits is made alone.
                _ if is_python => edit.unit = None,
                // A build costs as much as a hundred runs, so an edit that needs its own must be likely.
                None if edit.rank > 2 => edit.rank += 2,
                _ => {}
            }
        }
        let suspicious = Vec::from_iter(
            edits
                .iter()
                .take_while(|edit| edit.rank == 0)
                .take(MOST_CONFIRMATIONS)
                .cloned(),
        );
        let edits = leads::reordered(edits, &files, self.examination);
        let can_share = self.original.family == Family::Java
            && shared_jvm::suits(&files)
            && !examiner.assignment.case_files.are_used();
        let numbered = Vec::from_iter((1..).zip(&edits));
        let (mut left, mut filter) = (&numbered[..], None);
        for size in BATCHES {
            let batch;
            (batch, left) = left.split_at(size.min(left.len()));
            if batch
                .first()
                .is_none_or(|(_, edit)| self.is_over(edit.rank))
            {
                break;
            }
            let (mut shared, mut alone): (Vec<Numbered>, Vec<Numbered>) =
                batch.iter().partition(|(_, edit)| edit.unit.is_some());
            alone.truncate(if is_python { size } else { MOST_BUILT_ALONE });
            let program = self.build_batch(&mut shared)?.ok_or(Stopped::Unbuilt)?;
            if filter.is_none() {
                let new = QuickFilter::new(examiner, self.budget, &program, self.examination)?;
                // The fault shows only in the real build, so only the most suspicious code is tried there.
                if new.passes_unedited(&program)? {
                    return suspicious.iter().try_for_each(|edit| {
                        if self.is_over(u8::MAX) {
                            Ok(())
                        } else {
                            self.confirm(edit)
                        }
                    });
                }
                filter = Some(new);
            }
            let filter = filter.as_ref().expect("it was made for the first batch");
            for &(number, edit) in batch {
                let is_in = |part: &[Numbered]| part.iter().any(|(other, _)| *other == number);
                // One statement can often be changed in many ways to the same end.
                if self.is_over(edit.rank)
                    || self.confirmed.iter().any(|one| {
                        (&one.edit.file, &one.edit.unit) == (&edit.file, &edit.unit)
                            && edit.unit.is_some()
                            && one.examination.failures().next().is_none()
                    })
                {
                    continue;
                }
                self.go_on()?;
                let own = if is_in(&alone) {
                    self.build_batch(&mut vec![(number, edit)])?
                } else {
                    None
                };
                let Some(program) = own.as_ref().or(is_in(&shared).then_some(&program)) else {
                    continue;
                };
                let later = shared
                    .iter()
                    .map(|(other, _)| *other)
                    .skip_while(|other| *other != number);
                let sharing =
                    Vec::from_iter(later.take(if can_share { shared_jvm::MOST_EDITS } else { 0 }));
                match filter.depth(program, number, &sharing)? {
                    depth if depth == filter.len() => self.confirm(edit)?,
                    depth if depth > self.nearest.as_ref().map_or(0, |(furthest, _)| *furthest) => {
                        self.nearest = Some((depth, edit.clone()))
                    }
                    _ => {}
                }
            }
            if filter.is_too_strict() && self.confirmed.is_empty() {
                return Err(Stopped::TooSlow);
            }
        }
        Ok(())
    }

    fn build_batch(&self, edits: &mut Vec<Numbered>) -> Result<Option<Program>, Stopped> {
        batch::build(
            self.original,
            edits,
            &self.may_join_units,
            |copy, variant| {
                if !self.may_join_units.get() {
                    return self.build(copy, variant);
                }
                self.go_on()?;
                self.budget.charge_build();
                Ok(self
                    .search
                    .examiner
                    .builder
                    .build_joined(&copy.sources, variant)?)
            },
        )
    }
}

/// Whether the first error now comes on a later line or in another file, with no more errors in all.
fn gets_further(now: &Diagnostics, before: &Diagnostics) -> bool {
    let [first_now, first_before] =
        [now, before].map(|said| said.errors().find_map(|error| error.place.as_ref()));
    let is_later = first_now
        .zip(first_before)
        .is_some_and(|(now, before)| now.file != before.file || now.line > before.line + 1);
    is_later && now.errors().count() <= before.errors().count()
}
