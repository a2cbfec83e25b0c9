//! Prints the results of `grader check`, as text or as JSON. The text itself comes from `report`.
//! This module chooses what to print at each stage of a check, and makes the suggested commands
//! match the arguments that the student typed.

use super::args::{self, Args};
use crate::assignment::Assignment;
use crate::commands::output::{print, print_to_stderr, wrapped};
use crate::report::{Detail, Feedback, case_text, repair_text, student_text};
use crate::results::Results;
use crate::text::{one_line, shell_word};

/// The points during a check at which results are shown.
#[derive(Clone, Copy, PartialEq)]
pub enum CheckStage {
    /// The test cases have been run and judged.
    Judged,
    /// The search for the line with the bug has also finished, or was not needed.
    Finished,
}

/// A callback that shows a check's results. It is called for each [`CheckStage`] in turn.
pub type ShowResults<'a> = &'a dyn Fn(&Results, CheckStage) -> anyhow::Result<()>;

/// Prints the part of the results that is new at `stage`.
pub fn results(
    args: &Args,
    assignment: &Assignment,
    results: &Results,
    stage: CheckStage,
) -> anyhow::Result<()> {
    let feedback = feedback(args, assignment, results);
    match stage {
        CheckStage::Judged if args.json => {}
        CheckStage::Finished if args.json => {
            print(&format!("{}\n", serde_json::to_string_pretty(results)?))?
        }
        CheckStage::Finished => print(&wrapped(&repair_text(&feedback)))?,
        CheckStage::Judged if feedback.score.is_none() => {}
        CheckStage::Judged => print(&wrapped(&match (&args.case, feedback.cases.first()) {
            (Some(_), Some(case)) => case_text(&feedback, case),
            _ => student_text(&feedback, Detail::FirstProblem),
        }))?,
    }
    if let Some(grader_error) = grader_error(results).filter(|_| stage == CheckStage::Finished) {
        print_to_stderr(&grader_error);
    }
    Ok(())
}

pub fn feedback(args: &Args, assignment: &Assignment, results: &Results) -> Feedback {
    let mut feedback = Feedback::new(results, &results.submissions[0]);
    feedback.points_not_checked = assignment.hidden_points;
    feedback.replay_command = match &args.replay {
        Some(file) => format!("open {} in a browser", file.display()),
        None => args::replay_command(args),
    };
    for problem in &mut feedback.problems {
        problem.command = args::command_for(args, problem);
    }
    feedback
}

/// Returns an error message if the submission has no score, as when the compiler is missing.
pub fn grader_error(results: &Results) -> Option<String> {
    let graded = &results.submissions[0];
    let first = graded.examination.cases.first();
    let cause = first.map_or("", |case| &case.finding.message);
    (graded.score.is_none()).then(|| format!("error: nothing could be checked: {cause}"))
}

/// Returns the text for `--list`: each group's title, followed by the names of its public test
/// cases, quoted for use with `--case`.
pub fn listing(assignment: &Assignment) -> String {
    let (cases, mut text) = (assignment.all_cases(), String::new());
    for group in &assignment.groups {
        let own = cases
            .iter()
            .filter(|case| case.group == group.name && !case.hidden);
        let names = Vec::from_iter(own.map(|case| shell_word(&one_line(&case.name))));
        if !names.is_empty() {
            text += &format!("{}\n  {}\n", one_line(&group.title), names.join(" "));
        }
    }
    text
}
