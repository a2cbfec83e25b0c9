//! `grader assignment`: the subcommands with which an instructor makes their own assignment. The
//! usual order is `copy` an existing assignment, edit the copy, `record` its expected outputs and
//! `validate` the result. `package` then makes a Gradescope autograder, whose scripts run
//! `autograde`.

mod autograde;
mod copy;
mod package;
mod record;
mod validate;

use super::output::CommandStatus;

#[derive(clap::Subcommand)]
pub enum AssignmentCommand {
    /// Copy an assignment, to edit it or to give it to students without its hidden test cases
    Copy(copy::Args),
    /// Run a model answer, and save its output as each test case's expected output (`.ans` file)
    Record(record::Args),
    /// Test an assignment: its model answers must get full marks, and its starter code must not
    Validate(validate::Args),
    /// Make a Gradescope autograder
    Package(package::Args),
    /// Grade one submission, for the scripts of a Gradescope autograder
    #[command(hide = true)]
    Autograde(autograde::Args),
}

pub fn run(command: AssignmentCommand) -> anyhow::Result<CommandStatus> {
    match command {
        AssignmentCommand::Copy(args) => copy::run(args),
        AssignmentCommand::Record(args) => record::run(args),
        AssignmentCommand::Validate(args) => validate::run(args),
        AssignmentCommand::Package(args) => package::run(args),
        AssignmentCommand::Autograde(args) => autograde::run(args),
    }
}
