//! `grader check`: one submission or one ready program, on every case that `grade` could draw.

use std::path::PathBuf;

use anyhow::bail;

use self::show::{Show, Stage};
use super::output::{Status, print, wrapped};
use super::waiting::with_progress;
use crate::assignment::{Assignment, GroupKind};
use crate::examine::{Examiner, Keep};
use crate::judges::Case;
use crate::marks::score;
use crate::repair;

use crate::results::Examination;
use crate::results::{Graded, HandedIn, Repair, Results};
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::submission::disk::file_name;

mod args;
mod keys;
mod ready;
mod screen;
mod show;
mod target;
mod viewer;
mod watch;

pub use args::Args;
pub use target::Target;

pub fn run(args: Args) -> anyhow::Result<Status> {
    let target = Target::find(args.assignment.as_deref(), args.dir.as_deref())?;
    if args.list {
        print(&wrapped(&show::listing(&target.assignment)))?;
        return Ok(Status::Fine);
    }
    run_on(&args, target)
}

pub fn run_on(args: &Args, mut target: Target) -> anyhow::Result<Status> {
    target
        .assignment
        .repair
        .take_if(|_| args.no_repair || args.case.is_some() || args.program.is_some());
    let mut cases = target.assignment.all_cases();
    let mut others = Vec::new();
    if let Some(name) = &args.case {
        let case = target
            .assignment
            .case_named(name)
            .map_err(anyhow::Error::msg)?;
        others = std::mem::replace(&mut cases, vec![case]);
        narrow_to(&mut target.assignment, &cases[0]);
    }
    let sandbox = if args.no_sandbox || args.program.is_some() {
        Sandbox::portable()
    } else {
        Sandbox::for_own_code()
    };
    if args.watch {
        watch::keep_checking(args, &target, |is_stale, show| {
            check(args, &target, &sandbox, &cases, &others, is_stale, show)
        })
    } else {
        let show = |results: &Results, stage| show::results(args, results, stage);
        check(args, &target, &sandbox, &cases, &others, &|| false, &show)
    }
}

fn check(
    args: &Args,
    target: &Target,
    sandbox: &Sandbox,
    cases: &[Case],
    others: &[Case],
    is_stale: &dyn Fn() -> bool,
    show: Show,
) -> anyhow::Result<Status> {
    let keep = if args.case.is_some() {
        Keep::Everything
    } else {
        Keep::Excerpts
    };
    // Made anew each time, so that a watch finds a compiler that has been installed meanwhile.
    let mut examiner = Examiner::new(&target.assignment, sandbox, cases, keep);
    examiner.other_cases = others;
    let (submission, mut examination) =
        with_progress("Building and checking", || examine(args, target, &examiner))?;
    let check_as = match &args.assignment {
        Some(typed) => typed.display().to_string(),
        None => target.assignment.name.clone(),
    };
    let mut results = target
        .assignment
        .blank_results(check_as, sandbox.is_contained());
    results.submissions = vec![marked(&target.assignment, &submission, examination.clone())];
    show(&results, Stage::Judged)?;
    if repair::is_worth_looking(&examiner, &examination) {
        with_progress("Looking for the line", || {
            repair::look_for(&examiner, &submission, &mut examination, is_stale)
        });
        examination.repair = examination.repair.as_ref().map(Repair::without_diffs);
        results.submissions = vec![marked(&target.assignment, &submission, examination)];
    }
    show(&results, Stage::Finished)?;
    Ok(status(&results.submissions[0]))
}

/// Leaves only the case's own group, and makes the case count even if it is only worth a note.
fn narrow_to(assignment: &mut Assignment, case: &Case) {
    assignment.groups.retain(|group| group.name == case.group);
    assignment.requirements.clear();
    for group in assignment
        .groups
        .iter_mut()
        .filter(|group| group.kind == GroupKind::Note)
    {
        group.kind = GroupKind::Shared;
    }
}

fn examine(
    args: &Args,
    target: &Target,
    examiner: &Examiner<'_>,
) -> anyhow::Result<(Submission, Examination)> {
    let Some(program) = &args.program else {
        let submission = target.submission()?;
        let examination = examiner.examine(&submission);
        return Ok((submission, examination));
    };
    if target.assignment.judge.needs_source() {
        bail!(
            "`{}` checks a class, not a program. Give the folder with its source",
            target.assignment.name
        );
    }
    let submission = Submission::new(file_name(program), Vec::new(), HandedIn::Unknown);
    Ok((
        submission,
        examiner.examine_program(&ready::program(program, &args.args)?),
    ))
}

fn marked(assignment: &Assignment, submission: &Submission, examination: Examination) -> Graded {
    let mut graded = score(assignment, submission, examination);
    graded
        .examination
        .notes
        .extend(missing_from_hand_in(assignment, &graded));
    graded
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

fn status(graded: &Graded) -> Status {
    if graded.score.is_none() {
        Status::Trouble
    } else if graded.examination.failures().next().is_some()
        || graded.costly_requirement().is_some()
    {
        Status::FaultFound
    } else {
        Status::Fine
    }
}
