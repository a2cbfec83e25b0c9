//! Decides whether the grader's own mark is final or needs review. This check runs after the score
//! is known. A mark is final only in two situations:
//!
//! - Every test case passed, and every requirement with `ask` set is met.
//! - The program earns at least the share `ask_below` of the automatic points, and every lost point
//!   has an *observed cause*. An observed cause is a confirmed repair, a broken step of the search,
//!   or an answer that was certainly read correctly and is certainly wrong.
//!
//! In every other situation, this module returns a doubt that says what the grader saw.

use super::groups::AutomaticScore;
use super::{requirements, search};
use crate::assignment::{Assignment, GroupKind};
use crate::results::{Bug, CaseResult, Doubt, DoubtTopic, Examination, FailedCases, Verdict};
use crate::text::{one_line, points};

/// The longest `detail`, in bytes, that a doubt quotes. A longer detail is a diff or a list of
/// calls, which the marker can read beside the test case.
const LONGEST_DETAIL: usize = 300;

/// Returns the reasons why a person must review the mark. An empty list means that the mark is
/// final.
pub(super) fn reasons_for_review(
    assignment: &Assignment,
    examination: &Examination,
    score: AutomaticScore,
) -> Vec<Doubt> {
    let mut reasons = examination.doubts.clone();
    // An examination stored by an older release contains that release's doubts about lost points.
    // Remove them, because they are worked out again below.
    reasons.retain(|doubt| match doubt {
        Doubt::Retired { .. } => examination.repair.is_some(),
        _ => doubt.topic() != DoubtTopic::LostPoints,
    });
    let mut lost_points = match search::forfeits_its_cases(assignment, examination) {
        true => vec![Doubt::NoSearch],
        false => unproven_losses(assignment, examination),
    };
    if lost_points.is_empty() {
        lost_points.extend(low_score(assignment, examination, score));
    }
    if lost_points.is_empty() {
        lost_points.extend(uncounted_answers(examination));
    }
    reasons.extend(lost_points);
    reasons.extend(requirements::doubts(assignment, examination));
    // If the chosen files earn full marks, no other choice of files could have earned more.
    let is_full_marks = examination.failures().next().is_none() && score.earned >= score.most;
    if is_full_marks && !reasons.iter().any(is_about_the_program) {
        reasons.retain(|doubt| doubt.topic() != DoubtTopic::Files);
    }
    reasons
}

fn is_about_the_program(doubt: &Doubt) -> bool {
    matches!(doubt.topic(), DoubtTopic::LostPoints | DoubtTopic::Program)
}

fn low_score(
    assignment: &Assignment,
    examination: &Examination,
    score: AutomaticScore,
) -> Option<Doubt> {
    let ask_below = assignment.review.ask_below;
    // Scores are rounded to hundredths. Add half a hundredth, so that a score exactly on the
    // threshold does not count as below it.
    if score.earned + 0.005 > ask_below * score.most {
        return None;
    }
    let main_bug = examination.main_bug();
    let mut failures = examination.failures();
    let typical = failures.find(|case| case.finding.bug == main_bug)?;
    let seen = format!(
        "The program earns {} of the {} automatically marked points, and a score under {}% \
         needs review. One failed test case is {}.",
        points(score.earned),
        points(score.most),
        points(ask_below * 100.0),
        example(typical)
    );
    Some(Doubt::LowScore { seen })
}

/// Returns one doubt for each kind of failure, such as crashing, that lost points without an
/// observed cause.
fn unproven_losses(assignment: &Assignment, examination: &Examination) -> Vec<Doubt> {
    let cases = examination.cases.iter();
    let unproven = Vec::from_iter(cases.filter(|case| {
        (is_wrong(case) && !has_observed_cause(case, examination))
            || may_hide_a_penalty(case, assignment)
    }));
    let with_bug = |bug| unproven.iter().find(|case| case.finding.bug == Some(bug));
    if with_bug(Bug::DoesNotBuild).is_some() {
        return vec![Doubt::DoesNotBuild];
    }
    if let Some(case) = with_bug(Bug::NeedsNewerTool) {
        let seen = case.finding.message.clone();
        return vec![Doubt::NeedsNewerTool { seen }];
    }
    if let Some(case) = with_bug(Bug::NeedsPackage) {
        let seen = case.finding.message.clone();
        return vec![Doubt::NeedsPackage { seen }];
    }
    let mut kinds = Vec::from_iter(unproven.iter().map(|case| FailureKind::of(case)));
    kinds.sort();
    kinds.dedup();
    // The grader skips test cases after others go over a limit, so the doubt about the limit also
    // covers the skipped test cases.
    if kinds.contains(&FailureKind::OverLimit) || kinds.contains(&FailureKind::Flood) {
        kinds.retain(|&kind| kind != FailureKind::Skipped);
    }
    let doubts = kinds.into_iter().filter_map(|kind| {
        let mut alike = unproven.clone();
        alike.retain(|case| FailureKind::of(case) == kind);
        Some(kind.doubt(summary(&alike, examination)?, examination))
    });
    doubts.collect()
}

/// Returns a doubt if a correct answer earned no points, and no observed cause explains that. "No
/// tour" counts only if the program finds tours in other test cases, and a lucky tour counts only
/// if the program backtracks. Both rules are inferred from other test cases, so they prove nothing.
fn uncounted_answers(examination: &Examination) -> Option<Doubt> {
    let mut cases = Vec::from_iter(examination.failures());
    cases.retain(|case| !is_wrong(case) && !has_observed_cause(case, examination));
    let failed = summary(&cases, examination)?;
    Some(Doubt::RightAnswerNotCounted { failed })
}

fn is_wrong(case: &CaseResult) -> bool {
    case.is_failure() && !case.finding.verdict.is_right()
}

fn has_observed_cause(case: &CaseResult, examination: &Examination) -> bool {
    let is_explained = examination.repair.is_some() || search::explains_the_failures(examination);
    case.finding.proven || (is_explained && !may_work_elsewhere(case, examination))
}

/// Whether the failure may be caused by the grader or this machine, even though a repair or a
/// broken step seems to explain it. For example, an edit that removes a pause, an import or a slow
/// step makes a program pass here, and so does an edit that makes its answer easier to read.
/// Neither shows that the program was wrong.
fn may_work_elsewhere(case: &CaseResult, examination: &Examination) -> bool {
    let runs = examination.cases.iter().filter(|case| case.scored);
    let mut verdicts = runs.map(|case| case.finding.verdict);
    match case.finding.verdict {
        Verdict::WaitingForInput => true,
        // A guessed bug means that the grader did recognise the output, for example as an error
        // message about the input.
        Verdict::Unreadable => !case.finding.guessed,
        Verdict::Timeout => {
            verdicts.clone().any(Verdict::is_right)
                && verdicts.all(|verdict| verdict != Verdict::Invalid)
        }
        _ => case.finding.bug == Some(Bug::NeedsPackage),
    }
}

/// Whether the test case is in a penalty group, and was left unscored because its answer could not
/// be read. That answer may have been wrong, and so may have deserved the penalty.
fn may_hide_a_penalty(case: &CaseResult, assignment: &Assignment) -> bool {
    let mut groups = assignment.groups.iter();
    !case.scored
        && case.finding.verdict == Verdict::Unreadable
        && groups
            .any(|group| group.name == case.group && matches!(group.kind, GroupKind::Penalty(_)))
}

/// The kinds of failure that each get their own doubt, in the order in which the doubts are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FailureKind {
    NotCalled,
    Crash,
    OverLimit,
    Flood,
    Skipped,
    WaitForInput,
    Unreadable,
    Answer,
}

impl FailureKind {
    fn of(case: &CaseResult) -> Self {
        match case.finding.verdict {
            Verdict::BuildFailed => Self::NotCalled,
            Verdict::Crashed => Self::Crash,
            Verdict::Timeout
            | Verdict::OutOfMemory
            | Verdict::TooManyProcesses
            | Verdict::DiskLimit => Self::OverLimit,
            Verdict::OutputFlood => Self::Flood,
            Verdict::Skipped | Verdict::GraderError => Self::Skipped,
            Verdict::WaitingForInput => Self::WaitForInput,
            Verdict::Unreadable => Self::Unreadable,
            Verdict::Tour
            | Verdict::NoTour
            | Verdict::Correct
            | Verdict::FalseNoTour
            | Verdict::Invalid => Self::Answer,
        }
    }

    fn doubt(self, failed: FailedCases, examination: &Examination) -> Doubt {
        match self {
            Self::NotCalled => Doubt::CannotBeCalled {
                blocked: failed.cases,
                cases: scored_cases(examination),
            },
            Self::Crash => Doubt::Crashed { failed },
            Self::OverLimit | Self::Skipped => Doubt::Slow { failed },
            Self::Flood => Doubt::Flooded { failed },
            Self::WaitForInput => Doubt::WaitedForInput { failed },
            Self::Unreadable => Doubt::Unreadable { failed },
            Self::Answer => Doubt::NotProvenWrong { failed },
        }
    }
}

fn scored_cases(examination: &Examination) -> usize {
    examination.cases.iter().filter(|case| case.scored).count()
}

/// Counts the failed `cases` and picks one as an example. Returns `None` if `cases` is empty.
fn summary(cases: &[&CaseResult], examination: &Examination) -> Option<FailedCases> {
    // Prefer a test case that has a detail. The grader reruns only one crash to find its line
    // number, and that line is in the detail.
    let clearest = cases
        .iter()
        .min_by_key(|case| case.finding.detail.is_none())?;
    let scored = cases.iter().filter(|case| case.scored).count();
    Some(FailedCases {
        cases: cases.len(),
        every_case: scored > 1 && scored == scored_cases(examination),
        example: example(clearest),
    })
}

/// Returns the test case's title and message on one line, with no final full stop. For a crash, the
/// text also includes the detail, which gives the line number.
fn example(case: &CaseResult) -> String {
    let mut text = format!("{}: {}", case.title(), case.finding.message);
    if let Some(detail) = &case.finding.detail
        && case.finding.verdict == Verdict::Crashed
        && detail.len() <= LONGEST_DETAIL
    {
        text += &format!(". {}", detail.replace('\n', " "));
    }
    one_line(text.trim_end_matches('.'))
}
