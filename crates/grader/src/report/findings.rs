//! Lets a marker remove individual findings from a student's feedback. Here a *finding* is one
//! thing that the grader tells the student is wrong, such as a bug, a wrong search step or a note.
//! The marking page lists them with [`findings`], and saves the key of each finding that the marker
//! strikes out. [`Feedback::new`] then leaves those findings out.

use super::feedback::Feedback;
use crate::results::{Bug, Graded, RequirementResult, Results, StepResult};

/// One thing that the grader tells a student is wrong.
#[derive(serde::Serialize)]
pub struct StatedFinding {
    /// The key that is saved in the marking decisions when this finding is struck out, such as
    /// `bug:no-undo`.
    pub key: String,
    pub text: String,
}

const REPAIR: &str = "repair";
const COMPILER: &str = "compiler";

fn key_of_bug(bug: Bug) -> String {
    let name = serde_json::to_value(bug).unwrap_or_default();
    format!("bug:{}", name.as_str().unwrap_or_default())
}

fn key_of_step(step: &StepResult) -> String {
    format!("step:{}", step.name.name())
}

fn key_of_requirement(result: &RequirementResult) -> String {
    format!("requirement:{}", result.name)
}

/// Returns the key under which a marker's decision to hide `note` is saved. The key contains the
/// note's text, so a note whose wording changes is shown to the student again.
fn key_of_note(note: &str) -> String {
    format!("note:{note}")
}

/// Returns every finding about one submission, including the findings that a marker has struck out.
pub fn findings(results: &Results, graded: &Graded) -> Vec<StatedFinding> {
    let feedback = Feedback::with_every_finding(results, graded);
    let mut all = Vec::new();
    let mut add = |key, text| all.push(StatedFinding { key, text });
    for step in feedback.search.iter().flat_map(|search| search.faults()) {
        add(
            key_of_step(step),
            format!("The search step \"{}\" goes wrong", step.name.title()),
        );
    }
    if let Some(repair) = &feedback.repair
        && let Some(edit) = repair.edits.first()
    {
        add(
            REPAIR.into(),
            format!("There is a bug in {}, line {}", edit.file, edit.line),
        );
    }
    for problem in &feedback.problems {
        if let Some(bug) = problem.example.finding.bug {
            add(key_of_bug(bug), problem.title.clone());
        }
    }
    for result in feedback
        .requirements
        .iter()
        .filter(|result| result.met != Some(true))
    {
        add(
            key_of_requirement(result),
            format!("{}: {}", result.title, result.message),
        );
    }
    if !feedback.compiler_messages.is_empty() {
        add(COMPILER.into(), "The compiler's messages".into());
    }
    for note in &feedback.notes {
        add(key_of_note(note), note.clone());
    }
    all
}

impl Feedback {
    /// Builds one student's feedback, without the findings that a marker has struck out.
    pub fn new(results: &Results, graded: &Graded) -> Self {
        let mut feedback = Self::with_every_finding(results, graded);
        strike_out(&mut feedback, &graded.struck_out);
        feedback
    }
}

/// Removes the findings that have these keys. Removing a bug also removes the failed test cases
/// that were blamed on that bug.
fn strike_out(feedback: &mut Feedback, keys: &[String]) {
    let is_struck = |key: &str| keys.iter().any(|struck| struck == key);
    let has_struck_bug = |bug: Option<Bug>| bug.is_some_and(|bug| is_struck(&key_of_bug(bug)));
    if let Some(search) = &mut feedback.search {
        let struck = search.faults().filter(|step| is_struck(&key_of_step(step)));
        let struck = Vec::from_iter(struck.map(|step| step.name));
        (search.steps).retain(|step| !struck.contains(&step.follows_from.unwrap_or(step.name)));
        (search.replay).take_if(|replay| replay.broken.is_some_and(|step| struck.contains(&step)));
    }
    feedback.repair.take_if(|_| is_struck(REPAIR));
    (feedback.problems).retain(|problem| !has_struck_bug(problem.example.finding.bug));
    (feedback.cases).retain(|case| case.passed || !has_struck_bug(case.finding.bug));
    (feedback.requirements).retain(|result| !is_struck(&key_of_requirement(result)));
    if is_struck(COMPILER) {
        feedback.compiler_messages.clear();
    }
    feedback.notes.retain(|note| !is_struck(&key_of_note(note)));
}
