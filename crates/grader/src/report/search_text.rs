//! Writes the part of the text feedback that describes a student's backtracking search. The grader
//! traces the program and checks nine *steps* of the search, such as marking a square as visited
//! and undoing a move. This module lists the steps, and explains each step that is wrong.

use super::feedback::Feedback;
use super::text_layout::{HEADING, hint_line, indent, tick_or_cross};
use crate::results::{SearchReport, StepResult};
use crate::text::one_line;

/// Returns an explanation and hint for the first wrong step, or for every wrong step if `shows_all`
/// is true. The text starts with the heading `label`, and is empty if no step is wrong.
pub fn broken_steps(feedback: &Feedback, label: &str, shows_all: bool) -> String {
    let Some(search) = &feedback.search else {
        return String::new();
    };
    let faults = search.faults().take(if shows_all { usize::MAX } else { 1 });
    let paragraphs = faults.enumerate().map(|(place, step)| {
        let mut text = match place {
            0 => format!("{HEADING}{label}{HEADING:#}\n"),
            _ => String::new(),
        };
        text += &format!("{} {}\n", tick_or_cross(false), heading(step));
        text += &indent(&step.message, 2);
        text += &hint_line(step.hint.as_ref());
        if search
            .replay
            .as_ref()
            .is_some_and(|replay| replay.broken == Some(step.name))
        {
            text += &indent(&format!("Watch it happen: {}", feedback.replay_command), 2);
        }
        text
    });
    Vec::from_iter(paragraphs).join("\n")
}

fn heading(step: &StepResult) -> String {
    match step.place() {
        Some(place) => format!("{}: {}", step.name.title(), one_line(&place)),
        None => step.name.title().into(),
    }
}

/// Returns a checklist with a line for each step of the search. The text is empty if there is no
/// report on the search, or if no step is wrong and no public test case failed.
pub fn all_steps(feedback: &Feedback) -> String {
    let Some(search) = feedback
        .search
        .as_ref()
        .filter(|_| feedback.explains_the_search())
    else {
        return String::new();
    };
    let title = format!("{HEADING}The steps of your search{HEADING:#}\n");
    match &search.not_followed {
        Some(reason) => {
            format!(
                "{title}The grader could not follow your search: {reason}. You lose no points for \
                 this.\n"
            )
        }
        None => title + &step_lines(search),
    }
}

fn step_lines(search: &SearchReport) -> String {
    let lines = search
        .steps
        .iter()
        .map(|step| match (step.held, step.follows_from) {
            (Some(true), _) => format!("{} {}\n", tick_or_cross(true), step.name.title()),
            (Some(false), None) => format!("{} {}\n", tick_or_cross(false), heading(step)),
            (Some(false), Some(cause)) => format!(
                "- {}: goes wrong because of \"{}\"\n",
                step.name.title(),
                cause.title()
            ),
            (None, _) => format!("? {}: not tested yet\n", step.name.title()),
        });
    lines.collect()
}
