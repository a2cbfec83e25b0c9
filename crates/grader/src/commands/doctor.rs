//! `grader doctor` reports whether this machine is ready to check and grade code. It says whether
//! the sandbox works, and which of an assignment's compilers and interpreters are installed. For
//! each missing tool, it prints advice on installing the tool.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use super::output::{CommandStatus, print};
use crate::assignment::Assignment;
use crate::build::Toolchain;
use crate::report::{HEADING, tick_or_cross};
use crate::sandbox::{Sandbox, SandboxError};
use crate::text::one_line;

/// The assignment that is used if none is named. Of the built-in assignments, it accepts the most
/// languages.
const DEFAULT_ASSIGNMENT: &str = "knights-tour";

const CONTAINED: &str =
    "    They cannot read or change your files, use the network, or leave processes behind.
";

const UNCONTAINED: &str =
    "    `grader check` still works: it runs your own code, with limits on time and memory.
    `grader grade` will not run without the sandbox. Use a Linux virtual machine, or pass
    --no-sandbox, which lets students' code do anything that your user account can do.
    The results record that the sandbox was not used.
";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader doctor
  grader doctor ./my-assignment")]
pub struct Args {
    /// The assignment whose compilers to look for: a built-in name, or a path [default:
    /// knights-tour]
    assignment: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let assignment = match &args.assignment {
        Some(named) => Assignment::open(named)?,
        None => Assignment::built_in(DEFAULT_ASSIGNMENT)?,
    };
    print(&format!(
        "grader {} on {OS} ({ARCH})\n",
        env!("CARGO_PKG_VERSION")
    ))?;
    let contained = Sandbox::contained();
    print(&format!(
        "\n{HEADING}Sandbox{HEADING:#}\n{}",
        containment(&contained)
    ))?;
    let sandbox = contained.unwrap_or_else(|_| Sandbox::portable());
    let (mut lines, mut any_is_missing) = (String::new(), false);
    for language in assignment.needed_languages() {
        let found = Toolchain::find(language, &sandbox);
        any_is_missing |= found.is_err();
        lines += &match found {
            Ok(toolchain) => line(true, &format!("{}: {toolchain}", language.name)),
            Err(advice) => line(false, &advice),
        };
    }
    print(&format!(
        "\n{HEADING}Languages of {}{HEADING:#}\n{lines}",
        assignment.name
    ))?;
    if any_is_missing {
        print("\nYou need to install only the languages that you or your students use.\n")?;
    }
    Ok(CommandStatus::Success)
}

fn containment(contained: &Result<Sandbox, SandboxError>) -> String {
    match contained {
        Ok(_) => {
            line(
                true,
                "Compilers and programs run in a sandbox (Landlock and seccomp).",
            ) + CONTAINED
        }
        Err(reason) => line(false, &format!("Not available: {reason}.")) + UNCONTAINED,
    }
}

fn line(is_good: bool, text: &str) -> String {
    format!("  {} {}\n", tick_or_cross(is_good), one_line(text))
}
