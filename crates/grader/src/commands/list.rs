//! `grader list` prints two tables. The first has the built-in assignments, with the languages that
//! have starter code. The second has the example assignments that an instructor can copy.

use comfy_table::{Table, presets};

use super::output::{CommandStatus, print};
use crate::assignment::{Assignment, built_in_names, example_names};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader list")]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<CommandStatus> {
    let mut assignments = built_in_names()
        .into_iter()
        .map(Assignment::built_in)
        .collect::<Result<Vec<_>, _>>()?;
    // Sort the titles that have a part number first, in order. Students do the parts in that order.
    assignments.sort_by_key(|assignment| {
        (
            !assignment.title.contains(char::is_numeric),
            assignment.title.clone(),
        )
    });
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(["Name", "Title", "Starter code"]);
    for assignment in &assignments {
        table.add_row([
            &assignment.name,
            &assignment.title,
            &assignment.starter_languages().join(", "),
        ]);
    }
    let mut examples = Table::new();
    examples
        .load_style(presets::NOTHING)
        .set_header(["Example", "Title"]);
    for name in example_names() {
        examples.add_row([name, &Assignment::built_in(name)?.title]);
    }
    print(&format!(
        "{}\n\nStudents: to begin work on one of these, put its name in: grader init NAME FOLDER \
         --lang LANGUAGE\n\n\
         {}\n\nInstructors: to write your own assignment, copy the closest example and edit it: \
         grader assignment copy EXAMPLE FOLDER\n",
        table.trim_fmt(),
        examples.trim_fmt()
    ))?;
    Ok(CommandStatus::Success)
}
