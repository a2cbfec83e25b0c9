//! Runs the search for a repair, in one round for each mistake. A round compiles the candidate
//! edits in batches, and tries each edit with the quick filter. It then *confirms* the promising
//! edits, by applying each to a real copy of the program and running every test case. The best edit
//! is kept, and the next round starts from the edited program.

use std::cell::Cell;
use std::io;

use super::batch::{self, NumberedEdit};
use super::budget::Budget;
use super::copy::EditedProgram;
use super::edit::{CandidateEdit, EditKind};
use super::quick_filter::QuickEditFilter;
use super::{fixes, priority, shared_jvm};
use crate::build::{Build, BuildError, Diagnostics, Program, Variant};
use crate::examine::Examiner;
use crate::results::{Bug, Examination, RepairEdit};
use crate::sandbox::SandboxError;
use crate::source::{Family, Source};
use crate::submission::Submission;

/// The number of edits in each successive batch. The fix is usually in the first batch.
const BATCHES: [usize; 3] = [120, 380, 500];
/// The most edits in each batch that are tried even though they must be compiled on their own.
const MOST_BUILT_ALONE: usize = 3;
/// The most edits that one round confirms with a full examination.
const MOST_CONFIRMATIONS: usize = 4;
/// The most edits that one round tries on a program that does not compile.
const MOST_FIXES: usize = 16;
/// The size of the largest program that is searched, in tokens. Comments do not count.
const MOST_TOKENS: usize = 12_000;

pub struct RepairSearch<'a> {
    pub examiner: &'a Examiner<'a>,
    pub should_stop: &'a dyn Fn() -> bool,
    pub most_edits: usize,
    /// Lists the candidate edits for the given source files.
    pub propose: &'a dyn Fn(&[&Source]) -> Vec<CandidateEdit>,
}

pub struct RepairSearchResult {
    pub edits: Vec<RepairEdit>,
    /// The examination of the repaired program.
    pub examination: Examination,
    /// Whether an edit changes the output's layout, or a C or C++ declaration that another compiler
    /// may accept. If so, the original program may have worked on the student's computer.
    pub may_be_right_elsewhere: bool,
}

/// The reason why a search ended early, so that it may have missed a repair. The messages become
/// part of a reason for review.
#[derive(Debug, thiserror::Error)]
pub enum RepairStopped {
    #[error("time ran out")]
    ByCaller,
    #[error("the program is too large to search")]
    TooLarge,
    #[error("the program runs too slowly for the grader to try many fixes")]
    TooSlow,
    #[error("the program did not compile with the trial fixes in it")]
    BatchDoesNotCompile,
    #[error("{0}")]
    Grader(String),
    #[error(transparent)]
    Files(#[from] io::Error),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

/// An edit, the program with that edit applied, and that program's results on every test case.
struct ConfirmedEdit<'a> {
    edit: CandidateEdit,
    copy: EditedProgram<'a>,
    examination: Examination,
}

/// One round of the search, which looks for the edit that fixes one mistake.
struct RepairRound<'r, 'a> {
    search: &'r RepairSearch<'a>,
    original: &'r EditedProgram<'a>,
    examination: &'r Examination,
    budget: &'r Budget,
    /// Whether to compile batches with the C++ source files joined into one, which is quicker.
    may_join_units: Cell<bool>,
    confirmed: Vec<ConfirmedEdit<'a>>,
    /// The edit that passed the most filter cases without passing all of them, and how many it
    /// passed. It may be a correct fix in a program with a second mistake.
    furthest_edit: Option<(usize, CandidateEdit)>,
}

fn compiles(examination: &Examination) -> bool {
    !examination.main_bug().is_some_and(Bug::is_a_failed_build)
}

impl<'a> RepairSearch<'a> {
    /// Searches for up to `most_edits` edits that together make the program pass every test case.
    /// Returns `Ok(None)` if it finds no repair.
    pub fn run(
        &self,
        submission: &Submission,
        program: usize,
        examination: &Examination,
    ) -> Result<Option<RepairSearchResult>, RepairStopped> {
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
            return Err(RepairStopped::TooLarge);
        }
        let mut found = RepairSearchResult {
            edits: Vec::new(),
            examination: examination.clone(),
            may_be_right_elsewhere: false,
        };
        for edits_left in (0..self.most_edits).rev() {
            let budget = Budget::for_one_mistake(copy.family);
            let round = RepairRound {
                search: self,
                original: &copy,
                examination: &found.examination,
                budget: &budget,
                may_join_units: self.examiner.builder.can_join_units(&copy.sources).into(),
                confirmed: Vec::new(),
                furthest_edit: None,
            };
            let Some(step) = round.best(edits_left > 0)? else {
                break;
            };
            found.may_be_right_elsewhere |= step.edit.kind == EditKind::Layout
                || (step.edit.kind == EditKind::Declaration && copy.family == Family::C);
            found.edits.push(copy.describe(&step.edit));
            (copy, found.examination) = (step.copy, step.examination);
            if found.examination.failures().next().is_none() {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

impl<'a> RepairRound<'_, 'a> {
    /// Runs the round, and returns the confirmed edit that leaves the fewest failing test cases.
    /// Returns `None` if no edit improves on the original program.
    fn best(mut self, has_another_round: bool) -> Result<Option<ConfirmedEdit<'a>>, RepairStopped> {
        if compiles(self.examination) {
            self.try_edits()?
        } else {
            self.try_fixes()?
        }
        if let Some((_, edit)) = self
            .furthest_edit
            .take()
            .filter(|_| has_another_round && self.confirmed.is_empty())
        {
            self.confirm(&edit)?;
        }
        let failures = |examination: &Examination| examination.failures().count();
        let most = if compiles(self.examination) {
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
                one.examination.convention_differences,
            )
        }))
    }

    /// Returns whether to stop before trying an edit of this `rank`: the budget is spent, enough
    /// edits are confirmed, or a confirmed edit passes every test case.
    ///
    /// An edit in the wrong place can hide a mistake by flipping the whole board. So if the passing
    /// edit leaves the program numbering its squares differently from the handout, edits of a
    /// similar rank are still tried.
    fn is_over(&self, rank: u8) -> bool {
        let settles_it = |one: &ConfirmedEdit| {
            let is_plain = one.examination.convention.is_none();
            one.examination.failures().next().is_none() && (is_plain || rank > one.edit.rank + 3)
        };
        self.budget.is_spent()
            || self.confirmed.len() >= MOST_CONFIRMATIONS
            || self.confirmed.iter().any(settles_it)
    }

    fn stop_if_asked(&self) -> Result<(), RepairStopped> {
        if (self.search.should_stop)() {
            return Err(RepairStopped::ByCaller);
        }
        Ok(())
    }

    fn build(
        &self,
        copy: &EditedProgram,
        variant: Variant,
        joins_units: bool,
    ) -> Result<Build, RepairStopped> {
        self.stop_if_asked()?;
        self.budget.charge_build();
        let builder = &self.search.examiner.builder;
        Ok(match joins_units {
            true => builder.build_joined(&copy.sources, variant)?,
            false => builder.build(&copy.sources, variant)?,
        })
    }

    /// Applies an edit to a real copy of the program, runs every test case, and adds the result to
    /// `confirmed`.
    fn confirm(&mut self, edit: &CandidateEdit) -> Result<(), RepairStopped> {
        self.stop_if_asked()?;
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
            Some(cause) => return Err(RepairStopped::Grader(cause)),
            None if examination.unrepeatable => return Err(RepairStopped::TooSlow),
            None if self.avoids_a_case(&examination) => {}
            None => self.confirmed.push(ConfirmedEdit {
                edit: edit.clone(),
                copy,
                examination,
            }),
        }
        Ok(())
    }

    /// Returns whether an edit made a failing test case unscored, without making it pass. An edit
    /// can hide a broken method from the judge, which then has nothing to test.
    fn avoids_a_case(&self, edited: &Examination) -> bool {
        let examiner = self.search.examiner;
        let mut results =
            (examiner.cases.iter()).zip(self.examination.cases.iter().zip(&edited.cases));
        compiles(self.examination)
            && results.any(|(case, (before, after))| {
                let can_be_tried = examiner.assignment.judge.effort_of(case).is_some();
                can_be_tried && before.is_failure() && !after.passed && !after.scored
            })
    }

    /// Tries edits on a program that does not compile, and confirms each edit that makes it
    /// compile.
    fn try_fixes(&mut self) -> Result<(), RepairStopped> {
        let diagnostics = self
            .build(self.original, Variant::Draft, false)?
            .diagnostics;
        for fix in fixes::propose(&self.original.files(), &diagnostics)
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
            let build = self.build(&copy, Variant::Draft, false)?;
            if build.program.is_ok() {
                self.confirm(&fix)?;
            } else if self.furthest_edit.is_none() && gets_further(&build.diagnostics, &diagnostics)
            {
                self.furthest_edit = Some((0, fix));
            }
        }
        Ok(())
    }

    /// Tries edits on a program that compiles, and confirms each edit that passes the quick filter.
    fn try_edits(&mut self) -> Result<(), RepairStopped> {
        let (files, examiner) = (self.original.files(), self.search.examiner);
        let mut edits = (self.search.propose)(&files);
        let is_python = self.original.family == Family::Python;
        for edit in &mut edits {
            match edit.unit {
                // Python is not compiled, so each edit is simply applied on its own.
                _ if is_python => edit.unit = None,
                // One compilation costs as much as a hundred runs, so an edit that needs its own is
                // tried later, unless it is very likely.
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
        let edits = priority::reordered(edits, &files, self.examination);
        let can_share = self.original.family == Family::Java
            && shared_jvm::is_safe_for(&files)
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
            let (mut shared, mut alone): (Vec<NumberedEdit>, Vec<NumberedEdit>) =
                batch.iter().partition(|(_, edit)| edit.unit.is_some());
            alone.truncate(if is_python { size } else { MOST_BUILT_ALONE });
            let program = self
                .build_batch(&mut shared)?
                .ok_or(RepairStopped::BatchDoesNotCompile)?;
            if filter.is_none() {
                let new = QuickEditFilter::new(examiner, self.budget, &program, self.examination)?;
                // The bug shows only in the normal build and not in the batch, so the filter is
                // useless. Confirm only the most likely edits (rank 0) directly.
                if new.passes_unedited(&program)? {
                    for edit in &suspicious {
                        if !self.is_over(u8::MAX) {
                            self.confirm(edit)?;
                        }
                    }
                    return Ok(());
                }
                filter = Some(new);
            }
            let filter = filter.as_ref().expect("it was made for the first batch");
            for &(number, edit) in batch {
                let is_in = |part: &[NumberedEdit]| part.iter().any(|(other, _)| *other == number);
                // Skip an edit to a statement that a confirmed edit has already fixed. Many edits
                // to one statement often have the same effect.
                if self.is_over(edit.rank)
                    || self.confirmed.iter().any(|one| {
                        (&one.edit.file, &one.edit.unit) == (&edit.file, &edit.unit)
                            && edit.unit.is_some()
                            && one.examination.failures().next().is_none()
                    })
                {
                    continue;
                }
                self.stop_if_asked()?;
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
                    depth
                        if depth
                            > self
                                .furthest_edit
                                .as_ref()
                                .map_or(0, |(furthest, _)| *furthest) =>
                    {
                        self.furthest_edit = Some((depth, edit.clone()))
                    }
                    _ => {}
                }
            }
            if filter.is_too_strict() && self.confirmed.is_empty() {
                return Err(RepairStopped::TooSlow);
            }
        }
        Ok(())
    }

    fn build_batch(&self, edits: &mut Vec<NumberedEdit>) -> Result<Option<Program>, RepairStopped> {
        batch::build(
            self.original,
            edits,
            &self.may_join_units,
            |copy, variant| self.build(copy, variant, self.may_join_units.get()),
        )
    }
}

/// Returns whether an edit made progress with the compiler: the first error is in another file or
/// at least two lines later, and the number of errors has not grown.
fn gets_further(now: &Diagnostics, before: &Diagnostics) -> bool {
    let [first_now, first_before] = [now, before]
        .map(|diagnostics| diagnostics.errors().find_map(|error| error.place.as_ref()));
    let is_later = first_now
        .zip(first_before)
        .is_some_and(|(now, before)| now.file != before.file || now.line > before.line + 1);
    is_later && now.errors().count() <= before.errors().count()
}
