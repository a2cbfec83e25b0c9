//! For root on a machine with no Landlock: runs a job as a user who owns nothing, so that the
//! permissions of files keep it out.

use std::io;
use std::os::unix::fs::{fchown, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::trial::trial;
use super::{links, syscalls};
use crate::sandbox::job::{Job, Run, SandboxError};
use crate::sandbox::unix::{Launch, follow};

/// A user and a group that distributions leave unassigned, within the range that containers map.
const STRANGER: u32 = 64_999;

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
    hand_over(launch.folder())
        .and_then(|()| fchown(launch.terminal(), Some(STRANGER), Some(STRANGER)))
        .map_err(SandboxError::cannot("give a folder to another user"))?;
    let filter = syscalls::filter_for_other_user()?;
    let confine = move || {
        rustix::thread::set_no_new_privs(true)?;
        // The change of user guards the files. A kernel without seccomp goes without the rest.
        let _ = filter.install();
        Ok(())
    };
    // SAFETY: `confine` only makes system calls. It takes no lock and allocates nothing.
    unsafe { launch.command.uid(STRANGER).gid(STRANGER).pre_exec(confine) };
    let run = follow(launch.start()?, true)?;
    links::defuse(job)?;
    Ok(run)
}

fn hand_over(folder: &Path) -> io::Result<()> {
    WalkDir::new(folder)
        .into_iter()
        .try_for_each(|entry| lchown(entry?.path(), Some(STRANGER), Some(STRANGER)))
}
