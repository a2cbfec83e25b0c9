//! `grader check`: one submission or one ready program, on every case that `grade` could draw.

use self::round::{Checker, Round};
use self::show::Stage;
use super::output::{Status, print, tell, wrapped};
use crate::assignment::{Assignment, GroupKind};
use crate::judges::Case;
use crate::results::Graded;
use crate::sandbox::Sandbox;

mod args;
mod debugging;
mod keys;
mod ready;
mod replay;
mod round;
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
    args.replay
        .as_deref()
        .map(replay::ensure_replaceable)
        .transpose()?;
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
    let checker = Checker {
        args,
        target: &target,
        sandbox,
        cases,
        others,
    };
    if args.watch {
        return watch::keep_checking(&checker);
    }
    let graded = checker.check(&Round {
        is_rerun: false,
        is_stale: &|| false,
        show: &|results, stage| {
            show::results(args, results, stage)?;
            match args.replay.as_ref().filter(|_| stage == Stage::Finished) {
                Some(file) => {
                    replay::write(file, &target, &show::feedback(args, results))?;
                    tell(&format!(
                        "\nWrote {}. Open it in a browser.",
                        file.display()
                    ));
                    Ok(())
                }
                None => Ok(()),
            }
        },
    })?;
    if let Some(path) = &args.write_main {
        debugging::write_main(path, &target, &graded)?;
    }
    Ok(status(&graded))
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
