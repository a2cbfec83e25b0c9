//! What a student is told about the steps of their search, as text.

use super::feedback::Feedback;
use super::text_layout::{HEADING, hint_line, indent, tick_or_cross};
use crate::results::{SearchReport, StepResult};
use crate::text::one_line;

/// The first broken step with its hint, or with `shows_all` each of them. It is empty if none is broken.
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

/// A line for each step. A program that passes every case needs none.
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
