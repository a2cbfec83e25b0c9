//! `grader check`, the command that students run while they work. It tests one submission, or one
//! compiled program, on every test case that `grade` could pick, and shows the first thing to fix.
//! `target` finds the assignment and the folder, `round` runs one check, and `show` prints the
//! results. With `--watch`, `watch` repeats the check after each save.

use self::round::{CheckRound, CheckSession};
use self::show::CheckStage;
use super::output::{CommandStatus, print, print_to_stderr, wrapped};
use crate::assignment::{Assignment, GroupKind};
use crate::judges::Case;
use crate::results::Graded;
use crate::sandbox::Sandbox;

mod args;
mod compiled;
mod debugging;
mod keys;
mod replay;
mod round;
mod screen;
mod show;
mod target;
mod viewer;
mod watch;

pub use args::Args;
pub use target::CheckTarget;

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let target = CheckTarget::find(args.assignment.as_deref(), args.dir.as_deref())?;
    if args.list {
        print(&wrapped(&show::listing(&target.assignment)))?;
        return Ok(CommandStatus::Success);
    }
    run_on(&args, target)
}

pub fn run_on(args: &Args, mut target: CheckTarget) -> anyhow::Result<CommandStatus> {
    if args.no_repair || args.case.is_some() || args.program.is_some() {
        target.assignment.repair = None;
    }
    if let Some(file) = &args.replay {
        replay::ensure_replaceable(file)?;
    }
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
    let session = CheckSession {
        args,
        target: &target,
        sandbox,
        cases,
        others,
    };
    if args.watch {
        return watch::keep_checking(&session);
    }
    let graded = session.check(&CheckRound {
        is_rerun: false,
        is_stale: &|| false,
        show: &|results, stage| {
            show::results(args, &target.assignment, results, stage)?;
            if let (Some(file), CheckStage::Finished) = (&args.replay, stage) {
                let feedback = show::feedback(args, &target.assignment, results);
                replay::write(file, &target, &feedback)?;
                print_to_stderr(&format!(
                    "\nWrote {}. Open this file in a browser.",
                    file.display()
                ));
            }
            Ok(())
        },
    })?;
    if let Some(path) = &args.write_main {
        debugging::write_main(path, &target, &graded)?;
    }
    Ok(status(&graded))
}

/// Prepares the assignment for `--case` by removing the requirements and every group except the
/// test case's own. If that group only produces a note, it becomes a scored group, so that a
/// failure is reported as a failure.
fn narrow_to(assignment: &mut Assignment, case: &Case) {
    assignment.groups.retain(|group| group.name == case.group);
    assignment.requirements.clear();
    for group in &mut assignment.groups {
        if group.kind == GroupKind::Note {
            group.kind = GroupKind::Shared;
        }
    }
}

fn status(graded: &Graded) -> CommandStatus {
    if graded.score.is_none() {
        CommandStatus::Error
    } else if graded.examination.failures().next().is_some()
        || graded.costly_requirement().is_some()
    {
        CommandStatus::ProblemFound
    } else {
        CommandStatus::Success
    }
}
