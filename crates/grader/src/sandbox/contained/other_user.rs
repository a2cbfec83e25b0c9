//! Runs a job as a user who owns no files, so that ordinary file permissions protect the grader's
//! data. This is the fallback for root on a machine without Landlock, such as a Gradescope
//! container.

use std::io;
use std::os::unix::fs::{fchown, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::trial::trial;
use super::{links, syscalls};
use crate::sandbox::job::{Job, Run, SandboxError};
use crate::sandbox::unix::{Launch, follow};

/// The user id and group id under which jobs run. Linux distributions leave this id unassigned, and
/// it is within the range of ids that containers map.
const UNPRIVILEGED_ID: u32 = 64_999;

pub fn try_out_other_user(private: &[PathBuf]) -> Result<(), SandboxError> {
    if !rustix::process::geteuid().is_root() {
        return Err(SandboxError(
            "only root can run a program as another user".into(),
        ));
    }
    for path in private {
        let is_closed = r#"! [ -r "$0" ] && ! [ -w "$0" ] && ! [ -x "$0" ]"#;
        if !trial(is_closed, vec![path.into()], run_as_other_user)? {
            return Err(SandboxError(format!(
                "other users can open {0}. Run `chmod go= {0}`",
                path.display()
            )));
        }
    }
    Ok(())
}

pub fn run_as_other_user(job: &Job) -> Result<Run, SandboxError> {
    let mut launch = Launch::prepare(job)?;
    change_owner(launch.folder())
        .and_then(|()| {
            fchown(
                launch.terminal(),
                Some(UNPRIVILEGED_ID),
                Some(UNPRIVILEGED_ID),
            )
        })
        .map_err(SandboxError::cannot("give a folder to another user"))?;
    let filter = syscalls::filter_for_other_user()?;
    let confine = move || {
        rustix::thread::set_no_new_privs(true)?;
        // An error is ignored: the change of user protects the files even on a kernel without
        // seccomp.
        let _ = filter.install();
        Ok(())
    };
    // SAFETY: `confine` only makes system calls. It takes no lock and allocates nothing.
    unsafe {
        launch
            .command
            .uid(UNPRIVILEGED_ID)
            .gid(UNPRIVILEGED_ID)
            .pre_exec(confine)
    };
    let run = follow(launch.start()?, true)?;
    links::remove_unsafe_files(job)?;
    Ok(run)
}

fn change_owner(folder: &Path) -> io::Result<()> {
    WalkDir::new(folder)
        .into_iter()
        .try_for_each(|entry| lchown(entry?.path(), Some(UNPRIVILEGED_ID), Some(UNPRIVILEGED_ID)))
}
