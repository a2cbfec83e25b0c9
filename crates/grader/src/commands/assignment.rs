//! `grader assignment`: an instructor's own version of an assignment.

mod autograde;
mod copy;
mod package;
mod record;
mod validate;

use super::output::Status;

#[derive(clap::Subcommand)]
pub enum Command {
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

pub fn run(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::Copy(args) => copy::run(args),
        Command::Record(args) => record::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Package(args) => package::run(args),
        Command::Autograde(args) => autograde::run(args),
    }
}
