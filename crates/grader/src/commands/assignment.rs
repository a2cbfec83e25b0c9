//! `grader assignment`: an instructor's own version of an assignment.

mod autograde;
mod copy;
mod package;
mod record;
mod validate;

use super::output::CommandStatus;

#[derive(clap::Subcommand)]
pub enum AssignmentCommand {
    /// Write an editable copy, or one without hidden cases to hand out
    Copy(copy::Args),
    /// Write each case's `.ans` file from a model answer
    Record(record::Args),
    /// Check an assignment against its starters and model answers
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
