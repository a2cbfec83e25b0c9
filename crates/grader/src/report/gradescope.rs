//! One student's feedback as the `results.json` that Gradescope shows them.

use serde::Serialize;

use super::feedback::Feedback;
use super::student_text::{Detail, student_text};
use crate::marks::{cap_penalties, earned_by_cases};
use crate::results::{GroupScore, ScoreStep};
use crate::text::{one_line, printable};

/// What a student reads beside a zero that Gradescope requires, and that is not theirs.
const NOT_GRADED: &str = "\
NOT GRADED. The score shown is not your mark.
Submit your work again. If you see this message again, \
tell your instructor, who can read the cause and regrade your work.";

const HIDDEN_TO_COME: &str = "\
This score is for the public test cases only. Your results for the hidden test cases, and your \
total, are shown when grades are published.";

#[derive(Debug, Serialize)]
pub struct GradescopeReport {
    score: f64,
    output: String,
    /// Gradescope's usual format would let a program's output be taken for HTML.
    output_format: &'static str,
    visibility: Visibility,
    /// The autograder prints its notes for staff.
    stdout_visibility: Visibility,
    tests: Vec<GradescopeTest>,
}

#[derive(Debug, Serialize)]
struct GradescopeTest {
    name: String,
    score: f64,
    max_score: f64,
    status: &'static str,
    visibility: Visibility,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Visibility {
    Visible,
    Hidden,
    AfterPublished,
}

impl GradescopeReport {
    pub fn new(feedback: &Feedback) -> Self {
        let Some(score) = feedback.score else {
            let cause = feedback
                .skipped()
                .next()
                .map_or("", |case| &case.finding.message);
            return Self::not_graded(&format!(
                "Your upload could not be read. {}",
                one_line(cause)
            ));
        };
        // With hidden groups, each new submission's total would tell how it did on them.
        let has_hidden = feedback.groups.iter().any(|group| group.hidden);

        let output = if has_hidden {
            format!("{}{HIDDEN_TO_COME}\n", text(&public_part(feedback)))
        } else {
            text(feedback)
        };
        let groups = feedback
            .groups
            .iter()
            .filter_map(|group| GradescopeTest::of_group(group, has_hidden));
        let steps = feedback
            .steps
            .iter()
            .map(|step| GradescopeTest::of_step(step, has_hidden));
        // A doubt may come from a hidden case.
        let notice = "Needs review: your instructor will review this work";
        let review = feedback
            .provisional
            .then(|| GradescopeTest::notice(notice, has_hidden));
        Self::of(
            score,
            output,
            review.into_iter().chain(groups).chain(steps).collect(),
        )
    }

    /// What stands if the autograder is cut off.
    pub fn unfinished() -> Self {
        Self::not_graded("The autograder did not finish: it failed, or ran out of time or memory.")
    }

    /// What stands if the grader or the machine fails.
    pub fn failed() -> Self {
        Self::not_graded("The autograder failed. Your work did not cause this.")
    }

    fn not_graded(cause: &str) -> Self {
        Self::of(
            0.0,
            format!("{cause}\n{NOT_GRADED}\n"),
            vec![GradescopeTest::notice(
                "Not graded: this is not a zero",
                false,
            )],
        )
    }

    fn of(score: f64, output: String, tests: Vec<GradescopeTest>) -> Self {
        Self {
            score,
            output,
            output_format: "text",
            visibility: Visibility::Visible,
            stdout_visibility: Visibility::Hidden,
            tests,
        }
    }
}

fn text(feedback: &Feedback) -> String {
    printable(&student_text(feedback, Detail::AllProblems))
}

fn public_part(feedback: &Feedback) -> Feedback {
    let mut groups: Vec<GroupScore> = feedback
        .groups
        .iter()
        .filter(|group| !group.hidden)
        .cloned()
        .collect();
    let earned = earned_by_cases(&groups, |_| None);
    cap_penalties(&mut groups, earned);
    Feedback {
        score: Some(groups.iter().filter_map(|group| group.score).sum()),
        max_score: groups.iter().map(|group| group.max_score).sum(),
        steps: Vec::new(),
        provisional: false,
        // That there is one says that the hidden cases pass once it is made.
        repair: None,
        groups,
        ..feedback.clone()
    }
}

impl GradescopeTest {
    /// Groups that a person marks, or that carry no points, are only in the text.
    fn of_group(group: &GroupScore, has_hidden: bool) -> Option<Self> {
        let score = group
            .score
            .filter(|&score| group.max_score > 0.0 || score < 0.0)?;
        // A penalty is capped at what was earned, so it can tell of the hidden groups too.
        Some(Self::new(
            &group.title,
            score,
            group.max_score,
            group.hidden || (has_hidden && score < 0.0),
        ))
    }

    fn of_step(step: &ScoreStep, hidden: bool) -> Self {
        Self::new(&step.reason, step.change, 0.0, hidden)
    }

    fn notice(name: &str, hidden: bool) -> Self {
        Self {
            status: "failed",
            ..Self::new(name, 0.0, 0.0, hidden)
        }
    }

    fn new(name: &str, score: f64, max_score: f64, hidden: bool) -> Self {
        Self {
            name: one_line(name),
            score,
            max_score,
            status: if score >= max_score {
                "passed"
            } else {
                "failed"
            },
            visibility: if hidden {
                Visibility::AfterPublished
            } else {
                Visibility::Visible
            },
        }
    }
}
