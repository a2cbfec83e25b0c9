//! Turns one student's feedback into the `results.json` file that Gradescope displays. Each test
//! group, and each change to the score such as a late penalty, becomes one Gradescope "test".
//! Students can submit many times, so anything that would reveal the results of hidden test cases
//! is shown only after grades are published.

use serde::Serialize;

use super::feedback::Feedback;
use super::student_text::{Detail, student_text};
use crate::marks::{cap_penalties, earned_by_cases};
use crate::results::{GroupScore, ScoreStep};
use crate::text::{one_line, printable};

/// The message for work that was not graded. Gradescope requires a score, so it shows a zero, and
/// this message says that the zero is not the student's mark.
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
    /// Always "text". In Gradescope's default format, a program's output could be interpreted as
    /// HTML.
    output_format: &'static str,
    visibility: Visibility,
    /// Always hidden, because the autograder prints messages for staff to stdout.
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
        // If there are hidden groups, show only the public score. Otherwise the total after each
        // new submission would tell the student how it did on the hidden groups.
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
        // The notice is hidden whenever there are hidden groups, because the reason for review may
        // come from a hidden test case.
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

    /// Returns the report that is written before grading starts. The student sees it if the
    /// autograder is stopped before it finishes.
    pub fn unfinished() -> Self {
        Self::not_graded("The autograder did not finish: it failed, or ran out of time or memory.")
    }

    /// Returns the report for a submission that has no score because the grader or the machine
    /// failed.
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
        // Hide the automatic fix, because it would reveal that the fixed program passes the hidden
        // test cases.
        repair: None,
        groups,
        ..feedback.clone()
    }
}

impl GradescopeTest {
    /// Returns the Gradescope test for a group. Returns `None` for a group that has no mark yet, or
    /// that is worth no points and costs none. Those groups appear only in the text.
    fn of_group(group: &GroupScore, has_hidden: bool) -> Option<Self> {
        let score = group
            .score
            .filter(|&score| group.max_score > 0.0 || score < 0.0)?;
        // Hide a penalty too if there are hidden groups. A penalty is capped at the points earned,
        // so its size can reveal the hidden groups' scores.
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
